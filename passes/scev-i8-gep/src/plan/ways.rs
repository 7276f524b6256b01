//! The ways in which a use could get its value from other counters, and what each costs.

use passmill_api::Module;
use passmill_api::scev::{Expr, Form, ScalarEvolution};

use super::{Group, Planner, Shared, Source};
use crate::search::{ResourceKind, Way};
use crate::target::{Cost, INSTRUCTION};
use crate::web::Role;

/// So that nothing is rewritten for no gain.
const CHANGE: Cost = 1;

/// A group's value as `base + factor * counter`.
#[derive(Clone, Copy)]
struct Linear {
    counter: usize,
    base: Expr,
    factor: Expr,
}

impl Linear {
    fn source(self, displacement: i64) -> Source {
        Source::Counter {
            counter: self.counter,
            base: self.base,
            factor: self.factor,
            displacement,
        }
    }
}

impl Planner<'_, '_> {
    pub(super) fn ways(&mut self, group: &Group, all: &[Group]) -> Vec<(Way, Source)> {
        let mut ways = Vec::new();
        for counter in 0..self.counters.len() {
            ways.extend(match group.role {
                Role::Address(size) => self.address(group, counter, size),
                Role::Operand => self.operand(group, counter),
                Role::Result => self.result(group, counter),
                Role::Test(count) => self.comparison(group, counter, count, all),
                Role::Fixed => None,
            });
        }
        if group.role == Role::Result {
            ways.extend(self.closed_form(group));
        }
        ways.iter_mut().for_each(|(way, _)| way.cost += CHANGE);
        ways
    }

    /// Whether a source could be poison where the group's value is not, because of the counter's
    /// start or of a step that has become a factor. For a test, `freeze` prevents that.
    pub(super) fn may_add_poison(&mut self, group: &Group, source: Source) -> bool {
        if let Source::Comparison { counter, count } = source {
            let evolution = self.expander.evolution();
            return !Module::current().has_freeze()
                && self.counters[counter].needs_freeze(group, count, self.web, evolution);
        }
        let Source::Counter {
            counter, factor, ..
        } = source
        else {
            return false;
        };
        let (lp, evolution) = (self.web.lp, self.expander.evolution());
        let counter = &mut self.counters[counter];
        let [own, wanted] =
            [counter.start, group.leader.start].map(|start| evolution.split_constant(start).0);
        let is_defined = || evolution.is_defined_in(own, lp);
        let has_start = own == wanted || *counter.is_defined.get_or_insert_with(is_defined);
        !(has_start && evolution.is_defined_in(factor, lp))
    }

    fn linear(&mut self, group: &Group, counter: usize) -> Option<Linear> {
        let (mut start, mut step) = (self.counters[counter].start, self.counters[counter].step);
        let evolution = self.expander.evolution();
        let (wanted, width) = (group.leader, evolution.width(group.leader.expr));
        if let Some(base) = evolution.base(start) {
            // A pointer keeps the provenance of its base, so it serves no other.
            if wanted.step != step || evolution.base(wanted.start) != Some(base) {
                return None;
            }
            return Some(Linear {
                counter,
                base: evolution.sub(wanted.start, start)?,
                factor: evolution.constant(width, 1),
            });
        }
        if evolution.width(start) < width {
            return None;
        }
        [start, step] = [start, step].map(|part| evolution.zext_or_trunc(part, width));
        let factor = match (evolution.as_i64(wanted.step), evolution.as_i64(step)) {
            _ if wanted.step == step => evolution.constant(width, 1),
            (Some(wanted), Some(own)) if wanted.checked_rem(own) == Some(0) => {
                evolution.constant(width, wanted / own)
            }
            (None, Some(1 | -1)) => evolution.mul(wanted.step, step),
            _ => return None,
        };
        let scaled = evolution.mul(factor, start);
        Some(Linear {
            counter,
            base: evolution.sub(wanted.start, scaled)?,
            factor,
        })
    }

