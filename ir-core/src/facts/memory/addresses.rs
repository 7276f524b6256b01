//! An address as a base, a constant and a sum of scaled integers; and comparing two with one base.

use smallvec::SmallVec;

use super::{Code, Overlap, Place};
use crate::facts::Operator;
use crate::ir::sign_extend;
use crate::{Flags, Inst, Opcode, Value};

/// How many GEPs and casts are followed, and how many operations in an index.
const MOST_STEPS: usize = 32;
const MOST_INDEX_STEPS: usize = 4;

/// `base + offset + Σ scale * index`, where each index is read as signed.
#[derive(Clone)]
pub(super) struct Address {
    pub(super) base: Value,
    pub(super) offset: i64,
    pub(super) terms: SmallVec<[Term; 2]>,
    /// The sum holds modulo two to this power.
    bits: u32,
    /// Whether it also holds with no modulus, and within one object.
    pub(super) is_exact: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Term {
    index: Value,
    scale: i64,
    is_positive: bool,
}

impl Address {
    fn at(base: Value) -> Self {
        Self {
            base,
            offset: 0,
            terms: SmallVec::new(),
            bits: 64,
            is_exact: true,
        }
    }

    /// Whether `inst` is its base or one of its indices.
    pub(super) fn has_part(&self, inst: Inst) -> bool {
        self.base == inst.into() || self.terms.iter().any(|it| it.index == inst.into())
    }

    fn add_term(&mut self, term: Term) -> Option<()> {
        match self.terms.iter_mut().find(|it| it.index == term.index) {
            Some(same) => same.scale = same.scale.checked_add(term.scale)?,
            None => self.terms.push(term),
        }
        self.terms.retain(|term| term.scale != 0);
        Some(())
    }
}

impl Code<'_> {
    /// What is left of a pointer without its casts and constant offsets, and the sum of those.
    pub fn base_and_offset(&self, pointer: Value) -> (Value, i64) {
        let mut address = Address::at(pointer);
        for _ in 0..MOST_STEPS {
            match self.step_back(&address).filter(|it| it.terms.is_empty()) {
                Some(further) => address = further,
                None => break,
            }
        }
        (address.base, address.offset)
    }

    /// The base of a GEP, its constant offset, and its other indices with their scales.
    pub(crate) fn parts_of_gep(
        &self,
        gep: Inst,
    ) -> Option<(Value, i64, impl Iterator<Item = (Value, i64)> + use<>)> {
        let address = self.step_back(&Address::at(gep.into()))?;
        let terms = address.terms.into_iter().map(|it| (it.index, it.scale));
        Some((address.base, address.offset, terms))
    }

    pub(super) fn address(&self, pointer: Value) -> Address {
        let mut address = Address::at(pointer);
        for _ in 0..MOST_STEPS {
            match self.step_back(&address) {
                Some(further) => address = further,
                None => break,
            }
        }
        address
    }

    /// The same address, from the pointer that its base was computed from.
    fn step_back(&self, address: &Address) -> Option<Address> {
        let operator = self.operator(address.base)?;
        let is_gep = operator.opcode == Opcode::GetElementPtr;
        if !is_gep && !matches!(operator.opcode, Opcode::BitCast | Opcode::AddrSpaceCast) {
            return None;
        }
        let base = operator.operand(0)?;
        let space = self.tables.address_space(self.ty(base))?;
        self.tables.address_space(self.ty(address.base))?;
        let mut further = Address {
            base,
            ..address.clone()
        };
        if is_gep
            && !operator
                .operands()
                .skip(1)
                .all(|it| self.number(it) == Some(0))
        {
            let bits = self.stable(|layout| Some(layout.index_bits(space)))?;
            further.bits = further.bits.min(bits);
            self.add_indices(&mut further, &operator, bits)?;
        }
        Some(further)
    }

    fn add_indices(&self, address: &mut Address, gep: &Operator<'_>, bits: u32) -> Option<()> {
        address.is_exact &= gep.flags.contains(Flags::INBOUNDS);
        let is_positive = gep.flags.contains(Flags::INBOUNDS | Flags::NUW);
        let mut ty = gep.stored_type?;
        for (position, index) in gep.operands().skip(1).enumerate() {
            if position > 0 && self.tables.struct_body(ty).is_some() {
                let field = usize::try_from(self.number(index)?).ok()?;
                let offset = i64::try_from(self.field_offset(ty, field)?).ok()?;
                address.offset = address.offset.checked_add(offset)?;
                ty = self.tables.member_type(ty, field as u64)?;
                continue;
            }
            if position > 0 {
                let is_vector = self.tables.scalar_type(ty) != ty;
                ty = self.tables.member_type(ty, 0)?;
                // Lanes have no padding, and LLVMs differ on whether a GEP knows that.
                if is_vector && self.store_size(ty) != self.alloc_size(ty) {
                    return None;
                }
            }
            if self.number(index) != Some(0) {
                let scale = i64::try_from(self.alloc_size(ty)?).ok()?;
                let term = Term {
                    index,
                    scale,
                    is_positive,
                };
                self.add_index(address, term, bits)?;
            }
        }
        Some(())
    }

