//! What is open about the result of an operation on floats.

use passmill_ir::fold::{
    FloatClasses, FloatFunction, Format, Operation, Operator, Word, float_class,
};
use passmill_ir::{Flags, FloatKind, Opcode};
use smallvec::SmallVec;

use super::Machine;
use super::arithmetic::{anything, joint_state};
use crate::stop::Result;
use crate::value::{Scalar, State};

/// The sign and the payload of a quiet NaN.
fn nan_freedom(kind: FloatKind) -> u128 {
    let payload = match kind {
        FloatKind::Half => 9,
        FloatKind::BFloat => 6,
        FloatKind::Float => 22,
        FloatKind::Double => 51,
        _ => return u128::ones(kind.bits()),
    };
    sign(kind) | u128::ones(payload)
}

pub(super) fn sign(kind: FloatKind) -> u128 {
    1 << (kind.bits() - 1)
}

fn is_in(format: Format, bits: u128, classes: FloatClasses) -> bool {
    matches!(format, Format::Float(kind) if float_class(kind, bits).intersects(classes))
}

/// Whether it is a NaN whatever its open bits are.
pub(super) fn is_surely_nan(format: Format, scalar: Scalar) -> bool {
    let open = scalar.open_bits(format.bits());
    matches!(format, Format::Float(kind) if open & !nan_freedom(kind) == 0)
        && is_in(format, scalar.bits & !open, FloatClasses::NAN)
}

impl Machine<'_> {
    /// For operands that are not poison.
    pub(super) fn compute_floats(
        &self,
        operation: &Operation,
        operands: &[Scalar],
    ) -> Result<Scalar> {
        use FloatFunction::{CopySign, FMulAdd, Fabs};
        let bits: SmallVec<[u128; 3]> = operands.iter().map(|it| it.bits).collect();
        let with = |operator| Operation {
            operator,
            ..*operation
        };
        let unfused = || {
            let product = with(Operator::Plain(Opcode::FMul)).apply(&bits[..2])?;
            with(Operator::Plain(Opcode::FAdd)).apply(&[product, bits[2]])
        };
        let may_fuse = operation.operator == Operator::Float(FMulAdd);
        if !self.is_before {
            return self.outcome(
                operation,
                if may_fuse {
                    unfused()
                } else {
                    operation.apply(&bits)
                },
            );
        }

        let mode = self.frame.code.float_mode;
        let operation = &Operation {
            flags: operation.flags | mode.flags,
            ..*operation
        };
        let (from, to, state) = (operation.from, operation.to, joint_state(operands));
        let floats = &operands[..operation.float_operands().min(operands.len())];
        let is_known = |(position, &operand): (usize, &Scalar)| {
            let gives_sign = operation.operator == Operator::Float(CopySign) && position == 1;
            operand.is_definite() || (!gives_sign && is_surely_nan(from, operand))
        };
        if !operands.iter().enumerate().all(is_known)
            || (may_fuse && unfused() != operation.apply(&bits))
        {
            let may_be_poison = may_fuse && operation.flags.intersects(Flags::POISON);
            return Ok(if may_be_poison {
                Scalar::POISON
            } else {
                anything(operation, state)
            });
        }
        let result = self.outcome(operation, operation.apply(&bits))?;
        if !result.is_definite() {
            return Ok(result);
        }
        let has = |classes| floats.iter().any(|it| is_in(from, it.bits, classes));
        let gives = |classes| is_in(to, result.bits, classes);
        if mode.may_flush && (has(FloatClasses::DENORMAL) || gives(FloatClasses::DENORMAL)) {
            return Ok(anything(operation, state));
        }
        let Format::Float(kind) = to else {
            return Ok(result);
        };
        let moves_bits = matches!(
            operation.operator,
            Operator::Plain(Opcode::FNeg) | Operator::Float(Fabs | CopySign)
        );
        let open = match operation.operator {
            _ if is_approximate(operation, &bits, result.bits) => {
                return Ok(anything(operation, state));
            }
            _ if gives(FloatClasses::NAN) && moves_bits => floats[0].open_bits(kind.bits()),
            // A signalling NaN may or may not be made quiet.
            _ if has(FloatClasses::SIGNALLING) => u128::ones(kind.bits()),
            _ if gives(FloatClasses::NAN) => nan_freedom(kind),
            Operator::Float(FloatFunction::MinNum | FloatFunction::MaxNum)
                if floats
                    .iter()
                    .all(|it| is_in(from, it.bits, FloatClasses::ZERO)) =>
            {
                sign(kind)
            }
            _ if operation.flags.contains(Flags::NSZ)
                && (gives(FloatClasses::ZERO) || has_telling_zero(operation, &bits)) =>
            {
                sign(kind)
            }
            _ => 0,
        };
        Ok(result.opened(open, State::Plain))
    }
}

/// Whether the sign of the result is that of a zero among the operands.
fn has_telling_zero(operation: &Operation, bits: &[u128]) -> bool {
    matches!(
        operation.operator,
        Operator::Plain(Opcode::FDiv) | Operator::Float(FloatFunction::CopySign)
    ) && is_in(operation.from, bits[1], FloatClasses::ZERO)
}

/// Whether the flags allow another number than the exact one.
fn is_approximate(operation: &Operation, bits: &[u128], result: u128) -> bool {
    let is_rounded = || {
        let error = Operation {
            operator: Operator::Float(FloatFunction::Fma),
            flags: Flags::empty(),
            ..*operation
        };
        let negated = result ^ 1 << (operation.to.bits() - 1);
        let error = error.apply(&[bits[0], bits[1], negated]);
        !error.is_ok_and(|error| is_in(operation.to, error, FloatClasses::ZERO))
            || !is_in(operation.to, result, FloatClasses::NORMAL)
    };
    let has = |flags| operation.flags.intersects(flags);
    match operation.operator {
        _ if has(Flags::REASSOC | Flags::AFN) => true,
        Operator::Plain(Opcode::FMul) => has(Flags::CONTRACT) && is_rounded(),
        Operator::Plain(Opcode::FDiv) | Operator::Float(FloatFunction::Sqrt) => {
            has(Flags::ARCP | Flags::CONTRACT)
        }
        _ => false,
    }
}
