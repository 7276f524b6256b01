//! The properties of blocks and bodies.

use passmill_abi::Property;
use passmill_ir::{Block, Body, Inst, Opcode};

use super::{Answer, List, unknown_property};
use crate::host::handle::Entity;
use crate::host::misuse::Result;
use crate::host::run::Run;
use crate::host::shape;
use crate::host::users::all_insts;

impl Run<'_> {
    pub(super) fn read_body(&self, subject: Entity, property: Property) -> Result<Answer<'_>> {
        let tables = self.tables();
        let block = self.as_block(subject);
        let is_real = |body: &Body, inst| !body.is_debug_marker(tables, inst);
        let find = |wanted: &dyn Fn(Opcode) -> bool| {
            let (body, block) = block?;
            let mut insts = body.block_insts(block);
            let found = insts.find(|&inst| wanted(body.opcode(inst)) && is_real(body, inst))?;
            Some(Entity::Inst(body.function(), found))
        };
        Ok(match property {
            Property::BLOCKS => self
                .body_of_function(subject)?
                .map_or(Answer::EMPTY_LIST, |body| {
                    Answer::blocks(body, body.blocks())
                }),
            Property::INSTRUCTIONS => self.instructions(subject, is_real)?,
            Property::ALL_INSTRUCTIONS => self.instructions(subject, |_, _| true)?,
            Property::PHIS => block.map_or(Answer::EMPTY_LIST, |(body, block)| {
                let real = body.block_insts(block).filter(|&inst| is_real(body, inst));
                let phis = real.take_while(|&inst| body.opcode(inst) == Opcode::Phi);
                Answer::List(List::Insts(body.function(), phis.collect()))
            }),
            Property::FIRST => Answer::Handle(match self.body_of_function(subject)? {
                Some(body) => body
                    .entry_block()
                    .map(|entry| Entity::Block(body.function(), entry)),
                None => find(&|_| true),
            }),
            Property::TERMINATOR => Answer::Handle(block.and_then(|(body, block)| {
                Some(Entity::Inst(body.function(), body.terminator(block)?))
            })),
            Property::FIRST_INSERTION => Answer::Handle(find(&|opcode| {
                opcode != Opcode::Phi && !opcode.is_exception_pad()
            })),
            Property::PREDECESSORS => block.map_or(Answer::EMPTY_LIST, |(body, block)| {
                Answer::blocks(body, predecessors(body, block))
            }),
            Property::POSITION => Answer::Number(match subject {
                Entity::Arg(_, position) => position.into(),
                _ => 0,
            }),
            _ => return Err(unknown_property()),
        })
    }

    pub(in crate::host) fn as_block(&self, entity: Entity) -> Option<(&Body, Block)> {
        let (function, block) = entity.as_block()?;
        Some((self.try_body(function)?, block))
    }

    /// The instructions of a block or a function that are `wanted`.
    fn instructions(
        &self,
        subject: Entity,
        wanted: impl Fn(&Body, Inst) -> bool,
    ) -> Result<Answer<'_>> {
        let mut insts = Vec::new();
        let collect = |insts: &mut Vec<Inst>, body: &Body, block| {
            for inst in body.block_insts(block) {
                if wanted(body, inst) {
                    insts.push(inst);
                }
            }
        };
        let function = if let Some((body, block)) = self.as_block(subject) {
            collect(&mut insts, body, block);
            body.function()
        } else if let Some(body) = self.body_of_function(subject)? {
            // Counting also fetches the records many at a time. Following links waits for each.
            let placed = all_insts(body).filter(|&inst| body.inst_block(inst).is_some());
            insts.reserve(placed.count());
            body.blocks()
                .for_each(|block| collect(&mut insts, body, block));
            body.function()
        } else {
            return Ok(Answer::EMPTY_LIST);
        };
        Ok(Answer::List(List::Insts(function, insts)))
    }
}

/// Between edits a terminator can be in the middle of a block, where it makes no edge.
fn predecessors(body: &Body, block: Block) -> impl Iterator<Item = Block> {
    body.uses(block).filter_map(|used| {
        let from = body.inst_block(used.user)?;
        let is_edge = body.terminator(from) == Some(used.user)
            && shape::successor_slots(body, used.user)
                .0
                .contains(&used.index);
        is_edge.then_some(from)
    })
}
