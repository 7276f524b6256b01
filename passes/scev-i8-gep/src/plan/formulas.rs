//! The formulas by which a use could get its value from a counter, and what each costs.

use passmill_api::scev::Expr;

use super::prices::SharedValue;
use super::safety::is_address_from_integers;
use super::search::Price;
use super::{Formula, Planner, UseGroup};
use crate::inductions::Role;
use crate::target::{Cost, INSTRUCTION};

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
    fn formula(self, displacement: i64) -> Formula {
        Formula::Counter {
            counter: self.counter,
            base: self.base,
            factor: self.factor,
            displacement,
        }
    }
}

impl Planner<'_, '_> {
    /// All formulas of a group with their prices. The first leaves it as it is, for `current`.
    pub(super) fn formulas(
        &mut self,
        group: &UseGroup,
        current: Price,
        all: &[UseGroup],
    ) -> (Vec<Price>, Vec<Formula>) {
        let most = self.counters.len() + 2;
        let (mut prices, mut formulas) = (Vec::with_capacity(most), Vec::with_capacity(most));
        prices.push(current);
        formulas.push(Formula::Unchanged);
        let mut add = |found: Option<(Price, Formula)>| {
            if let Some((mut price, formula)) = found {
                price.own += CHANGE;
                prices.push(price);
                formulas.push(formula);
            }
        };
        for counter in 0..self.counters.len() {
            add(match group.role {
                Role::Address(size) => self.address(group, counter, size),
                Role::Operand => self.operand(group, counter),
                Role::Result => self.result(group, counter),
                Role::Test(count) => self.comparison(group, counter, count, all),
                Role::Fixed => None,
            });
        }
        if group.role == Role::Result {
            add(self.closed_form(group));
        }
        (prices, formulas)
    }

