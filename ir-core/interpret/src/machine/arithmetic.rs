//! Operations on values that may be poison, have open bits or be addresses.

use passmill_ir::fold::{Fault, FloatFunction, Format, IntFunction, Operation, Operator, Word};
use passmill_ir::{Flags, Opcode, Predicate};
use smallvec::SmallVec;

use super::Machine;
use crate::stop::{Result, Stop};
use crate::value::{Origin, Scalar, State};

pub(super) const DIVIDES: Stop =
    Stop::Undefined("divides by zero or by poison, or overflows in a division");

impl Machine<'_> {
    /// One lane of an operation.
    #[inline]
    pub(super) fn compute(&mut self, operation: &Operation, operands: &[Scalar]) -> Result<Scalar> {
        let (mut bits, mut origin, mut is_plain) = ([0; 3], Origin::NONE, true);
        for (bits, operand) in bits.iter_mut().zip(operands) {
            *bits = operand.bits;
            origin = origin.or(operand.origin);
            is_plain &= operand.is_definite() && operand.provenance.is_none();
        }
        if origin != Origin::NONE && self.is_before {
            self.note_clue(operation, operands, origin);
        }
        let result = match (operation.from, operation.to) {
            (Format::Int(_), Format::Int(_)) if is_plain => {
                self.outcome(operation, operation.apply(&bits[..operands.len().min(3)]))?
            }
            _ => self.compute_with_care(operation, operands)?,
        };
        Ok(result.with_origin(origin))
    }

    fn note_clue(&mut self, operation: &Operation, operands: &[Scalar], origin: Origin) {
        let &[first, second] = operands else { return };
        let [own, other] = match first.origin == origin {
            true => [first.bits, second.bits],
            false => [second.bits, first.bits],
        };
        self.trace.culprit = origin;
        match (operation.operator, self.clue(origin)) {
            // A comparison of a truth value says nothing of the choice behind it.
            (_, _) if operation.from == Format::Int(1) => {}
            (Operator::Compare(_), Some(clue)) => clue.compared = [own, other],
            (Operator::Plain(Opcode::And), Some(clue)) => clue.mask = other,
            _ => {}
        }
    }

    #[inline]
    pub(super) fn outcome(
        &self,
        operation: &Operation,
        bits: Result<u128, Fault>,
    ) -> Result<Scalar> {
        match bits {
            Ok(bits) => Ok(Scalar::known(bits)),
            Err(Fault::Poison) => Ok(Scalar::POISON),
            Err(Fault::Undefined) => Err(DIVIDES),
            Err(Fault::Unknown) if self.is_before => Ok(anything(operation, State::Plain)),
            Err(Fault::Unknown) => Err(Stop::Unmodelled("an operation on floats of this format")),
        }
    }

    fn compute_with_care(&mut self, operation: &Operation, operands: &[Scalar]) -> Result<Scalar> {
        let width = operation.from.bits();
        if operation.is_division() {
            let divisor = self.detached(operands[1], width);
            let divisor = divisor.definite("divides by poison or `undef`")?;
            let is_signed = matches!(
                operation.operator,
                Operator::Plain(Opcode::SDiv | Opcode::SRem)
            );
            let may_overflow =
                is_signed && divisor == u128::ones(width) && !operands[0].is_definite();
            if divisor == 0 || (may_overflow && self.is_before) {
                return Err(DIVIDES);
            }
        }
        if operands.iter().any(|operand| operand.is_poison()) {
            return Ok(Scalar::POISON);
        }
        let is_on_integers = matches!(
            (operation.from, operation.to),
            (Format::Int(_), Format::Int(_))
        );
        if is_on_integers && let Some(result) = self.compute_with_addresses(operation, operands) {
            return Ok(result);
        }
        let operands: SmallVec<[Scalar; 3]> = operands
            .iter()
            .map(|&it| self.detached(it, width))
            .collect();
        if !is_on_integers {
            return self.compute_floats(operation, &operands);
        }
        let bits: SmallVec<[u128; 3]> = operands.iter().map(|it| it.bits).collect();
        if operands.iter().all(|it| it.is_definite()) || is_decided_by_sign(operation, &operands) {
            return self.outcome(operation, operation.apply(&bits));
        }
        let open: SmallVec<[u128; 3]> = operands.iter().map(|it| it.open_bits(width)).collect();
        let state = joint_state(&operands);
        Ok(match compute_open(operation, &bits, &open) {
            Ok((bits, open)) => Scalar::known(bits).opened(open, state),
            Err(_) => anything(operation, state),
        })
    }
}

