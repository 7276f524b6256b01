//! Moving instructions, blocks and symbols.

use passmill_abi::{Handle, Place, Side};
use passmill_ir::{InsertPoint, Symbol};

use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    pub(crate) fn move_to(&mut self, subjects: &[Handle], place: Place) -> Result<()> {
        let subjects = self.decode_all(subjects)?;
        match subjects.first() {
            None => Ok(()),
            Some(Entity::Inst(..)) => self.move_insts(&subjects, place),
            Some(Entity::Block(..)) => self.move_blocks(&subjects, place),
            Some(Entity::Symbol(_)) => self.move_symbols(&subjects, place),
            Some(other) => Err(other.unexpected("an instruction, a block or a symbol")),
        }
    }

    fn move_insts(&mut self, subjects: &[Entity], place: Place) -> Result<()> {
        let (function, mut point) = self.inst_place(place)?;
        let insts = within(function, subjects, Entity::to_inst)?;
        let body = self.body_mut(function)?.1;
        for inst in insts {
            let occupant = match point {
                InsertPoint::Before(next) => body.prev_inst(next),
                InsertPoint::After(previous) => body.next_inst(previous),
                InsertPoint::Start(block) => body.first_inst(block),
                InsertPoint::End(block) => body.last_inst(block),
            };
            if occupant != Some(inst) {
                body.insert_inst(inst, point);
            }
            point = InsertPoint::After(inst);
        }
        Ok(())
    }

    fn move_blocks(&mut self, subjects: &[Entity], place: Place) -> Result<()> {
        let (function, mut before) = self.block_place(place)?;
        let blocks = within(function, subjects, Entity::to_block)?;
        let body = self.body_mut(function)?.1;
        for block in blocks {
            if body.next_block(block) != before {
                body.insert_block(block, before);
            }
            before = body.next_block(block);
        }
        Ok(())
    }

    fn move_symbols(&mut self, subjects: &[Entity], place: Place) -> Result<()> {
        let moving = subjects.iter().map(|subject| subject.to_symbol());
        let moving = moving.collect::<Result<indexmap::IndexSet<_>>>()?;
        let old: Vec<Symbol> = self.module()?.tables.symbols().collect();
        let position = |anchor| {
            old.iter()
                .position(|&symbol| symbol == anchor)
                .unwrap_or_default()
        };
        let (front, back) = old.split_at(match (self.decode(place.anchor)?, place.side) {
            (Entity::Symbol(anchor), Side::BEFORE) => position(anchor),
            (Entity::Symbol(anchor), Side::AFTER) => position(anchor) + 1,
            (Entity::Module, Side::START) => 0,
            (Entity::Module, Side::END) => old.len(),
            (anchor, side) => refuse!("{side:?} of {} is no place for a symbol", anchor.noun()),
        });
        let stays = |symbol: &&Symbol| !moving.contains(*symbol);
        let new = front
            .iter()
            .filter(stays)
            .chain(&moving)
            .chain(back.iter().filter(stays));
        let new: Vec<Symbol> = new.copied().collect();
        if new != old {
            self.module_mut()?.tables.set_symbol_order(new);
        }
        Ok(())
    }
}

/// The instructions or blocks that `subjects` are, which must all be in `function`.
fn within<T>(
    function: Symbol,
    subjects: &[Entity],
    downcast: fn(Entity) -> Result<(Symbol, T)>,
) -> Result<Vec<T>> {
    let checked = subjects.iter().map(|&subject| {
        let (owner, local) = downcast(subject)?;
        require!(
            owner == function,
            "{} cannot move to another function",
            subject.noun()
        );
        Ok(local)
    });
    checked.collect()
}
