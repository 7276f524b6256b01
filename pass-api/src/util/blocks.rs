//! Removing edges and merging blocks. Each takes time only for the block that it is given.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::{Block, Builder, Constant, Opcode, Phi};

/// The entries of phis that name a block, each with the index of its value among the operands.
pub fn phi_entries_from(block: Block) -> Vec<(Phi, usize)> {
    let uses = block.uses().into_iter();
    uses.filter_map(|place| Some((place.user.as_phi()?, place.index - 1)))
        .collect()
}

/// Removes the entries of phis for edges that a block's terminator no longer has.
pub fn prune_phi_entries(block: Block) {
    let mut entries = phi_entries_from(block);
    if entries.is_empty() {
        return;
    }
    let mut edges = FxHashMap::<Block, usize>::default();
    for to in block.successors() {
        *edges.entry(to).or_default() += 1;
    }
    // From the last, since removing one moves a later one.
    entries.sort_by_key(|&(_, index)| Reverse(index));
    let mut room = FxHashMap::<Phi, usize>::default();
    for (phi, index) in entries {
        let edges = || edges.get(&phi.block()).copied().unwrap_or(0);
        match room.entry(phi).or_insert_with(edges) {
            0 => phi.remove_entry(index),
            left => *left -= 1,
        }
    }
}

/// Replaces a block's terminator by a branch to one of its successors, or by `unreachable`, and
/// updates the phis. The terminator's result must be unused.
pub fn branch_only_to(block: Block, target: Option<Block>) {
    let old = block.terminator().expect("the block has a terminator");
    let builder = Builder::before(old);
    match (target, old.attachment("llvm.loop")) {
        (Some(target), hints @ Some(_)) => builder.br(target).set_attachment("llvm.loop", hints),
        (Some(target), None) => _ = builder.br(target),
        (None, _) => _ = builder.unreachable(),
    }
    old.erase();
    prune_phi_entries(block);
}

/// The block into which [`merge_into_predecessor`] would merge this one: the only one that leads to
/// it, by an unconditional branch. There is none if the block's address is taken.
pub fn merge_target(block: Block) -> Option<Block> {
    let [from] = block.predecessors()[..] else {
        return None;
    };
    let is_plain = |end: crate::Instruction| end.opcode() == Opcode::BR && end.operand_count() == 1;
    (from != block && from.terminator().is_some_and(is_plain) && !block.is_address_taken())
        .then_some(from)
}

/// Moves a block's code to the end of its [`merge_target`], erases it, and returns that target.
pub fn merge_into_predecessor(block: Block) -> Option<Block> {
    let from = merge_target(block)?;
    for phi in block.phis() {
        // In unreachable code a phi may have only itself.
        let value = Some(phi.operand(0)).filter(|&value| value != phi.into());
        phi.replace_with(value.unwrap_or_else(|| Constant::poison(phi.ty()).into()));
    }
    from.terminator()?.erase();
    from.append(&block.all_instructions());
    block.replace_uses(from);
    block.erase();
    Some(from)
}
