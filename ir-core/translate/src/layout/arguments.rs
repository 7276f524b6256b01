//! Arguments that two LLVMs pass in different places. Code outside the module, which was compiled
//! for the one, would not find them where the other puts them.

use passmill_ir::schema::Feature;
use passmill_ir::{Module, Tables, Type};

use crate::{Place, Report, Route};

/// How many integers x86-64 passes in registers.
const REGISTERS: u32 = 6;

/// Whether a type is `half`, or a vector or a flat struct of that, as clang passes small structs.
fn holds_half(tables: &Tables, ty: Type) -> bool {
    let fields = tables.struct_body(ty).map(|body| &body.fields[..]);
    let parts = fields.unwrap_or(std::slice::from_ref(&ty));
    parts.iter().any(|&it| tables.scalar_type(it) == Type::HALF)
}

pub(super) fn refuse_other_registers(module: &mut Module, route: &Route, report: &mut Report) {
    let tables = &module.tables;
    let triple = tables.header.triple.as_deref().unwrap_or_default();
    let is_windows = triple.windows(7).any(|word| word == b"windows");
    let is_64 = triple.starts_with(b"x86_64");
    let is_x86 = is_64 || matches!(triple, [b'i', _, b'8', b'6', ..]);
    let checks_half = is_x86 && route.crosses(Feature::X86HalfRegisters);
    let checks_wide = is_64 && !is_windows && route.crosses(Feature::X86AlignedWideArguments);
    if !checks_half && !checks_wide {
        return;
    }
    let cause = |tables: &Tables, result: Type, params: &mut dyn Iterator<Item = Type>| {
        let (mut has_half, mut spills_wide, mut used) = (holds_half(tables, result), false, 0);
        for ty in params {
            let words = match tables.int_width(ty) {
                Some(width) => width.div_ceil(64),
                None => tables.address_space(ty).is_some().into(),
            };
            used += words;
            spills_wide |= words == 2 && used > REGISTERS;
            has_half |= holds_half(tables, ty);
        }
        let what = match (checks_half && has_half, checks_wide && spills_wide) {
            (true, _) => "a 'half'",
            (_, true) => "an 'i128' that is not in registers",
            _ => return None,
        };
        let llvm = route.to.readers();
        Some(format!(
            "{llvm} passes {what} in another place than other modules expect"
        ))
    };
    let is_shared = |tables: &Tables, symbol| {
        !tables.symbol(symbol).linkage.is_local()
            && !tables.symbol_name_bytes(symbol).starts_with(b"llvm.")
    };
    for symbol in tables.symbols().filter(|&it| is_shared(tables, it)) {
        let data = tables.symbol(symbol);
        if let Some(signature) = data.function().and(tables.signature(data.value_type))
            && let Some(cause) = cause(
                tables,
                signature.result,
                &mut signature.params.iter().copied(),
            )
        {
            report.refused(cause, Place::symbol(tables, symbol));
        }
    }
    // A front end spells out where `va_arg` finds an argument, so that also holds within a module.
    let mut types = (0..tables.type_count()).filter_map(|it| tables.type_from_index(it));
    if !checks_wide || !types.any(|ty| tables.int_width(ty) == Some(128)) {
        return;
    }
    route.edit_bodies(module, report, |tables, body, report| {
        for call in body.insts().filter(|&inst| body.opcode(inst).is_call()) {
            let signature = body
                .inst(call)
                .stored_type
                .and_then(|it| tables.signature(it));
            let args = body.call_args(tables, call).iter();
            let mut types = args.map(|&arg| body.value_type(tables, arg));
            if signature.is_some_and(|signature| signature.variadic)
                && let Some(cause) = cause(tables, Type::VOID, &mut types)
            {
                report.refused(cause, Place::inst(body, call));
            }
        }
    });
}
