//! Giving loops a preheader, a single latch, and phis for the values that leave them.
//!
//! The host analyses a function anew after an edge has changed. So each of these takes all loops at
//! once, and asks its questions before its first edit.

use super::edges::{can_split_predecessors, split_predecessors};
use super::{HandleMap, SsaUpdater, distinct};
use crate::{Block, Builder, Function, Instruction, Loop, Opcode, Phi, TypeKind, Use, Value};

/// The blocks outside a loop that lead to it, each once.
pub fn entering_blocks(lp: Loop) -> Vec<Block> {
    let mut sources = distinct(lp.header().predecessors());
    sources.retain(|&from| !lp.contains(from));
    sources
}

/// A loop's [preheader](Loop::preheader), if it ends in a plain branch, before which any code can go.
pub fn plain_preheader(lp: Loop) -> Option<Block> {
    let is_plain = |end: Instruction| end.opcode() == Opcode::BR;
    lp.preheader()
        .filter(|block| block.terminator().is_some_and(is_plain))
}

/// Whether a loop has a [`plain_preheader`] or can get one.
pub fn can_have_preheader(lp: Loop) -> bool {
    can_split_predecessors(lp.header(), &entering_blocks(lp))
}

/// The [`plain_preheader`] of each loop. Where there is none, one called `name` is added if
/// [that can be](can_have_preheader).
pub fn add_preheaders(loops: &[Loop], name: &str) -> Vec<Option<Block>> {
    let plan = |&lp: &Loop| plain_preheader(lp).ok_or_else(|| (lp.header(), entering_blocks(lp)));
    let plans: Vec<_> = loops.iter().map(plan).collect();
    let add = |(header, sources): (Block, Vec<Block>)| split_predecessors(header, &sources, name);
    plans
        .into_iter()
        .map(|plan| plan.map_or_else(add, Some))
        .collect()
}

/// The only latch of each loop. Where there are several, their back edges go through a new one
/// called `name`, which takes the loop's hints, unless one of them cannot be redirected.
pub fn merge_latches(loops: &[Loop], name: &str) -> Vec<Option<Block>> {
    let plans: Vec<_> = loops.iter().map(|lp| (lp.header(), lp.latches())).collect();
    let merge = |(header, latches): (Block, Vec<Block>)| {
        if let [only] = latches[..] {
            return Some(only);
        }
        let latch = split_predecessors(header, &latches, name)?;
        latch.move_after(*latches.last()?);
        let mut ends = latches.iter().filter_map(|old| old.terminator());
        let hints = ends.clone().find_map(|end| end.attachment("llvm.loop"));
        latch.terminator()?.set_attachment("llvm.loop", hints);
        for end in ends
            .by_ref()
            .filter(|end| end.attachment("llvm.loop") == hints)
        {
            end.set_attachment("llvm.loop", None);
        }
        Some(latch)
    };
    plans.into_iter().map(merge).collect()
}

/// Puts a function in LCSSA form: what is made in a loop is used outside it only by phis in the
/// blocks that it exits to. Tokens, which no phi can hold, are left. Returns how many values had
/// other uses.
pub fn close_loops(function: Function) -> usize {
    let mut exits = HandleMap::<Loop, Vec<Block>>::default();
    let (mut pending, mut closed) = (function.instructions(), 0);
    while let Some(value) = pending.pop() {
        let Some(lp) = value.block().innermost_loop() else {
            continue;
        };
        let mut outside = value.uses();
        outside.retain(|&place| is_outside(lp, place));
        if outside.is_empty() || value.ty().kind() == TypeKind::TOKEN {
            continue;
        }
        let targets = || distinct(lp.exit_edges().into_iter().map(|edge| edge.1).collect());
        let exits = exits.entry(lp).or_insert_with(targets);
        // The new phis may be in other loops.
        let added = close(value, lp, exits, outside);
        pending.extend(added.into_iter().map(Instruction::from));
        closed += 1;
    }
    closed
}

fn is_outside(lp: Loop, place: Use) -> bool {
    let block = match place.user.as_phi() {
        Some(phi) => Some(phi.block_of_operand(place.index)),
        None => place.user.as_instruction().map(Instruction::block),
    };
    block.is_some_and(|block| !lp.contains(block) && block.is_reachable())
}

/// Returns the phis that it has added.
fn close(value: Instruction, lp: Loop, exits: &[Block], mut outside: Vec<Use>) -> Vec<Phi> {
    let name = match value.name() {
        name if name.is_empty() => name,
        name => name.with_suffix(".lcssa"),
    };
    let mut updater = SsaUpdater::new(value.ty(), &name);
    let mut added = Vec::new();
    for &exit in exits.iter().filter(|&&exit| value.dominates(exit)) {
        let phi = Builder::at_end(exit).phi(value.ty());
        phi.set_name(&name);
        for from in exit.predecessors() {
            phi.add_incoming(value, from);
        }
        let entries = (0..phi.operand_count())
            .step_by(2)
            .map(|index| Use::new(phi, index));
        outside.extend(entries.filter(|&place| is_outside(lp, place)));
        updater.define(exit, phi);
        added.push(phi);
    }
    outside.into_iter().for_each(|place| updater.rewrite(place));
    added.extend(updater.added);
    let (used, unused): (Vec<_>, Vec<_>) = added.into_iter().partition(|phi| phi.is_used());
    Value::erase_all(unused);
    used
}
