//! Removing the edges that are never taken.

use passmill_api::prelude::*;

/// Removes the edges of a block that nothing leads to any more, so that its successors see that.
pub(super) fn cut_off(block: Block) -> bool {
    let is_plain = |end: Instruction| matches!(end.opcode(), Opcode::BR | Opcode::SWITCH);
    block.terminator().is_some_and(is_plain) && only_to(block, None).is_some()
}

/// `None` if the block keeps its edges.
pub(super) fn fold(block: Block) -> Option<()> {
    let end = block.terminator()?;
    if let Some(switch) = end.as_switch() {
        return fold_switch(switch);
    }
    let condition = end.branch_condition()?.as_u64();
    let [then, otherwise] = end.successors()[..] else {
        return None;
    };
    let target = match condition {
        Some(0) => otherwise,
        Some(_) => then,
        None if then == otherwise || is_undefined(otherwise) => then,
        None if is_undefined(then) => otherwise,
        None => return None,
    };
    only_to(block, Some(target))
}

fn fold_switch(switch: Switch) -> Option<()> {
    let (value, default, mut cases) = (switch.operand(0), switch.default_target(), switch.cases());
    if value.as_i64().is_some() {
        let case = cases.iter().find(|(case, _)| value == Value::from(*case));
        return only_to(switch.block(), Some(case.map_or(default, |case| case.1)));
    }
    let (known, count) = (value.known_integer(), cases.len());
    let may_be = |case: Constant| {
        known
            .zip(case.as_i64())
            .is_none_or(|(known, it)| known.may_be(it))
    };
    cases.retain(|&(case, target)| target != default && may_be(case));
    match cases.first() {
        None => only_to(switch.block(), Some(default)),
        Some(&(_, first)) if is_undefined(default) && cases.iter().all(|case| case.1 == first) => {
            only_to(switch.block(), Some(first))
        }
        _ => (cases.len() < count && transform::may_rewrite(switch)).then(|| {
            switch.set_cases(&cases);
            switch.set_attachment("prof", None);
            util::prune_phi_entries(switch.block());
        }),
    }
}

/// Whether no run that is defined enters it.
fn is_undefined(block: Block) -> bool {
    block
        .first()
        .is_some_and(|first| first.opcode() == Opcode::UNREACHABLE)
}

fn only_to(block: Block, target: Option<Block>) -> Option<()> {
    transform::may_rewrite(block).then_some(())?;
    let condition = block.terminator()?.operand(0);
    util::branch_only_to(block, target);
    util::erase_if_dead([condition]);
    Some(())
}
