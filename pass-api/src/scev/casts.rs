//! Changes of width, and the proofs that let an extension move inside an expression.

use super::guards::Guard;
use super::number::Number;
use super::ranges::Interval;
use super::{Expr, Form, ScalarEvolution, Sign};
use crate::Loop;

/// Casts. Each takes an integer, and panics on a pointer or a width of zero.
impl ScalarEvolution {
    /// It zero-extended or truncated to `width` bits.
    pub fn zext_or_trunc(&mut self, expr: Expr, width: u32) -> Expr {
        assert!(self.base(expr).is_none() && width > 0, "no such cast");
        self.resize(expr, Sign::Unsigned, width, &[])
    }

    /// It sign-extended or truncated to `width` bits.
    pub fn sext_or_trunc(&mut self, expr: Expr, width: u32) -> Expr {
        assert!(self.base(expr).is_none() && width > 0, "no such cast");
        self.resize(expr, Sign::Signed, width, &[])
    }
}

impl ScalarEvolution {
    /// The result is right where `guards` hold.
    pub(super) fn resize(&mut self, expr: Expr, sign: Sign, width: u32, guards: &[Guard]) -> Expr {
        if width <= self.width(expr) {
            self.truncate(expr, width)
        } else {
            self.extend(expr, sign, width, guards)
        }
    }

    pub(super) fn truncate(&mut self, expr: Expr, width: u32) -> Expr {
        if width == self.width(expr) {
            return expr;
        }
        if let Some(number) = self.number(expr).cloned() {
            return self.literal(width, &number);
        }
        let form = self.form(expr);
        match form {
            Form::Truncate => return self.truncate(self.operand(expr, 0), width),
            Form::ZeroExtend => {
                return self.resize(self.operand(expr, 0), Sign::Unsigned, width, &[]);
            }
            Form::SignExtend => {
                return self.resize(self.operand(expr, 0), Sign::Signed, width, &[]);
            }
            Form::Recurrence(_) | Form::Add | Form::Mul => {
                let parts = self.map_operands(expr, |this, part| this.truncate(part, width));
                return match form {
                    Form::Recurrence(lp) => self.recur(parts[0], parts[1], lp),
                    Form::Add => self.sum(&parts),
                    _ => self.product(&parts),
                };
            }
            _ => {}
        }
        self.intern(Form::Truncate, width, &[expr])
    }

    fn extend(&mut self, expr: Expr, sign: Sign, width: u32, guards: &[Guard]) -> Expr {
        if let Some(number) = self.number_as(expr, sign) {
            return self.literal(width, &number);
        }
        let moved = match self.form(expr) {
            Form::ZeroExtend => {
                Some(self.extend(self.operand(expr, 0), Sign::Unsigned, width, guards))
            }
            Form::SignExtend if sign == Sign::Signed => {
                Some(self.extend(self.operand(expr, 0), sign, width, guards))
            }
            Form::Truncate => {
                let (whole, narrow) = (self.operand(expr, 0), self.width(expr));
                let fits = self.bounds(whole, sign, guards).fits(narrow, sign);
                fits.then(|| self.resize(whole, sign, width, guards))
            }
            Form::Add | Form::Mul => self.extend_arithmetic(expr, sign, width, guards),
            Form::Recurrence(lp) => self.extend_recurrence(expr, lp, sign, width),
            _ => None,
        };
        moved.unwrap_or_else(|| {
            let is_natural = |this: &mut Self| !this.bounds(expr, sign, &[]).low.is_negative();
            let form = match sign {
                Sign::Signed if !is_natural(self) => Form::SignExtend,
                _ => Form::ZeroExtend,
            };
            self.intern(form, width, &[expr])
        })
    }

    /// Extends each operand, if the result of the arithmetic on whole numbers is in range.
    fn extend_arithmetic(
        &mut self,
        expr: Expr,
        sign: Sign,
        width: u32,
        guards: &[Guard],
    ) -> Option<Expr> {
        let is_sum = self.form(expr) == Form::Add;
        // A constant is best read as signed either way: `x - 1` is more common than `x + 255`.
        let sign_of = |this: &Self, part| this.number(part).map_or(sign, |_| Sign::Signed);
        let parts = self.copy_operands(expr);
        let bounds = (parts.iter()).map(|&part| self.bounds(part, sign_of(self, part), guards));
        let whole = bounds.reduce(|a, b| if is_sum { a.plus(&b) } else { a.times(&b) })?;
        if !whole.fits(self.width(expr), sign) {
            return None;
        }
        let parts = self.map_operands(expr, |this, part| {
            this.extend(part, sign_of(this, part), width, guards)
        });
        Some(match is_sum {
            true => self.sum(&parts),
            false => self.product(&parts),
        })
    }

    fn extend_recurrence(&mut self, expr: Expr, lp: Loop, sign: Sign, width: u32) -> Option<Expr> {
        let (start, step) = self.as_affine(expr, lp)?;
        let guards = self.guards(lp);
        self.never_wraps(start, step, lp, sign, &guards).then(|| {
            let start = self.extend(start, sign, width, &guards);
            let step = self.extend(step, Sign::Signed, width, &guards);
            self.recur(start, step, lp)
        })
    }

    /// Whether `start` plus any number of signed steps that `lp` can take is in range.
    fn never_wraps(
        &mut self,
        start: Expr,
        step: Expr,
        lp: Loop,
        sign: Sign,
        guards: &[Guard],
    ) -> bool {
        let width = self.width(start);
        if let Some(travel) = self.travel(step, lp, guards)
            && (self.bounds(start, sign, guards).plus(&travel)).fits(width, sign)
        {
            return true;
        }
        // Fewer than 2^width single steps pass the limit at most once, and end behind the start
        // if they do.
        let Some(direction @ (1 | -1)) = self.as_i64(step) else {
            return false;
        };
        self.counts(lp).known().any(|count| {
            self.width(count) <= width && {
                let count = self.resize(count, Sign::Unsigned, width, guards);
                let distance = self.scale(count, &Number::Small(direction.into()));
                let last = self.add(start, distance);
                match direction {
                    1 => self.proves_at_most(start, last, sign, guards),
                    _ => self.proves_at_most(last, start, sign, guards),
                }
            }
        })
    }

    /// How far a recurrence with this step can get from its start, as a whole number.
    pub(super) fn travel(&mut self, step: Expr, lp: Loop, guards: &[Guard]) -> Option<Interval> {
        let iterations = Interval::new(Number::ZERO, self.counts(lp).max.clone()?);
        Some(self.bounds(step, Sign::Signed, guards).times(&iterations))
    }

    /// The address of a pointer, if it has one of its index width. An integer is itself.
    pub(super) fn address(&mut self, expr: Expr) -> Option<Expr> {
        let Some(base) = self.base(expr) else {
            return Some(expr);
        };
        let (ty, width) = (base.ty(), self.width(expr));
        if ty.is_non_integral() || ty.size_in_bits() != Some(width.into()) {
            return None;
        }
        let pointer = self.intern(Form::Unknown(base), width, &[]);
        let address = self.intern(Form::PtrToInt, width, &[pointer]);
        Some(self.rebase(expr, address))
    }
}
