//! Basic blocks, their edges and their dominators.

use passmill_abi::{Flags, Opcode, Property, Relation, Side};

use super::entity::entity;
use super::*;
use crate::boundary::calls;

entity! {
    /// A basic block.
    Block: Value
}

/// Its contents.
impl Block {
    /// Its function.
    pub fn function(self) -> Function {
        self.related(Property::PARENT)
    }

    /// Its instructions in order, without debug markers.
    pub fn instructions(self) -> Vec<Instruction> {
        self.list(Property::INSTRUCTIONS)
    }

    /// Its instructions in order, with debug markers.
    pub fn all_instructions(self) -> Vec<Instruction> {
        self.list(Property::ALL_INSTRUCTIONS)
    }

    /// Its phis.
    pub fn phis(self) -> Vec<Phi> {
        self.list(Property::PHIS)
    }

    /// Its first instruction.
    pub fn first(self) -> Option<Instruction> {
        self.optional(Property::FIRST)
    }

    /// The first instruction before which code can go. A `catchswitch`'s block has none.
    ///
    /// When the pass ends, the host moves what must lead the block, such as the entry's stack slots,
    /// in front of that code.
    pub fn first_insertion_point(self) -> Option<Instruction> {
        self.optional(Property::FIRST_INSERTION)
    }

    /// The last instruction before which code can go: its terminator, or the `musttail` call or
    /// deoptimisation whose result that returns. A `catchswitch`'s block has none.
    pub fn last_insertion_point(self) -> Option<Instruction> {
        let terminator = self.terminator().filter(|last| !last.is_pad())?;
        if terminator.opcode() != Opcode::RET {
            return Some(terminator);
        }
        let call = match terminator.previous() {
            Some(cast) if cast.opcode() == Opcode::BITCAST => cast.previous(),
            other => other,
        };
        let must_end_block = |call: &Call| {
            let callee = call.callee().as_function().map(|callee| callee.name());
            call.flags().contains(Flags::MUST_TAIL)
                || callee.is_some_and(|name| name.starts_with("llvm.experimental.deoptimize"))
        };
        let call = call.and_then(|call| call.as_call()).filter(must_end_block);
        Some(call.map_or(terminator, Into::into))
    }

    /// Its terminator, which only a block that is being built lacks.
    pub fn terminator(self) -> Option<Instruction> {
        self.optional(Property::TERMINATOR)
    }

    /// Whether exceptions arrive at it, so that no branch may.
    pub fn is_pad(self) -> bool {
        let after_phis = match self.phis().last() {
            Some(phi) => phi.next(),
            None => self.first(),
        };
        after_phis.is_some_and(Instruction::is_pad)
    }

    /// Moves instructions of its function to its end.
    pub fn append(self, instructions: &[Instruction]) {
        calls::move_to(&handles(instructions.iter().copied()), self.end());
    }
}

/// Its place in the function.
impl Block {
    /// The block that is printed after it.
    pub fn next(self) -> Option<Block> {
        self.optional(Property::NEXT)
    }

    /// The block that is printed before it.
    pub fn previous(self) -> Option<Block> {
        self.optional(Property::PREVIOUS)
    }

    /// Adds an empty block before it.
    pub fn insert_before(self, name: impl AsRef<[u8]>) -> Block {
        Block::wrap(calls::block(name.as_ref(), self.side(Side::BEFORE)))
    }

    /// Adds an empty block after it.
    pub fn insert_after(self, name: impl AsRef<[u8]>) -> Block {
        Block::wrap(calls::block(name.as_ref(), self.side(Side::AFTER)))
    }

    /// Moves it to right before another block.
    pub fn move_before(self, anchor: Block) {
        calls::move_to(&[self.handle()], anchor.side(Side::BEFORE));
    }

    /// Moves it to right after another block.
    pub fn move_after(self, anchor: Block) {
        calls::move_to(&[self.handle()], anchor.side(Side::AFTER));
    }

    /// Erases it with its instructions. Nothing else may use them, and no phi may name it.
    pub fn erase(self) {
        calls::erase(&[self.handle()]);
    }
}

/// Its edges, and analyses that the host recomputes after an edge has changed.
impl Block {
    /// Where it may go, one item an edge.
    pub fn successors(self) -> Vec<Block> {
        self.list(Property::SUCCESSORS)
    }

    /// The blocks that may go to it, one item an edge.
    pub fn predecessors(self) -> Vec<Block> {
        self.list(Property::PREDECESSORS)
    }

    /// Whether a `blockaddress` may name it, so that it must not be erased.
    pub fn is_address_taken(self) -> bool {
        self.truth(Property::ADDRESS_TAKEN)
    }

    /// Whether some path leads to it from the entry.
    pub fn is_reachable(self) -> bool {
        self.truth(Property::IS_REACHABLE)
    }

    /// Its immediate dominator. See also [`Value::dominates`].
    pub fn dominator(self) -> Option<Block> {
        self.optional(Property::DOMINATOR)
    }

    /// The blocks whose immediate dominator it is.
    pub fn dominated(self) -> Vec<Block> {
        self.list(Property::DOMINATED)
    }

    /// Its immediate post-dominator.
    pub fn post_dominator(self) -> Option<Block> {
        self.optional(Property::POST_DOMINATOR)
    }

    /// Whether every path from `other` out of the function passes it.
    pub fn post_dominates(self, other: Block) -> bool {
        calls::holds(Relation::POST_DOMINATES, self.handle(), other.handle())
    }

    /// The innermost natural loop that it is in.
    pub fn innermost_loop(self) -> Option<Loop> {
        self.optional(Property::LOOP)
    }

    /// Whether it is on a cycle that can be entered at more than one block.
    pub fn is_in_irreducible_cycle(self) -> bool {
        self.truth(Property::IN_IRREDUCIBLE_CYCLE)
    }
}
