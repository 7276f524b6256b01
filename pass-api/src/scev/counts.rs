//! How often loops take their backedge, and the values that they leave behind.

use std::rc::Rc;

use super::guards::{Condition, MAX_CONDITION_DEPTH};
use super::number::Number;
use super::values::{MAX_DEPTH, MAX_SIZE};
use super::{Expr, Extreme, Form, MAX_EDGES, ScalarEvolution, Sign};
use crate::{Block, Loop, Value};

/// Loops with more exiting blocks have only these analysed.
const MAX_EXITS: usize = 16;
/// The highest order of a recurrence that is evaluated in closed form.
const MAX_ORDER: i128 = 8;

#[derive(Default)]
pub(super) struct Counts {
    /// The exiting blocks whose counts are known, in the order in which they run.
    exits: Vec<(Block, Expr)>,
    /// Whether those are all that can be left by.
    is_complete: bool,
    /// A bound on the backedges taken.
    pub(super) max: Option<Number>,
}

impl Counts {
    pub(super) fn known(&self) -> impl Iterator<Item = Expr> {
        self.exits.iter().map(|&(_, count)| count)
    }
}

/// Where a condition decides whether to leave a loop.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub(super) lp: Loop,
    pub(super) block: Block,
    /// Whether the condition alone decides it, and there is no other exiting block.
    pub(super) is_alone: bool,
}

/// Counts. Each is unsigned, invariant in its loop, and holds only once that loop is entered.
impl ScalarEvolution {
    /// How often `lp` goes back to its header before it takes an exit.
    pub fn backedge_count(&mut self, lp: Loop) -> Option<Expr> {
        let counts = self.counts(lp);
        let first = counts.known().reduce(|a, b| self.earlier(a, b));
        first.filter(|_| counts.is_complete)
    }

    /// The iteration, from 0, in which `exiting` leaves `lp`, if the loop gets that far. In all
    /// before it, the block runs once and stays in the loop.
    pub fn exit_count(&mut self, lp: Loop, exiting: Block) -> Option<Expr> {
        let counts = self.counts(lp);
        let exit = counts.exits.iter().find(|exit| exit.0 == exiting);
        exit.map(|&(_, count)| count)
    }

    /// An unsigned bound on an integer while `lp` runs, by its form and the loop's guards.
    pub fn upper_bound(&mut self, expr: Expr, lp: Loop) -> Option<u64> {
        let guards = self.guards(lp);
        match self.bounds(expr, Sign::Unsigned, &guards).high {
            Number::Small(bound) => bound.try_into().ok(),
            Number::Big(_) => None,
        }
    }

    /// What a recurrence or invariant of `lp` is in an iteration, which is an unsigned integer that
    /// counts from 0. It holds only once the loop is entered.
    pub fn value_in_iteration(&mut self, expr: Expr, lp: Loop, iteration: Expr) -> Option<Expr> {
        let Some((mut value, mut rest)) = self.as_recurrence(expr, lp) else {
            return self.is_invariant(expr, lp).then_some(expr);
        };
        // Newton's series: the k-th difference counts `iteration` choose k times.
        for order in 1..=MAX_ORDER {
            let next = self.as_recurrence(rest, lp);
            let difference = next.map_or(rest, |(start, _)| start);
            // A poison step does no harm until it is added.
            let difference = self.freeze_in(difference, lp);
            let times = self.choose(iteration, order, self.width(expr), lp);
            let term = self.mul(difference, times);
            value = self.add(value, term);
            match next {
                Some((_, step)) => rest = step,
                None => return Some(value),
            }
        }
        None
    }

    /// What a recurrence or invariant of `lp` is in its last iteration.
    pub fn exit_value(&mut self, expr: Expr, lp: Loop) -> Option<Expr> {
        if self.form(expr) != Form::Recurrence(lp) {
            return self.is_invariant(expr, lp).then_some(expr);
        }
        let count = self.backedge_count(lp)?;
        self.value_in_iteration(expr, lp, count)
    }
}

