//! Bounds and low zero bits of expressions that are not poison.

use super::guards::Guard;
use super::number::Number;
use super::values::constant_number;
use super::{Expr, Form, ScalarEvolution, Sign};
use crate::{Metadata, Opcode, Value};

/// How far the instructions behind an unknown are looked into.
const MAX_UNKNOWN_DEPTH: u32 = 4;

/// The whole numbers from `low` to `high`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub(super) low: Number,
    pub(super) high: Number,
}

impl Interval {
    pub(super) fn new(low: Number, high: Number) -> Self {
        Self { low, high }
    }

    pub(super) fn full(width: u32, sign: Sign) -> Self {
        let (low, high) = Number::limits(width, sign);
        Self { low, high }
    }

    pub(super) fn span(&self) -> Number {
        &self.high - &self.low
    }

    pub(super) fn fits(&self, width: u32, sign: Sign) -> bool {
        let (least, greatest) = Number::limits(width, sign);
        least <= self.low && self.high <= greatest
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        Self::new(&self.low + &other.low, &self.high + &other.high)
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        let mut corners = [
            &self.low * &other.low,
            &self.low * &other.high,
            &self.high * &other.low,
            &self.high * &other.high,
        ];
        corners.sort_unstable();
        let [low, _, _, high] = corners;
        Self { low, high }
    }

    /// Bounds on what the lowest `width` bits of its members stand for.
    pub(super) fn wrapped(&self, width: u32, sign: Sign) -> Self {
        let low = self.low.wrapped(width, sign);
        let moved = Self::new(low.clone(), &low + &self.span());
        if moved.fits(width, sign) {
            moved
        } else {
            Self::full(width, sign)
        }
    }
}

/// What the instructions behind an unknown say about it.
#[derive(Clone)]
pub(super) struct KnownBits {
    range: Interval,
    trailing_zeros: u32,
}

impl ScalarEvolution {
    /// Bounds on it where `guards` hold.
    pub(super) fn bounds(&mut self, expr: Expr, sign: Sign, guards: &[Guard]) -> Interval {
        self.range(expr, guards).wrapped(self.width(expr), sign)
    }

    /// An interval with a member that has the same low bits as the expression. This serves signed
    /// and unsigned readings alike, and stays right when arithmetic wraps.
    pub(super) fn range(&mut self, expr: Expr, guards: &[Guard]) -> Interval {
        let width = self.width(expr);
        let full = || Interval::full(width, Sign::Unsigned);
        let parts = self.copy_operands(expr);
        let range = match self.form(expr) {
            Form::Constant => {
                let number = self.number(expr).cloned().unwrap_or(Number::ZERO);
                return Interval::new(number.clone(), number);
            }
            Form::Unknown(value) if self.base(expr).is_none() => {
                self.known_bits(value, width).range
            }
            Form::Unknown(_) | Form::PtrToInt | Form::Freeze => full(),
            Form::Add => {
                let ranges = parts.iter().map(|&part| self.range(part, guards));
                ranges.reduce(|a, b| a.plus(&b)).unwrap_or_else(full)
            }
            Form::Mul => {
                let ranges = parts.iter().map(|&part| self.range(part, guards));
                ranges.reduce(|a, b| a.times(&b)).unwrap_or_else(full)
            }
            Form::UDiv => {
                let dividend = self.bounds(parts[0], Sign::Unsigned, guards);
                let divisor = self.bounds(parts[1], Sign::Unsigned, guards);
                match divisor.low.is_zero() {
                    true => Interval::new(Number::ZERO, dividend.high),
                    false => {
                        Interval::new(&dividend.low / &divisor.high, &dividend.high / &divisor.low)
                    }
                }
            }
            Form::Truncate => self.range(parts[0], guards),
            Form::ZeroExtend => self.bounds(parts[0], Sign::Unsigned, guards),
            Form::SignExtend => self.bounds(parts[0], Sign::Signed, guards),
            Form::Extreme(extreme) => {
                let pick = if extreme.is_max() { Ord::max } else { Ord::min };
                let all = (parts.iter()).map(|&part| self.bounds(part, extreme.sign(), guards));
                all.reduce(|a, b| Interval::new(pick(a.low, b.low), pick(a.high, b.high)))
                    .unwrap_or_else(full)
            }
            Form::Recurrence(lp) => match self.travel(parts[1], lp, &[]) {
                Some(travel) => self.range(parts[0], guards).plus(&travel),
                None => full(),
            },
        };
        let is_full = range.span() >= Number::power_of_two(width);
        self.narrow_by_guards(expr, if is_full { full() } else { range }, guards)
    }

