//! Comparisons that are known to hold when a loop is entered, and what follows from them.

use std::rc::Rc;

use super::number::Number;
use super::ranges::Interval;
use super::{Expr, Form, MAX_EDGES, ScalarEvolution, Sign};
use crate::{Block, Instruction, Loop, Opcode, Predicate, Value};

/// How many dominators of a header are searched for guards.
const MAX_DOMINATORS: usize = 10;
const MAX_GUARDS: usize = 12;
/// How deeply `and` and `or` are looked into.
pub(super) const MAX_CONDITION_DEPTH: u32 = 4;

/// How the left operand of a comparison stands to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    Unequal,
    Less(Sign),
    AtMost(Sign),
}

/// A comparison that holds.
#[derive(Clone, Copy)]
pub(super) struct Comparison<T> {
    pub(super) left: T,
    pub(super) relation: Relation,
    pub(super) right: T,
}

pub(super) type Guard = Comparison<Expr>;

/// What follows from a condition being true or false.
pub(super) enum Condition {
    Comparison(Comparison<Value>),
    /// Both operands have that truth. The second may be poison where the first has not.
    Both(Value, Value),
    /// The operand has the other truth.
    Not(Value),
    Other,
}

impl Condition {
    pub(super) fn read(condition: Value, truth: bool) -> Condition {
        let Some(instruction) = condition.as_instruction() else {
            return Condition::Other;
        };
        let operand = |index| instruction.operand(index);
        let is = |index, truth: bool| operand(index).as_u64() == Some(truth.into());
        match instruction.opcode() {
            Opcode::ICMP => comparison(instruction, truth).map_or(Self::Other, Self::Comparison),
            Opcode::AND if truth => Condition::Both(operand(0), operand(1)),
            Opcode::OR if !truth => Condition::Both(operand(0), operand(1)),
            Opcode::SELECT if truth && is(2, false) => Condition::Both(operand(0), operand(1)),
            Opcode::SELECT if !truth && is(1, true) => Condition::Both(operand(0), operand(2)),
            Opcode::XOR if is(1, true) => Condition::Not(operand(0)),
            _ => Condition::Other,
        }
    }
}

fn comparison(icmp: Instruction, truth: bool) -> Option<Comparison<Value>> {
    use {Relation::*, Sign::*};
    let (relation, is_swapped) = match icmp.predicate()? {
        Predicate::EQ => (Equal, false),
        Predicate::NE => (Unequal, false),
        Predicate::ULT => (Less(Unsigned), false),
        Predicate::ULE => (AtMost(Unsigned), false),
        Predicate::UGT => (Less(Unsigned), true),
        Predicate::UGE => (AtMost(Unsigned), true),
        Predicate::SLT => (Less(Signed), false),
        Predicate::SLE => (AtMost(Signed), false),
        Predicate::SGT => (Less(Signed), true),
        Predicate::SGE => (AtMost(Signed), true),
        _ => return None,
    };
    let (relation, is_swapped) = match relation {
        _ if truth => (relation, is_swapped),
        Equal => (Unequal, false),
        Unequal => (Equal, false),
        Less(sign) => (AtMost(sign), !is_swapped),
        AtMost(sign) => (Less(sign), !is_swapped),
    };
    Some(Comparison {
        left: icmp.operand(is_swapped.into()),
        relation,
        right: icmp.operand((!is_swapped).into()),
    })
}

impl ScalarEvolution {
    /// The comparisons of integers that the branches before `lp` have made true.
    pub(super) fn guards(&mut self, lp: Loop) -> Rc<[Guard]> {
        if let Some(known) = self.guards.get(&lp) {
            return known.clone();
        }
        self.guards.insert(lp, Rc::new([]));
        let mut guards = Vec::new();
        let mut block = lp.header();
        for _ in 0..MAX_DOMINATORS {
            let Some(dominator) = block.dominator() else {
                break;
            };
            if let Some((condition, truth)) = condition_of_entry(dominator, block) {
                self.add_guards(condition, truth, lp.header(), 0, &mut guards);
            }
            block = dominator;
        }
        let guards: Rc<[Guard]> = guards.into();
        self.guards.insert(lp, guards.clone());
        guards
    }

    fn add_guards(
        &mut self,
        condition: Value,
        truth: bool,
        header: Block,
        depth: u32,
        guards: &mut Vec<Guard>,
    ) {
        if depth > MAX_CONDITION_DEPTH || guards.len() >= MAX_GUARDS {
            return;
        }
        match Condition::read(condition, truth) {
            Condition::Comparison(found) if found.left.ty().is_integer() => {
                let left = self.seen_from(found.left, header);
                if let (Some(left), Some(right)) = (left, self.seen_from(found.right, header)) {
                    guards.push(Guard {
                        left,
                        relation: found.relation,
                        right,
                    });
                }
            }
            Condition::Both(first, second) => {
                self.add_guards(first, truth, header, depth + 1, guards);
                self.add_guards(second, truth, header, depth + 1, guards);
            }
            Condition::Not(operand) => self.add_guards(operand, !truth, header, depth + 1, guards),
            _ => {}
        }
    }

