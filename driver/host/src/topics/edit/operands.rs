//! Setting the operands of an instruction, by position or by role.

use passmill_abi::{Handle, Property};
use passmill_ir::{Bundle, Inst, InstData, Opcode, Symbol};

use crate::base::entity::Entity;
use crate::base::misuse::{OrRefuse, Result};
use crate::base::shape::{self, Role};
use crate::run::Run;
use crate::run::values::Operands;

impl Run<'_> {
    pub(crate) fn set_bundles(
        &mut self,
        call: Handle,
        bundles: &[(&[u8], &[Handle])],
    ) -> Result<()> {
        let (function, call) = self.decode(call)?.to_inst()?;
        let (tables, body) = (self.tables(), self.body(function)?);
        let mut data = *body.inst(call);
        require!(data.opcode.is_call(), "only a call has operand bundles");
        let (mut values, mut shapes) = (Vec::new(), Vec::new());
        for &(tag, operands) in bundles {
            values.extend(self.decode_all(operands)?);
            shapes.push(Bundle {
                tag: tables.intern(tag),
                len: operands.len() as u32,
            });
        }
        let start = body.call_args(tables, call).len();
        let mut operands = self.operand_entities(function, call)?;
        operands.splice(start..start + shape::bundled(tables, &data), values);
        data.details = tables.edit_details(data.details, |details| details.bundles = shapes.into());
        self.set_operands(function, call, data, &operands)
    }

    /// Which operand of which instruction an item of a list is, if it is one.
    pub(super) fn operand_slot(
        &self,
        subject: Entity,
        property: Property,
        index: usize,
    ) -> Option<(Symbol, Inst, usize)> {
        let (body, inst, slot) = match property {
            Property::OPERANDS | Property::ARGUMENTS => self
                .as_inst(subject)
                .map(|(body, inst)| (body, inst, index))?,
            Property::SUCCESSORS => {
                let (body, inst) = self.terminator_of(subject)?;
                let (slots, step) = shape::successor_slots(body, inst);
                (body, inst, slots.start + index * step)
            }
            _ => return None,
        };
        Some((body.function(), inst, slot))
    }

    pub(super) fn set_operand(
        &mut self,
        function: Symbol,
        inst: Inst,
        index: usize,
        operand: Entity,
    ) -> Result<()> {
        let body = self.body(function)?;
        let (opcode, operands) = (body.opcode(inst), body.operands(inst));
        let old = operands[index];
        if self.entity_of(body, old) == operand {
            return Ok(());
        }
        shape::check_operand(opcode, index, operands.len(), operand)?;
        let is_same_role = old.as_block().is_some() == (Role::of(operand) == Role::Block);
        require!(
            is_same_role || opcode != Opcode::CallBr,
            "this would change the successors of `callbr`"
        );
        let new = self.make_operands(function, &[operand])?[0];
        self.body_mut(function)?.1.set_operand(inst, index, new);
        self.release_wrappers(function, &[old])
    }

    /// Sets all the operands, together with the `data` that they must fit.
    pub(super) fn set_operands(
        &mut self,
        function: Symbol,
        inst: Inst,
        data: InstData,
        operands: &[Entity],
    ) -> Result<()> {
        shape::check(self.tables(), &data, operands)?;
        if self.operand_entities(function, inst)? != operands {
            let new = self.make_operands(function, operands)?;
            let body = self.body_mut(function)?.1;
            let old = Operands::from_slice(body.operands(inst));
            body.set_operands(inst, &new);
            self.release_wrappers(function, &old)?;
        }
        self.store_inst(function, inst, data)
    }

    pub(super) fn append_operands(
        &mut self,
        function: Symbol,
        inst: Inst,
        more: &[Entity],
    ) -> Result<()> {
        use Opcode::*;
        let body = self.body(function)?;
        let data = *body.inst(inst);
        // In these, more operands leave the roles of the others as they are.
        if matches!(
            data.opcode,
            Phi | Switch | IndirectBr | CatchSwitch | LandingPad
        ) && !more.is_empty()
        {
            shape::check_from(self.tables(), &data, body.operands(inst).len(), more)?;
            let more = self.make_operands(function, more)?;
            self.body_mut(function)?.1.push_operands(inst, &more);
            return Ok(());
        }
        let operands = [&self.operand_entities(function, inst)?, more].concat();
        self.set_operands(function, inst, data, &operands)
    }

    pub(super) fn set_arguments(
        &mut self,
        function: Symbol,
        call: Inst,
        arguments: &[Entity],
    ) -> Result<()> {
        let body = self.body(function)?;
        let mut operands = self.operand_entities(function, call)?;
        operands.splice(
            ..body.call_args(self.tables(), call).len(),
            arguments.iter().copied(),
        );
        self.set_operands(function, call, *body.inst(call), &operands)
    }

    pub(super) fn set_successors(&mut self, subject: Entity, blocks: &[Entity]) -> Result<()> {
        let (body, inst) = self
            .terminator_of(subject)
            .or_refuse("the block has no terminator")?;
        let (slots, step) = shape::successor_slots(body, inst);
        let slots = slots.step_by(step);
        require!(
            slots.len() == blocks.len(),
            "the number of successors changes only with `OPERANDS`"
        );
        let mut operands = self.operand_entities(body.function(), inst)?;
        for (slot, &block) in slots.zip(blocks) {
            operands[slot] = block.to_block().map(|_| block)?;
        }
        self.set_operands(body.function(), inst, *body.inst(inst), &operands)
    }

    fn operand_entities(&self, function: Symbol, inst: Inst) -> Result<Vec<Entity>> {
        let body = self.body(function)?;
        Ok(body
            .operands(inst)
            .iter()
            .map(|&operand| self.entity_of(body, operand))
            .collect())
    }
}
