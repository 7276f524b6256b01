//! Constants with other pointees.

use super::Caster;
use crate::{Const, ConstExpr, ConstKind, Flags, Opcode, Tables, Type};

/// What a constant `bitcast` casts, or else the constant itself.
pub fn strip_bitcast(tables: &Tables, constant: Const) -> Const {
    match tables.const_kind(constant) {
        ConstKind::Expr(expr) if expr.opcode == Opcode::BitCast => expr.operands[0],
        _ => constant,
    }
}

/// [`Caster::constant`], with nothing but casts.
pub fn cast_constant(tables: &Tables, constant: Const, to: Type) -> Const {
    match tables.const_type(constant) == to {
        true => constant,
        false => Caster::new(tables).constant(constant, to),
    }
}

impl Caster<'_> {
    /// A constant pointer as another pointer type, or an aggregate with its pointers so cast.
    pub fn constant(&self, constant: Const, to: Type) -> Const {
        let tables = self.tables;
        if tables.const_type(constant) == to {
            return constant;
        }
        let space = |ty: Type| tables.address_space(tables.scalar_type(ty));
        let source = Some(strip_bitcast(tables, constant))
            .filter(|&source| space(tables.const_type(source)).is_some())
            .unwrap_or(constant);
        let from = tables.const_type(source);
        let member = |(index, &member): (usize, &Const)| {
            let ty = tables.member_type(to, index as u64);
            ty.map_or(member, |ty| self.constant(member, ty))
        };
        let cast = |opcode| ConstKind::Expr(ConstExpr::new(opcode, &[source]).into());
        let kind = match tables.const_kind(source) {
            _ if from == to => return source,
            _ if space(from) != space(to) => cast(Opcode::AddrSpaceCast),
            kind @ (ConstKind::Null | ConstKind::Zero | ConstKind::Undef | ConstKind::Poison) => {
                kind.clone()
            }
            ConstKind::Aggregate(members) => {
                ConstKind::Aggregate(members.iter().enumerate().map(member).collect())
            }
            ConstKind::InlineAsm(asm) => {
                let mut asm = asm.clone();
                asm.function_type = tables.pointee(to).unwrap_or(asm.function_type);
                ConstKind::InlineAsm(asm)
            }
            ConstKind::Expr(expr) if expr.opcode == Opcode::IntToPtr => {
                ConstKind::Expr(expr.clone())
            }
            _ => (self.leading_member(source, to)).unwrap_or_else(|| cast(Opcode::BitCast)),
        };
        tables.intern_const(to, kind)
    }

    /// The GEP of what `pointer` points to the start of, if that gives the type `to`.
    fn leading_member(&self, pointer: Const, to: Type) -> Option<ConstKind> {
        let (source, zeros) = self.leading_path(self.tables.const_type(pointer), to)?;
        let mut gep = ConstExpr::new(Opcode::GetElementPtr, &[]);
        match self.tables.const_kind(pointer) {
            ConstKind::Expr(inner) if inner.opcode == Opcode::GetElementPtr => {
                gep = (**inner).clone();
                gep.operands = [&inner.operands, &zeros[1..]].concat().into();
            }
            kind => {
                (gep.flags).set(Flags::INBOUNDS, matches!(kind, ConstKind::Symbol(_)));
                gep.stored_type = Some(source);
                gep.operands = [&[pointer], &zeros[..]].concat().into();
            }
        }
        Some(ConstKind::Expr(gep.into()))
    }
}
