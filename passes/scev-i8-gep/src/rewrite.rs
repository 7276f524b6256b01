//! Carries out a plan.

use std::fmt;

use passmill_api::prelude::*;
use passmill_api::scev::{Expander, Expr};
use rustc_hash::FxHashMap;

use crate::debug;
use crate::inductions::{Inductions, Role, Site};
use crate::plan::{Formula, Plan, UseGroup};

/// What was done to a loop.
#[derive(Default)]
pub(crate) struct Summary {
    added: usize,
    removed: usize,
    uses: usize,
    tests: usize,
    /// How many of the uses are after the loop.
    results: usize,
}

impl Summary {
    /// Whether code after the loop gets a value from it in a new way.
    pub(crate) fn has_new_result(&self) -> bool {
        self.results > 0
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            added,
            removed,
            uses,
            tests,
            ..
        } = self;
        write!(
            f,
            "loop reduced: recurrences added {added}, removed {removed}; \
             uses rewritten {uses}; exit tests rewritten {tests}"
        )
    }
}

/// A counter that has its phi.
#[derive(Clone, Copy)]
struct Built {
    phi: Phi,
    next: Value,
    /// Its recurrence, whose start may have been frozen.
    expr: Expr,
    step: Expr,
}

struct Rewriter<'a, 'b> {
    inductions: &'a Inductions,
    expander: &'a mut Expander<'b>,
    /// The preheader's branch.
    entry: Instruction,
    counters: Vec<Option<Built>>,
    /// What a phi gets from a terminator. It must be one value for all of that one's edges.
    on_edges: FxHashMap<(Phi, Instruction), Value>,
    /// Values that may have lost their last use.
    orphans: Vec<Value>,
    summary: &'a mut Summary,
}

/// Adds what it does to `summary`.
pub(crate) fn apply(
    inductions: &Inductions,
    plan: &Plan,
    expander: &mut Expander,
    summary: &mut Summary,
) -> Result {
    let failure = || {
        Error::at(
            inductions.lp.header(),
            "a planned expression cannot be expanded",
        )
    };
    let entry = inductions.lp.preheader().and_then(Block::terminator);
    let rewriter = Rewriter {
        inductions,
        expander,
        entry: entry.ok_or_else(failure)?,
        counters: vec![None; plan.counters.len()],
        on_edges: FxHashMap::default(),
        orphans: Vec::new(),
        summary,
    };
    rewriter.run(plan).ok_or_else(failure)
}

impl Rewriter<'_, '_> {
    fn run(mut self, plan: &Plan) -> Option<()> {
        // Tests come last in the plan. Their counters are made first, which is LLVM's order.
        for (group, formula) in plan.groups.iter().rev() {
            if let Formula::Counter { counter, .. } | Formula::Comparison { counter, .. } = *formula
                && self.counters[counter].is_none()
            {
                self.counters[counter] = Some(self.build_counter(plan, counter, group)?);
            }
        }
        for (group, formula) in &plan.groups {
            match *formula {
                Formula::Unchanged => {}
                Formula::Closed(last) => {
                    let last = self.expander.expand(last, self.entry)?;
                    group
                        .sites
                        .iter()
                        .for_each(|&(site, _)| self.replace(site, last));
                }
                Formula::Comparison { counter, count } => {
                    self.compare(group.sites[0].0, self.counters[counter]?, count)?;
                }
                Formula::Counter {
                    counter,
                    base,
                    factor,
                    displacement,
                } => {
                    let (base, factor) = (self.before_loop(base)?, self.before_loop(factor)?);
                    for &(site, distance) in &group.sites {
                        let counter = self.counters[counter]?;
                        let value =
                            self.derive(site, counter, base, factor, displacement + distance)?;
                        self.replace(site, value);
                    }
                }
            }
        }
        self.erase_dead();
        Some(())
    }

    fn build_counter(&mut self, plan: &Plan, index: usize, user: &UseGroup) -> Option<Built> {
        let (counter, lp) = (&plan.counters[index], self.inductions.lp);
        let mut expr = counter.expr;
        let mut start = self.expander.expand(counter.start, self.entry)?;
        if self.needs_freeze(plan, index) {
            start = Builder::before(self.entry).freeze(start).into();
            let evolution = self.expander.evolution();
            let frozen = evolution.unknown(start)?;
            expr = evolution.recurrence(frozen, counter.step, lp)?;
        }
        let (phi, next) = match counter.existing {
            Some((phi, increment)) => {
                self.adopt(phi, increment, start);
                (phi, increment.into())
            }
            None => {
                self.summary.added += 1;
                (self.expander).add_phi(expr, user.first.instruction.ty().pointee())?
            }
        };
        Some(Built {
            phi,
            next,
            expr,
            step: counter.step,
        })
    }

    fn needs_freeze(&mut self, plan: &Plan, index: usize) -> bool {
        let evolution = self.expander.evolution();
        plan.groups.iter().any(|(group, formula)| match *formula {
            Formula::Comparison { counter, count } if counter == index => {
                plan.counters[index].needs_freeze(group, count, self.inductions, evolution)
            }
            _ => false,
        })
    }