    /// Adds a term, with the constants that are added to its index or multiply it taken out.
    fn add_index(&self, address: &mut Address, mut term: Term, bits: u32) -> Option<()> {
        use Opcode::*;
        let width = |value| self.tables.int_width(self.ty(value));
        address.is_exact &= width(term.index)? <= bits;
        if let Some(number) = self.number(term.index) {
            address.offset = (address.offset).checked_add(number.checked_mul(term.scale)?)?;
            return Some(());
        }
        for _ in 0..MOST_INDEX_STEPS {
            let Some(step) = self.operator(term.index) else {
                break;
            };
            let is_exact = (step.flags).intersects(Flags::NSW | Flags::DISJOINT | Flags::NNEG);
            let constant = step.operand(1).and_then(|it| self.number(it));
            let (addend, factor) = match (step.opcode, constant) {
                (SExt, _) => (0, 1),
                (ZExt, _) if is_exact => (0, 1),
                _ if !is_exact && width(term.index)? < bits => break,
                (Add, Some(addend)) => (addend, 1),
                (Or, Some(addend)) if is_exact => (addend, 1),
                (Sub, Some(number)) => (number.checked_neg()?, 1),
                (Mul, Some(factor)) => (0, factor),
                (Shl, Some(amount @ 0..62)) => (0, 1 << amount),
                _ => break,
            };
            let is_exact = is_exact || step.opcode == SExt;
            address.is_exact &= is_exact;
            address.offset = (address.offset).checked_add(addend.checked_mul(term.scale)?)?;
            term = Term {
                index: step.operand(0)?,
                scale: term.scale.checked_mul(factor)?,
                is_positive: term.is_positive && is_exact && addend == 0 && factor > 0,
            };
        }
        address.add_term(term)
    }

    /// How two places with one base lie, if their offsets tell.
    pub(super) fn compare_offsets(&self, a: &Place, b: &Place) -> Option<Overlap> {
        let bits = a.address.bits.min(b.address.bits);
        let is_exact = a.address.is_exact && b.address.is_exact;
        let half = 1_i128 << (bits - 1);
        let size = |place: &Place| Some(i128::from(place.region.size?)).filter(|&it| it < half / 2);
        let (size_a, size_b) = (size(a)?, size(b)?);

        // How far `a` is after `b`.
        let mut distance = a.address.clone();
        distance.offset = distance.offset.checked_sub(b.address.offset)?;
        for term in &b.address.terms {
            let scale = term.scale.checked_neg()?;
            distance.add_term(Term { scale, ..*term })?;
        }
        let are_apart = |least: i128, most: i128| least >= size_b || most <= -size_a;
        if distance.terms.is_empty() {
            let wrapped = sign_extend(distance.offset as u64, bits).into();
            return Some(match distance.offset {
                0 if size_a == size_b => Overlap::Exact,
                _ if are_apart(wrapped, wrapped) => Overlap::None,
                _ => Overlap::Possible,
            });
        }

        // Whatever the indices are, the distance is the same modulo a divisor of their scales. Only
        // a power of two survives wrapping.
        let scales = distance.terms.iter().map(|it| it.scale.unsigned_abs());
        let divisor = scales.fold(0, greatest_common_divisor);
        let period = match is_exact {
            true => i128::from(divisor),
            false => 1 << divisor.trailing_zeros().min(bits),
        };
        let phase = i128::from(distance.offset).rem_euclid(period);
        if phase >= size_b && phase + size_a <= period {
            return Some(Overlap::None);
        }

        let (mut least, mut most) = (i128::from(distance.offset), i128::from(distance.offset));
        for term in &distance.terms {
            let [low, high] = self.known_integer(term.index)?.signed;
            let low = if term.is_positive { low.max(0) } else { low };
            let [x, y] = [low, high].map(|it| i128::from(it) * i128::from(term.scale));
            (least, most) = (least.checked_add(x.min(y))?, most.checked_add(x.max(y))?);
        }
        let cannot_wrap = is_exact || (-half <= least && most < half);
        (cannot_wrap && are_apart(least, most)).then_some(Overlap::None)
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}
