//! Returns, branches and switches.

use smallvec::SmallVec;

use super::Checker;
use crate::verify::operations::Operation;
use crate::verify::report::Checked;
use crate::verify::types::Class;
use crate::{Block, Const, ConstKind, Opcode, Type, Value};

impl Checker<'_> {
    #[inline]
    pub(super) fn check_branch(&self, operation: &Operation) -> Checked {
        let (context, operands) = (self.context, operation.operands);
        self.expect_no_result(operation)?;
        let destinations = match (operation.data.opcode, operation.types) {
            (Opcode::Br, [_]) => operands,
            (Opcode::Br, &[condition, _, _]) => {
                context.expect_type("the condition", condition, Type::I1)?;
                &operands[1..]
            }
            (Opcode::Ret, &[]) => {
                ensure!(
                    self.return_type == Type::VOID,
                    "the function must return a value of type {}",
                    context.show(self.return_type)
                );
                &[]
            }
            (Opcode::Ret, &[ty]) => {
                return context.expect_type("the returned value", ty, self.return_type);
            }
            (Opcode::Switch, types @ [_, _, ..]) if types.len().is_multiple_of(2) => {
                return self.check_switch(operation);
            }
            (Opcode::IndirectBr, &[address, ..]) => {
                ensure!(
                    context.facts(address).is_scalar(Class::Pointer),
                    "the address must be a pointer, but has type {}",
                    context.show(address)
                );
                &operands[1..]
            }
            (Opcode::Unreachable, []) => &[],
            _ => return Err(operation.wrong_count()),
        };
        destinations
            .iter()
            .try_for_each(|&operand| self.destination(operand).map(drop))
    }

    /// The block that an operand of a terminator must be.
    #[inline]
    pub(super) fn destination(&self, operand: Value) -> Checked<Block> {
        let block = operand
            .as_block()
            .ok_or_else(|| invalid!("a destination must be a block"))?;
        ensure!(
            Some(block) != self.body.entry_block(),
            "nothing can branch to the entry block"
        );
        Ok(block)
    }

    #[inline(never)]
    fn check_switch(&self, operation: &Operation) -> Checked {
        let (context, condition) = (self.context, operation.types[0]);
        ensure!(
            context.facts(condition).is_scalar(Class::Int),
            "a switch needs an integer, not {}",
            context.show(condition)
        );
        self.destination(operation.operands[1])?;
        let mut values = SmallVec::<[Const; 32]>::new();
        for (case, types) in operation
            .operands
            .chunks_exact(2)
            .zip(operation.types.chunks_exact(2))
            .skip(1)
        {
            // LLVM folds an expression to an integer as it reads it.
            let is_integer = |&value: &Const| {
                matches!(
                    self.tables.const_kind(value),
                    ConstKind::Int(_) | ConstKind::WideInt(_) | ConstKind::Expr(_)
                )
            };
            values.push(
                case[0]
                    .as_const()
                    .filter(is_integer)
                    .ok_or_else(|| invalid!("a case must be a constant integer"))?,
            );
            context.expect_type("a case", types[0], condition)?;
            self.destination(case[1])?;
        }
        values.sort_unstable();
        ensure!(
            values.windows(2).all(|pair| pair[0] != pair[1]),
            "the switch has two cases for one value"
        );
        Ok(())
    }
}
