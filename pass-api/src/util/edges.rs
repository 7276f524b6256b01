//! Putting a block on an edge.

use super::{HandleMap, HandleSet, calls_intrinsic, distinct};
use crate::ir::Entity;
use crate::{
    Block, Builder, ConstantKind, Function, Instruction, Opcode, Operation, Phi, Use, Value,
};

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
    let mut entries = HandleMap::<Block, usize>::default();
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
    let mut edges = HandleMap::<Block, Vec<Use>>::default();
    for (index, operand) in terminator.operands().into_iter().enumerate() {
        if let Some(to) = operand.as_block() {
            edges
                .entry(to)
                .or_default()
                .push(Use::new(terminator, index));
        }
    }
    let mut phi_entries = HandleMap::<Block, Vec<Use>>::default();
    for entry in from.uses() {
        if let Some(phi) = entry.user.as_phi() {
            phi_entries.entry(phi.block()).or_default().push(entry);
        }
    }

    let mut added = Vec::new();
    for &to in targets {
        let Some(edges) = edges.get(&to) else {
            continue;
        };
        if !edges.iter().copied().all(can_redirect) {
            continue;
        }
        let middle = added.last().unwrap_or(&from).insert_after("split");
        let branch = Builder::at_end(middle).br(to);
        branch.set_debug_location(terminator.debug_location());
        // On a back edge the new block is the latch, where a loop's hints belong.
        branch.set_attachment("llvm.loop", terminator.attachment("llvm.loop"));
        edges.iter().for_each(|edge| edge.set(middle));
        for entry in phi_entries.remove(&to).unwrap_or_default() {
            entry.set(middle);
        }
        if edges.len() > 1 {
            keep_one_entry(to, middle);
        }
        added.push(middle);
    }
    added
}

/// Sends the edges from `sources` to `block` through one new block in front of it, and returns that.
///
/// Phis are updated. The answer is `None` if there is no such edge, or one cannot be
/// [redirected](can_redirect).
pub fn split_predecessors(
    block: Block,
    sources: &[Block],
    name: impl AsRef<[u8]>,
) -> Option<Block> {
    let source_set = sources.iter().copied().collect();
    let edges = redirectable_edges(block, &source_set)?;
    let middle = block.insert_before(name);
    let location = sources[0]
        .terminator()
        .and_then(Instruction::debug_location);
    let branch = Builder::at_end(middle).with_location(location).br(block);
    for phi in block.phis() {
        let (moved, mut incoming): (Vec<_>, Vec<_>) =
            (phi.incoming().into_iter()).partition(|(_, from)| source_set.contains(from));
        let mut value = moved[0].0;
        if moved.iter().any(|other| other.0 != value) {
            let merged = Operation::new(Opcode::PHI, None::<Value>).with_result_type(phi.ty());
            let merged = Phi::wrap(Builder::before(branch).insert(merged).handle());
            merged.set_incoming(&moved);
            value = merged.into();
        }
        incoming.push((value, middle));
        phi.set_incoming(&incoming);
    }
    edges.into_iter().for_each(|edge| edge.set(middle));
    Some(middle)
}

pub(super) fn can_split_predecessors(block: Block, sources: &[Block]) -> bool {
    redirectable_edges(block, &sources.iter().copied().collect()).is_some()
}

fn redirectable_edges(block: Block, sources: &HandleSet<Block>) -> Option<Vec<Use>> {
    let edges = edges_into(block).into_iter();
    let edges = edges.filter_map(|(from, edge)| sources.contains(&from).then_some(edge));
    let edges: Vec<Use> = edges.collect();
    (!edges.is_empty() && edges.iter().copied().all(can_redirect)).then_some(edges)
}

/// The edges into a block: where each comes from, and the terminator's operand that it is.
pub fn edges_into(block: Block) -> Vec<(Block, Use)> {
    let edge = |place: Use| {
        let user = place.user.as_instruction()?;
        user.is_terminator().then(|| (user.block(), place))
    };
    block.uses().into_iter().filter_map(edge).collect()
}

/// Whether an edge, which is an operand of a terminator, may be set to another block. It may not if
/// it unwinds to a pad, goes to a `blockaddress`, or is the one on which a coroutine suspends.
pub fn can_redirect(edge: Use) -> bool {
    let Some(terminator) = edge.user.as_instruction() else {
        return false;
    };
    let is_block_address = |operand: &Value| {
        let kind = operand.as_constant().map(|c| c.constant_kind());
        kind == Some(ConstantKind::BLOCK_ADDRESS)
    };
    let suspends = |state| calls_intrinsic(state, &["llvm.coro.suspend"]);
    let first_target = || terminator.operand_count() - 1 - terminator.successors().len();
    match terminator.opcode() {
        // The coroutine may already be running elsewhere, or be gone.
        Opcode::SWITCH if edge.index == 1 => {
            !terminator.operand(0).as_instruction().is_some_and(suspends)
        }
        Opcode::BR | Opcode::SWITCH | Opcode::CATCH_RET => true,
        Opcode::INVOKE => edge.index == first_target(),
        // Up to LLVM 14 the assembly jumps to addresses that it gets as arguments.
        Opcode::CALL_BR => {
            edge.index == first_target() || !terminator.operands().iter().any(is_block_address)
        }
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
