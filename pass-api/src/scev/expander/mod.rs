//! Turns expressions back into instructions.

mod cost;
mod pointers;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::expr::Operands;
use super::number::Number;
use super::{Expr, Extreme, Form, ScalarEvolution, Sign};
use crate::{Builder, Constant, Instruction, Loop, Module, Opcode, Phi, Predicate, Type, Value};

/// Builds the instructions that compute expressions.
///
/// - Each part goes before the outermost loop that it is invariant in. No block is added.
/// - Nothing that it adds has a flag or can trap, so all of it is safe wherever it runs.
/// - It reuses a dominating instruction that the analysis has seen, if that is proved to be poison
///   only where the expression is. It never changes an instruction that was there.
/// - It builds an expression once where that dominates, so equal freezes have one value.
/// - An address is a `getelementptr i8` on its base. Under typed pointers it is a GEP into the
///   pointee where the offset fits one.
pub struct Expander<'a> {
    evolution: &'a mut ScalarEvolution,
    built: FxHashMap<Expr, SmallVec<[Value; 1]>>,
}

impl<'a> Expander<'a> {
    /// An expander for the expressions of `evolution`.
    pub fn new(evolution: &'a mut ScalarEvolution) -> Self {
        Self {
            evolution,
            built: FxHashMap::default(),
        }
    }

    /// The analysis, to make further expressions.
    pub fn evolution(&mut self) -> &mut ScalarEvolution {
        self.evolution
    }

    /// A value that equals `expr` right before an instruction. Under typed pointers, an address
    /// has whichever pointee its last GEP gives. After a `musttail` call, the code goes before that.
    ///
    /// The answer is `None`, with nothing added, if no code can go there, an unknown does not
    /// dominate it, a recurrence is not of a loop around it, or it needs a `freeze` that the
    /// module's LLVM lacks.
    pub fn expand(&mut self, expr: Expr, before: impl Into<Instruction>) -> Option<Value> {
        let before = before.into();
        let latest = before.block().last_insertion_point();
        let before = latest
            .filter(|latest| latest.precedes(before))
            .unwrap_or(before);
        (takes_code(before) && self.is_expandable(expr, before)).then(|| self.value(expr, before))
    }

    /// Adds a new phi for a recurrence, and returns it with its next value, which is computed at
    /// the end of the [latch or its like](Loop::latch_dominator). Under typed pointers it points
    /// to `pointee` if its step suits that.
    ///
    /// The answer is `None`, with nothing added, if it is no recurrence or cannot be expanded.
    pub fn add_phi(&mut self, recurrence: Expr, pointee: Option<Type>) -> Option<(Phi, Value)> {
        let Form::Recurrence(lp) = self.evolution.form(recurrence) else {
            return None;
        };
        let (_, latch_end) = self.loop_ends(lp)?;
        (self.is_expandable(recurrence, latch_end)).then(|| self.phi(recurrence, lp, pointee))
    }

    fn is_expandable(&mut self, expr: Expr, before: Instruction) -> bool {
        match self.evolution.form(expr) {
            Form::Unknown(value) => value.as_instruction().is_none() || value.dominates(before),
            Form::Recurrence(lp) => {
                let ends = self.loop_ends(lp).filter(|_| lp.contains(before));
                ends.is_some_and(|(entry, latch_end)| {
                    self.is_expandable(self.evolution.operand(expr, 0), entry)
                        && self.is_expandable(self.evolution.operand(expr, 1), latch_end)
                })
            }
            _ if self.needs_freeze(expr) && !Module::current().has_freeze() => false,
            _ => (self.evolution.copy_operands(expr).into_iter())
                .all(|operand| self.is_expandable(operand, before)),
        }
    }

    fn needs_freeze(&self, expr: Expr) -> bool {
        match self.evolution.form(expr) {
            Form::UDiv => !(self.evolution).is_defined(self.evolution.operand(expr, 1), None),
            form => form == Form::Freeze,
        }
    }

    /// Where the start and the next value of a loop's recurrences are computed.
    fn loop_ends(&mut self, lp: Loop) -> Option<(Instruction, Instruction)> {
        let latch_end = self.evolution.shape(lp).last.terminator()?;
        entry_of(lp).zip(takes_code(latch_end).then_some(latch_end))
    }