/// Any result of an operation, which is poison if the operation can give that.
pub(super) fn anything(operation: &Operation, state: State) -> Scalar {
    use Opcode::{AShr, FpToSi, FpToUi, LShr, Shl};
    let can_be_poison = operation.flags.intersects(Flags::POISON)
        || matches!(
            operation.operator,
            Operator::Plain(Shl | LShr | AShr | FpToSi | FpToUi)
                | Operator::Int(IntFunction::Abs | IntFunction::Saturating(Shl, _))
                | Operator::Int(IntFunction::LeadingZeros | IntFunction::TrailingZeros)
                | Operator::Float(FloatFunction::Ldexp)
        );
    match can_be_poison {
        true => Scalar::POISON,
        false => Scalar::any(operation.to.bits(), state.without_nonzero()),
    }
}

/// The state of what is computed from all these.
pub(super) fn joint_state(operands: &[Scalar]) -> State {
    let states = operands.iter().map(|operand| operand.state);
    states.max().unwrap_or_default().without_nonzero()
}

/// The bits of an operation on integers with open bits, and which of them are open. Bit fields
/// need the bitwise ones to be precise.
pub(super) fn compute_open<W: Word>(
    operation: &Operation,
    bits: &[W],
    open: &[W],
) -> Result<(W, W), Fault> {
    use Opcode::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
    let (width, last) = (operation.from.bits(), bits.len() - 1);
    let without = |bits: &W, mask: &W| bits.xor(&bits.and(mask));
    let either = open[0].or(&open[last]);
    let ones = without(&bits[0], &open[0]).or(&without(&bits[last], &open[last]));
    let may_both_have = bits[0].or(&open[0]).and(&bits[last].or(&open[last]));
    let plain = Operation {
        flags: Flags::empty(),
        ..*operation
    };
    let mask = match operation.operator {
        Operator::Plain(Or) if may_both_have.is_zero() => Ok(without(&either, &ones)),
        _ if operation.flags.intersects(Flags::POISON) => Err(Fault::Unknown),
        Operator::Plain(And) => Ok(either.and(&may_both_have)),
        Operator::Plain(Or) => Ok(without(&either, &ones)),
        Operator::Plain(Xor) => Ok(either),
        // A carry may reach all bits above the lowest that is open.
        Operator::Plain(Add | Sub | Mul) => Ok(either.or(&either.negated(width))),
        Operator::Plain(Shl | LShr | AShr) if open[last].is_zero() => {
            plain.apply(&[open[0].clone(), bits[last].clone()])
        }
        Operator::Plain(opcode) if opcode.is_cast() => plain.apply(open),
        Operator::Compare(Predicate::Eq | Predicate::Ne)
            if !without(&bits[0].xor(&bits[last]), &either).is_zero() =>
        {
            Ok(W::from(false))
        }
        _ => Err(Fault::Unknown),
    };
    let result = mask.and_then(|mask| Ok((plain.apply(bits)?, mask)));
    result.or(Err(Fault::Unknown))
}

/// Whether it tests only the sign of what `memcmp` gave.
fn is_decided_by_sign(operation: &Operation, operands: &[Scalar]) -> bool {
    use Predicate::{Sge, Sgt, Sle, Slt};
    let (Operator::Compare(predicate), &[first, second]) = (operation.operator, operands) else {
        return false;
    };
    first.state == State::NonZero
        && second.is_definite()
        && match predicate {
            _ if second.bits == 0 => true,
            Slt | Sge => second.bits == 1,
            Sgt | Sle => second.bits == u128::ones(operation.from.bits()),
            _ => false,
        }
}
