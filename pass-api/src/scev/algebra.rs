//! Sums, products, quotients, minima and maxima in canonical form.
//!
//! A sum has one constant, and one term for each distinct product. Constants are multiplied into
//! sums. Whatever is invariant in a loop moves into that loop's recurrence.

use smallvec::SmallVec;

use super::expr::Operands;
use super::number::Number;
use super::{Expr, Extreme, Form, ScalarEvolution, Sign};
use crate::Loop;

/// Recurrences larger than this are not multiplied out, which would square their size.
const MAX_MULTIPLIED_SIZE: u32 = 24;

/// A product as its constant and the rest.
pub(super) type Term = (Number, Expr);

/// Arithmetic. The operands of each operation must have one width, or it panics.
impl ScalarEvolution {
    /// The sum.
    ///
    /// # Panics
    ///
    /// If both are pointers.
    pub fn add(&mut self, left: Expr, right: Expr) -> Expr {
        self.expect_offset(left, right);
        self.sum(&[left, right])
    }

    /// The difference. A pointer can be taken only from another with the same base.
    pub fn sub(&mut self, left: Expr, right: Expr) -> Option<Expr> {
        match self.base(right) {
            _ if left == right => Some(self.constant(self.width(left), 0)),
            None => Some(self.minus(left, right)),
            base if base == self.base(left) => {
                let (left, right) = (self.offset(left), self.offset(right));
                Some(self.minus(left, right))
            }
            _ => None,
        }
    }

    /// The product.
    ///
    /// # Panics
    ///
    /// If either is a pointer.
    pub fn mul(&mut self, left: Expr, right: Expr) -> Expr {
        self.expect_integers(left, right);
        match (self.number(left).cloned(), self.number(right).cloned()) {
            (Some(factor), _) => self.scale(right, &factor),
            (_, Some(factor)) => self.scale(left, &factor),
            _ => self.product(&[left, right]),
        }
    }

    /// The unsigned quotient, which is any value where the divisor is zero.
    ///
    /// # Panics
    ///
    /// If either is a pointer.
    pub fn udiv(&mut self, dividend: Expr, divisor: Expr) -> Expr {
        self.expect_integers(dividend, divisor);
        self.quotient(dividend, divisor, false)
    }

    /// `{start,+,step}`, if `start` is invariant in `lp`, and `step` is too or is a recurrence
    /// of it.
    ///
    /// # Panics
    ///
    /// If the step is a pointer.
    pub fn recurrence(&mut self, start: Expr, step: Expr, lp: Loop) -> Option<Expr> {
        self.expect_integers(step, step);
        self.expect_offset(start, step);
        let has_step = self.form(step) == Form::Recurrence(lp) || self.is_invariant(step, lp);
        (has_step && self.is_invariant(start, lp)).then(|| self.recur(start, step, lp))
    }

    /// It as a rest and a constant that is added to the rest. The constant of a recurrence is
    /// that of its start.
    pub fn split_constant(&mut self, expr: Expr) -> (Expr, i64) {
        let mut part = expr;
        while matches!(self.form(part), Form::Add | Form::Recurrence(_)) {
            part = self.operand(part, 0);
        }
        match self.as_i64(part) {
            Some(constant) if constant != 0 => (self.minus(expr, part), constant),
            _ => (expr, 0),
        }
    }

    fn expect_offset(&self, left: Expr, right: Expr) {
        assert_eq!(self.width(left), self.width(right), "the widths differ");
        let pointers = self.base(left).and(self.base(right));
        assert!(pointers.is_none(), "two pointers cannot be added");
    }

    fn expect_integers(&self, left: Expr, right: Expr) {
        assert_eq!(self.width(left), self.width(right), "the widths differ");
        let pointer = self.base(left).or(self.base(right));
        assert!(pointer.is_none(), "a pointer is no integer");
    }
}