    fn value(&mut self, expr: Expr, before: Instruction) -> Value {
        match self.evolution.form(expr) {
            Form::Unknown(value) => return value,
            Form::Constant => return self.constant(expr).into(),
            _ => {}
        }
        if let Some(existing) = self.existing(expr, before) {
            return existing;
        }
        let value = self.build(expr, self.hoisted(expr, before));
        self.built.entry(expr).or_default().push(value);
        value
    }

    fn constant(&self, expr: Expr) -> Constant {
        let width = self.evolution.width(expr);
        let number = self.evolution.number(expr).unwrap_or(&Number::ZERO);
        Constant::from_words(Type::int(width), &number.to_words(width))
    }

    fn existing(&self, expr: Expr, before: Instruction) -> Option<Value> {
        let mut built = recent(self.built.get(&expr).map(|values| &values[..]), before);
        built.next().or_else(|| {
            let mut seen = self.seen(expr, before);
            seen.find(|&value| self.evolution.is_no_more_poisonous(value, expr, before))
        })
    }

    /// The values that were there, compute `expr` unless they are poison, and dominate `before`.
    fn seen(&self, expr: Expr, before: Instruction) -> impl Iterator<Item = Value> {
        let seen = self.evolution.computed_by.get(&expr);
        recent(seen.map(|values| &values[..]), before)
    }

    fn hoisted(&self, expr: Expr, mut before: Instruction) -> Instruction {
        while let Some(lp) = before.block().innermost_loop()
            && self.evolution.is_invariant(expr, lp)
            && let Some(entry) = entry_of(lp)
        {
            before = entry;
        }
        before
    }

    fn build(&mut self, expr: Expr, before: Instruction) -> Value {
        let builder = Builder::before(before);
        let parts = self.evolution.copy_operands(expr);
        let ty = Type::int(self.evolution.width(expr));
        let form = self.evolution.form(expr);
        let mut cast = |opcode| {
            builder
                .cast(opcode, self.value(parts[0], before), ty)
                .into()
        };
        match form {
            Form::Constant | Form::Unknown(_) => self.value(expr, before),
            Form::Truncate => cast(Opcode::TRUNC),
            Form::ZeroExtend => cast(Opcode::ZEXT),
            Form::SignExtend => cast(Opcode::SEXT),
            Form::PtrToInt => cast(Opcode::PTR_TO_INT),
            Form::Freeze => builder.freeze(self.value(parts[0], before)).into(),
            Form::Add if self.evolution.base(expr).is_some() => self.address(parts, before),
            Form::Add => self.sum(parts, before),
            Form::Mul => self.product(parts, before),
            Form::UDiv => self.quotient(parts[0], parts[1], before),
            Form::Extreme(extreme) => self.extreme(extreme, &parts, before),
            Form::Recurrence(lp) => self.phi(expr, lp, None).0.into(),
        }
    }

    /// Takes out the part that gets its value last, so that the rest can be hoisted further.
    fn take_latest(&self, parts: &mut Operands) -> Expr {
        let anchor = |index: usize| self.evolution.anchor(parts[index]);
        let latest = (0..parts.len()).reduce(|a, b| match (anchor(a), anchor(b)) {
            (Some(first), Some(second)) if !first.dominates(second) => a,
            (Some(_), None) => a,
            _ => b,
        });
        parts.remove(latest.unwrap_or(0))
    }

    fn is_negated(&mut self, term: Expr) -> bool {
        self.evolution.as_term(term).0.is_negative()
    }

    fn sum(&mut self, mut parts: Operands, before: Instruction) -> Value {
        let has_constant = self.evolution.number(parts[0]).is_some();
        let is_difference = parts.len() == 2 && self.is_negated(parts[1]);
        let mut last = match has_constant && !is_difference {
            true => parts.remove(0),
            false => self.take_latest(&mut parts),
        };
        let mut rest = self.evolution.sum(&parts);
        if self.is_negated(rest) && !self.is_negated(last) && self.evolution.number(last).is_none()
        {
            (last, rest) = (rest, last);
        }
        let opcode = match self.is_negated(last) {
            true => {
                last = self.evolution.scale(last, &Number::MINUS_ONE);
                Opcode::SUB
            }
            false => Opcode::ADD,
        };
        self.binary(opcode, rest, last, before)
    }

