//! Intrinsics that a back end compiles to a call of the C library, as they are here.

use passmill_ir::{Align, Flags, FloatKind, Opcode, Type, Value};

use crate::code::Lowering;

/// How the triples start that have no C library.
const WITHOUT_LIBRARY: [&str; 6] = ["nvptx", "amdg", "r600", "spir", "dxil", "bpf"];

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
        let function = format!("{name}{suffix}");
        let result = (self.declarations).call(b, function.as_bytes(), float, &passed)?;
        let result = b.cast(Opcode::FpTrunc, result, own);
        let Some(slot) = exponent else {
            return Some(result);
        };
        let exponent = b.load(Type::I32, slot, Align::ONE, Flags::empty());
        let exponent = b.resize(Opcode::SExt, exponent, tables.member_type(ty, 1)?);
        Some(b.aggregate(ty, &[result, exponent]))
    }
}
