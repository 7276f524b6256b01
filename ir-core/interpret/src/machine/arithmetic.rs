//! Operations on values that may be poison, have open bits or be addresses.

use passmill_ir::fold::{Fault, FloatFunction, Format, IntFunction, Operation, Operator, Word};
use passmill_ir::{Flags, Opcode, Predicate};
use smallvec::SmallVec;

use super::Machine;
use crate::stop::{Result, Stop};
use crate::value::{Origin, Scalar, State};

const DIVIDES: Stop = Stop::Undefined("divides by zero or by poison, or overflows in a division");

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
        match operands.iter().all(|operand| operand.is_definite()) {
            true => self.outcome(operation, operation.apply(&bits)),
            false => Ok(compute_open(operation, &operands, &bits)),
        }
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

/// An operation on integers with open bits. Bit fields need the bitwise ones to be precise.
fn compute_open(operation: &Operation, operands: &[Scalar], bits: &[u128]) -> Scalar {
    use Opcode::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
    let (width, state) = (operation.from.bits(), joint_state(operands));
    let (first, second) = (operands[0], operands.get(1).copied().unwrap_or_default());
    let open = [first, second].map(|it| it.open_bits(width));
    let (either, ones) = (
        open[0] | open[1],
        [first.bits & !open[0], second.bits & !open[1]],
    );
    let may_both_have = (first.bits | open[0]) & (second.bits | open[1]);
    let plain = Operation {
        flags: Flags::empty(),
        ..*operation
    };
    let mask = match operation.operator {
        Operator::Plain(Or) if may_both_have == 0 => Ok(either & !ones[0] & !ones[1]),
        _ if operation.flags.intersects(Flags::POISON) => Err(Fault::Unknown),
        Operator::Plain(And) => Ok(either & may_both_have),
        Operator::Plain(Or) => Ok(either & !ones[0] & !ones[1]),
        Operator::Plain(Xor) => Ok(either),
        Operator::Plain(Add | Sub | Mul) => Ok((u128::MAX << either.trailing_zeros()).cut(width)),
        Operator::Plain(Shl | LShr | AShr) if open[1] == 0 => plain.apply(&[open[0], second.bits]),
        Operator::Plain(opcode) if opcode.is_cast() => plain.apply(&[open[0]]),
        Operator::Compare(predicate) => {
            let is_equality = matches!(predicate, Predicate::Eq | Predicate::Ne);
            let differ = (first.bits ^ second.bits) & !either != 0;
            match (is_equality && differ) || is_decided_by_sign(predicate, width, first, second) {
                true => Ok(0),
                false => Err(Fault::Unknown),
            }
        }
        _ => Err(Fault::Unknown),
    };
    match mask.and_then(|mask| Ok((plain.apply(bits)?, mask))) {
        Ok((bits, mask)) => Scalar::known(bits).opened(mask, state),
        Err(_) => anything(operation, state),
    }
}

/// Whether it tests only the sign of what `memcmp` gave.
fn is_decided_by_sign(predicate: Predicate, width: u32, first: Scalar, second: Scalar) -> bool {
    use Predicate::{Sge, Sgt, Sle, Slt};
    first.state == State::NonZero
        && second.is_definite()
        && match predicate {
            _ if second.bits == 0 => true,
            Slt | Sge => second.bits == 1,
            Sgt | Sle => second.bits == u128::ones(width),
            _ => false,
        }
}
