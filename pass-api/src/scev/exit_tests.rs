//! Solves one comparison for the first iteration in which it fails.
//!
//! A branch on poison is undefined behaviour, so in each iteration that gets past the test, its
//! operands equal their expressions and have broken none of their flags. That says nothing of
//! iterations that never run: an argument of the form "otherwise it would wrap in the end" needs
//! a loop that nothing else can stop.

use super::counts::Exit;
use super::guards::{Comparison, Guard, Relation};
use super::number::Number;
use super::poison::stays_in_object;
use super::{Expr, Extreme, ScalarEvolution, Sign};
use crate::{Loop, Value};

/// An operand of a test. An invariant has the step zero.
#[derive(Clone, Copy)]
struct Side {
    value: Value,
    start: Expr,
    step: Expr,
}

/// A test that holds while `low` is below `high`, or also while they are equal.
#[derive(Clone, Copy)]
struct Race {
    low: Side,
    high: Side,
    sign: Sign,
    is_inclusive: bool,
}

impl ScalarEvolution {
    pub(super) fn count_comparison(&mut self, test: Comparison<Value>, exit: Exit) -> Option<Expr> {
        let (sign, is_inclusive) = match test.relation {
            Relation::Unequal => return self.count_until_equal(test.left, test.right, exit),
            Relation::Equal => return self.count_while_equal(test.left, test.right, exit),
            Relation::Less(sign) => (sign, false),
            Relation::AtMost(sign) => (sign, true),
        };
        let (mut low, mut high) = (self.side(test.left, exit)?, self.side(test.right, exit)?);
        low.start = self.address(low.start)?;
        high.start = self.address(high.start)?;
        let race = Race {
            low,
            high,
            sign,
            is_inclusive,
        };
        self.count_race(race, exit)
    }

    fn side(&mut self, value: Value, exit: Exit) -> Option<Side> {
        let expr = self.seen_from(value, exit.block)?;
        let (start, step) = match self.as_affine(expr, exit.lp) {
            Some(parts) => parts,
            None if self.is_invariant(expr, exit.lp) => (expr, self.constant(self.width(expr), 0)),
            None => return None,
        };
        Some(Side { value, start, step })
    }

    /// How far `left` starts behind `right`, and by how much it gains in each iteration.
    fn gap(&mut self, left: Side, right: Side) -> Option<(Expr, Expr)> {
        let distance = self.sub(right.start, left.start).or_else(|| {
            let (right, left) = (self.address(right.start)?, self.address(left.start)?);
            Some(self.minus(right, left))
        })?;
        Some((distance, self.minus(left.step, right.step)))
    }

    fn count_while_equal(&mut self, left: Value, right: Value, exit: Exit) -> Option<Expr> {
        let (left, right) = (self.side(left, exit)?, self.side(right, exit)?);
        let (distance, gain) = self.gap(left, right)?;
        self.number(gain).filter(|gain| !gain.is_zero())?;
        let one = self.constant(self.width(distance), 1);
        let differs = self.extreme(Extreme::UnsignedMin, &[distance, one]);
        Some(self.minus(one, differs))
    }

    /// The least `count` with `count * gain == distance`.
    pub(super) fn count_until_equal(
        &mut self,
        left: Value,
        right: Value,
        exit: Exit,
    ) -> Option<Expr> {
        let (left, right) = (self.side(left, exit)?, self.side(right, exit)?);
        let (mut distance, gain) = self.gap(left, right)?;
        if self.is_zero(distance) {
            return Some(distance);
        }
        let gain = self.number(gain).filter(|gain| !gain.is_zero())?.clone();
        if gain.is_negative() {
            distance = self.scale(distance, &Number::MINUS_ONE);
        }
        let (gain, width) = (gain.abs(), self.width(distance));
        let twos = gain.trailing_zeros();
        let divisor = self.literal(width, &gain);
        let is_solvable = self.trailing_zeros(distance) >= twos;
        if is_solvable && gain.log2().is_some() {
            return Some(self.quotient(distance, divisor, true));
        }
        if !is_solvable && self.number(distance).is_some() {
            return None;
        }
        // A counter that may not wrap cannot go round, so it must hit the bound on its way.
        let counter = match (self.is_zero(left.step), self.is_zero(right.step)) {
            (false, true) => Some(left),
            (true, false) => Some(right),
            _ => None,
        };
        if let Some(counter) = counter.filter(|_| exit.is_alone && self.number(distance).is_none())
            && [Sign::Signed, Sign::Unsigned]
                .into_iter()
                .any(|sign| self.has_no_wrap_flags(counter, sign, exit))
            && self.runs_to_its_exit(exit.lp)
        {
            return Some(self.quotient(distance, divisor, true));
        }
        if !(is_solvable || exit.is_alone && self.shape(exit.lp).must_end()) {
            return None;
        }
        let power = Number::power_of_two(twos);
        let scaled = self.scale(distance, &(&gain / &power).inverse(width));
        let power = self.literal(width, &power);
        Some(self.quotient(scaled, power, true))
    }

