//! Removing instructions that nothing needs, and blocks that nothing reaches.

use rustc_hash::{FxHashMap, FxHashSet};

use super::distinct;
use crate::{Block, Builder, Function, Guarantees, Instruction, Opcode, Value};

/// Erases those of `values`, and of the instructions that feed them, that have no effect and that
/// nothing else needs. That includes cycles of phis. Returns how many instructions went.
///
/// Values that are no instructions, or that are already erased, are passed over. It looks at all
/// that feeds the values, so one call with many is quicker than many calls.
pub fn erase_if_dead(values: impl IntoIterator<Item = impl Into<Value>>) -> usize {
    // Each candidate has the number of its uses by other candidates.
    let mut inner_uses = FxHashMap::<Instruction, usize>::default();
    let mut candidates = Vec::new();
    let values = values.into_iter().map(Into::into);
    let mut pending: Vec<_> = values.filter(|v| v.is_live()).map(|v| (v, 0)).collect();
    while let Some((value, uses)) = pending.pop() {
        let Some(instruction) = value.as_instruction() else {
            continue;
        };
        if let Some(count) = inner_uses.get_mut(&instruction) {
            *count += uses;
        } else if instruction.guarantees().contains(Guarantees::REMOVABLE) {
            inner_uses.insert(instruction, uses);
            candidates.push(instruction);
            pending.extend(instruction.operands().into_iter().map(|value| (value, 1)));
        }
    }

    let mut needed = candidates.clone();
    needed.retain(|candidate| candidate.use_count() > inner_uses[candidate]);
    while let Some(instruction) = needed.pop() {
        if inner_uses.remove(&instruction).is_some() {
            let operands = instruction.operands().into_iter();
            needed.extend(operands.filter_map(Value::as_instruction));
        }
    }
    candidates.retain(|candidate| inner_uses.contains_key(candidate));
    Value::erase_all(candidates);
    inner_uses.len()
}

/// [`erase_if_dead`] for all of a function's instructions.
pub fn erase_dead_code(function: Function) -> usize {
    erase_if_dead(function.instructions())
}

/// Erases the blocks that no path from the entry reaches, and their entries in phis. Returns how
/// many went.
///
/// One whose address is taken stays, holding only `unreachable`.
pub fn erase_unreachable_blocks(function: Function) -> usize {
    let live: FxHashSet<Block> = function.reverse_post_order().into_iter().collect();
    let mut dead = function.blocks();
    dead.retain(|block| !live.contains(block));

    let successors = dead.iter().flat_map(|block| block.successors());
    let joins = distinct(successors.filter(|to| live.contains(to)).collect());
    for phi in joins.into_iter().flat_map(Block::phis) {
        let mut incoming = phi.incoming();
        incoming.retain(|(_, from)| live.contains(from));
        phi.set_incoming(&incoming);
    }

    let (mut kept, erased): (Vec<_>, Vec<_>) = dead.into_iter().partition(|b| b.is_address_taken());
    kept.retain(|block| block.first().map(|first| first.opcode()) != Some(Opcode::UNREACHABLE));
    let contents = kept.iter().flat_map(|block| block.all_instructions());
    let blocks = erased.iter().copied().map(Value::from);
    Value::erase_all(blocks.chain(contents.map(Value::from)));
    for block in kept {
        Builder::at_end(block).unreachable();
    }
    erased.len()
}
