//! Integers of over 128 bits, as clang makes them of bit fields. Each is a list of limbs.

use num_bigint::BigUint;
use passmill_ir::fold::{Fault, Operation, Word};

use super::arithmetic::{DIVIDES, anything, compute_open, joint_state};
use super::{Machine, Scalars};
use crate::program::limb_widths;
use crate::stop::Result;
use crate::value::{Origin, Scalar, State};

/// The number that has `part` of each limb.
fn joined(limbs: &[Scalar], width: u32, part: fn(Scalar, u32) -> u128) -> BigUint {
    let limbs = limbs.iter().zip(limb_widths(width)).rev();
    limbs.fold(BigUint::ZERO, |high, (&limb, width)| {
        high << width | BigUint::from(part(limb, width))
    })
}

impl Machine<'_> {
    /// An operation on integers, of which the operands or the result are wide.
    pub(super) fn compute_wide(
        &mut self,
        operation: &Operation,
        limbs: &[Scalar],
    ) -> Result<Scalars> {
        let (from, to) = (operation.from.bits(), operation.to.bits());
        self.spend(u64::from(from.max(to) / 16))?;
        let widths = limb_widths(from).cycle();
        let limbs: Scalars = (limbs.iter().zip(widths))
            .map(|(&limb, width)| self.detached(limb, width))
            .collect();
        let operands = limbs.chunks(limb_widths(from).len());
        let each = |part| Vec::from_iter(operands.clone().map(|it| joined(it, from, part)));
        let (bits, open) = (each(|it, _| it.bits), each(Scalar::open_bits));
        // As for a load of bytes of which only some are poison.
        let is_poison = operands
            .clone()
            .any(|limbs| match self.is_before || self.has_unknowns {
                true => limbs.iter().any(|it| it.is_poison()),
                false => limbs.iter().all(|it| it.is_poison()),
            });
        let is_definite = open.iter().all(Word::is_zero);
        let result = match (is_poison, is_definite) {
            (true, _) | (_, false) if operation.is_division() && self.is_before => {
                Err(Fault::Undefined)
            }
            (true, _) => Err(Fault::Poison),
            (_, true) => operation.apply(&bits).map(|it| (it, BigUint::ZERO)),
            (_, false) => compute_open(operation, &bits, &open),
        };
        let state = joint_state(&limbs).min(State::Undef);
        let (bits, open) = match result {
            Ok(result) => result,
            Err(Fault::Undefined) => return Err(DIVIDES),
            Err(Fault::Unknown) if !anything(operation, state).is_poison() => {
                (BigUint::ZERO, BigUint::ones(to))
            }
            Err(_) => return Ok(limb_widths(to).map(|_| Scalar::POISON).collect()),
        };
        let origin = (limbs.iter()).fold(Origin::NONE, |latest, it| latest.or(it.origin));
        let limb = |(position, width): (usize, u32)| {
            let part = |whole: &BigUint| (whole >> (64 * position)).cut(width).narrow();
            Scalar::known(part(&bits).unwrap_or(0))
                .opened(part(&open).unwrap_or(0), state)
                .with_origin(origin)
        };
        Ok(limb_widths(to).enumerate().map(limb).collect())
    }
}
