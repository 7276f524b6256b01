//! The places that instructions and blocks can go to.

use passmill_abi::{Place, Side};
use passmill_ir::{Block, InsertPoint, Symbol};

use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    /// A place for an instruction, and the function that it is in.
    pub(crate) fn inst_place(&self, place: Place) -> Result<(Symbol, InsertPoint)> {
        Ok(match (self.decode(place.anchor)?, place.side) {
            (Entity::Inst(function, inst), Side::BEFORE) => (function, InsertPoint::Before(inst)),
            (Entity::Inst(function, inst), Side::AFTER) => (function, InsertPoint::After(inst)),
            (Entity::Block(function, block), Side::START) => (function, InsertPoint::Start(block)),
            (Entity::Block(function, block), Side::END) => (function, InsertPoint::End(block)),
            (anchor, side) => refuse!(
                "{side:?} of {} is no place for an instruction",
                anchor.noun()
            ),
        })
    }

    /// A place for a block: the function, and the block to go in front of, if it is not the end.
    pub(crate) fn block_place(&self, place: Place) -> Result<(Symbol, Option<Block>)> {
        Ok(match (self.decode(place.anchor)?, place.side) {
            (Entity::Block(function, block), Side::BEFORE) => (function, Some(block)),
            (Entity::Block(function, block), Side::AFTER) => {
                (function, self.body(function)?.next_block(block))
            }
            (Entity::Symbol(function), Side::START) => (
                function,
                self.try_body(function).and_then(|body| body.entry_block()),
            ),
            (Entity::Symbol(function), Side::END) => (function, None),
            (anchor, side) => refuse!("{side:?} of {} is no place for a block", anchor.noun()),
        })
    }
}
