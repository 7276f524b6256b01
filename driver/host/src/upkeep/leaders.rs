//! Puts the instructions that lead a block back in front of new code.
//!
//! A back end or the inliner splits a block at much ordinary code, such as an atomic that becomes
//! a loop. What follows is then no longer in the entry block, or in the loop's header.
//!
//! A later first insertion point would not do. Passes rely on code from there to come before all
//! else, also before what they put beside an `alloca`.

use passmill_ir::{Block, Body, Flags, InsertPoint, Inst, Opcode, Tables};

use super::before::Before;
use crate::base::walks::{intrinsic, real_insts};

/// The leader that a block other than the entry can have.
pub(super) const LOOP_HEART: &str = "llvm.experimental.convergence.loop";

/// Whether it is an `alloca` that is part of the function's frame.
fn is_frame_slot(tables: &Tables, body: &Body, inst: Inst) -> bool {
    let count = || tables.const_as_u64(body.operands(inst).first()?.as_const()?);
    body.opcode(inst) == Opcode::Alloca
        && body.inst_block(inst) == body.entry_block()
        && !body.inst(inst).flags.contains(Flags::INALLOCA)
        && count().is_some()
}

fn is_leader(tables: &Tables, body: &Body, inst: Inst) -> bool {
    is_frame_slot(tables, body, inst)
        || matches!(
            intrinsic(tables, body, inst),
            Some(b"experimental.convergence.entry" | b"experimental.convergence.loop")
        )
}

/// If new code has got in front of all that led `block`, moves it behind.
pub(super) fn restore(tables: &Tables, body: &mut Body, before: &Before, block: Block) {
    let is_new = |inst| before.is_new(body, inst);
    let is_leader = |inst| is_leader(tables, body, inst);
    // What stood behind ordinary code in the input did not lead.
    if body.entry_block() == Some(block)
        && before
            .first(body)
            .is_some_and(|first| body.opcode(first) != Opcode::Alloca && !is_leader(first))
    {
        return;
    }
    let is_head =
        |&inst: &Inst| body.opcode(inst) == Opcode::Phi || is_new(inst) && is_leader(inst);
    let mut insts = real_insts(tables, body, block).skip_while(is_head);
    let Some(intruder) = insts
        .next()
        .filter(|&it| is_new(it) && !body.opcode(it).is_exception_pad())
    else {
        return;
    };
    let passed = insts.take_while(|&inst| is_new(inst) || is_leader(inst));
    let leaders: Vec<Inst> = passed.filter(|&inst| is_leader(inst)).collect();
    if !leaders.iter().copied().all(is_new) {
        move_before(body, leaders, intruder);
    }
}

/// Moves `llvm.localescape`, and the stack slots that it names, in front of all ordinary code.
pub(super) fn lead_with_escaped_slots(
    tables: &Tables,
    body: &mut Body,
    entry: Block,
) -> Option<()> {
    let insts = || real_insts(tables, body, entry);
    let escape = insts().find(|&inst| intrinsic(tables, body, inst) == Some(b"localescape"))?;
    let ordinary = insts().find(|&inst| !is_leader(tables, body, inst))?;
    let slots = body.call_args(tables, escape).iter();
    let slots = slots.map(|slot| {
        slot.as_inst()
            .filter(|&slot| is_frame_slot(tables, body, slot))
    });
    let mut late: Vec<Inst> = slots.chain([Some(escape)]).collect::<Option<_>>()?;
    late.retain(|&inst| body.comes_before(ordinary, inst));
    move_before(body, late, ordinary);
    Some(())
}

fn move_before(body: &mut Body, insts: Vec<Inst>, anchor: Inst) {
    for inst in insts {
        body.insert_inst(inst, InsertPoint::Before(anchor));
    }
}
