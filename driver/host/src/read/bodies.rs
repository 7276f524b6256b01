//! The properties of blocks and bodies.

use passmill_abi::Property;
use passmill_ir::{Block, Body, Inst, Opcode};

use super::{Answer, List, unknown_property};
use crate::handle::Entity;
use crate::misuse::Result;
use crate::run::Run;
use crate::shape;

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
            Property::INSTRUCTIONS => self.instructions(subject, Markers::Without)?,
            Property::ALL_INSTRUCTIONS => self.instructions(subject, Markers::With)?,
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

    pub(crate) fn as_block(&self, entity: Entity) -> Option<(&Body, Block)> {
        let (function, block) = entity.as_block()?;
        Some((self.try_body(function)?, block))
    }

    /// The instructions of a block or a function.
    fn instructions(&self, subject: Entity, markers: Markers) -> Result<Answer<'_>> {
        let tables = self.tables();
        let (body, insts) = if let Some((body, block)) = self.as_block(subject) {
            let is_wanted =
                |&inst: &Inst| markers == Markers::With || !body.is_debug_marker(tables, inst);
            (body, body.block_insts(block).filter(is_wanted).collect())
        } else if let Some(body) = self.body_of_function(subject)? {
            match markers {
                Markers::With => (body, body.insts().collect()),
                Markers::Without => (body, body.real_insts(tables)),
            }
        } else {
            return Ok(Answer::EMPTY_LIST);
        };
        Ok(Answer::List(List::Insts(body.function(), insts)))
    }
}

/// Whether a list of instructions has the debug markers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Markers {
    With,
    Without,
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
