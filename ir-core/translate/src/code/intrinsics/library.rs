//! Intrinsics that a back end compiles to a call of the C library, as they are here.

use passmill_ir::{Align, AttrKind, AttrPlace, Flags, FloatKind, Opcode, Type, Value};

use crate::code::Lowering;

/// How the triples start that have no C library, or one whose `int` is not `i32`.
const WITHOUT_LIBRARY: [&str; 8] = [
    "nvptx", "amdg", "r600", "spir", "dxil", "bpf", "avr", "msp430",
];

impl Lowering<'_> {
    pub(super) fn lower_to_library(
        &mut self,
        name: &str,
        ty: Type,
        args: &[Value],
    ) -> Option<Value> {
        let tables = self.b.tables;
        let triple = tables.header.triple.as_deref().unwrap_or_default();
        let is_in_library = matches!(name, "tan" | "asin" | "acos" | "atan" | "atan2")
            || matches!(name, "sinh" | "cosh" | "tanh" | "exp10" | "ldexp" | "frexp");
        let has_library = !WITHOUT_LIBRARY
            .iter()
            .any(|it| triple.starts_with(it.as_bytes()));
        if !is_in_library || !has_library || self.has_funclets {
            return None;
        }
        let own = self.b.type_of(args[0]);
        let (float, suffix) = match tables.float_kind(own) {
            None => return self.by_lane(name, ty, args),
            Some(FloatKind::Half | FloatKind::BFloat | FloatKind::Float) => (Type::FLOAT, "f"),
            Some(FloatKind::Double) => (own, ""),
            Some(FloatKind::Fp128)
                if triple.starts_with(b"x86") || triple.starts_with(b"powerpc") =>
            {
                (own, "f128")
            }
            Some(_) => (own, "l"),
        };
        let b = &mut self.b;
        let mut passed = Vec::new();
        for &arg in args {
            passed.push(match tables.int_width(b.type_of(arg)) {
                Some(33..) => return None,
                Some(_) => b.cast(Opcode::SExt, arg, Type::I32),
                None => b.cast(Opcode::FpExt, arg, float),
            });
        }
        let exponent = (name == "frexp").then(|| b.slot(Type::I32));
        passed.extend(exponent);
        let is_apples = triple.windows(7).any(|word| word == b"-apple-");
        let prefix = if is_apples && name == "exp10" {
            "__"
        } else {
            ""
        };
        let function = format!("{prefix}{name}{suffix}");
        let result = (self.declarations).call(b, function.as_bytes(), float, &passed)?;
        if name == "ldexp" {
            // Some ABIs want an `int` extended to the whole register, and the others do not mind.
            let set = tables.intern_attr_set(&[tables.intern_attr(AttrKind::SignExt.into())]);
            let call = b.body.inst_mut(result.as_inst()?);
            call.details = tables.edit_details(call.details, |details| {
                details.attrs = tables.with_attrs_at(details.attrs, AttrPlace::Param(1), set);
            });
        }
        let result = b.cast(Opcode::FpTrunc, result, own);
        let Some(slot) = exponent else {
            return Some(result);
        };
        let exponent = b.load(Type::I32, slot, Align::ONE, Flags::empty());
        let exponent = b.resize(Opcode::SExt, exponent, tables.member_type(ty, 1)?);
        Some(b.aggregate(ty, &[result, exponent]))
    }
}
