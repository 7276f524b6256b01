//! Checks that operands exist, and that their definitions dominate their uses.

use super::Checker;
use crate::verify::context::Excerpt;
use crate::verify::report::{Checked, Problem};
use crate::{Block, Inst, Opcode, Type, Use, Value, ValueKind};

impl Checker<'_> {
    /// Checks the operands of an instruction that is no phi, and puts their types in `types`.
    #[inline]
    pub(super) fn check_operands(
        &self,
        block: Block,
        inst: Inst,
        types: &mut Vec<Type>,
    ) -> Checked {
        let body = self.body;
        types.clear();
        for (index, &operand) in body.operands(inst).iter().enumerate() {
            let used = Use { user: inst, index };
            types.push(
                if let Some(definition) = operand
                    .as_inst()
                    .filter(|operand| operand.index() < body.inst_slots())
                {
                    let data = body.inst(definition);
                    let is_plainly_right = match body.inst_block(definition) {
                        Some(from) if from == block => body.comes_before(definition, inst),
                        Some(from) => {
                            !data.opcode.is_terminator()
                                && self.dominators.dominates_reachable(from, block)
                        }
                        None => false,
                    };
                    if is_plainly_right && data.ty != Type::VOID {
                        data.ty
                    } else {
                        self.check_use(operand, used)?
                    }
                } else if let Some(constant) = operand.as_const() {
                    if body.opcode(inst).is_call() && self.may_name_intrinsic(used) {
                        self.context.check_callee_constant(constant)?
                    } else {
                        self.context.check_constant(constant)?
                    }
                } else {
                    self.check_presence(operand, index)?
                },
            );
        }
        Ok(())
    }

    /// Whether an operand of a call is its callee or in a bundle.
    #[inline]
    fn may_name_intrinsic(&self, used: Use) -> bool {
        let body = self.body;
        used.index + 1 == body.operands(used.user).len()
            || (body.inst(used.user).details != crate::Details::NONE
                && used.index >= body.call_args(self.tables, used.user).len())
    }

    /// Checks any operand in full, and gives its type.
    pub(super) fn check_use(&self, operand: Value, used: Use) -> Checked<Type> {
        let body = self.body;
        let is_here = operand
            .as_inst()
            .is_some_and(|inst| inst.index() < body.inst_slots());
        if let Some(wrapper) = is_here.then(|| body.as_metadata_wrapper(operand)).flatten() {
            return self.check_wrapper(wrapper, used.index);
        }
        let ty = self.check_presence(operand, used.index)?;
        if !self
            .dominators
            .dominates_use(self.tables, body, operand, used)
        {
            ensure!(
                operand != used.user.into() || body.opcode(used.user) == Opcode::Phi,
                "only a phi can use its own result"
            );
            return Err(self.operand_problem(
                operand,
                used.index,
                "is not defined on every path to this use",
            ));
        }
        Ok(ty)
    }

    /// Metadata may name a value that does not dominate it, but not one that is gone.
    fn check_wrapper(&self, wrapper: Inst, index: usize) -> Checked<Type> {
        let (body, wrapped) = (self.body, self.body.operands(wrapper));
        ensure!(
            !body.is_erased(wrapper),
            "operand {index} is metadata that was erased"
        );
        ensure!(
            body.opcode(wrapper) == Opcode::ArgList || wrapped.len() == 1,
            "operand {index} must wrap one value as metadata"
        );
        for &value in wrapped.iter().filter(|value| value.as_const().is_none()) {
            let ty = self.check_presence(value, index)?;
            ensure!(
                ty != Type::METADATA,
                "operand {index} wraps metadata as metadata"
            );
        }
        Ok(Type::METADATA)
    }

    /// Checks that a value has a place in this function, and gives its type.
    #[inline]
    pub(super) fn check_presence(&self, value: Value, index: usize) -> Checked<Type> {
        let body = self.body;
        let foreign = || invalid!("operand {index} belongs to another function");
        let (is_placed, ty) = match value.kind() {
            ValueKind::Const(constant) => return self.context.check_constant(constant),
            ValueKind::Metadata(_) => return Ok(Type::METADATA),
            ValueKind::Arg(arg) => {
                return Ok(body.arg_type(body.arg_from_index(arg.index()).ok_or_else(foreign)?));
            }
            ValueKind::Block(block) => (
                body.is_block_placed(body.block_from_index(block.index()).ok_or_else(foreign)?),
                Type::LABEL,
            ),
            ValueKind::Inst(inst) => {
                let block =
                    body.inst_block(body.inst_from_index(inst.index()).ok_or_else(foreign)?);
                (
                    block.is_some_and(|block| body.is_block_placed(block)),
                    body.inst(inst).ty,
                )
            }
        };
        if !is_placed {
            let fate = if body.is_erased(value) {
                "was erased"
            } else {
                "has no place in the function"
            };
            return Err(self.operand_problem(value, index, fate));
        }
        ensure!(
            ty != Type::VOID,
            "operand {index} is an instruction without a result"
        );
        Ok(ty)
    }

    #[cold]
    fn operand_problem(&self, operand: Value, index: usize, fate: &str) -> Problem {
        match self.body.name(operand) {
            [] => invalid!("operand {index} {fate}"),
            name => invalid!("{} {fate}", Excerpt::of_name('%', name)),
        }
    }
}
