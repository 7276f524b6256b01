//! Putting a block on an edge.

use rustc_hash::FxHashMap;

use super::{calls_intrinsic, distinct};
use crate::{Block, Builder, ConstantKind, Function, Instruction, Opcode, Use, Value};

/// Sends every edge from `from` to `to` through one new block, and returns that block.
///
/// Phis are updated. The answer is `None` if there is no such edge or it cannot be redirected: it
/// unwinds to a pad, goes to a `blockaddress`, as those of `indirectbr` do, or is the one that a
/// coroutine takes when it suspends.
pub fn split_edge(from: Block, to: Block) -> Option<Block> {
    split_edges(from, &[to]).pop()
}

/// Splits each edge from a block with several successors to one with several predecessors, except
/// those that [`split_edge`] cannot. Returns the new blocks.
///
/// Edges between the same two blocks count as one.
pub fn split_critical_edges(function: Function) -> Vec<Block> {
    let blocks = function.blocks();
    let successors: Vec<_> = blocks.iter().map(|b| distinct(b.successors())).collect();
    let mut entries = FxHashMap::<Block, usize>::default();
    for &to in successors.iter().flatten() {
        *entries.entry(to).or_default() += 1;
    }
    let mut added = Vec::new();
    for (from, mut targets) in blocks.into_iter().zip(successors) {
        if targets.len() > 1 {
            targets.retain(|to| entries[to] > 1);
            added.extend(split_edges(from, &targets));
        }
    }
    added
}

/// Takes all of a block's targets at once, so that a large `switch` is read only once.
fn split_edges(from: Block, targets: &[Block]) -> Vec<Block> {
    let Some(terminator) = from.terminator().filter(|_| !targets.is_empty()) else {
        return Vec::new();
    };
    let mut edges = FxHashMap::<Block, Vec<usize>>::default();
    for (index, to) in terminator.successors().into_iter().enumerate() {
        edges.entry(to).or_default().push(index);
    }
    let mut phi_entries = FxHashMap::<Block, Vec<Use>>::default();
    for entry in from.uses() {
        if let Some(phi) = entry.user.as_phi() {
            phi_entries.entry(phi.block()).or_default().push(entry);
        }
    }

    let mut added = Vec::new();
    for &to in targets {
        let Some(indices) = edges.get(&to) else {
            continue;
        };
        if to.is_pad() || !indices.iter().all(|&i| can_redirect(terminator, i)) {
            continue;
        }
        let middle = added.last().unwrap_or(&from).insert_after("split");
        let branch = Builder::at_end(middle).br(to);
        branch.set_debug_location(terminator.debug_location());
        // On a back edge the new block is the latch, where a loop's hints belong.
        branch.set_attachment("llvm.loop", terminator.attachment("llvm.loop"));
        for &index in indices {
            terminator.set_successor(index, middle);
        }
        for entry in phi_entries.remove(&to).unwrap_or_default() {
            entry.set(middle);
        }
        if indices.len() > 1 {
            keep_one_entry(to, middle);
        }
        added.push(middle);
    }
    added
}

fn can_redirect(terminator: Instruction, index: usize) -> bool {
    let is_block_address = |operand: &Value| {
        let kind = operand.as_constant().map(|c| c.constant_kind());
        kind == Some(ConstantKind::BLOCK_ADDRESS)
    };
    let suspends = |state| calls_intrinsic(state, &["llvm.coro.suspend"]);
    match terminator.opcode() {
        // The coroutine may already be running elsewhere, or be gone.
        Opcode::SWITCH if index == 0 => {
            !terminator.operand(0).as_instruction().is_some_and(suspends)
        }
        Opcode::BR | Opcode::SWITCH | Opcode::INVOKE | Opcode::CATCH_RET => true,
        // Up to LLVM 14 the assembly jumps to addresses that it gets as arguments.
        Opcode::CALL_BR => index == 0 || !terminator.operands().iter().any(is_block_address),
        _ => false,
    }
}

fn keep_one_entry(block: Block, predecessor: Block) {
    for phi in block.phis() {
        let (mut incoming, mut seen) = (phi.incoming(), false);
        incoming.retain(|&(_, from)| from != predecessor || !std::mem::replace(&mut seen, true));
        phi.set_incoming(&incoming);
    }
}