    fn address(&mut self, group: &Group, counter: usize, size: u64) -> Option<(Way, Source)> {
        let mut linear = self.linear(group, counter)?;
        let target = self.target;
        let evolution = self.expander.evolution();
        let (core, mut displacement) = evolution.split_constant(linear.base);
        let has_index = evolution.as_i64(core) != Some(0);
        let is_too_much = has_index && target.has_index() && !target.has_index_with_displacement();
        let reaches = |site: &(_, i64)| target.reaches(site.1.saturating_add(displacement));
        if !is_too_much && group.sites.iter().all(reaches) {
            linear.base = core;
        } else {
            displacement = 0;
        }
        let has_base = evolution.as_i64(linear.base) != Some(0);
        let factor = evolution.as_i64(linear.factor);

        let mut way = self.counters[counter].upkeep.clone();
        let distances = group.sites.iter().map(|site| site.1 + displacement);
        way.cost += distances
            .clone()
            .map(|bytes| target.displacement(bytes))
            .sum::<Cost>();
        let takes_index = target.has_index_with_displacement()
            || target.has_index() && distances.clone().all(|bytes| bytes == 0);
        if !has_base {
            return Some((way, linear.source(displacement)));
        }
        self.hold(&mut way, linear.base)?;
        self.hold(&mut way, linear.factor)?;
        if !takes_index {
            self.need_sum(&mut way, group, linear, target.multiply_add(factor));
        } else if !factor.is_some_and(|factor| target.has_scale(factor, size)) {
            let cost = self.weighted_for(target.multiplication(factor), group);
            let product = Shared::Product(counter, linear.factor);
            way.needs
                .push(self.share(product, ResourceKind::Temporary, cost));
        }
        Some((way, linear.source(displacement)))
    }

    fn operand(&mut self, group: &Group, counter: usize) -> Option<(Way, Source)> {
        let linear = self.linear(group, counter)?;
        let mut way = self.counters[counter].upkeep.clone();
        self.hold(&mut way, linear.base)?;
        self.hold(&mut way, linear.factor)?;
        let cost = self.arithmetic_cost(linear);
        self.need_sum(&mut way, group, linear, cost);
        Some((way, linear.source(0)))
    }

    /// The arithmetic runs once, after the loop.
    fn result(&mut self, group: &Group, counter: usize) -> Option<(Way, Source)> {
        let linear = self.linear(group, counter)?;
        let mut way = self.counters[counter].upkeep.clone();
        self.hold(&mut way, linear.base)?;
        self.hold(&mut way, linear.factor)?;
        way.cost += self.arithmetic_cost(linear) * self.setup / INSTRUCTION;
        Some((way, linear.source(0)))
    }

    fn closed_form(&mut self, group: &Group) -> Option<(Way, Source)> {
        let (lp, place) = (self.web.lp, group.sites[0].0.before.block());
        let evolution = self.expander.evolution();
        let exiting = match place.predecessors()[..] {
            _ if lp.contains(place) => Some(place),
            [only] if lp.contains(only) => Some(only),
            _ => None,
        };
        let count = match exiting {
            Some(exiting) => evolution.exit_count(lp, exiting)?,
            None => evolution.backedge_count(lp)?,
        };
        let last = evolution.value_in_iteration(group.leader.expr, lp, count)?;
        if is_address_from_integers(evolution, last) {
            return None;
        }
        let mut way = Way::default();
        self.hold(&mut way, last)?;
        Some((way, Source::Closed(last)))
    }

