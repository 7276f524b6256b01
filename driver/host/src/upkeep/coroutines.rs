//! Keeps new code off the way by which a coroutine suspends, which ends at `llvm.coro.end`.
//!
//! By then the coroutine may be running on another thread, or be gone. And up to LLVM 18, a
//! `llvm.coro.resume` that hands over to the next one is a tail call only if the way is empty.

use passmill_ir::{Block, Body, InsertPoint, Inst, Opcode, Tables};
use rustc_hash::FxHashSet;

use super::before::Before;
use crate::base::walks::intrinsic;

/// How many blocks of the way are followed. It can be a cycle.
const LONGEST_WAY: usize = 64;

const IN_THE_WAY: &str = "code has been added between this call and the coroutine's suspension, \
    so it is no longer a tail call, and the stack may overflow";

/// Moves new code out of the way, and returns a warning for each tail call that is lost.
pub(super) fn clear_suspensions(
    tables: &Tables,
    body: &mut Body,
    before: &Before,
) -> Vec<(Inst, &'static str)> {
    let (mut transfers, mut ends): (Vec<Inst>, Vec<Inst>) = (before.quiet_calls(body).iter())
        .filter(|&&call| body.inst_block(call).is_some())
        .partition(|&&call| intrinsic(tables, body, call) == Some(b"coro.resume"));
    ends.retain(|&end| ends_suspension(tables, body, end));
    for end in ends {
        sink_behind(tables, body, before, end);
    }
    transfers.retain(|&resume| clear_way(tables, body, before, resume).is_none());
    transfers
        .into_iter()
        .map(|resume| (resume, IN_THE_WAY))
        .collect()
}

fn after(body: &Body, inst: Inst) -> impl Iterator<Item = Inst> {
    std::iter::successors(body.next_inst(inst), |&inst| body.next_inst(inst))
}

/// Whether it is the `llvm.coro.end` at which a coroutine returns, as opposed to unwinding.
fn ends_suspension(tables: &Tables, body: &Body, inst: Inst) -> bool {
    let unwinds = || tables.const_as_u64(body.call_args(tables, inst).get(1)?.as_const()?);
    intrinsic(tables, body, inst) == Some(b"coro.end") && unwinds() == Some(0)
}

/// Moves the new code that directly precedes `end` behind it.
fn sink_behind(tables: &Tables, body: &mut Body, before: &Before, end: Inst) {
    let earlier = std::iter::successors(body.prev_inst(end), |&inst| body.prev_inst(inst));
    let real = earlier.filter(|&inst| !body.is_debug_marker(tables, inst));
    let strays: Vec<Inst> = real
        .take_while(|&inst| is_stray(body, before, inst))
        .collect();
    if !uses_any(body, end, &strays.iter().copied().collect()) {
        for stray in strays {
            body.insert_inst(stray, InsertPoint::After(end));
        }
    }
}

fn is_stray(body: &Body, before: &Before, inst: Inst) -> bool {
    let opcode = body.opcode(inst);
    before.is_new(body, inst) && opcode != Opcode::Phi && !opcode.is_exception_pad()
}

/// Moves the code that only `resume` leads to in front of it, where it runs as often as it did.
/// Returns none if some stays in the way.
fn clear_way(tables: &Tables, body: &mut Body, before: &Before, resume: Inst) -> Option<()> {
    let mut insts: Vec<Inst> = after(body, resume).collect();
    let (mut staying, mut is_shared) = (FxHashSet::default(), false);
    for _ in 0..LONGEST_WAY {
        insts.retain(|&inst| !body.is_debug_marker(tables, inst));
        let end = insts
            .iter()
            .position(|&inst| ends_suspension(tables, body, inst));
        let (&last, passed) = insts[..end.map_or(insts.len(), |end| end + 1)].split_last()?;
        let (strays, others): (Vec<Inst>, Vec<Inst>) = passed
            .iter()
            .partition(|&&inst| is_stray(body, before, inst));
        staying.extend(others);
        let can_move = |&stray: &Inst| !is_shared && !uses_any(body, stray, &staying);
        strays.iter().all(can_move).then_some(())?;
        for stray in strays {
            body.insert_inst(stray, InsertPoint::Before(resume));
        }
        let Some(next) = next_on_way(tables, body, last) else {
            return (!before.is_new(body, last)).then_some(());
        };
        is_shared |= body.predecessors(next).nth(1).is_some();
        insts = body.block_insts(next).collect();
    }
    None
}

fn uses_any(body: &Body, user: Inst, values: &FxHashSet<Inst>) -> bool {
    let operands = body.operands(user).iter();
    let mut used = operands.filter_map(|operand| operand.as_inst());
    used.any(|inst| values.contains(&inst))
}

/// Where a terminator goes when the coroutine suspends.
fn next_on_way(tables: &Tables, body: &Body, terminator: Inst) -> Option<Block> {
    match (body.opcode(terminator), body.operands(terminator)) {
        (Opcode::Br, [target]) => target.as_block(),
        (Opcode::Switch, [state, default, ..]) => {
            let is_suspension = intrinsic(tables, body, state.as_inst()?) == Some(b"coro.suspend");
            default.as_block().filter(|_| is_suspension)
        }
        _ => None,
    }
}