impl ScalarEvolution {
    pub(super) fn recur(&mut self, start: Expr, step: Expr, lp: Loop) -> Expr {
        if self.is_zero(step) {
            return start;
        }
        self.intern(Form::Recurrence(lp), self.width(start), &[start, step])
    }

    pub(super) fn plus(&mut self, expr: Expr, number: &Number) -> Expr {
        let constant = self.literal(self.width(expr), number);
        self.add(expr, constant)
    }

    pub(super) fn minus(&mut self, left: Expr, right: Expr) -> Expr {
        if self.is_zero(right) {
            return left;
        }
        let negated = self.scale(right, &Number::MINUS_ONE);
        self.add(left, negated)
    }

    /// The bytes from a pointer's base to the pointer.
    pub(super) fn offset(&mut self, pointer: Expr) -> Expr {
        let zero = self.constant(self.width(pointer), 0);
        self.rebase(pointer, zero)
    }

    /// A pointer with something else in the place of its base.
    pub(super) fn rebase(&mut self, pointer: Expr, new: Expr) -> Expr {
        match self.form(pointer) {
            _ if self.base(pointer).is_none() => pointer,
            Form::Add => {
                let parts = self.map_operands(pointer, |this, part| this.rebase(part, new));
                self.sum(&parts)
            }
            Form::Recurrence(lp) => {
                let start = self.rebase(self.operand(pointer, 0), new);
                self.recur(start, self.operand(pointer, 1), lp)
            }
            _ => new,
        }
    }

    pub(super) fn map_operands(
        &mut self,
        expr: Expr,
        mut map: impl FnMut(&mut Self, Expr) -> Expr,
    ) -> Operands {
        let operands = self.copy_operands(expr).into_iter();
        operands.map(|operand| map(self, operand)).collect()
    }

    /// The operands of those `parts` that have `form`, and the other parts themselves.
    pub(super) fn flatten(&self, form: Form, parts: &[Expr]) -> Operands {
        let mut flat = Operands::new();
        for &part in parts {
            if self.form(part) == form {
                self.operands(part).iter().for_each(|&it| flat.push(it));
            } else {
                flat.push(part);
            }
        }
        flat
    }

    pub(super) fn as_term(&mut self, expr: Expr) -> Term {
        if self.form(expr) == Form::Mul
            && let Some(factor) = self.number(self.operand(expr, 0)).cloned()
        {
            let rest = &mut self.copy_operands(expr)[1..];
            return (factor, self.intern_sorted(Form::Mul, rest));
        }
        (Number::ONE, expr)
    }

    /// The innermost loop that one of `parts` is a recurrence of.
    fn innermost_recurrence(&self, parts: &[Expr]) -> Option<Loop> {
        let loops = parts.iter().filter_map(|&part| match self.form(part) {
            Form::Recurrence(lp) => Some(lp),
            _ => None,
        });
        loops.reduce(|a, b| {
            if a == b || a.contains(b.header()) {
                b
            } else {
                a
            }
        })
    }