    /// A group's value in terms of a counter, if the steps allow that.
    fn linear(&mut self, group: &UseGroup, counter: usize) -> Option<Linear> {
        let (mut start, mut step) = (self.counters[counter].start, self.counters[counter].step);
        let evolution = self.expander.evolution();
        let (wanted, width) = (group.first, evolution.width(group.first.expr));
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

    fn address(&mut self, group: &UseGroup, counter: usize, size: u64) -> Option<(Price, Formula)> {
        let mut linear = self.linear(group, counter)?;
        let target = self.target;
        let evolution = self.expander.evolution();
        let (rest, mut displacement) = evolution.split_constant(linear.base);
        let has_index = evolution.as_i64(rest) != Some(0);
        let is_too_much = has_index && target.has_index() && !target.has_index_with_displacement();
        let reaches = |site: &(_, i64)| target.reaches(site.1.saturating_add(displacement));
        if !is_too_much && group.sites.iter().all(reaches) {
            linear.base = rest;
        } else {
            displacement = 0;
        }
        let has_base = evolution.as_i64(linear.base) != Some(0);
        let factor = evolution.as_i64(linear.factor);

        let mut price = self.counters[counter].price.clone();
        let distances = group.sites.iter().map(|site| site.1 + displacement);
        price.own += distances
            .clone()
            .map(|bytes| target.displacement(bytes))
            .sum::<Cost>();
        let takes_index = target.has_index_with_displacement()
            || target.has_index() && distances.clone().all(|bytes| bytes == 0);
        if !has_base {
            return Some((price, linear.formula(displacement)));
        }
        self.charge_register(&mut price, linear.base)?;
        self.charge_register(&mut price, linear.factor)?;
        if !takes_index {
            self.charge_sum(&mut price, group, linear, target.multiply_add(factor));
        } else if !factor.is_some_and(|factor| target.has_scale(factor, size)) {
            let cost = self.weighted_for(target.multiplication(factor), group);
            let product = SharedValue::Product(counter, linear.factor);
            self.charge(&mut price, product, cost);
        }
        Some((price, linear.formula(displacement)))
    }

    fn operand(&mut self, group: &UseGroup, counter: usize) -> Option<(Price, Formula)> {
        let linear = self.linear(group, counter)?;
        let mut price = self.counters[counter].price.clone();
        self.charge_register(&mut price, linear.base)?;
        self.charge_register(&mut price, linear.factor)?;
        let cost = self.arithmetic_cost(linear);
        self.charge_sum(&mut price, group, linear, cost);
        Some((price, linear.formula(0)))
    }

    /// The arithmetic runs once, after the loop.
    fn result(&mut self, group: &UseGroup, counter: usize) -> Option<(Price, Formula)> {
        let linear = self.linear(group, counter)?;
        let mut price = self.counters[counter].price.clone();
        self.charge_register(&mut price, linear.base)?;
        self.charge_register(&mut price, linear.factor)?;
        price.own += self.arithmetic_cost(linear) * self.instruction_before_loop / INSTRUCTION;
        Some((price, linear.formula(0)))
    }

    fn closed_form(&mut self, group: &UseGroup) -> Option<(Price, Formula)> {
        let (lp, place) = (self.inductions.lp, group.sites[0].0.before.block());
        let evolution = self.expander.evolution();
        let exiting = match lp.contains(place) {
            true => Some(place),
            false => (place.dominator())
                .filter(|&only| lp.contains(only) && place.predecessors() == [only]),
        };
        let count = match exiting {
            Some(exiting) => evolution.exit_count(lp, exiting)?,
            None => evolution.backedge_count(lp)?,
        };
        let last = evolution.value_in_iteration(group.first.expr, lp, count)?;
        if is_address_from_integers(evolution, last) {
            return None;
        }
        let mut price = Price::default();
        self.charge_register(&mut price, last)?;
        Some((price, Formula::Closed(last)))
    }

    fn comparison(
        &mut self,
        test: &UseGroup,
        counter: usize,
        count: Expr,
        all: &[UseGroup],
    ) -> Option<(Price, Formula)> {
        let (expr, step) = (self.counters[counter].expr, self.counters[counter].step);
        let evolution = self.expander.evolution();
        let stride = evolution.as_i64(step)?.unsigned_abs();
        if evolution.base(expr).is_some() && !self.target.compares_pointers {
            return None;
        }
        // As when it is built, the test gets the next value if that is computed before it.
        let branch = test.sites[0].0.before;
        let is_past = match self.counters[counter].existing {
            Some((_, increment)) => increment.dominates(branch),
            None => branch.block() == self.inductions.last,
        };
        let tested = match is_past {
            true => evolution.add(expr, step),
            false => expr,
        };
        let end = evolution.value_in_iteration(tested, self.inductions.lp, count)?;
        let (width, is_zero) = (evolution.width(expr), evolution.as_i64(end) == Some(0));
        if is_address_from_integers(evolution, end)
            || !self.reaches_end_only_once(count, width, stride, all)
        {
            return None;
        }
        let mut price = self.counters[counter].price.clone();
        self.charge_register(&mut price, end)?;
        price.own += if is_zero { 0 } else { self.target.comparison };
        Some((price, Formula::Comparison { counter, count }))
    }

    fn arithmetic_cost(&mut self, linear: Linear) -> Cost {
        let evolution = self.expander.evolution();
        let factor = evolution.as_i64(linear.factor);
        match evolution.as_i64(linear.base) {
            Some(0) => self.target.multiplication(factor),
            _ => self.target.multiply_add(factor),
        }
    }

    fn charge_sum(&mut self, price: &mut Price, group: &UseGroup, linear: Linear, cost: Cost) {
        let cost = self.weighted_for(cost, group);
        let sum = SharedValue::Sum(linear.counter, linear.factor, linear.base);
        self.charge(price, sum, cost);
    }

    /// What a cost at a group's uses comes to in each iteration.
    fn weighted_for(&self, cost: Cost, group: &UseGroup) -> Cost {
        let costs = (group.sites.iter()).map(|(site, _)| self.weighted(cost, site.before.block()));
        costs.sum::<Cost>().min(cost)
    }
}