    fn count_race(&mut self, race: Race, exit: Exit) -> Option<Expr> {
        let Race {
            low, high, sign, ..
        } = race;
        let guards = self.guards(exit.lp);
        let width = self.width(low.start);
        let rise = self.bounds(low.step, Sign::Signed, &guards);
        let fall = self.scale(high.step, &Number::MINUS_ONE);
        let fall = self.bounds(fall, Sign::Signed, &guards);
        let gain = rise.plus(&fall);
        if rise.low.is_negative() || fall.low.is_negative() || gain.low.is_zero() {
            let fails_at_once = match race.is_inclusive {
                true => self.proves_less(high.start, low.start, sign, &guards),
                false => self.proves_at_most(high.start, low.start, sign, &guards),
            };
            return fails_at_once.then(|| self.constant(width, 0));
        }

        // How far past the other's start a side can get with the step that ends the loop.
        let overshoot = &gain.high - &Number::Small((!race.is_inclusive).into());
        let (least, greatest) = Number::limits(width, sign);
        let room_above = &greatest - &self.bounds(high.start, sign, &guards).high;
        let room_below = &self.bounds(low.start, sign, &guards).low - &least;
        for (side, room) in [(low, &room_above), (high, &room_below)] {
            let is_safe = self.is_zero(side.step)
                || *room >= overshoot
                || self.has_no_wrap_flags(side, sign, exit)
                || self.cannot_go_round(race, exit);
            if !is_safe {
                return None;
            }
        }

        let (mut from, mut to) = (low.start, high.start);
        let mut gain = self.minus(low.step, high.step);
        if self.number(gain).is_none() {
            gain = self.freeze_in(gain, exit.lp);
        }
        if race.is_inclusive {
            // Make the test strict by moving a bound that has room, or else in more bits.
            let is_rising = self.is_zero(high.step);
            if is_rising && (!room_above.is_zero() || self.must_fail(exit)) {
                to = self.plus(to, &Number::ONE);
            } else if !room_below.is_zero() || self.is_zero(low.step) && self.must_fail(exit) {
                from = self.plus(from, &Number::MINUS_ONE);
            } else {
                [from, to] = [from, to].map(|end| self.resize(end, sign, 2 * width, &guards));
                to = self.plus(to, &Number::ONE);
                gain = self.resize(gain, Sign::Unsigned, 2 * width, &guards);
            }
        }
        Some(self.steps_to_reach(from, to, gain, sign, &guards))
    }

    /// The least number of steps that take `from` to `to` or beyond.
    fn steps_to_reach(
        &mut self,
        from: Expr,
        to: Expr,
        step: Expr,
        sign: Sign,
        guards: &[Guard],
    ) -> Expr {
        let width = self.width(from);
        let one = self.constant(width, 1);
        // A rotated loop is guarded by its test on the value from one step earlier.
        let before = self.minus(from, step);
        if step != one
            && self.proves_less(before, to, sign, guards)
            && self.proves_at_most(before, from, sign, guards)
        {
            let distance = self.minus(to, before);
            let distance = self.minus(distance, one);
            return self.quotient(distance, step, false);
        }
        let end = match self.proves_at_most(from, to, sign, guards) {
            true => to,
            false => self.extreme(Extreme::new(sign, true), &[from, to]),
        };
        let distance = self.minus(end, from);
        let padding = self.minus(step, one);
        let bounds = [distance, padding].map(|part| self.bounds(part, Sign::Unsigned, guards));
        if bounds[0].plus(&bounds[1]).fits(width, Sign::Unsigned) {
            let padded = self.add(distance, padding);
            return self.quotient(padded, step, false);
        }
        // Rounding up by adding first could wrap.
        let first = self.extreme(Extreme::UnsignedMin, &[distance, one]);
        let rest = self.minus(distance, first);
        let rest = self.quotient(rest, step, false);
        self.add(first, rest)
    }

    /// Whether behaviour is undefined if the test of a counter that may not wrap always holds.
    fn must_fail(&mut self, exit: Exit) -> bool {
        exit.is_alone && (self.shape(exit.lp).must_end() || self.runs_to_its_exit(exit.lp))
    }

    /// A counter whose step is a power of two comes back to the same values after it wraps, and
    /// passes a fixed bound no better then. A loop that must end does not do that.
    fn cannot_go_round(&mut self, race: Race, exit: Exit) -> bool {
        let step = match (self.number(race.low.step), self.number(race.high.step)) {
            (Some(step), Some(&Number::ZERO)) | (Some(&Number::ZERO), Some(step)) => step.abs(),
            _ => return false,
        };
        step.log2().is_some() && exit.is_alone && self.shape(exit.lp).must_end()
    }

    /// Whether the side is poison once its start plus its signed steps is out of range.
    fn has_no_wrap_flags(&mut self, side: Side, sign: Sign, exit: Exit) -> bool {
        if side.value.ty().is_pointer() {
            return sign == Sign::Unsigned && stays_in_object(side.value, exit.lp);
        }
        let width = 2 * self.width(side.step) + 2;
        let wide = self.extended_from(side.value, exit.block, sign, width);
        wide.is_some_and(|wide| self.has_signed_step(wide, side.step, exit.lp))
    }

    fn has_signed_step(&mut self, wide: Expr, step: Expr, lp: Loop) -> bool {
        let Some((_, wide_step)) = self.as_affine(wide, lp) else {
            return false;
        };
        let guards = self.guards(lp);
        let bounds = self.bounds(wide_step, Sign::Signed, &guards);
        bounds.fits(self.width(step), Sign::Signed)
    }
}
