//! Turning a small conditional into selects.

use passmill_api::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

const MOST_SELECTS: usize = 3;
/// A constant with more parts is not looked into.
const MOST_CONSTANTS: usize = 256;

/// A block with one way in and one way out, whose code may as well run always.
struct Arm {
    block: Block,
    code: Vec<Instruction>,
    end: Instruction,
    join: Block,
}

impl Arm {
    fn of(block: Block, with_one_entry: &FxHashSet<Block>, most: usize) -> Option<Arm> {
        let end = with_one_entry
            .contains(&block)
            .then(|| block.terminator())??;
        let join = (end.opcode() == Opcode::BR).then(|| end.operand(0).as_block())??;
        let mut code = Vec::new();
        for instruction in
            std::iter::successors(block.first(), |it| it.next()).take_while(|&it| it != end)
        {
            (code.len() < most && instruction.guarantees().contains(Guarantees::SPECULATABLE))
                .then_some(())?;
            code.push(instruction);
        }
        (!block.is_address_taken()).then_some(Arm {
            block,
            code,
            end,
            join,
        })
    }
}

/// Moves `block` into the one that branches to it, if the other way from there leads to the same
/// place, at once or through a block like it.
pub(super) fn flatten(block: Block, with_one_entry: &FxHashSet<Block>, most: usize) -> Option<()> {
    let arm = Arm::of(block, with_one_entry, most)?;
    let (head, join) = (*block.predecessors().first()?, arm.join);
    let branch = head.terminator()?;
    let (condition, is_then) = (
        branch.branch_condition()?,
        branch.operand(1) == block.into(),
    );
    let other = branch.operand(if is_then { 2 } else { 1 }).as_block()?;
    let mut arms = vec![arm];
    if other != join {
        arms.push(Arm::of(other, with_one_entry, most).filter(|it| it.join == join)?);
    }

    let other_entries = util::phi_entries_from(if other == join { head } else { other });
    let other_entries: FxHashMap<Phi, usize> = other_entries.into_iter().collect();
    let choice = |(phi, index): (Phi, usize)| {
        let values = [phi.operand(index), phi.operand(other_entries[&phi])];
        (
            phi,
            index,
            if is_then {
                values
            } else {
                [values[1], values[0]]
            },
        )
    };
    let choices: Vec<_> = util::phi_entries_from(block)
        .into_iter()
        .map(choice)
        .collect();
    let selects: Vec<_> = choices.iter().filter(|it| it.2[0] != it.2[1]).collect();
    // Phis with other entries stay, so there a second select would add to the code.
    let room = |phi: Phi| {
        if phi.operand_count() == 4 {
            MOST_SELECTS
        } else {
            1
        }
    };
    let is_good = selects
        .iter()
        .all(|it| selects.len() <= room(it.0) && !it.2.into_iter().any(may_trap));
    (is_good && join != block && transform::may_rewrite(branch)).then_some(())?;

    for arm in &arms {
        arm.code
            .iter()
            .for_each(|&instruction| util::hoist(instruction, branch));
        util::forget_debug_values(arm.block, join);
    }
    let builder = Builder::before(branch).folding();
    for (phi, index, [then, otherwise]) in choices {
        let last = branch.previous();
        phi.set_operand(index, builder.select(condition, then, otherwise));
        if let Some(select) = branch.previous().filter(|&it| Some(it) != last) {
            select.set_attachment("prof", branch.attachment("prof"));
        }
        phi.set_operand(index + 1, head);
        phi.remove_entry(other_entries[&phi]);
    }
    let mut ends = arms.iter().map(|arm| arm.end).chain([branch]);
    let hints = ends.find_map(|end| end.attachment("llvm.loop"));
    builder.br(join).set_attachment("llvm.loop", hints);
    Value::erase_all(
        arms.iter()
            .map(|arm| Value::from(arm.block))
            .chain([branch.into()]),
    );
    util::erase_if_dead([condition]);
    Some(())
}

/// Up to LLVM 14 a constant may divide, which a phi does only on the edge that has it.
fn may_trap(value: Value) -> bool {
    let is_compound = |it: &Value| it.as_constant().is_some_and(|it| it.as_symbol().is_none());
    let mut pending = Vec::from_iter(Some(value).filter(is_compound));
    for _ in 0..MOST_CONSTANTS {
        let Some(constant) = pending.pop().and_then(Value::as_constant) else {
            return false;
        };
        let opcode = constant.as_operator().map(Operator::opcode);
        if let Some(Opcode::UDIV | Opcode::SDIV | Opcode::UREM | Opcode::SREM) = opcode {
            return true;
        }
        pending.extend(constant.operands().into_iter().filter(is_compound));
    }
    true
}
