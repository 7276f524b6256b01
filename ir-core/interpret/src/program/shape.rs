//! Types as the flat lists of scalars that registers and memory hold.

use std::sync::{Arc, PoisonError};

use passmill_ir::data_layout::{DataLayout, Size};
use passmill_ir::fold::Format;
use passmill_ir::{Const, ConstKind, Type, TypeKind};

use super::Program;
use crate::stop::{Result, Stop};

/// A value with more parts, or an object with more bytes, is not modelled.
const MOST_PARTS: usize = 4096;
const MOST_BYTES: u64 = 1 << 28;
const MOST_BITS: u32 = 4096;
const LARGE: Stop = Stop::Unmodelled("a value of over 4,096 parts");

/// What little is done with a wide integer beside computing and moving it.
pub(super) const WIDE: Stop = Stop::Unmodelled("this use of an integer of over 128 bits");

/// The widths of the scalars of an integer, the least significant first. A wide one has several.
pub(crate) fn limb_widths(
    width: u32,
) -> impl ExactSizeIterator<Item = u32> + DoubleEndedIterator + Clone {
    let most = if width > u128::BITS { 64 } else { width };
    (0..width.div_ceil(most)).map(move |position| most.min(width - position * most))
}

/// The type of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Leaf {
    /// A pointer's is an integer.
    pub(crate) format: Format,
    pub(crate) is_pointer: bool,
}

impl Leaf {
    pub(crate) const BYTE: Self = Self::int(8);

    pub(crate) const fn int(width: u32) -> Self {
        Self {
            format: Format::Int(width),
            is_pointer: false,
        }
    }

    #[inline]
    pub(crate) fn width(self) -> u32 {
        self.format.bits()
    }

    /// How many bytes a store writes.
    #[inline]
    pub(crate) fn len(self) -> usize {
        self.width().div_ceil(8) as usize
    }
}

/// The scalars of a type, in order.
#[derive(Debug, Default)]
pub(crate) struct Shape {
    pub(crate) leaves: Vec<Leaf>,
    /// Where each is in memory.
    pub(crate) offsets: Vec<u32>,
    /// How many bytes a store writes. There is none if lanes share a byte.
    pub(crate) size: Option<u32>,
    pub(crate) has_padding: bool,
}

/// One index of a `getelementptr`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride {
    pub(crate) bytes: u64,
    /// It selects a field, so `bytes` is the offset itself.
    pub(crate) is_field: bool,
}

