//! The counters that a loop could have.

use passmill_api::prelude::*;
use passmill_api::scev::Expr;

use super::search::{Price, SharedKind};
use super::{Planner, UseGroup};
use crate::inductions::{Induction, MAX_WIDTH, Role};
use crate::target::INSTRUCTION;

const MAX_COUNTERS: usize = 48;

/// A recurrence that a phi could hold.
#[derive(Clone)]
pub(crate) struct Counter {
    pub(crate) expr: Expr,
    pub(crate) start: Expr,
    pub(crate) step: Expr,
    /// The phi that holds it now, and its increment.
    pub(crate) existing: Option<(Phi, Instruction)>,
    /// What having it costs, which each formula that uses it starts from.
    pub(super) price: Price,
    /// Whether its start is known not to be poison, once that has been asked.
    pub(super) is_defined: Option<bool>,
}

impl Planner<'_, '_> {
    pub(super) fn propose_counters(&mut self, groups: &[UseGroup]) {
        for induction in &self.inductions.all[..self.inductions.phi_count] {
            let phi = induction.instruction.as_phi();
            if let Some(existing) = phi.and_then(|phi| Some((phi, self.plain_increment(phi)?)))
                && self.cost_before_loop(induction.start).is_some()
                && !self
                    .counters
                    .iter()
                    .any(|known| known.expr == induction.expr)
            {
                let mut price = Price::default();
                self.charge_value(&mut price, induction.instruction.into());
                self.counters.push(Counter {
                    expr: induction.expr,
                    start: induction.start,
                    step: induction.step,
                    existing: Some(existing),
                    price,
                    is_defined: None,
                });
            }
        }
        let mut index_steps = Vec::new();
        for group in groups {
            match group.role {
                Role::Address(size) => {
                    self.propose_pointer(group);
                    index_steps.extend(self.index_step(group.first.step, size));
                }
                Role::Operand => _ = self.propose(group.first.start, group.first.step),
                _ => {}
            }
        }
        for &step in &index_steps {
            let evolution = self.expander.evolution();
            let zero = evolution.constant(evolution.width(step), 0);
            self.propose(zero, step);
        }
        for group in groups {
            if let Role::Test(count) = group.role {
                self.propose_countdowns(group, count, &index_steps);
            }
        }
    }

    /// The next value of a phi, if one instruction adds a constant to it. Without its flags such a
    /// counter is exactly its recurrence.
    fn plain_increment(&self, phi: Phi) -> Option<Instruction> {
        let mut nexts = self.inductions.next_values(phi);
        let next = nexts
            .next()
            .filter(|&first| nexts.all(|other| other == first))?;
        let next = next.as_instruction()?;
        let operands = next.operands();
        let is_plain = matches!(next.opcode(), Opcode::ADD | Opcode::SUB | Opcode::GEP)
            && operands[0] == phi.into()
            && operands[1..]
                .iter()
                .all(|operand| operand.as_i64().is_some());
        is_plain.then_some(next)
    }

    /// A pointer for a group of accesses, which starts at their base if displacements are free.
    fn propose_pointer(&mut self, group: &UseGroup) {
        let evolution = self.expander.evolution();
        let Induction { start, step, .. } = group.first;
        let constant = evolution.split_constant(start).1;
        let distances = || group.sites.iter().map(|site| site.1);
        let stride = evolution.as_i64(step).unwrap_or(0);
        // The code generator would take an address one step ahead for the increment, compute that
        // early, and need a copy of the pointer.
        let suits = |shift: i64| {
            let mut shifted = distances().map(|bytes| bytes.saturating_sub(shift));
            shifted.all(|bytes| {
                self.target.displacement(bytes) == 0 && (bytes == 0 || bytes != stride)
            })
        };
        let foremost = distances().max_by_key(|bytes| bytes * stride.signum());
        let mut shifts = [constant.checked_neg(), Some(0), foremost]
            .into_iter()
            .flatten();
        let shift = shifts.find(|&shift| suits(shift)).unwrap_or(0);
        let shift = evolution.constant(evolution.width(step), shift);
        let start = evolution.add(start, shift);
        self.propose(start, step);
    }

    /// The step of an index that an access with this stride could scale.
    fn index_step(&mut self, stride: Expr, size: u64) -> Option<Expr> {
        if !self.target.has_index() {
            return None;
        }
        let evolution = self.expander.evolution();
        let Some(bytes) = evolution.as_i64(stride) else {
            return Some(stride);
        };
        let divides = |&scale: &i64| bytes % scale == 0 && self.target.has_scale(scale, size);
        let scale = [16, 8, 4, 2, 1].into_iter().find(divides)?;
        Some(evolution.constant(evolution.width(stride), bytes / scale))
    }

    /// Counters that are zero when the test ends the loop: one that runs down as fast as the old
    /// counter runs, which saves dividing by its step, and one for each index.
    fn propose_countdowns(&mut self, test: &UseGroup, count: Expr, index_steps: &[Expr]) {
        if self.target.comparison == 0 {
            return;
        }
        let evolution = self.expander.evolution();
        let pace = evolution
            .as_i64(test.first.step)
            .map_or(1, i64::saturating_abs);
        let down = evolution.constant(evolution.width(count), -pace);
        let is_at_latch = test.sites[0].0.before.block() == self.inductions.last;
        for &step in index_steps.iter().chain([&down]) {
            let evolution = self.expander.evolution();
            let Some(back) = evolution.as_i64(step).and_then(i64::checked_neg) else {
                continue;
            };
            let back = evolution.constant(evolution.width(step), back);
            let first = evolution.constant(evolution.width(step), 0);
            let first = if is_at_latch { back } else { first };
            let start =
                (evolution.recurrence(first, back, self.inductions.lp)).and_then(|backwards| {
                    evolution.value_in_iteration(backwards, self.inductions.lp, count)
                });
            if let Some(start) = start {
                self.propose(start, step);
            }
        }
    }

    fn propose(&mut self, start: Expr, step: Expr) -> Option<()> {
        let is_known = |known: &Counter| (known.start, known.step) == (start, step);
        let is_wide = self.expander.evolution().width(step) > MAX_WIDTH;
        if is_wide || self.counters.len() >= MAX_COUNTERS || self.counters.iter().any(is_known) {
            return None;
        }
        let expr = self
            .expander
            .evolution()
            .recurrence(start, step, self.inductions.lp)?;
        self.expander
            .evolution()
            .as_affine(expr, self.inductions.lp)?;
        let cost = INSTRUCTION + self.cost_before_loop(start)?;
        let mut price = Price::default();
        self.charge_register(&mut price, step)?;
        price.need(self.add_shared(SharedKind::Counter, cost));
        self.counters.push(Counter {
            expr,
            start,
            step,
            existing: None,
            price,
            is_defined: None,
        });
        Some(())
    }
}
