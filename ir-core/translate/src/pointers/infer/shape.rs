//! What is known of the memory behind a pointer.

use std::num::NonZeroU32;
use std::ops::Range;

use passmill_ir::Type;
use smallvec::SmallVec;

/// What a pointer points to. Pointers that are to have one type get one class of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::pointers) struct Node(NonZeroU32);

impl Node {
    #[inline]
    pub(super) fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    /// The node that it is once `count` others have been put in front.
    #[inline]
    pub(super) fn after(self, count: usize) -> Self {
        Self::new(self.index() + count)
    }
}

/// What a pointer in memory or in a signature points to, if it is a pointer and that is known.
pub(super) type Slot = Option<Node>;

/// Types here are as the input has them, with opaque pointers.
#[derive(Clone, Debug, Default)]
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

#[derive(Clone, Copy, Debug)]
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