    /// The sum of one or more parts.
    pub(super) fn sum(&mut self, parts: &[Expr]) -> Expr {
        if let [only] = *parts {
            return only;
        }
        let width = self.width(parts[0]);
        if let [left, right] = *parts {
            match (self.number(left), self.number(right)) {
                (Some(left), Some(right)) => return self.literal(width, &(left + right)),
                (Some(zero), _) if zero.is_zero() => return right,
                (_, Some(zero)) if zero.is_zero() => return left,
                _ => {}
            }
        }
        let mut flat = self.flatten(Form::Add, parts);
        while let Some(lp) = self.innermost_recurrence(&flat) {
            let merged = self.merge_into_recurrence(&mut flat, lp);
            // If the steps cancelled, what is left may belong to an outer loop.
            let is_recurrence = self.form(merged) == Form::Recurrence(lp);
            if is_recurrence && flat.is_empty() {
                return merged;
            }
            flat.extend(self.flatten(Form::Add, &[merged]));
            if is_recurrence {
                break;
            }
        }
        let mut constant = Number::ZERO;
        let mut terms = SmallVec::<[Term; 4]>::new();
        for part in flat {
            if let Some(number) = self.number(part) {
                constant = &constant + number;
                continue;
            }
            let (factor, rest) = self.as_term(part);
            match terms.iter_mut().find(|term| term.1 == rest) {
                Some(term) => term.0 = &term.0 + &factor,
                None => terms.push((factor, rest)),
            }
        }
        let mut operands = Operands::new();
        let mut is_simplified = false;
        for (factor, rest) in terms {
            let term = self.scale(rest, &factor);
            is_simplified |= term != rest && self.form(term) != Form::Mul && !self.is_zero(term);
            operands.extend((!self.is_zero(term)).then_some(term));
        }
        if operands.is_empty() || !constant.wrapped(width, Sign::Signed).is_zero() {
            operands.push(self.literal(width, &constant));
        }
        if is_simplified {
            return self.sum(&operands);
        }
        self.intern_sorted(Form::Add, &mut operands)
    }

    /// Takes the recurrences of `lp` and all that is invariant there out of `parts`, and sums them.
    fn merge_into_recurrence(&mut self, parts: &mut Operands, lp: Loop) -> Expr {
        let (mut starts, mut steps) = (Operands::new(), Operands::new());
        parts.retain(|&mut part| {
            match self.as_recurrence(part, lp) {
                Some((start, step)) => {
                    starts.push(start);
                    steps.push(step);
                }
                None if self.is_invariant(part, lp) => starts.push(part),
                None => return true,
            }
            false
        });
        let (start, step) = (self.sum(&starts), self.sum(&steps));
        self.recur(start, step, lp)
    }

    /// The product with a constant.
    pub(super) fn scale(&mut self, expr: Expr, factor: &Number) -> Expr {
        if *factor == Number::ONE {
            return expr;
        }
        let width = self.width(expr);
        match self.form(expr) {
            Form::Constant => {
                let number = self.number(expr).map(|number| number * factor);
                self.literal(width, &number.unwrap_or(Number::ZERO))
            }
            Form::Add => {
                let parts = self.map_operands(expr, |this, part| this.scale(part, factor));
                self.sum(&parts)
            }
            Form::Recurrence(lp) => {
                let parts = self.map_operands(expr, |this, part| this.scale(part, factor));
                self.recur(parts[0], parts[1], lp)
            }
            _ => {
                let (own, rest) = self.as_term(expr);
                self.scale_term(rest, &(&own * factor).wrapped(width, Sign::Signed))
            }
        }
    }

    fn scale_term(&mut self, rest: Expr, factor: &Number) -> Expr {
        let constant = self.literal(self.width(rest), factor);
        match self.as_i64(constant) {
            Some(0) => return constant,
            _ if factor.wrapped(self.width(rest), Sign::Unsigned) == Number::ONE => return rest,
            _ => {}
        }
        if self.is_exact_quotient(rest)
            && let Some(divisor) = self.number_as(self.operand(rest, 1), Sign::Unsigned)
            && (factor % &divisor).is_zero()
        {
            return self.scale(self.operand(rest, 0), &(factor / &divisor));
        }
        let mut factors = self.flatten(Form::Mul, &[constant, rest]);
        self.intern_sorted(Form::Mul, &mut factors)
    }

    /// The product of one or more parts.
    pub(super) fn product(&mut self, parts: &[Expr]) -> Expr {
        let width = self.width(parts[0]);
        let mut factors = self.flatten(Form::Mul, parts);
        let mut constant = Number::ONE;
        factors.retain(|&mut factor| {
            let number = self.number(factor);
            if let Some(number) = number {
                constant = (&constant * number).wrapped(width, Sign::Signed);
            }
            number.is_none()
        });
        if factors.is_empty() {
            return self.literal(width, &constant);
        }
        if let Some(lp) = self.innermost_recurrence(&factors) {
            self.multiply_into_recurrence(&mut factors, lp);
        }
        let rest = match *factors {
            [only] => only,
            _ if factors.iter().any(|&factor| self.number(factor).is_some()) => {
                self.product(&factors)
            }
            _ => self.intern_sorted(Form::Mul, &mut factors),
        };
        self.scale(rest, &constant)
    }