    fn product(&mut self, mut parts: Operands, before: Instruction) -> Value {
        let width = self.evolution.width(parts[0]);
        let last = self.take_latest(&mut parts);
        let rest = self.evolution.product(&parts);
        if self.evolution.as_i64(rest) == Some(-1) {
            let zero = self.evolution.constant(width, 0);
            return self.binary(Opcode::SUB, zero, last, before);
        }
        match self.as_shift(rest) {
            Some(shift) => self.binary(Opcode::SHL, last, shift, before),
            None => self.binary(Opcode::MUL, last, rest, before),
        }
    }

    /// The exponent of a constant that is a power of two.
    fn as_shift(&mut self, factor: Expr) -> Option<Expr> {
        let shift = self.evolution.number_as(factor, Sign::Unsigned)?.log2()?;
        let width = self.evolution.width(factor);
        Some(self.evolution.constant(width, shift.into()))
    }

    fn quotient(&mut self, dividend: Expr, divisor: Expr, before: Instruction) -> Value {
        if let Some(shift) = self.as_shift(divisor) {
            return self.binary(Opcode::LSHR, dividend, shift, before);
        }
        // The division may now run where it did not, and must meet neither zero nor poison there.
        let one = self.evolution.constant(self.evolution.width(divisor), 1);
        let frozen = self.evolution.freeze(divisor);
        let divisor = self.evolution.extreme(Extreme::UnsignedMax, &[one, frozen]);
        self.binary(Opcode::UDIV, dividend, divisor, before)
    }

    fn binary(&mut self, opcode: Opcode, left: Expr, right: Expr, before: Instruction) -> Value {
        let (left, right) = (self.value(left, before), self.value(right, before));
        Builder::before(before).binary(opcode, left, right).into()
    }

    /// A `select`, which every LLVM reads and which needs no declaration.
    fn extreme(&mut self, extreme: Extreme, parts: &[Expr], before: Instruction) -> Value {
        let predicate = match extreme {
            Extreme::SignedMin => Predicate::SLT,
            Extreme::SignedMax => Predicate::SGT,
            Extreme::UnsignedMin => Predicate::ULT,
            Extreme::UnsignedMax => Predicate::UGT,
        };
        let builder = Builder::before(before);
        let first = self.value(parts[0], before);
        parts[1..].iter().fold(first, |best, &part| {
            let next = self.value(part, before);
            let wins = builder.icmp(predicate, next, best);
            builder.select(wins, next, best).into()
        })
    }

    /// The phi is always in the recurrence's own loop, wherever it is wanted. The step of one of
    /// higher order is so another phi there.
    fn phi(&mut self, recurrence: Expr, lp: Loop, pointee: Option<Type>) -> (Phi, Value) {
        let (entry, latch_end) = self.loop_ends(lp).expect("it was found to be expandable");
        let [start, step] = [0, 1].map(|index| self.evolution.operand(recurrence, index));
        let start = self.value(start, entry);
        let ty = self.stepping_type(start.ty(), pointee, step);
        let cast = |value: Value, before| match value.ty() == ty {
            true => value,
            false => Builder::before(before).pointer_cast(value, ty),
        };
        let start = cast(start, entry);

        let header = lp.header();
        let phi = Builder::first_phi(header, ty);
        phi.set_name("sr");
        let next = match ty.is_pointer() {
            true => cast(self.offset_pointer(phi.into(), step, latch_end), latch_end),
            false => (Builder::before(latch_end).add(phi, self.value(step, latch_end))).into(),
        };
        next.set_name("sr.next");

        let mut edges = header.predecessors();
        edges.sort_by_key(|&from| !lp.has_block(from));
        let entry_for = |from| (if lp.has_block(from) { next } else { start }, from);
        phi.set_incoming(&edges.into_iter().map(entry_for).collect::<Vec<_>>());
        (phi, next)
    }
}

/// The last few of `values` that dominate `before`. Looking at all would take quadratic time.
fn recent(values: Option<&[Value]>, before: Instruction) -> impl Iterator<Item = Value> {
    let last = values.unwrap_or_default().iter().rev().take(8).copied();
    last.filter(move |value| value.dominates(before))
}

fn takes_code(before: Instruction) -> bool {
    before.opcode() != Opcode::PHI && !before.is_pad()
}

/// The branch before which a loop's invariants go: that of its preheader, if it has one. An
/// `invoke` or `callbr` will not do, since they may need its result.
fn entry_of(lp: Loop) -> Option<Instruction> {
    let branch = lp.header().dominator()?.terminator()?;
    matches!(branch.opcode(), Opcode::BR | Opcode::SWITCH).then_some(branch)
}