    /// How many of its lowest bits are always zero.
    pub(super) fn trailing_zeros(&mut self, expr: Expr) -> u32 {
        let width = self.width(expr);
        let parts = self.copy_operands(expr).into_iter();
        let zeros = match self.form(expr) {
            Form::Constant => self.number(expr).map_or(0, Number::trailing_zeros),
            Form::Unknown(value) if self.base(expr).is_none() => {
                self.known_bits(value, width).trailing_zeros
            }
            Form::Unknown(_) | Form::PtrToInt | Form::Freeze | Form::UDiv => 0,
            Form::Mul => parts.fold(0_u32, |sum, part| {
                sum.saturating_add(self.trailing_zeros(part))
            }),
            _ => parts.fold(width, |least, part| least.min(self.trailing_zeros(part))),
        };
        zeros.min(width)
    }

    fn known_bits(&mut self, value: Value, width: u32) -> KnownBits {
        let entry = self.unknown_bits.entry(value);
        entry.or_insert_with(|| known_bits(value, width, 0)).clone()
    }
}

/// Looks into the operations that have no expression of their own.
fn known_bits(value: Value, width: u32, depth: u32) -> KnownBits {
    let mut known = KnownBits {
        range: Interval::full(width, Sign::Unsigned),
        trailing_zeros: 0,
    };
    let Some(instruction) = value.as_instruction().filter(|_| depth < MAX_UNKNOWN_DEPTH) else {
        if let Some(number) = constant_number(value) {
            known.trailing_zeros = number.trailing_zeros().min(width);
            known.range = Interval::new(number.clone(), number);
        }
        return known;
    };
    let operand = |index| {
        let bits = known_bits(instruction.operand(index), width, depth + 1);
        let range = bits.range.wrapped(width, Sign::Unsigned);
        (range, bits.trailing_zeros)
    };
    match instruction.opcode() {
        Opcode::AND => {
            let ((left, left_zeros), (right, right_zeros)) = (operand(0), operand(1));
            known.range.high = left.high.min(right.high);
            known.trailing_zeros = left_zeros.max(right_zeros);
        }
        Opcode::UREM => known.range.high = (&operand(1).0.high - &Number::ONE).max(Number::ZERO),
        Opcode::LSHR | Opcode::UDIV => known.range.high = operand(0).0.high,
        Opcode::ASHR => {
            let shift = instruction.operand(1).as_u64();
            if let Some(shift) = shift.filter(|&shift| shift < width.into()) {
                known.range = Interval::full(width - shift as u32, Sign::Signed);
            }
        }
        Opcode::ZEXT => {
            let narrow = instruction.operand(0).ty().bit_width().unwrap_or(width);
            known.range = Interval::full(narrow, Sign::Unsigned);
        }
        Opcode::SELECT => {
            let ((left, left_zeros), (right, right_zeros)) = (operand(1), operand(2));
            known.range = Interval::new(left.low.min(right.low), left.high.max(right.high));
            known.trailing_zeros = left_zeros.min(right_zeros);
        }
        Opcode::LOAD => {
            let bounds = instruction.attachment("range").map(|node| node.operands());
            let number = |bound: &Metadata| constant_number(bound.as_value()?);
            if let Some([low, end]) = bounds.as_deref()
                && let (Some(low), Some(end)) = (number(low), number(end))
            {
                let span = (&(&end - &low) - &Number::ONE).wrapped(width, Sign::Unsigned);
                known.range = Interval::new(low.clone(), &low + &span);
            }
        }
        _ => {}
    }
    known
}
