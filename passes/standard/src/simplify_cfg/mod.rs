//! `simplify-cfg`: merges blocks, and removes edges and blocks that are not needed.

mod branches;
mod bypass;
mod selects;

use std::cell::LazyCell;

use passmill_api::prelude::*;
use rustc_hash::FxHashSet;

/// Each round takes linear time and follows chains to their ends, so more are seldom of use.
const MOST_ROUNDS: usize = 8;

#[derive(serde::Deserialize)]
#[serde(default)]
pub(crate) struct SimplifyCfg {
    speculate: usize,
}

impl Default for SimplifyCfg {
    fn default() -> Self {
        Self { speculate: 2 }
    }
}

impl Pass for SimplifyCfg {
    const NAME: &str = "simplify-cfg";
    const SUMMARY: &str = "Merges and removes blocks";
    const DESCRIPTION: &str = "\
Folds branches whose way is known, removes unreachable blocks, merges a block into its only \
predecessor, sends edges past blocks that only branch, and turns small conditionals into selects. \
It copies no code.";
    const OPTIONS: &[OptionHelp] = &[OptionHelp::new(
        "speculate",
        "2",
        "How many instructions of one arm of a conditional may run always, to make a select",
    )];
}

impl FunctionPass for SimplifyCfg {
    fn run(&self, function: Function) -> Result {
        let before = function.blocks().len();
        if before == 1 {
            return Ok(());
        }
        let mut order = function.reverse_post_order();
        if order.len() < before {
            if !transform::may_rewrite(function) {
                return Ok(());
            }
            util::erase_unreachable_blocks(function);
        }
        // Threads that have parted must meet where they did, or a barrier later on is not theirs.
        let may_decide = LazyCell::new(|| !is_convergent(function));
        for _ in 0..MOST_ROUNDS {
            let has_folded = self.sweep_down(&order);
            if has_folded {
                order = reachable_blocks(function);
            }
            if bypass::sweep_up(&order, &|| *may_decide) {
                order = reachable_blocks(function);
            } else if !has_folded {
                break;
            }
        }
        report::count("blocks removed", (before - order.len()) as u64);
        Ok(())
    }
}

impl SimplifyCfg {
    /// Visits each block after those that lead to it, so that what is decided there has its effects
    /// here. It asks no analysis, which each edit would make stale.
    fn sweep_down(&self, order: &[Block]) -> bool {
        let (mut with_one_entry, mut changed) = (FxHashSet::default(), false);
        for (position, &(mut block)) in order.iter().enumerate() {
            let entries = block.predecessors().len();
            if entries == 0 && position > 0 {
                changed |= branches::cut_off(block);
                continue;
            }
            let phis = block.phis().into_iter().map(Instruction::from);
            changed |= crate::simplify::fold_all(phis.collect()) > 0;
            if entries == 1 && util::merge_target(block).is_some() && transform::may_rewrite(block)
            {
                block = util::merge_into_predecessor(block).unwrap_or(block);
                changed = true;
            } else if entries == 1 {
                with_one_entry.insert(block);
            }
            changed |= branches::fold(block).is_some();
            changed |= selects::flatten(block, &with_one_entry, self.speculate).is_some();
        }
        changed
    }
}

/// A kernel need not have the attribute, since nothing calls it.
fn is_convergent(function: Function) -> bool {
    let is_free = |it: Instruction| it.guarantees().contains(Guarantees::NOT_CONVERGENT);
    function.attributes().has("convergent") || !function.instructions().into_iter().all(is_free)
}

/// In reverse post-order. The others are erased.
fn reachable_blocks(function: Function) -> Vec<Block> {
    let order = function.reverse_post_order();
    if order.len() < function.blocks().len() {
        util::erase_unreachable_blocks(function);
    }
    order
}
