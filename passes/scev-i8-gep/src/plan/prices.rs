//! Putting shared things on a price.

use passmill_api::prelude::*;
use passmill_api::scev::{Expr, Form};

use super::Planner;
use super::search::{Price, SharedCost, SharedId, SharedKind};
use crate::target::Cost;

/// No invariant is priced as more instructions than this, so that sums cannot overflow.
const MAX_EXPANSION: u32 = 1 << 12;

/// A value that several formulas may need, other than a counter or an induction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum SharedValue {
    Invariant(Expr),
    /// An induction times a constant, as a GEP computes it now.
    Scaled(usize, i64),
    /// A counter times a factor.
    Product(usize, Expr),
    /// That plus a base.
    Sum(usize, Expr, Expr),
}

impl Planner<'_, '_> {
    pub(super) fn add_shared(&mut self, kind: SharedKind, cost: Cost) -> SharedId {
        self.shared.push(SharedCost { kind, cost });
        SharedId(self.shared.len() - 1)
    }

    /// Makes a price need a value. That costs what was said when it was first needed.
    pub(super) fn charge(&mut self, price: &mut Price, value: SharedValue, cost: Cost) {
        let next = SharedId(self.shared.len());
        let id = *self.shared_ids.entry(value).or_insert(next);
        if id == next {
            match value {
                SharedValue::Invariant(_) => self.add_shared(SharedKind::Invariant, cost),
                _ => self.add_shared(SharedKind::Temporary, cost),
            };
        }
        price.need(id);
    }

    /// Makes a price need an invariant in a register, if it can be computed. A constant needs none.
    pub(super) fn charge_register(&mut self, price: &mut Price, invariant: Expr) -> Option<()> {
        if self.expander.evolution().form(invariant) != Form::Constant {
            // That the loop has it in a register now does not mean that it can be expanded.
            let cost = self.cost_before_loop(invariant)?;
            self.charge(price, SharedValue::Invariant(invariant), cost);
        }
        Some(())
    }

    /// What computing an invariant before the loop adds to each iteration, if it can be done.
    pub(super) fn cost_before_loop(&mut self, invariant: Expr) -> Option<Cost> {
        if self.expander.evolution().form(invariant) == Form::Constant {
            return Some(0);
        }
        let count = || self.expander.cost(invariant, self.start);
        let instructions = (*self.expansion_sizes.entry(invariant).or_insert_with(count))?;
        Some(instructions.min(MAX_EXPANSION) * self.instruction_before_loop)
    }

    /// What a cost in `block` adds to each iteration: half, if the block may be skipped.
    pub(super) fn weighted(&self, cost: Cost, block: Block) -> Cost {
        match cost == 0 || self.inductions.always_runs(block) {
            true => cost,
            false => cost / 2,
        }
    }
}