    /// Makes a phi fit for uses that it did not have: those must not meet poison that its flags,
    /// or those of its start, made without harm so far.
    fn adopt(&mut self, phi: Phi, increment: Instruction, start: Value) {
        increment.drop_assumptions(Assumptions::POISON);
        let mut incoming = phi.incoming();
        for (value, _) in incoming
            .iter_mut()
            .filter(|edge| edge.1 == self.entry.block())
        {
            self.orphans.push(*value);
            *value = cast(start, phi.ty(), self.entry);
        }
        phi.set_incoming(&incoming);
    }

    /// Computes an invariant once, and returns an expression that stands for the result.
    fn before_loop(&mut self, invariant: Expr) -> Option<Expr> {
        let value = self.expander.expand(invariant, self.entry)?;
        self.expander.evolution().unknown(value)
    }

    fn derive(
        &mut self,
        site: Site,
        counter: Built,
        base: Expr,
        factor: Expr,
        displacement: i64,
    ) -> Option<Value> {
        let evolution = self.expander.evolution();
        let width = evolution.width(base);
        // Past its increment the phi would have to be kept in a second register.
        let is_past = site.role != Role::Operand
            && evolution.as_i64(counter.step).is_some()
            && evolution.as_i64(factor).is_some()
            && counter.next.dominates(site.before);
        let mut current = evolution.unknown(if is_past {
            counter.next
        } else {
            counter.phi.into()
        })?;
        if is_past {
            current = evolution.sub(current, counter.step)?;
        }
        if evolution.base(current).is_none() {
            current = evolution.zext_or_trunc(current, width);
            current = evolution.mul(current, factor);
        }
        let displacement = evolution.constant(width, displacement);
        let sum = evolution.add(current, base);
        let sum = evolution.add(sum, displacement);
        self.expander.expand(sum, site.before)
    }

    fn replace(&mut self, site: Site, value: Value) {
        let ty = self.inductions.all[site.induction].instruction.ty();
        let fitted = || cast(value, ty, site.before);
        let value = match site.user.as_phi() {
            Some(phi) => *self
                .on_edges
                .entry((phi, site.before))
                .or_insert_with(fitted),
            None => fitted(),
        };
        site.user.set_operand(site.operand, value);
        self.summary.uses += 1;
        self.summary.results += usize::from(site.role == Role::Result);
    }

    fn compare(&mut self, test: Site, counter: Built, count: Expr) -> Option<()> {
        let (old, branch, lp) = (test.user, test.before, self.inductions.lp);
        let evolution = self.expander.evolution();
        let (tested, expr) = match counter.next.dominates(branch) {
            true => (counter.next, evolution.add(counter.expr, counter.step)),
            false => (counter.phi.into(), counter.expr),
        };
        let end = evolution.value_in_iteration(expr, lp, count)?;
        let end = cast(
            self.expander.expand(end, self.entry)?,
            tested.ty(),
            self.entry,
        );
        let predicate = match lp.contains(branch.operand(1)) {
            true => Predicate::NE,
            false => Predicate::EQ,
        };
        let builder = Builder::before(branch).with_location(old.debug_location());
        let new = builder.icmp(predicate, tested, end);
        let name = old.name();
        self.orphans.extend(old.operands());
        old.replace_with(new);
        new.set_name(name);
        self.summary.tests += 1;
        Some(())
    }

    /// Erases the inductions that only other inductions still use.
    fn erase_dead(&mut self) {
        let inductions = self.inductions;
        let mut is_dead = vec![true; inductions.all.len()];
        let is_needed = |value: &Value| {
            (value.uses().iter()).any(|place| inductions.position(place.user).is_none())
        };
        let values = (inductions.all.iter()).map(|induction| induction.instruction.into());
        let mut needed: Vec<Value> = values.filter(is_needed).collect();
        while let Some(value) = needed.pop() {
            if let Some(index) = inductions.position(value)
                && std::mem::take(&mut is_dead[index])
            {
                needed.extend(inductions.all[index].instruction.operands());
            }
        }
        let dead = || {
            inductions
                .all
                .iter()
                .zip(&is_dead)
                .filter(|pair| *pair.1)
                .map(|pair| pair.0)
        };
        self.summary.removed += is_dead[..inductions.phi_count]
            .iter()
            .filter(|&&dead| dead)
            .count();

        let built = self
            .counters
            .iter()
            .flatten()
            .map(|built| (built.phi, built.step));
        let kept = inductions.all[..inductions.phi_count]
            .iter()
            .zip(&is_dead)
            .filter(|pair| !*pair.1);
        let kept = kept.filter_map(|(phi, _)| Some((phi.instruction.as_phi()?, phi.step)));
        let survivors: Vec<_> = built.chain(kept).collect();
        for induction in dead() {
            debug::salvage(
                induction,
                &survivors,
                inductions.lp,
                self.expander.evolution(),
            );
            self.orphans.extend(induction.instruction.operands());
        }
        Value::erase_all(dead().map(|induction| induction.instruction));
        let is_unused = |value: &Value| {
            value.is_live() && value.as_instruction().is_some_and(|found| !found.is_used())
        };
        util::erase_if_dead(self.orphans.drain(..).filter(is_unused).collect::<Vec<_>>());
    }
}

/// A value as another type, which differs at most in its pointee.
fn cast(value: Value, ty: Type, before: Instruction) -> Value {
    match value.ty() == ty {
        true => value,
        false => Builder::before(before).pointer_cast(value, ty),
    }
}
