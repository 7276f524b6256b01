//! The properties of blocks and bodies.

use passmill_abi::Property;
use passmill_ir::{Block, Body, Inst, Opcode};

use super::answer::List;
use super::getter::{Reply, Row, blocks, handle, list, number, of_value};
use crate::base::entity::Entity;
use crate::base::shape;
use crate::base::walks::real_insts;
use crate::run::Run;

pub(super) const ROWS: &[Row] = &[
    of_value(Property::BLOCKS, |run, it| {
        match run.body_of_function(it)? {
            Some(body) => blocks(body, body.blocks()),
            None => list(None),
        }
    }),
    of_value(Property::INSTRUCTIONS, |run, it| {
        instructions(run, it, Markers::Without)
    }),
    of_value(Property::ALL_INSTRUCTIONS, |run, it| {
        instructions(run, it, Markers::With)
    }),
    of_value(Property::PHIS, |run, it| {
        list(run.as_block(it).map(|(body, block)| {
            let real = real_insts(run.tables(), body, block);
            let phis = real.take_while(|&inst| body.opcode(inst) == Opcode::Phi);
            List::Insts(body.function(), phis.collect())
        }))
    }),
    of_value(Property::FIRST, |run, it| {
        match run.body_of_function(it)? {
            Some(body) => handle(
                body.entry_block()
                    .map(|entry| Entity::Block(body.function(), entry)),
            ),
            None => in_block(run, it, |body, block| {
                real_insts(run.tables(), body, block).next()
            }),
        }
    }),
    of_value(Property::TERMINATOR, |run, it| {
        in_block(run, it, Body::terminator)
    }),
    of_value(Property::FIRST_INSERTION, |run, it| {
        in_block(run, it, |body, block| {
            real_insts(run.tables(), body, block).find(|&inst| {
                body.opcode(inst) != Opcode::Phi && !body.opcode(inst).is_exception_pad()
            })
        })
    }),
    of_value(Property::PREDECESSORS, |run, it| match run.as_block(it) {
        Some((body, block)) => blocks(body, predecessors(body, block)),
        None => list(None),
    }),
    of_value(Property::POSITION, |_, it| {
        number(match it {
            Entity::Arg(_, position) => position,
            _ => 0,
        })
    }),
];

/// The instruction that `find` picks, if `subject` is a block.
fn in_block(
    run: &Run<'_>,
    subject: Entity,
    find: impl FnOnce(&Body, Block) -> Option<Inst>,
) -> Reply<'static> {
    let block = run.as_block(subject);
    handle(block.and_then(|(body, block)| Some(Entity::Inst(body.function(), find(body, block)?))))
}

/// The instructions of a block or a function.
fn instructions(run: &Run<'_>, subject: Entity, markers: Markers) -> Reply<'static> {
    let tables = run.tables();
    let (body, insts) = match (
        run.as_block(subject),
        run.body_of_function(subject)?,
        markers,
    ) {
        (Some((body, block)), _, Markers::With) => (body, body.block_insts(block).collect()),
        (Some((body, block)), _, Markers::Without) => {
            (body, real_insts(tables, body, block).collect())
        }
        (_, Some(body), Markers::With) => (body, body.insts().collect()),
        (_, Some(body), Markers::Without) => (body, body.real_insts(tables)),
        (None, None, _) => return list(None),
    };
    list(Some(List::Insts(body.function(), insts)))
}

/// Whether a list of instructions has the debug markers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Markers {
    With,
    Without,
}

/// Between edits a terminator can be in the middle of a block, where it makes no edge.
#[inline]
pub(super) fn predecessors(body: &Body, block: Block) -> impl Iterator<Item = Block> {
    body.uses(block).filter_map(|used| {
        let from = body.inst_block(used.user)?;
        let is_successor = || {
            shape::successor_slots(body, used.user)
                .0
                .contains(&used.index)
        };
        let is_edge = body.last_inst(from) == Some(used.user)
            && match body.opcode(used.user) {
                Opcode::Br => true,
                opcode => opcode.is_terminator() && is_successor(),
            };
        is_edge.then_some(from)
    })
}
