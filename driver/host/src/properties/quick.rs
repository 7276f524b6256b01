//! Short cuts to the few properties of instructions and blocks that most calls ask for. Each gives
//! what the property's row would, or `None` to leave the call to it.

use passmill_abi::{Handle, Kind, Property};
use passmill_ir::Opcode;
use smallvec::SmallVec;

use super::bodies::predecessors;
use crate::base::entity::Entity;
use crate::base::walks::{real_insts, real_uses};
use crate::run::Run;

impl Run<'_> {
    #[inline]
    pub(crate) fn quick_number(&self, subject: Handle, property: Property) -> Option<u64> {
        let (body, inst) = self.decode_inst(subject)?;
        Some(match property {
            Property::KIND => Kind::INSTRUCTION.0.into(),
            Property::IS_LIVE => 1,
            Property::OPERANDS => body.operands(inst).len() as u64,
            Property::IS_USED => real_uses(body, inst.into()).next().is_some().into(),
            Property::IS_TERMINATOR => body.opcode(inst).is_terminator().into(),
            Property::FLAGS if body.inst(inst).flags.is_empty() => 0,
            _ => return None,
        })
    }

    #[inline]
    pub(crate) fn quick_handle(
        &self,
        subject: Handle,
        property: Property,
    ) -> Option<Option<Entity>> {
        if let Some((body, inst)) = self.decode_inst(subject) {
            return match property {
                Property::TYPE => Some(Some(Entity::Type(body.inst(inst).ty))),
                Property::PARENT => {
                    Some(Some(Entity::Block(body.function(), body.inst_block(inst)?)))
                }
                _ => None,
            };
        }
        let (body, block) = self.decode_block(subject)?;
        let found = match property {
            Property::TERMINATOR => body.terminator(block),
            Property::FIRST => real_insts(self.tables(), body, block).next(),
            _ => return None,
        };
        Some(found.map(|inst| Entity::Inst(body.function(), inst)))
    }

    #[inline]
    pub(crate) fn quick_item(
        &self,
        subject: Handle,
        property: Property,
        index: u64,
    ) -> Option<Entity> {
        let (body, inst) = self
            .decode_inst(subject)
            .filter(|_| property == Property::OPERANDS)?;
        let operand = body.operands(inst).get(usize::try_from(index).ok()?)?;
        Some(self.entity_of(body, *operand))
    }

    pub(crate) fn quick_list(&self, subject: Handle, property: Property) -> Option<&[Handle]> {
        let mut handles = SmallVec::<[Handle; 32]>::new();
        let mut push = |entity| handles.push(self.encode(entity));
        if let Some((body, inst)) = self
            .decode_inst(subject)
            .filter(|_| property == Property::OPERANDS)
        {
            body.operands(inst)
                .iter()
                .for_each(|&operand| push(self.entity_of(body, operand)));
        } else {
            let (body, block) = self.decode_block(subject)?;
            let (function, insts) = (body.function(), real_insts(self.tables(), body, block));
            match property {
                Property::PREDECESSORS => {
                    predecessors(body, block).for_each(|from| push(Entity::Block(function, from)))
                }
                Property::INSTRUCTIONS => insts.for_each(|inst| push(Entity::Inst(function, inst))),
                Property::PHIS => (insts.take_while(|&inst| body.opcode(inst) == Opcode::Phi))
                    .for_each(|phi| push(Entity::Inst(function, phi))),
                _ => return None,
            }
        }
        Some(self.views.alloc_slice_copy(&handles))
    }
}
