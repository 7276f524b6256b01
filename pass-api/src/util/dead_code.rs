//! Removing instructions that nothing needs, and blocks that nothing reaches.

use super::{HandleSet, distinct};
use crate::ir::Entity;
use crate::{Block, Builder, Function, Guarantees, Instruction, Opcode, Value};

/// A cycle is looked for among so many instructions, each with at most so many uses.
const CYCLE_REACH: usize = 32;

/// Erases those of `values`, and of the instructions that feed them, that have no effect and that
/// nothing else needs. Returns how many instructions went.
///
/// Values that are no instructions, or that are already erased, are passed over. It takes time only
/// for what it is given and what it erases. So it finds a cycle of phis if that has at most 32
/// instructions, or at most as many more as it is given. [`erase_dead_code`] finds all.
pub fn erase_if_dead(values: impl IntoIterator<Item = impl Into<Value>>) -> usize {
    let mut pending: Vec<Value> = values.into_iter().map(Into::into).collect();
    let (mut spare, mut erased) = (pending.len(), 0);
    while let Some(value) = pending.pop() {
        let Some(instruction) = value.is_live().then(|| value.as_instruction()).flatten() else {
            continue;
        };
        let mut group = vec![instruction];
        if is_needed_only_by_itself(&mut group, CYCLE_REACH + spare) {
            pending.extend(group.iter().flat_map(|member| member.operands()));
            erased += group.len();
            Value::erase_all(group);
        } else {
            spare = spare.saturating_sub(group.len().saturating_sub(CYCLE_REACH));
        }
    }
    erased
}

/// Adds to the one instruction in `group` those that depend on it, and tells whether all of them
/// have no effect and feed it in turn.
fn is_needed_only_by_itself(group: &mut Vec<Instruction>, reach: usize) -> bool {
    let first = group[0];
    if !first.is_used() {
        return is_removable(first);
    }
    let (mut members, mut pending) = (HandleSet::from_iter([first]), vec![first]);
    while let Some(member) = pending.pop() {
        if group.len() > reach || !member.has_at_most_uses(CYCLE_REACH) || !is_removable(member) {
            return false;
        }
        for user in member.instruction_users() {
            if members.insert(user) {
                group.push(user);
                pending.push(user);
            }
        }
    }
    // A user that does not feed it may be one that the pass is still building on.
    remove_feeders(&mut members, vec![first]);
    members.is_empty()
}

/// Takes from `candidates` those that `users` need, directly or through other candidates.
fn remove_feeders(candidates: &mut HandleSet<Instruction>, mut users: Vec<Instruction>) {
    while let Some(user) = users.pop() {
        // What is no instruction is no candidate either.
        let operands = (0..user.operand_count()).map(|index| user.operand(index));
        let operands = operands.map(|it| Instruction::wrap(it.handle()));
        users.extend(operands.filter(|operand| candidates.remove(operand)));
    }
}

fn is_removable(instruction: Instruction) -> bool {
    instruction.guarantees().contains(Guarantees::REMOVABLE)
}

/// The instructions of a function that have no effect, and that nothing with an effect needs.
pub fn dead_code(function: Function) -> Vec<Instruction> {
    let (mut dead, needed): (Vec<_>, Vec<_>) =
        (function.instructions().into_iter()).partition(|&it| is_removable(it));
    let mut candidates = dead.iter().copied().collect();
    remove_feeders(&mut candidates, needed);
    dead.retain(|instruction| candidates.contains(instruction));
    dead
}

/// Erases a function's [`dead_code`]. Returns how many instructions went.
pub fn erase_dead_code(function: Function) -> usize {
    let dead = dead_code(function);
    Value::erase_all(dead.iter().copied());
    dead.len()
}

/// Erases the blocks that no path from the entry reaches, and their entries in phis. Returns how
/// many went.
///
/// One whose address is taken stays, holding only `unreachable`.
pub fn erase_unreachable_blocks(function: Function) -> usize {
    let live: HandleSet<Block> = function.reverse_post_order().into_iter().collect();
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
