//! What is known of the memory behind a pointer.

use std::ops::Range;

use passmill_ir::Type;
use smallvec::SmallVec;

use super::sets::Id;
use super::votes::Votes;

/// A pointer value. Those that are to have one type are in one class.
pub(super) type Node = Id<Shape>;

/// A place in memory or in a signature, if it holds pointers of which something may be known.
pub(super) type Slot = Option<Id<Votes>>;

/// Types here are as the input has them, with opaque pointers.
#[derive(Clone, Default)]
pub(super) enum Shape {
    #[default]
    Unknown,
    /// Some accesses, by offset. None overlaps another.
    Record(Fields),
    /// Any number of one type. The slot is for a pointer, also in arrays.
    Repeated(Type, Slot),
    /// A function, with the slots of its result and its parameters.
    Code(Type, Box<[Slot]>),
}

pub(super) type Fields = SmallVec<[Field; 1]>;

/// How much an access says about the declared type. A weaker one yields to a stronger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// Only the address was computed.
    Mark,
    /// A vector, which an optimiser may have made of several fields.
    Wide,
    Plain,
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) offset: u32,
    pub(super) size: u32,
    pub(super) ty: Type,
    pub(super) slot: Slot,
    pub(super) strength: Strength,
}

impl Field {
    pub(super) fn mark(offset: u32) -> Self {
        Self {
            offset,
            size: 1,
            ty: Type::I8,
            slot: None,
            strength: Strength::Mark,
        }
    }

    /// The positions of those of `fields` that it overlaps.
    #[inline]
    pub(super) fn overlap(&self, fields: &[Self]) -> Range<usize> {
        let start = fields.partition_point(|it| it.offset + it.size <= self.offset);
        let rest = fields[start..].iter();
        start
            ..start
                + rest
                    .take_while(|it| it.offset < self.offset + self.size)
                    .count()
    }

    #[inline]
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        (self.offset, self.ty) == (other.offset, other.ty)
    }
}

impl Shape {
    pub(super) fn for_each_slot(&mut self, mut visit: impl FnMut(&mut Slot)) {
        match self {
            Self::Unknown => {}
            Self::Record(fields) => fields.iter_mut().for_each(|it| visit(&mut it.slot)),
            Self::Repeated(_, slot) => visit(slot),
            Self::Code(_, slots) => slots.iter_mut().for_each(visit),
        }
    }
}
