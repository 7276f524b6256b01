//! Adds instructions, with the casts that typed pointers need.

mod arithmetic;
mod control;
mod edits;
mod folding;
mod memory;
mod ranges;

pub use folding::FoldingBuilder;

use std::cell::Cell;

use passmill_abi::{Kind, Opcode, Place, Side};

use crate::boundary::calls;
use crate::ir::Entity;
use crate::{Block, Instruction, Node, Operation, Type, Value};

/// A position in a block. Instructions that are added there follow each other in order.
///
/// Each takes the debug location of the instruction that the position was given by. Nothing is
/// folded but by [`folding`](Self::folding). Under typed pointers, a pointer operand is cast to the type that its place needs.
#[derive(Clone, Debug)]
pub struct Builder {
    place: Cell<Place>,
    location: Option<Node>,
}

impl Builder {
    pub(crate) fn at(place: Place) -> Builder {
        Builder {
            place: Cell::new(place),
            location: None,
        }
    }

    /// Right before an instruction.
    pub fn before(anchor: impl Into<Instruction>) -> Builder {
        Builder::at(anchor.into().side(Side::BEFORE))
    }

    /// Right after an instruction that is no terminator. After a phi, this is
    /// [`at_start`](Self::at_start).
    pub fn after(anchor: impl Into<Instruction>) -> Builder {
        let anchor = anchor.into();
        match anchor.opcode() {
            Opcode::PHI => Builder::at_start(anchor.block()),
            _ => Builder::at(anchor.side(Side::AFTER)),
        }
    }

    /// At the start of a block, after its phis and its pad.
    pub fn at_start(block: Block) -> Builder {
        block
            .first_insertion_point()
            .map_or_else(|| Builder::at_end(block), Builder::before)
    }

    /// [`at_start`](Self::at_start), in front of the debug markers there.
    pub(crate) fn before_markers(block: Block) -> Builder {
        let head = block
            .first_insertion_point()
            .and_then(Instruction::previous);
        match head {
            Some(head) => Builder::at(head.side(Side::AFTER)),
            None => Builder::at(block.side(Side::START)),
        }
    }

    /// Moves an instruction here.
    pub(crate) fn take(&self, instruction: Instruction) {
        calls::move_to(&[instruction.handle()], self.place());
        self.advance_past(instruction);
    }

    /// At the end of a block that has no terminator yet.
    pub fn at_end(block: Block) -> Builder {
        Builder::at(block.end())
    }

    /// Before a block's terminator, or at its end if it has none yet. Nothing may come between a
    /// `musttail` call and its `ret`, so there it is before the call.
    pub fn before_terminator(block: Block) -> Builder {
        block
            .last_insertion_point()
            .map_or_else(|| Builder::at_end(block), Builder::before)
    }

    /// Gives new instructions this debug location, if there is one.
    #[must_use]
    pub fn with_location(self, location: Option<Node>) -> Builder {
        Builder { location, ..self }
    }

    /// The block that it adds to.
    pub fn block(&self) -> Block {
        let anchor = self.place().anchor;
        match Value::wrap(anchor).kind() {
            Kind::BLOCK => Block::wrap(anchor),
            _ => Instruction::wrap(anchor).block(),
        }
    }

    /// Adds any instruction, exactly as described.
    pub fn insert(&self, operation: Operation) -> Instruction {
        let instruction = self.insert_at(&operation, self.place());
        self.advance_past(instruction);
        instruction
    }

    fn insert_at(&self, operation: &Operation, place: Place) -> Instruction {
        let instruction = Instruction::wrap(calls::instruction(&operation.0, place));
        if self.location.is_some() {
            instruction.set_debug_location(self.location);
        }
        instruction
    }

    pub(crate) fn place(&self) -> Place {
        self.place.get()
    }

    pub(crate) fn advance_past(&self, added: Instruction) {
        if matches!(self.place().side, Side::AFTER | Side::START) {
            self.place.set(added.side(Side::AFTER));
        }
    }

    /// `value`, cast if it differs from `wanted` only in its pointee.
    fn fit(&self, value: Value, wanted: Type) -> Value {
        if value.ty().differs_in_pointee(wanted) {
            self.pointer_cast(value, wanted)
        } else {
            value
        }
    }

    /// `pointer`, cast if it is typed and points to something else.
    fn pointing_to(&self, pointer: Value, pointee: Type) -> Value {
        self.pointer_cast(pointer, pointer.ty().pointing_to(pointee))
    }
}