    /// Narrows the [`range`](Self::range) of an expression by the guards that compare it.
    pub(super) fn narrow_by_guards(
        &mut self,
        expr: Expr,
        mut range: Interval,
        guards: &[Guard],
    ) -> Interval {
        let width = self.width(expr);
        // The outermost guard comes first: `n != 0` helps most once `n >= 0` is known.
        for guard in guards.iter().rev() {
            let (is_left, other) = match expr {
                _ if expr == guard.left => (true, guard.right),
                _ if expr == guard.right => (false, guard.left),
                _ => continue,
            };
            let (sign, gap) = match guard.relation {
                Relation::Less(sign) => (sign, Number::ONE),
                Relation::AtMost(sign) => (sign, Number::ZERO),
                Relation::Equal | Relation::Unequal => (Sign::Unsigned, Number::ZERO),
            };
            let other = self.bounds(other, sign, &[]);
            let mut narrowed = range.wrapped(width, sign);
            match guard.relation {
                Relation::Equal => narrowed = other,
                Relation::Unequal if other.low != other.high => continue,
                Relation::Unequal if other.low == narrowed.low => {
                    narrowed.low = &other.low + &Number::ONE;
                }
                Relation::Unequal if other.low == narrowed.high => {
                    narrowed.high = &other.low - &Number::ONE;
                }
                Relation::Unequal => continue,
                _ if is_left => narrowed.high = narrowed.high.min(&other.high - &gap),
                _ => narrowed.low = narrowed.low.max(&other.low + &gap),
            }
            if narrowed.low <= narrowed.high && narrowed.span() < range.span() {
                range = narrowed;
            }
        }
        range
    }

    /// Whether `low < high` follows from `guards`.
    pub(super) fn proves_less(
        &mut self,
        low: Expr,
        high: Expr,
        sign: Sign,
        guards: &[Guard],
    ) -> bool {
        self.bounds(low, sign, guards).high < self.bounds(high, sign, guards).low
            || (self.guard_between(low, high, sign, guards)).is_some_and(|is_strict| is_strict)
    }

    /// Whether `low <= high` follows from `guards`.
    pub(super) fn proves_at_most(
        &mut self,
        low: Expr,
        high: Expr,
        sign: Sign,
        guards: &[Guard],
    ) -> bool {
        let bounds = self.bounds(low, sign, guards);
        if low == high
            || bounds.high <= self.bounds(high, sign, guards).low
            || self.guard_between(low, high, sign, guards).is_some()
        {
            return true;
        }
        if let Form::Extreme(extreme) = self.form(high)
            && extreme.is_max()
            && extreme.sign() == sign
            && self.operands(high).contains(&low)
        {
            return true;
        }
        let distance = self.minus(high, low);
        let distance = self.bounds(distance, Sign::Unsigned, guards);
        // `x < y` leaves room for `x + 1` and for `y - 1`.
        let before = self.plus(low, &Number::MINUS_ONE);
        let after = self.plus(high, &Number::ONE);
        bounds.plus(&distance).fits(self.width(low), sign)
            || self.guard_between(before, high, sign, guards) == Some(true)
            || self.guard_between(low, after, sign, guards) == Some(true)
    }

    /// If a guard puts `low` before `high`: whether it says that they differ.
    fn guard_between(
        &mut self,
        low: Expr,
        high: Expr,
        sign: Sign,
        guards: &[Guard],
    ) -> Option<bool> {
        let mut strictest = None;
        for guard in guards {
            let (own_sign, is_strict) = match guard.relation {
                Relation::Less(sign) => (sign, true),
                Relation::AtMost(sign) => (sign, false),
                _ => continue,
            };
            if !self.is_extension_of(low, guard.left, own_sign)
                || !self.is_extension_of(high, guard.right, own_sign)
                || (low == guard.left) != (high == guard.right)
            {
                continue;
            }
            // The two orders agree on numbers that are not negative.
            let natural = if own_sign == Sign::Signed { low } else { high };
            if own_sign == sign || !self.bounds(natural, Sign::Signed, guards).low.is_negative() {
                strictest = strictest.max(Some(is_strict));
            }
        }
        strictest
    }

    fn is_extension_of(&self, wide: Expr, narrow: Expr, sign: Sign) -> bool {
        let form = match sign {
            Sign::Signed => Form::SignExtend,
            Sign::Unsigned => Form::ZeroExtend,
        };
        wide == narrow || (self.form(wide) == form && self.operand(wide, 0) == narrow)
    }
}

/// The condition and its truth, if `block` is entered only by one arm of its dominator's branch.
fn condition_of_entry(dominator: Block, block: Block) -> Option<(Value, bool)> {
    let branch = dominator.terminator()?;
    let condition = branch.branch_condition()?;
    let [then, otherwise] = [1, 2].map(|index| branch.operand(index) == block.into());
    let is_only_way = |from: Block| from == dominator || block.dominates(from);
    (then != otherwise
        && block.has_at_most_uses(MAX_EDGES)
        && block.predecessors().into_iter().all(is_only_way))
    .then_some((condition, then))
}
