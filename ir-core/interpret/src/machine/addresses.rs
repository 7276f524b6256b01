//! Computing with pointers, and with integers that are made of them.
//!
//! The two sides put their own objects at different addresses. Before therefore knows of such an
//! address only what holds wherever the object is: offsets within it, its alignment, and that it
//! is no other object's.

use passmill_ir::fold::{Operation, Operator, Word};
use passmill_ir::{Flags, Opcode, Predicate};

use super::{Machine, ObjectKind};
use crate::program::Stride;
use crate::value::{Provenance, Scalar, State};
use crate::world::FIRST_OWN_ADDRESS;

fn signed(bits: u128, width: u32) -> i128 {
    (bits << (128 - width)) as i128 >> (128 - width)
}

impl Machine<'_> {
    /// The alignment that an own object has wherever it is.
    fn certain_align(&self, provenance: Provenance) -> u128 {
        let object = self.own.get(provenance.index());
        object.map_or(1, |object| object.align.max(1).into())
    }

    /// The number that a value is, with no provenance.
    pub(super) fn detached(&self, scalar: Scalar, width: u32) -> Scalar {
        let number = Scalar::known(scalar.bits).with_origin(scalar.origin);
        match scalar.provenance {
            _ if !scalar.is_definite() => scalar.without_provenance(),
            own if self.floats(scalar) => {
                let low = self.certain_align(own) - 1;
                number.opened((!low).cut(width), State::Plain)
            }
            _ => number,
        }
    }

    /// Whether an address is a multiple of `align`, wherever its object is.
    #[inline]
    pub(super) fn is_aligned(&self, pointer: Scalar, align: u64) -> bool {
        let is_less_aligned = || {
            let object = self.own.get(pointer.provenance.index());
            object.is_some_and(|it| it.align != 0 && u64::from(it.align) < align)
        };
        pointer.bits as u64 & (align.max(1) - 1) == 0
            && !(self.floats(pointer) && is_less_aligned())
    }

    /// The result of an operation on integers if it keeps a provenance, or does not depend on it.
    pub(super) fn compute_with_addresses(
        &self,
        operation: &Operation,
        operands: &[Scalar],
    ) -> Option<Scalar> {
        use Opcode::{Add, And, IntToPtr, Or, Sub, URem, Xor};
        let (first, second) = (operands[0], operands.get(1).copied().unwrap_or_default());
        if operands.len() > 2 || !first.is_definite() || !second.is_definite() {
            return None;
        }
        let number = Scalar::known(operation.apply(&[first.bits, second.bits]).ok()?);
        let (address, other) = match first.provenance.is_none() {
            true => (second, first),
            false => (first, second),
        };
        let derived = number.with_provenance(address.provenance);
        let is_same_object = first.provenance.object() == second.provenance.object();
        // The bits in which an address may change with no regard to where the object is.
        let low = match self.floats(address) {
            true => self.certain_align(address.provenance) - 1,
            false => 0xFFF,
        };
        let Operator::Plain(opcode) = operation.operator else {
            let Operator::Compare(predicate) = operation.operator else {
                return None;
            };
            return self
                .is_comparable(predicate, first, second)
                .then_some(number);
        };
        match opcode {
            // This side may use any object that is at the address.
            IntToPtr if !self.is_before => Some(number),
            _ if opcode.is_cast() => {
                (number.bits == first.bits && operation.to.bits() >= 32).then_some(derived)
            }
            Sub if is_same_object && self.is_current(first) && self.is_current(second) => {
                Some(number)
            }
            _ if !other.provenance.is_none() => None,
            Add => Some(derived),
            Sub if second.provenance.is_none() => Some(derived),
            And if other.bits <= low => Some(number),
            And if other.bits | low == u128::ones(operation.to.bits()) => Some(derived),
            Or | Xor if other.bits <= low => Some(derived),
            URem if second.provenance.is_none() && (low + 1) % second.bits == 0 => Some(number),
            _ => None,
        }
    }

    /// Whether a pointer is not one to a freed stack slot whose number another object has taken.
    fn is_current(&self, pointer: Scalar) -> bool {
        let object = self.own.get(pointer.provenance.index());
        !pointer.provenance.is_own() || object.is_some_and(|it| pointer.bits >= it.base.into())
    }

    /// Whether a comparison gives the same wherever this side's own objects are.
    fn is_comparable(&self, predicate: Predicate, first: Scalar, second: Scalar) -> bool {
        let inside = |pointer: Scalar| {
            let object = self.own.get(pointer.provenance.index())?;
            let offset = pointer.bits.checked_sub(object.base.into())?;
            (object.is_live && offset < object.size.into()).then_some(object.kind)
        };
        let is_equality = matches!(predicate, Predicate::Eq | Predicate::Ne);
        let is_apart = |own: Scalar, other: Scalar| {
            let is_near = (FIRST_OWN_ADDRESS.into()..1 << 31).contains(&other.bits);
            own.bits >= FIRST_OWN_ADDRESS.into() && (other.bits == 0 || (is_equality && !is_near))
        };
        match (self.floats(first), self.floats(second)) {
            (false, false) => true,
            (true, false) => is_apart(first, second),
            (false, true) => is_apart(second, first),
            _ if first.provenance.object() == second.provenance.object() => {
                self.is_current(first) && self.is_current(second)
            }
            // Equal constants and equal functions may be merged.
            _ => (inside(first).zip(inside(second))).is_some_and(|(first, second)| {
                is_equality && !(first.is_read_only() && second.is_read_only())
            }),
        }
    }

    /// One step of a `getelementptr` on pointers of `width` bits.
    #[inline]
    pub(super) fn advance(
        &mut self,
        pointer: Scalar,
        width: u32,
        stride: Stride,
        (index, index_width): (Scalar, u32),
        flags: Flags,
    ) -> Scalar {
        let is_inbounds = flags.contains(Flags::INBOUNDS);
        if !index.is_definite() || !pointer.is_definite() || self.floats(index) {
            let state = index.state.max(pointer.state).without_nonzero();
            return match state == State::Poison || flags.intersects(Flags::POISON) {
                true => Scalar::POISON.with_origin(index.origin.or(pointer.origin)),
                false => Scalar::any(width, state),
            };
        }
        let whole = if stride.is_field {
            1
        } else {
            signed(index.bits, index_width)
        };
        let count = signed(whole as u128, width);
        let offset = count.wrapping_mul(stride.bytes.into());
        let address = (pointer.bits as i128).wrapping_add(offset);
        let fits = |address: i128| address >> width == 0;
        let mut is_poison = (is_inbounds || flags.contains(Flags::NUSW))
            && (count != whole || signed(offset as u128, width) != offset || !fits(address));
        if flags.contains(Flags::NUW) {
            is_poison |= count != whole || offset < 0 || !fits(address);
        }
        if is_inbounds && offset != 0 {
            is_poison |= match self
                .object(pointer.provenance)
                .map(|it| (it.base, it.size, it.kind))
            {
                Some((_, _, ObjectKind::Function)) | None => self.is_before,
                Some((base, size, _)) => {
                    let bounds = i128::from(base)..=i128::from(base + size);
                    !bounds.contains(&address) || !bounds.contains(&(pointer.bits as i128))
                }
            };
        }
        // If the access fails, a large index is the likely cause, and else the pointer.
        let origin = match pointer.origin.choice() {
            Some(_) if count.unsigned_abs() <= 64 || index.origin.choice().is_none() => {
                pointer.origin
            }
            _ => index.origin,
        };
        let result = match is_poison {
            true => Scalar::POISON,
            false => {
                Scalar::known((address as u128).cut(width)).with_provenance(pointer.provenance)
            }
        };
        result.with_origin(origin)
    }
}
