//! The counters that a loop could have.

use passmill_api::prelude::*;
use passmill_api::scev::{Expr, ScalarEvolution};

use super::{Group, Planner};
use crate::search::{ResourceKind, Way};
use crate::target::INSTRUCTION;
use crate::web::{MAX_WIDTH, Member, Role, Web};

const MAX_COUNTERS: usize = 48;

/// A recurrence that a phi could hold.
#[derive(Clone)]
pub(crate) struct Counter {
    pub(crate) expr: Expr,
    pub(crate) start: Expr,
    pub(crate) step: Expr,
    /// The phi that holds it now, and its increment.
    pub(crate) present: Option<(Phi, Instruction)>,
    /// The count of the test that it was made for. Its start is poison only if that count is.
    pub(crate) made_from: Option<Expr>,
    /// What having it takes.
    pub(super) upkeep: Way,
    /// Whether its start is known not to be poison, once that has been asked.
    pub(super) is_defined: Option<bool>,
}

impl Counter {
    /// Whether a new exit test could branch on a poison start that was harmless so far, such as
    /// the base of an array that is never read.
    pub(crate) fn needs_freeze(
        &self,
        test: &Group,
        count: Expr,
        web: &Web,
        evolution: &mut ScalarEvolution,
    ) -> bool {
        let (core, branch) = (
            evolution.split_constant(self.start).0,
            test.sites[0].0.before,
        );
        let mut starts = (web.sites.iter())
            .filter(|site| matches!(site.role, Role::Address(_)) && site.user.dominates(branch))
            .map(|site| web.members[site.member].start);
        self.made_from != Some(count)
            && !starts.any(|start| evolution.split_constant(start).0 == core)
            && !evolution.is_defined_in(self.start, web.lp)
    }
}

impl Planner<'_, '_> {
    pub(super) fn propose_counters(&mut self, groups: &[Group]) {
        for member in &self.web.members[..self.web.phi_count] {
            let phi = member.instruction.as_phi();
            if let Some(present) = phi.and_then(|phi| Some((phi, self.plain_increment(phi)?)))
                && self.setup_cost(member.start).is_some()
                && !self.counters.iter().any(|known| known.expr == member.expr)
            {
                let mut upkeep = Way::default();
                self.keep(&mut upkeep, member.instruction.into());
                self.counters.push(Counter {
                    expr: member.expr,
                    start: member.start,
                    step: member.step,
                    present: Some(present),
                    made_from: None,
                    upkeep,
                    is_defined: None,
                });
            }
        }
        let mut index_steps = Vec::new();
        for group in groups {
            match group.role {
                Role::Address(size) => {
                    self.propose_pointer(group);
                    index_steps.extend(self.index_step(group.leader.step, size));
                }
                Role::Operand => _ = self.propose(group.leader.start, group.leader.step, None),
                _ => {}
            }
        }
        for &step in &index_steps {
            let evolution = self.expander.evolution();
            let zero = evolution.constant(evolution.width(step), 0);
            self.propose(zero, step, None);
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
        let next = phi.value_from(self.web.latch)?.as_instruction()?;
        let operands = next.operands();
        let is_plain = matches!(next.opcode(), Opcode::ADD | Opcode::SUB | Opcode::GEP)
            && operands[0] == phi.into()
            && operands[1..]
                .iter()
                .all(|operand| operand.as_i64().is_some());
        is_plain.then_some(next)
    }

    /// A pointer for a group of accesses, which starts at their base if displacements are free.
    fn propose_pointer(&mut self, group: &Group) {
        let evolution = self.expander.evolution();
        let Member { start, step, .. } = group.leader;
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
        self.propose(start, step, None);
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
    fn propose_countdowns(&mut self, test: &Group, count: Expr, index_steps: &[Expr]) {
        if self.target.comparison == 0 {
            return;
        }
        let evolution = self.expander.evolution();
        let pace = evolution
            .as_i64(test.leader.step)
            .map_or(1, i64::saturating_abs);
        let down = evolution.constant(evolution.width(count), -pace);
        let is_at_latch = test.sites[0].0.before.block() == self.web.latch;
        for &step in index_steps.iter().chain([&down]) {
            let evolution = self.expander.evolution();
            let Some(back) = evolution.as_i64(step).and_then(i64::checked_neg) else {
                continue;
            };
            let back = evolution.constant(evolution.width(step), back);
            let first = evolution.constant(evolution.width(step), 0);
            let first = if is_at_latch { back } else { first };
            let start = (evolution.recurrence(first, back, self.web.lp))
                .and_then(|backwards| evolution.value_in_iteration(backwards, self.web.lp, count));
            if let Some(start) = start {
                self.propose(start, step, Some(count));
            }
        }
    }

    fn propose(&mut self, start: Expr, step: Expr, made_from: Option<Expr>) -> Option<()> {
        let is_known = |known: &Counter| (known.start, known.step) == (start, step);
        let is_wide = self.expander.evolution().width(step) > MAX_WIDTH;
        if is_wide || self.counters.len() >= MAX_COUNTERS || self.counters.iter().any(is_known) {
            return None;
        }
        let expr = self
            .expander
            .evolution()
            .recurrence(start, step, self.web.lp)?;
        self.expander.evolution().as_affine(expr, self.web.lp)?;
        let cost = INSTRUCTION + self.setup_cost(start)?;
        let mut upkeep = Way::default();
        self.hold(&mut upkeep, step)?;
        upkeep
            .needs
            .push(self.add_resource(ResourceKind::Counter, cost));
        self.counters.push(Counter {
            expr,
            start,
            step,
            present: None,
            made_from,
            upkeep,
            is_defined: None,
        });
        Some(())
    }
}
