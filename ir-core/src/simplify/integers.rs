//! Identities of integer arithmetic and comparisons, on scalars and on vectors.

use crate::facts::Code;
use crate::{ConstKind, Inst, Opcode, Predicate, Type, Value};

impl Code<'_> {
    pub(super) fn integer_identity(&self, inst: Inst, left: Value, right: Value) -> Option<Value> {
        use Opcode::*;
        let (opcode, ty) = (self.body.opcode(inst), self.body.inst(inst).ty);
        let commutes = matches!(opcode, Add | Mul | And | Or | Xor);
        let found = (self.ordered_identity(opcode, left, right))
            .or_else(|| commutes.then(|| self.ordered_identity(opcode, right, left))?);
        if found.is_some() || matches!(opcode, Add | Sub | Mul) {
            return found;
        }
        if let (And | Or, Some(a), Some(b)) =
            (opcode, self.known_integer(left), self.known_integer(right))
        {
            // Each bit of one is either decided already, or let through by the other.
            let (kept_left, kept_right) = match opcode {
                And => (a.zeros | b.ones, b.zeros | a.ones),
                _ => (a.ones | b.zeros, b.ones | a.zeros),
            };
            if kept_left == a.mask() || kept_right == a.mask() {
                return Some(if kept_left == a.mask() { left } else { right });
            }
        }
        let bits = self.known_integer(inst.into())?.constant()?;
        Some(self.tables.const_int(ty, bits as i64).into())
    }

    fn ordered_identity(&self, opcode: Opcode, left: Value, right: Value) -> Option<Value> {
        use Opcode::*;
        let zero = || Some(self.tables.const_zero(self.ty(left)).into());
        // The other operand of `left`, if that is this commutative operation on `right`.
        let beside_right = |inner| {
            let inner = self.made_by(inner, left)?;
            let (a, b) = (inner.operand(0)?, inner.operand(1)?);
            (a == right || b == right).then_some(if a == right { b } else { a })
        };
        match (opcode, self.number(right)) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, Some(0))
            | (Mul | UDiv | SDiv, Some(1))
            | (And, Some(-1)) => Some(left),
            (Mul | And, Some(0)) | (Or, Some(-1)) => Some(right),
            (URem | SRem, Some(1)) => zero(),
            (Shl | LShr | AShr | UDiv | SDiv | URem | SRem, _) if self.number(left) == Some(0) => {
                zero()
            }
            (And | Or, _) if left == right => Some(left),
            (Sub | Xor | URem | SRem, _) if left == right => zero(),
            (Sub, _) => beside_right(Add),
            (Xor, _) => beside_right(Xor),
            (And, _) if beside_right(Or).is_some() => Some(right),
            (Or, _) if beside_right(And).is_some() => Some(right),
            (And | Or, _) => beside_right(opcode).and(Some(left)),
            (Add, _) => {
                let difference = self.made_by(Sub, left)?;
                (difference.operand(1)? == right).then(|| difference.operand(0))?
            }
            _ => None,
        }
    }

    /// The result of an `icmp`, which is of type `ty`.
    pub(super) fn compared(
        &self,
        predicate: Predicate,
        left: Value,
        right: Value,
        ty: Type,
    ) -> Option<Value> {
        use Predicate::*;
        let is_null = |it| self.kind(it) == Some(&ConstKind::Null);
        let truth = if ty != Type::I1 {
            return None;
        } else if left == right {
            matches!(predicate, Eq | Uge | Ule | Sge | Sle)
        } else if is_null(left) || is_null(right) {
            let pointer = if is_null(left) { right } else { left };
            (matches!(predicate, Eq | Ne) && self.is_not_null(pointer))
                .then_some(predicate == Ne)?
        } else if let Some(flag) = self.tested_flag(predicate, left, right) {
            return Some(flag);
        } else {
            (self.known_integer(left)?).compare(predicate, &self.known_integer(right)?)?
        };
        Some(self.tables.const_int(ty, truth.into()).into())
    }

    /// The `i1` that was widened only to be tested.
    fn tested_flag(&self, predicate: Predicate, mut value: Value, with: Value) -> Option<Value> {
        let number = self.number(with)?;
        let mut is_unsigned = true;
        while let Some(cast) = self.operator(value).filter(|_| self.ty(value) != Type::I1) {
            let source = cast.operand(0)?;
            let width = |it| self.tables.int_width(self.ty(it));
            if !matches!(cast.opcode, Opcode::ZExt | Opcode::SExt) || width(source) >= width(value)
            {
                return None;
            }
            (is_unsigned, value) = (cast.opcode == Opcode::ZExt, source);
        }
        let is_test = match predicate {
            Predicate::Ne => number == 0,
            Predicate::Eq => number == 1 && is_unsigned || number != 0 && self.ty(with) == Type::I1,
            _ => false,
        };
        (is_test && self.ty(value) == Type::I1).then_some(value)
    }
}