    fn comparison(
        &mut self,
        test: &Group,
        counter: usize,
        count: Expr,
        all: &[Group],
    ) -> Option<(Way, Source)> {
        let (expr, step) = (self.counters[counter].expr, self.counters[counter].step);
        let evolution = self.expander.evolution();
        let stride = evolution.as_i64(step)?.unsigned_abs();
        if evolution.base(expr).is_some() && !self.target.compares_pointers {
            return None;
        }
        let is_at_latch = test.sites[0].0.before.block() == self.web.latch;
        let tested = if is_at_latch {
            evolution.add(expr, step)
        } else {
            expr
        };
        let end = evolution.value_in_iteration(tested, self.web.lp, count)?;
        let (width, is_zero) = (evolution.width(expr), evolution.as_i64(end) == Some(0));
        if is_address_from_integers(evolution, end) || !self.is_distinct(count, width, stride, all)
        {
            return None;
        }
        let mut way = self.counters[counter].upkeep.clone();
        self.hold(&mut way, end)?;
        way.cost += if is_zero { 0 } else { self.target.comparison };
        Some((way, Source::Comparison { counter, count }))
    }

    /// Whether a counter has its value of iteration `count` in no earlier one. It could, if it
    /// went round its whole range.
    fn is_distinct(&mut self, count: Expr, width: u32, stride: u64, all: &[Group]) -> bool {
        let period = 1_u128 << (width - stride.trailing_zeros());
        let bound = self.expander.evolution().upper_bound(count, self.web.lp);
        if bound.is_some_and(|bound| u128::from(bound) < period) {
            return true;
        }
        let (safe_width, safe_stride) = match self.safe_stride {
            Some(known) => known,
            None => self.longest_stride_in_object(all),
        };
        self.safe_stride = Some((safe_width, safe_stride));
        width >= safe_width && stride <= safe_stride
    }

    /// The index width and the longest stride of an access that stays in one allocation in every
    /// iteration up to the count. That is no bound on the count of a loop that can stop early:
    /// a search may be given any limit if it is sure to find.
    fn longest_stride_in_object(&mut self, all: &[Group]) -> (u32, u64) {
        let (web, evolution) = (self.web, self.expander.evolution());
        let addresses = all
            .iter()
            .filter(|group| matches!(group.role, Role::Address(_)));
        let strides = addresses
            .flat_map(|group| &group.sites)
            .filter_map(|(site, _)| {
                let member = web.members[site.member];
                let stride = evolution.as_i64(member.step)?.unsigned_abs();
                let is_bounded = web.always_runs(site.user.block())
                    && evolution.stays_in_one_object(member.instruction, web.lp);
                is_bounded.then(|| (evolution.width(member.expr), stride))
            });
        let longest = strides.max_by_key(|&(_, stride)| stride);
        longest
            .filter(|_| evolution.runs_to_its_exit(web.lp))
            .unwrap_or_default()
    }

    fn arithmetic_cost(&mut self, linear: Linear) -> Cost {
        let evolution = self.expander.evolution();
        let factor = evolution.as_i64(linear.factor);
        match evolution.as_i64(linear.base) {
            Some(0) => self.target.multiplication(factor),
            _ => self.target.multiply_add(factor),
        }
    }

    fn need_sum(&mut self, way: &mut Way, group: &Group, linear: Linear, cost: Cost) {
        let cost = self.weighted_for(cost, group);
        let sum = Shared::Sum(linear.counter, linear.factor, linear.base);
        way.needs
            .push(self.share(sum, ResourceKind::Temporary, cost));
    }

    /// What a cost at a group's uses comes to in each iteration.
    fn weighted_for(&self, cost: Cost, group: &Group) -> Cost {
        let costs = (group.sites.iter()).map(|(site, _)| self.weighted(cost, site.before.block()));
        costs.sum::<Cost>().min(cost)
    }
}

/// Whether it is a pointer that needs `ptrtoint`, which would hide its base from alias analysis.
fn is_address_from_integers(evolution: &ScalarEvolution, expr: Expr) -> bool {
    fn has_cast(evolution: &ScalarEvolution, expr: Expr) -> bool {
        evolution.form(expr) == Form::PtrToInt
            || (evolution.operands(expr).iter()).any(|&operand| has_cast(evolution, operand))
    }
    evolution.base(expr).is_some() && has_cast(evolution, expr)
}