    fn multiply_into_recurrence(&mut self, factors: &mut Operands, lp: Loop) {
        let is_recurrence = |&factor: &Expr| self.form(factor) == Form::Recurrence(lp);
        let Some(first) = factors.iter().position(is_recurrence) else {
            return;
        };
        let mut merged = factors.remove(first);
        factors.retain(|&mut factor| {
            let product = self.multiply_recurrence(merged, factor, lp);
            merged = product.unwrap_or(merged);
            product.is_none()
        });
        factors.push(merged);
    }

    fn multiply_recurrence(&mut self, left: Expr, right: Expr, lp: Loop) -> Option<Expr> {
        let (start, step) = self.as_recurrence(left, lp)?;
        let Some((right_start, right_step)) = self.as_recurrence(right, lp) else {
            return self.is_invariant(right, lp).then(|| {
                let (start, step) = (self.product(&[start, right]), self.product(&[step, right]));
                self.recur(start, step, lp)
            });
        };
        let order = |expr| self.order(expr, lp);
        let size = self.size(left).saturating_add(self.size(right));
        if size > MAX_MULTIPLIED_SIZE || order(left) + order(right) > 4 {
            return None;
        }
        // The product rule for differences.
        let pairs = [[left, right_step], [right, step], [step, right_step]];
        let steps = pairs.map(|pair| self.product(&pair));
        let (start, step) = (self.product(&[start, right_start]), self.sum(&steps));
        self.recurrence(start, step, lp)
    }

    /// The degree of a polynomial in the iterations of `lp`.
    fn order(&self, expr: Expr, lp: Loop) -> u32 {
        (self.as_recurrence(expr, lp)).map_or(0, |(_, step)| 1 + self.order(step, lp))
    }

    /// With `is_exact`, the caller knows that no remainder is left wherever the result matters.
    pub(super) fn quotient(&mut self, dividend: Expr, divisor: Expr, is_exact: bool) -> Expr {
        let width = self.width(dividend);
        let mut is_exact = is_exact;
        match self.number_as(divisor, Sign::Unsigned) {
            Some(Number::ONE) => return dividend,
            Some(divisor) if !divisor.is_zero() => {
                if let Some(dividend) = self.number_as(dividend, Sign::Unsigned) {
                    return self.literal(width, &(&dividend / &divisor));
                }
                let shift = divisor.log2();
                is_exact |= shift.is_some_and(|shift| self.trailing_zeros(dividend) >= shift);
            }
            _ => is_exact = false,
        }
        self.intern_with(Form::UDiv, width, &[dividend, divisor], is_exact)
    }

    /// The minimum or maximum of one or more integers.
    pub(super) fn extreme(&mut self, extreme: Extreme, parts: &[Expr]) -> Expr {
        let mut kept = Operands::new();
        for part in self.flatten(Form::Extreme(extreme), parts) {
            if !kept.iter().any(|&other| self.beats(extreme, other, part)) {
                kept.retain(|&mut other| !self.beats(extreme, part, other));
                kept.push(part);
            }
        }
        self.intern_sorted(Form::Extreme(extreme), &mut kept)
    }

    fn beats(&mut self, extreme: Extreme, winner: Expr, loser: Expr) -> bool {
        let (low, high) = match extreme.is_max() {
            true => (loser, winner),
            false => (winner, loser),
        };
        let sign = extreme.sign();
        low == high || self.bounds(low, sign, &[]).high <= self.bounds(high, sign, &[]).low
    }
}