impl ScalarEvolution {
    /// `n` choose `k` in `width` bits. The product is made wide enough to lose no bit when the
    /// twos of `k!` are shifted out, and the odd rest of `k!` has an inverse.
    fn choose(&mut self, n: Expr, k: i128, width: u32, lp: Loop) -> Expr {
        let factorial = Number::Small((1..=k).product());
        let twos = factorial.trailing_zeros();
        let guards = self.guards(lp);
        let n = self.resize(n, Sign::Unsigned, width + twos, &guards);
        if k == 1 {
            return n;
        }
        let factors: Vec<Expr> = (0..k).map(|i| self.plus(n, &Number::Small(-i))).collect();
        let product = self.product(&factors);
        let power = Number::power_of_two(twos);
        let divisor = self.literal(width + twos, &power);
        let quotient = self.quotient(product, divisor, false);
        let quotient = self.truncate(quotient, width);
        self.scale(quotient, &(&factorial / &power).inverse(width))
    }

    pub(super) fn counts(&mut self, lp: Loop) -> Rc<Counts> {
        if let Some(known) = self.counts.get(&lp) {
            return known.clone();
        }
        if self.depth >= MAX_DEPTH {
            return Rc::default();
        }
        // A question that comes back to this loop finds nothing known.
        self.counts.insert(lp, Rc::default());
        self.depth += 1;
        let counts = Rc::new(self.count_exits(lp));
        self.depth -= 1;
        self.counts.insert(lp, counts.clone());
        counts
    }

    fn count_exits(&mut self, lp: Loop) -> Counts {
        let shape = self.shape(lp);
        let mut counts = Counts::default();
        let Some(exiting) = shape.exiting() else {
            return counts;
        };
        for &block in exiting.iter().take(MAX_EXITS) {
            let runs_once = block.dominates(shape.last)
                && block.innermost_loop() == Some(lp)
                && (block == lp.header() || !block.is_in_irreducible_cycle());
            let exit = Exit {
                lp,
                block,
                is_alone: exiting.len() == 1,
            };
            if runs_once
                && let Some(count) = self.count_exit(exit)
                && self.size(count) <= MAX_SIZE
            {
                let guards = self.guards(lp);
                let bound = self.bounds(count, Sign::Unsigned, &guards).high;
                counts.max = counts.max.into_iter().chain([bound]).min();
                counts.exits.push((block, count));
            }
        }
        counts.is_complete = counts.exits.len() == exiting.len();
        counts
    }

    fn count_exit(&mut self, exit: Exit) -> Option<Expr> {
        let terminator = exit.block.terminator()?;
        if let Some(switch) = terminator.as_switch() {
            if switch.operand_count() > 2 * MAX_EDGES {
                return None;
            }
            let mut leaving = switch.cases();
            leaving.retain(|&(_, target)| !exit.lp.contains(target));
            let ([(case, _)], true) = (&*leaving, exit.lp.contains(switch.default_target())) else {
                return None;
            };
            return self.count_until_equal(switch.operand(0), (*case).into(), exit);
        }
        let condition = terminator.branch_condition()?;
        let stays_if = exit.lp.contains(terminator.operand(1));
        self.count_while(condition, stays_if, exit, 0)
    }

    /// The first iteration in which `condition` does not have this truth.
    fn count_while(
        &mut self,
        condition: Value,
        truth: bool,
        exit: Exit,
        depth: u32,
    ) -> Option<Expr> {
        if depth > MAX_CONDITION_DEPTH {
            return None;
        }
        match Condition::read(condition, truth) {
            Condition::Comparison(comparison) => self.count_comparison(comparison, exit),
            Condition::Not(operand) => self.count_while(operand, !truth, exit, depth + 1),
            Condition::Both(first, second) => {
                let exit = Exit {
                    is_alone: false,
                    ..exit
                };
                let first = self.count_while(first, truth, exit, depth + 1)?;
                let second = self.count_while(second, truth, exit, depth + 1)?;
                Some(self.earlier(first, second))
            }
            Condition::Other => {
                let leaves_at = crate::Constant::bool(!truth).into();
                self.count_until_equal(condition, leaves_at, exit)
            }
        }
    }

    /// The lesser count. The second test may never run, so its count may be poison.
    fn earlier(&mut self, first: Expr, second: Expr) -> Expr {
        let width = self.width(first).max(self.width(second));
        let second = self.freeze(second);
        let both = [first, second].map(|count| self.resize(count, Sign::Unsigned, width, &[]));
        self.extreme(Extreme::UnsignedMin, &both)
    }
}
