//! Natural loops.

use passmill_abi::{Kind, Property, Relation};

use super::entity::entity;
use super::{Block, Entity, Value};
use crate::boundary::calls;

entity! {
    /// A natural loop. It is known by its header, so it outlasts edits that keep that block one.
    Loop
}

impl Loop {
    /// The block by which it is entered.
    pub fn header(self) -> Block {
        Block::wrap(self.handle())
    }

    /// The loop around it.
    pub fn outer(self) -> Option<Loop> {
        self.optional(Property::OUTER_LOOP)
    }

    /// How many loops its header is in: 1 for an outermost loop.
    pub fn depth(self) -> u32 {
        self.number(Property::LOOP_DEPTH) as u32
    }

    /// Its blocks, with those of inner loops, each after its dominators.
    pub fn blocks(self) -> Vec<Block> {
        self.list(Property::LOOP_BLOCKS)
    }

    /// Whether a value is one of its blocks, or an instruction in one.
    pub fn contains(self, value: impl Into<Value>) -> bool {
        let value = value.into();
        matches!(value.kind(), Kind::BLOCK | Kind::INSTRUCTION)
            && calls::holds(Relation::LOOP_CONTAINS, self.handle(), value.handle())
    }

    pub(crate) fn has_block(self, block: Block) -> bool {
        calls::holds(Relation::LOOP_CONTAINS, self.handle(), block.handle())
    }

    /// Its blocks that go back to the header, one item an edge.
    pub fn latches(self) -> Vec<Block> {
        let mut latches = self.header().predecessors();
        latches.retain(|&block| self.has_block(block));
        latches
    }

    /// The last block that each of its latches has passed or is, and so the last that runs in
    /// every iteration that goes on to another. With one latch, it is that latch.
    pub fn latch_dominator(self) -> Block {
        let common = |mut block: Block, latch: Block| {
            while block != latch && !block.dominates(latch) {
                block = block.dominator().unwrap_or(latch);
            }
            block
        };
        (self.latches().into_iter().reduce(common)).unwrap_or(self.header())
    }

    /// The only block that enters it, if that block goes nowhere else.
    pub fn preheader(self) -> Option<Block> {
        let mut entering = self.header().predecessors();
        entering.retain(|&block| !self.has_block(block));
        match entering[..] {
            [block] if block.number(Property::SUCCESSORS) == 1 => Some(block),
            _ => None,
        }
    }

    /// The edges that leave it, as pairs of a block inside and one outside.
    pub fn exit_edges(self) -> Vec<(Block, Block)> {
        let edges = |from: Block| from.successors().into_iter().map(move |to| (from, to));
        self.blocks()
            .into_iter()
            .flat_map(edges)
            .filter(|&(_, to)| !self.has_block(to))
            .collect()
    }
}
