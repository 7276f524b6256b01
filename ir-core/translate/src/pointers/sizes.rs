//! Sizes and offsets that hold under every layout which the target may give the module.

use passmill_ir::data_layout::{DataLayout, OutputLayout};
use passmill_ir::{Tables, Type, TypeKind, Value};

use super::all_types;

/// A constant offset beyond this is left in bytes. It fits every index of 32 bits.
const MAX_OFFSET: u64 = 1 << 24;

/// What a GEP adds to its base, if that is all that it says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ByteStep {
    /// This many bytes.
    Constant(i64),
    /// Its one index times this many bytes.
    Scaled(u64),
}

/// A member of a struct or an array.
pub(super) struct Member {
    pub(super) index: u64,
    pub(super) ty: Type,
    /// How far into the member the offset is that was asked for.
    pub(super) rest: u64,
}

struct Extent {
    size: u64,
    /// Of a struct's fields.
    offsets: Box<[u64]>,
}

/// A module that states no layout has no sizes.
pub(super) struct Sizes {
    layout: Option<OutputLayout>,
    /// By type, for those that there were at the start.
    extents: Vec<Option<Extent>>,
}

impl Sizes {
    pub(super) fn new(tables: &Tables) -> Self {
        let is_stated = (tables.header.data_layout.as_ref()).is_some_and(|it| !it.is_empty());
        let layout = is_stated.then(|| OutputLayout::of(tables, None, tables.dialect.stated_llvm));
        let mut sizes = Self::unknown();
        sizes.layout = layout.flatten();
        sizes.extents = all_types(tables)
            .map(|ty| sizes.extent(tables, ty))
            .collect();
        sizes
    }

    /// None at all.
    pub(super) fn unknown() -> Self {
        Self {
            layout: None,
            extents: Vec::new(),
        }
    }

    /// How far apart the elements of an array of `ty` are, unless that is zero.
    #[inline]
    pub(super) fn size(&self, tables: &Tables, ty: Type) -> Option<u64> {
        let size = match self.extents.get(ty.index()) {
            Some(extent) => extent.as_ref()?.size,
            None => self.agreed(|layout| layout.alloc_size(tables, ty)?.fixed())?,
        };
        (size > 0).then_some(size)
    }

    /// The alignment of `ty` in a struct that is not packed.
    pub(super) fn align(&self, tables: &Tables, ty: Type) -> Option<u64> {
        self.agreed(|layout| Some(layout.abi_align(tables, ty)?.bytes()))
    }

    /// The member of a struct or an array that covers an offset.
    #[inline]
    pub(super) fn member_at(&self, tables: &Tables, ty: Type, offset: u64) -> Option<Member> {
        let (index, start) = match *tables.type_kind(ty) {
            TypeKind::Array { .. } if offset == 0 => (0, 0),
            TypeKind::Array { len, element } => {
                let size = self.size(tables, element)?;
                (
                    Some(offset / size).filter(|&it| it < len)?,
                    offset - offset % size,
                )
            }
            TypeKind::Struct(_) | TypeKind::Named(_) => match self.extents.get(ty.index()) {
                Some(Some(Extent { offsets, .. })) => {
                    let index = offsets.partition_point(|&it| it <= offset).checked_sub(1)?;
                    (index as u64, offsets[index])
                }
                _ => (offset == 0).then_some((0, 0))?,
            },
            _ => return None,
        };
        Some(Member {
            index,
            ty: tables.member_type(ty, index)?,
            rest: offset - start,
        })
    }

    /// The step of a GEP over `i8` or `[N x i8]` that has one index, and gives one `pointer`.
    #[inline]
    pub(super) fn byte_step(
        &self,
        tables: &Tables,
        source: Type,
        pointer: Type,
        indices: &[Value],
    ) -> Option<ByteStep> {
        let scale = match *tables.type_kind(source) {
            TypeKind::Int(8) => 1,
            TypeKind::Array {
                len: len @ 1..=MAX_OFFSET,
                element: Type::I8,
            } => len,
            _ => return None,
        };
        let (&[index], space) = (indices, tables.address_space(pointer)?) else {
            return None;
        };
        let is_wide = self.layout.as_ref()?.index_bits(space) >= 32;
        let constant = index.as_const().and_then(|it| tables.const_as_i64(it));
        let offset = constant.and_then(|it| it.checked_mul(scale as i64));
        is_wide.then_some(match offset {
            Some(offset) if offset.unsigned_abs() < MAX_OFFSET => ByteStep::Constant(offset),
            _ => ByteStep::Scaled(scale),
        })
    }

    fn extent(&self, tables: &Tables, ty: Type) -> Option<Extent> {
        let size = self.agreed(|layout| layout.alloc_size(tables, ty)?.fixed())?;
        let count = tables.struct_body(ty).map_or(0, |body| body.fields.len());
        let offset = |field| self.agreed(|layout| layout.field_offset(tables, ty, field)?.fixed());
        let offsets = (0..count).map(offset).collect::<Option<_>>()?;
        Some(Extent { size, offsets })
    }

    fn agreed(&self, question: impl Fn(&DataLayout) -> Option<u64>) -> Option<u64> {
        let layout = self.layout.as_ref()?;
        question(layout).filter(|_| layout.agree(&question))
    }
}
