//! Estimates what an expansion would add.

use smallvec::SmallVec;

use super::Expander;
use crate::Instruction;
use crate::scev::{Expr, Form};

const DIVISION_BY_CONSTANT: u32 = 4;
const DIVISION: u32 = 24;

impl Expander<'_> {
    /// About how many simple instructions [`expand`](Self::expand) would add, or `None` if it
    /// would fail. A division counts as many.
    pub fn cost(&mut self, expr: Expr, before: impl Into<Instruction>) -> Option<u32> {
        let before = before.into();
        (self.is_expandable(expr, before)).then(|| self.count(expr, before, &mut SmallVec::new()))
    }

    fn count(&mut self, expr: Expr, before: Instruction, paid: &mut SmallVec<[Expr; 16]>) -> u32 {
        let parts = self.evolution.copy_operands(expr);
        if parts.is_empty() || paid.contains(&expr) || self.seen(expr, before).next().is_some() {
            return 0;
        }
        paid.push(expr);
        let joins = parts.len() as u32 - 1;
        let own = match self.evolution.form(expr) {
            Form::Truncate | Form::PtrToInt | Form::Freeze => 0,
            Form::ZeroExtend | Form::SignExtend => 1,
            Form::UDiv if self.as_shift(parts[1]).is_some() => 1,
            Form::UDiv if self.evolution.number(parts[1]).is_some() => DIVISION_BY_CONSTANT,
            Form::UDiv => DIVISION,
            Form::Extreme(_) | Form::Recurrence(_) => 2 * joins,
            // The subtraction is paid for by the sum that it is in.
            Form::Mul if self.evolution.as_i64(parts[0]) == Some(-1) && paid.len() > 1 => joins - 1,
            _ => joins,
        };
        let words = self.evolution.width(expr).div_ceil(64);
        let operands = parts.into_iter().map(|part| self.count(part, before, paid));
        operands.fold(own * words * words, u32::saturating_add)
    }
}
