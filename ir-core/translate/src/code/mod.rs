//! Operations and intrinsics that the target lacks, which become other instructions.

mod atomics;
mod declarations;
mod intrinsics;
mod renamings;

use passmill_ir::map::DeclaredIntrinsics;
use passmill_ir::schema::Feature;
use passmill_ir::{
    Body, Const, ConstKind, Flags, FloatKind, Inst, InstData, Module, Opcode, Tables, Value,
};

pub(crate) use declarations::Declarations;

use crate::builder::Builder;
use crate::report::quoted;
use crate::{Place, Report, Route};
use intrinsics::Plans;

/// Rewrites one body.
struct Lowering<'a> {
    b: Builder<'a>,
    route: &'a Route,
    declarations: &'a Declarations,
    /// Whether there are funclets, in which a call of a function would need a bundle.
    has_funclets: bool,
    /// Whether the declaration of an alias scope was left out.
    has_lost_scopes: bool,
}

pub(crate) fn translate(module: &mut Module, route: &Route, report: &mut Report) {
    declarations::declare_implicit(module, route, report);
    renamings::rename(&mut module.tables, route, report);
    let (plans, declarations) = (
        Plans::new(&mut module.tables, route),
        Declarations::default(),
    );
    route.edit_bodies(module, report, |tables, body, report| {
        let is_due = |&inst: &Inst| match body.opcode(inst) {
            Opcode::Phi => body.operands(inst).is_empty() && !route.has(Feature::EmptyPhi),
            Opcode::BitCast => {
                !route.has(Feature::CastAfterMustTail) && follows_musttail(body, inst)
            }
            opcode if opcode.is_call() => plans.of_call(tables, body, inst).is_some(),
            Opcode::FNeg | Opcode::Freeze | Opcode::PtrToAddr => {
                !route.has(body.opcode(inst).versions())
            }
            _ => body.inst(inst).ordering.is_some(),
        };
        let work: Vec<Inst> = body.insts().filter(is_due).collect();
        if !work.is_empty() {
            lower_body(tables, body, route, &declarations, &plans, &work, report);
        }
    });
    declarations.list(&mut module.tables);
    plans.erase_lowered(module);
    respell(module, report);
}

fn follows_musttail(body: &Body, cast: Inst) -> bool {
    let source = body.operands(cast)[0].as_inst();
    source.is_some_and(|call| body.inst(call).flags.contains(Flags::MUSTTAIL))
}

fn lower_body(
    tables: &Tables,
    body: &mut Body,
    route: &Route,
    declarations: &Declarations,
    plans: &Plans,
    work: &[Inst],
    report: &mut Report,
) {
    let is_funclet = |inst| matches!(body.opcode(inst), Opcode::CatchPad | Opcode::CleanupPad);
    let personality = tables.symbol(body.function()).function();
    let mut lowering = Lowering {
        has_funclets: personality.is_some_and(|it| it.personality.is_some())
            && body.insts().any(is_funclet),
        has_lost_scopes: false,
        b: Builder::new(tables, body),
        route,
        declarations,
    };
    let mut lifetimes = Vec::new();
    let mut reports = Vec::new();
    // A loop splits its block, which moves all that follows. From the end, each part moves once.
    for &inst in work.iter().rev() {
        let mut own = Report::default();
        lowering.b.start_at(inst);
        let data = *lowering.b.body.inst(inst);
        if data.opcode.is_call() {
            lowering.follow_plan(plans, &mut lifetimes, &mut own);
        } else if data.ordering.is_some() {
            lowering.atomic(&mut own);
        } else if let Some(value) = lowering.operation(&data) {
            own.rewritten(quoted(data.opcode.keyword()), lowering.b.place());
            lowering.b.replace(value);
        }
        reports.extend((!own.notes().is_empty()).then_some(own));
    }
    reports.into_iter().rev().for_each(|own| report.merge(own));
    lifetimes.reverse();
    lowering.mark_whole_slots(&lifetimes, report);
    if lowering.has_lost_scopes {
        lowering.drop_scopes(report);
    }
    lowering.b.finish();
}

/// Gives the intrinsics that are left the names and the arguments that they have in the target.
fn respell(module: &mut Module, report: &mut Report) {
    let tables = &module.tables;
    let is_intrinsic = |&it: &_| tables.symbol_name_bytes(it).starts_with(b"llvm.");
    let before = tables.symbols().filter(is_intrinsic);
    let before: Vec<_> = before
        .map(|it| (it, tables.symbol_name_bytes(it).to_vec()))
        .collect();
    let functions: Vec<_> = tables.symbols().collect();
    if let Err(error) = DeclaredIntrinsics::none().respell(module, &functions) {
        let place = Place::of_error(module, &error);
        return report.refused(error.message, place);
    }
    let tables = &module.tables;
    for (symbol, name) in before {
        if tables.symbol_name_bytes(symbol) != name {
            let place = Place {
                offset: tables.symbol(symbol).offset,
                ..Place::MODULE
            };
            report.rewritten(quoted(name.escape_ascii()), place);
        }
    }
}

impl Lowering<'_> {
    fn operation(&mut self, data: &InstData) -> Option<Value> {
        let b = &mut self.b;
        let Some(&operand) = b.body.operands(b.origin()).first() else {
            return Some(b.undef(data.ty));
        };
        Some(match data.opcode {
            // Its result has the width of an address, to which `ptrtoint` cuts a pointer.
            Opcode::PtrToAddr => b.cast(Opcode::PtrToInt, operand, data.ty),
            Opcode::BitCast => (b.type_of(operand) == data.ty).then_some(operand)?,
            Opcode::FNeg => {
                let kind = b.tables.float_kind(b.tables.scalar_type(data.ty))?;
                let sign = match kind {
                    FloatKind::PpcFp128 => 63,
                    _ => kind.bits() - 1,
                };
                let mut minus = InstData::new(Opcode::FSub, data.ty);
                minus.flags = data.flags;
                b.emit(minus, &[b.float(data.ty, 1 << sign), operand])
            }
            _ => match operand.as_const().and_then(|it| frozen(b.tables, it)) {
                Some(constant) => constant.into(),
                None => b.pin(operand),
            },
        })
    }
}

/// One value that a simple constant can be.
fn frozen(tables: &Tables, constant: Const) -> Option<Const> {
    match tables.const_kind(constant) {
        ConstKind::Undef | ConstKind::Poison => {
            Some(tables.const_zero(tables.const_type(constant)))
        }
        kind => kind.operands().is_empty().then_some(constant),
    }
}
