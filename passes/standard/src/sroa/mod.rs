//! `sroa`: splits stack slots by how they are accessed, and turns them into values.

mod accesses;
mod pieces;
mod rewrite;

use passmill_api::prelude::*;
use passmill_api::util::{Promotable, Promoter};

/// Promoting a slot that held the address of another frees that one for the next round.
const MOST_ROUNDS: usize = 8;

#[derive(serde::Deserialize)]
pub(crate) struct Sroa {}

impl Pass for Sroa {
    const NAME: &str = "sroa";
    const SUMMARY: &str = "Splits stack slots and promotes them to values";
    const DESCRIPTION: &str = "\
A fixed stack slot whose address is used only for loads, stores, memcpy, memmove and memset at \
constant offsets is cut wherever one of those starts or ends. Each piece becomes a value, with phis \
and debug values. Slots with volatile or atomic accesses stay.";
}

/// Why a slot stays in memory.
type Obstacle = &'static str;

impl FunctionPass for Sroa {
    fn run(&self, function: Function) -> Result {
        let mut slots = function.entry().map_or(Vec::new(), Block::instructions);
        slots.retain(|slot| slot.opcode() == Opcode::ALLOCA);
        if slots.is_empty() {
            return Ok(());
        }
        let (mut promoter, count) = (Promoter::new(function), slots.len());
        let mut left: Vec<(Instruction, Obstacle)> = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let obstacle = |&slot: &Instruction| Some((slot, dissolve(slot, &mut promoter).err()?));
            left = slots.iter().filter_map(obstacle).collect();
            if left.len() == slots.len() {
                break;
            }
            slots = left.iter().map(|&(slot, _)| slot).collect();
        }
        report::count("slots promoted", (count - left.len()) as u64);
        for (slot, obstacle) in left.into_iter().filter(|_| report::remarks_wanted()) {
            let obstacle = if slot.may_escape() {
                "its address escapes"
            } else {
                obstacle
            };
            report::missed(
                slot,
                format_args!("{} stays: {obstacle}", slot.operand_text()),
            );
        }
        Ok(())
    }
}

fn dissolve(slot: Instruction, promoter: &mut Promoter) -> Result<(), Obstacle> {
    let ask = || {
        transform::may_rewrite(slot)
            .then_some(())
            .ok_or("the limit of rewrites is reached")
    };
    if let Some(whole) = Promotable::of(slot) {
        return ask().map(|()| promoter.promote(whole));
    }
    let uses = accesses::Uses::of(slot)?;
    let pieces = pieces::cut(slot, &uses.accesses)?;
    ask()?;
    for piece in rewrite::split(slot, uses, &pieces)
        .into_iter()
        .filter_map(Promotable::of)
    {
        promoter.promote(piece);
    }
    Ok(())
}
