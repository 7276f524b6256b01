//! Splitting a block, and code that runs only on a condition in the middle of one.

use super::calls_intrinsic;
use super::stack::is_static_alloca;
use crate::boundary::calls;
use crate::ir::Entity;
use crate::{Block, Builder, Error, Instruction, Module, Opcode, Result, Value};

/// Intrinsics that are valid only in the entry block or in a loop's header.
const TIED_TO_THEIR_BLOCK: &[&str] = &[
    "llvm.localescape",
    "llvm.experimental.convergence.entry",
    LOOP_HEART,
];
const LOOP_HEART: &str = "llvm.experimental.convergence.loop";

/// Moves `first` and all after it to a new block, branches there, and returns that block.
///
/// The split is exactly there, so `first` must be no phi or pad. The phis of the successors are
/// updated. It takes as long as what it moves, so split a block in many places from its end on.
pub fn split_block(first: impl Into<Instruction>, name: impl AsRef<[u8]>) -> Block {
    let first = first.into();
    let head = first.block();
    let tail = head.insert_after(name);
    tail.append(&calls::rest_of_block(first.handle()).unwrap_or_else(|| {
        let instructions = head.all_instructions().into_iter();
        instructions.skip_while(|&found| found != first).collect()
    }));
    for entry in head.uses() {
        if entry.user.as_phi().is_some() {
            entry.set(tail);
        }
    }
    let branch = Builder::at_end(head).br(tail);
    branch.set_debug_location(first.debug_location());
    tail
}

/// Adds a block that runs right before `before` if `condition` holds, and returns it. Fill it
/// with [`Builder::before_terminator`].
///
/// The block of `before` is split, and its second half follows on both paths. Where no code can
/// go, the split moves to the nearest place: after phis and a pad, or before a `musttail` call.
/// Fixed stack slots stay in the entry block. A branch on poison is undefined behaviour, so
/// [`freeze`](Builder::freeze) a condition that may be poison.
///
/// # Errors
///
/// In the block of a `catchswitch`, which can hold no code.
pub fn if_then(condition: impl Into<Value>, before: impl Into<Instruction>) -> Result<Block> {
    let (branch, join) = split(before.into())?;
    let then = arm("then", branch, join);
    branch.set_operands(&[condition.into(), then.into(), join.into()]);
    Ok(then)
}

/// [`if_then`] for a condition that almost never holds, such as that of a failed check. Branch
/// weights have the back end put the block out of the way.
///
/// # Errors
///
/// In the block of a `catchswitch`, which can hold no code.
pub fn if_rarely(condition: impl Into<Value>, before: impl Into<Instruction>) -> Result<Block> {
    let before = before.into();
    let (head, then) = (before.block(), if_then(condition, before)?);
    let branch = head.terminator().expect("splitting adds a branch");
    branch.set_branch_weights(&[1, 1 << 20]);
    Ok(then)
}

/// [`if_then`] with a second block, which runs if `condition` does not hold.
///
/// # Errors
///
/// In the block of a `catchswitch`, which can hold no code.
pub fn if_then_else(
    condition: impl Into<Value>,
    before: impl Into<Instruction>,
) -> Result<(Block, Block)> {
    let (branch, join) = split(before.into())?;
    let (then, otherwise) = (arm("then", branch, join), arm("else", branch, join));
    branch.set_operands(&[condition.into(), then.into(), otherwise.into()]);
    Ok((then, otherwise))
}

fn arm(name: &str, branch: Instruction, join: Block) -> Block {
    let arm = join.insert_before(name);
    let leave = Builder::at_end(arm).br(join);
    leave.set_debug_location(branch.debug_location());
    arm
}

/// Returns the branch that ends the first half, and the second half.
fn split(before: Instruction) -> Result<(Instruction, Block)> {
    let head = before.block();
    let Some(earliest) = head.first_insertion_point() else {
        return Err(Error::at(before, "no code can go in this block"));
    };
    let mut first = match head.last_insertion_point() {
        _ if before.opcode() == Opcode::PHI || before.is_pad() => earliest,
        Some(latest) if latest.precedes(before) => latest,
        _ => before,
    };

    // Looking through the rest of the block takes time, and most blocks have nothing to find.
    if head.previous().is_none() || Module::current().function(LOOP_HEART).is_some() {
        first = keep_tied_code_before(first);
    }
    let join = split_block(first, "join");
    let branch = head.terminator().expect("splitting adds a branch");
    Ok((branch, join))
}

/// Returns where to split so that what must stay in the block does.
fn keep_tied_code_before(mut first: Instruction) -> Instruction {
    let is_tied = |&instruction: &Instruction| {
        is_static_alloca(instruction) || calls_intrinsic(instruction, TIED_TO_THEIR_BLOCK)
    };
    while let Some(next) = first.next().filter(|_| is_tied(&first)) {
        first = next;
    }
    let rest = std::iter::successors(first.next(), |instruction| instruction.next());
    for tied in rest.filter(is_tied).collect::<Vec<_>>() {
        tied.move_before(first);
    }
    first
}
