//! Checks that operands exist, and that their definitions dominate their uses.

use super::Checker;
use crate::verify::context::Excerpt;
use crate::verify::report::{Checked, Problem};
use crate::{Block, Bundle, Inst, Opcode, Type, Use, Value, ValueKind};

impl Checker<'_> {
    /// Checks the operands of an instruction that is no phi, and gives their types.
    #[inline]
    pub(super) fn check_operands<'t>(
        &self,
        block: Block,
        inst: Inst,
        operands: &[Value],
        buffer: &'t mut Vec<Type>,
    ) -> Checked<&'t [Type]> {
        if buffer.len() < operands.len() {
            buffer.resize(operands.len(), Type::VOID);
        }
        let types = &mut buffer[..operands.len()];
        for (index, (&operand, ty)) in operands.iter().zip(&mut *types).enumerate() {
            *ty = match self.plain_type(block, inst, operand) {
                Some(ty) => ty,
                None => self.check_use(operand, Use { user: inst, index })?,
            };
        }
        Ok(types)
    }

    /// The type of an operand of `user`, if it is right for one of the common, quick reasons.
    #[inline]
    fn plain_type(&self, block: Block, user: Inst, operand: Value) -> Option<Type> {
        let body = self.body;
        if let Some(definition) = operand.as_inst() {
            let definition = body.inst_from_index(definition.index())?;
            let (data, from) = (body.inst(definition), body.inst_block(definition)?);
            let is_available = match from == block {
                true => body.comes_before(definition, user),
                false => {
                    !data.opcode.is_terminator() && self.dominators.dominates_reachable(from, block)
                }
            };
            return (is_available && data.ty != Type::VOID).then_some(data.ty);
        }
        match operand.kind() {
            ValueKind::Const(constant) => self
                .context
                .constants
                .get(constant)
                .filter(|facts| facts.culprit.is_none())
                .map(|facts| facts.ty),
            ValueKind::Block(target) => body.has_block(target).then_some(Type::LABEL),
            ValueKind::Arg(arg) => Some(body.arg_type(body.arg_from_index(arg.index())?)),
            ValueKind::Metadata(_) => Some(Type::METADATA),
            ValueKind::Inst(_) => None,
        }
    }

    /// Whether an operand of a call is its callee, or the function that is attached to the call.
    #[inline]
    fn may_name_intrinsic(&self, used: Use) -> bool {
        let (tables, body) = (self.tables, self.body);
        let is_attached_call =
            |bundle: &Bundle| tables.bytes(bundle.tag) == b"clang.arc.attachedcall";
        used.index + 1 == body.operands(used.user).len()
            || (tables
                .details(body.inst(used.user).details)
                .bundles
                .iter()
                .any(is_attached_call)
                && used.index >= body.call_args(tables, used.user).len())
    }

    /// Checks any operand in full, and gives its type.
    #[inline(never)]
    pub(super) fn check_use(&self, operand: Value, used: Use) -> Checked<Type> {
        let body = self.body;
        if let Some(constant) = operand.as_const() {
            return self.context.check_constant_at(constant, || {
                body.opcode(used.user).is_call() && self.may_name_intrinsic(used)
            });
        }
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
