//! Which values are certain to be neither `undef` nor poison.

use super::Code;
use crate::effects::may_generate_poison;
use crate::{AttrKind, ConstKind, Opcode, Value};

const MOST_DEPTH: u32 = 3;

impl Code<'_> {
    /// Whether every bit of `value` is defined wherever it is available.
    pub(crate) fn is_defined(&self, value: Value) -> bool {
        self.is_defined_within(value, MOST_DEPTH)
    }

    fn is_defined_within(&self, value: Value, depth: u32) -> bool {
        use {ConstKind as K, Opcode::*};
        if let Some(constant) = value.as_const() {
            let kind = self.tables.const_kind(constant);
            return matches!(
                kind,
                K::Int(_) | K::WideInt(_) | K::Float(_) | K::Null | K::Zero | K::Symbol(_)
            );
        }
        if self.value_has(value, AttrKind::NoUndef) {
            return true;
        }
        let Some(inst) = value.as_inst() else {
            return false;
        };
        match self.body.opcode(inst) {
            Freeze | Alloca => true,
            Load => self.attachment(inst, "noundef").is_some(),
            Add | Sub | Mul | And | Or | Xor | ICmp | Select | Trunc | ZExt | SExt | PtrToInt
            | IntToPtr => {
                let mut operands = self.body.operands(inst).iter();
                depth > 0
                    && !may_generate_poison(self.tables, self.body, inst)
                    && operands.all(|&operand| self.is_defined_within(operand, depth - 1))
            }
            _ => false,
        }
    }
}