impl Program<'_> {
    /// An answer that does not depend on which of the two modules' layouts is asked.
    fn agreed(&self, ask: impl Fn(&DataLayout) -> Option<Size>) -> Result<u64> {
        let answer = ask(&self.layout).and_then(Size::fixed);
        let answer = answer.ok_or(Stop::Unmodelled("a type with no fixed size"))?;
        let differs = |other: &DataLayout| {
            other.is_big_endian() != self.layout.is_big_endian()
                || ask(other).and_then(Size::fixed) != Some(answer)
        };
        match self.other_layout.as_ref().is_some_and(differs) {
            true => Err(Stop::Unmodelled("a type that the two layouts disagree on")),
            false => Ok(answer),
        }
    }

    /// How far apart the elements of an array of this type are.
    fn stride(&self, ty: Type) -> Result<u64> {
        self.agreed(|layout| layout.alloc_size(self.tables, ty))
    }

    /// The size of an object of this type.
    pub(crate) fn size_of(&self, ty: Type) -> Result<u32> {
        match self.stride(ty)? {
            size @ ..=MOST_BYTES => Ok(size as u32),
            _ => Err(Stop::Unmodelled("an object of over 256 MiB")),
        }
    }

    /// The type and the offset of a member of a struct, array or vector.
    pub(crate) fn member(&self, ty: Type, index: u64) -> Result<(Type, u64)> {
        let tables = self.tables;
        let member = tables.member_type(ty, index);
        let member = member.ok_or(Stop::Unmodelled("an index into an opaque type"))?;
        let offset = match tables.type_kind(ty) {
            TypeKind::Array { .. } => self.stride(member)?.saturating_mul(index),
            TypeKind::Vector { .. } => match self.leaf(member)?.width() {
                width if width % 8 == 0 => u64::from(width / 8) * index,
                _ => return Err(Stop::Unmodelled("a vector of bits in memory")),
            },
            _ => self.agreed(|layout| layout.field_offset(tables, ty, index as usize))?,
        };
        Ok((member, offset))
    }

    /// What each index of a `getelementptr` on `ty` counts. Those that are constant are given.
    pub(crate) fn strides(
        &self,
        mut ty: Type,
        indices: impl Iterator<Item = Option<u64>>,
    ) -> Result<Vec<Stride>> {
        let stride = |(position, index): (usize, Option<u64>)| {
            let is_field = position > 0 && self.tables.struct_body(ty).is_some();
            let bytes;
            (ty, bytes) = match (position, index) {
                (0, Some(0)) => (ty, 0),
                (0, _) => (ty, self.stride(ty)?),
                (_, Some(field)) if is_field => self.member(ty, field)?,
                _ if is_field => return Err(Stop::Unmodelled("a vector of field numbers")),
                _ => self.member(ty, 1)?,
            };
            Ok(Stride { bytes, is_field })
        };
        indices.enumerate().map(stride).collect()
    }

    /// The type of a scalar, or of a vector's lanes.
    pub(crate) fn leaf(&self, ty: Type) -> Result<Leaf> {
        let pointer = |space| match self.layout.pointer_bits(space) {
            width @ 32..=64 if width == self.layout.index_bits(space) => Ok(Leaf {
                format: Format::Int(width),
                is_pointer: true,
            }),
            _ => Err(Stop::Unmodelled(
                "a pointer that is no address of 32 to 64 bits",
            )),
        };
        match *self.tables.type_kind(self.tables.scalar_type(ty)) {
            TypeKind::Int(width @ ..=128) | TypeKind::Byte(width @ ..=128) => Ok(Leaf::int(width)),
            TypeKind::Int(_) => Err(WIDE),
            TypeKind::Float(kind) => Ok(Leaf {
                format: Format::Float(kind),
                is_pointer: false,
            }),
            TypeKind::Pointer { address_space, .. } => pointer(address_space),
            TypeKind::Target { name, .. } if self.tables.bytes(name).starts_with(b"spirv.") => {
                pointer(0)
            }
            _ => Err(Stop::Unmodelled("a target's own type")),
        }
    }

    pub(crate) fn is_wide(&self, ty: Type) -> bool {
        matches!(self.tables.type_kind(ty), TypeKind::Int(129..))
    }

    /// The limbs of a wide constant.
    pub(crate) fn limbs(&self, constant: Const) -> Result<Vec<Const>> {
        let tables = self.tables;
        let words = tables.const_int_words(constant).unwrap_or_default();
        let limb = |(position, leaf): (usize, &Leaf)| {
            let kind = match tables.const_kind(constant) {
                ConstKind::WideInt(_) => ConstKind::Int(words[position]),
                kind @ (ConstKind::Undef | ConstKind::Poison) => kind.clone(),
                _ => return Err(WIDE),
            };
            Ok(tables.intern_const(tables.int_type(leaf.width()), kind))
        };
        let shape = self.shape(tables.const_type(constant))?;
        shape.leaves.iter().enumerate().map(limb).collect()
    }

    pub(crate) fn shape(&self, ty: Type) -> Result<Arc<Shape>> {
        let known = self.shapes.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(shape) = known.get(&ty) {
            return shape.clone();
        }
        drop(known);
        let shape = self.flatten(ty).map(Arc::new);
        let mut known = self.shapes.write().unwrap_or_else(PoisonError::into_inner);
        known.insert(ty, shape.clone());
        shape
    }

    fn flatten(&self, root: Type) -> Result<Shape> {
        let tables = self.tables;
        if matches!(
            root,
            Type::VOID | Type::TOKEN | Type::METADATA | Type::LABEL
        ) {
            return Ok(Shape::default());
        }
        let size = self.agreed(|layout| layout.store_size(tables, root));
        let (mut shape, mut is_storable) = (Shape::default(), true);
        let (mut pending, mut parts) = (vec![(root, 0)], 0);
        while let Some((ty, offset)) = pending.pop() {
            let Some(count) = tables.member_count(ty) else {
                if matches!(tables.type_kind(ty), TypeKind::Vector { .. }) {
                    return Err(Stop::Unmodelled("a scalable vector"));
                }
                let TypeKind::Int(width @ 129..=MOST_BITS) = *tables.type_kind(ty) else {
                    shape.leaves.push(self.leaf(ty)?);
                    shape.offsets.push(offset as u32);
                    continue;
                };
                for (start, leaf) in (0..).step_by(8).zip(limb_widths(width).map(Leaf::int)) {
                    let within = match self.layout.is_big_endian() {
                        true => width.div_ceil(8) - start - leaf.len() as u32,
                        false => start,
                    };
                    shape.leaves.push(leaf);
                    shape.offsets.push(offset as u32 + within);
                }
                continue;
            };
            // Operations find the lanes of a vector by their numbers.
            if matches!(tables.type_kind(ty), TypeKind::Vector { .. }) {
                self.leaf(ty)?;
            }
            parts += count.min(MOST_BYTES) as usize;
            if parts > MOST_PARTS {
                return Err(LARGE);
            }
            for index in (0..count).rev() {
                let within = self.member(ty, index).map(|(_, within)| within);
                is_storable &= within.is_ok();
                let member = tables.member_type(ty, index);
                pending.extend(member.map(|it| (it, offset + within.unwrap_or(0))));
            }
        }
        if shape.leaves.len() > MOST_PARTS {
            return Err(LARGE);
        }
        shape.size = size.ok().filter(|_| is_storable).map(|size| size as u32);
        let used: usize = shape.leaves.iter().map(|leaf| leaf.len()).sum();
        shape.has_padding = shape.size != Some(used as u32);
        Ok(shape)
    }
}
