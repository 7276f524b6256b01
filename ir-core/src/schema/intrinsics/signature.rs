//! The signatures of intrinsics.

use super::Intrinsic;
use crate::schema::{Access, Versions};

/// A parameter, or a field of a result.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// Its type.
    pub shape: Shape,
    /// The LLVMs that take only an integer or floating-point literal for it.
    pub immediate: Versions,
    /// What may be done through it, as far as [`Intrinsic::memory`] allows that.
    pub access: Access,
    /// Whether a pointer that is passed may outlive the call.
    pub may_capture: bool,
    /// Whether it is also the result.
    pub is_returned: bool,
    /// Whether it says that the call is volatile.
    pub is_volatile_flag: bool,
}

/// The types that fit one place of a signature. Pointees count only where pointers are typed.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// `void`
    Void,
    /// `token`
    Token,
    /// `metadata`
    Metadata,
    /// An integer of this many bits.
    Int(u8),
    /// `double`
    Double,
    /// A pointer to this in address space 0.
    Pointer(&'static Shape),
    /// A struct of these.
    Struct(&'static [Slot]),
    /// The next overloaded type. They are numbered from 0, the result's first.
    Any(Overload),
    /// This overloaded type again.
    Same(u8),
    /// An `i1` for each lane of this overloaded type, or one `i1` if it is no vector.
    Mask(u8),
    /// The element of the first overloaded type.
    Lane,
    /// One of this many equal parts of the first overloaded type, which is a vector.
    Part(u8),
}

/// What an overloaded type may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overload {
    /// Anything.
    Type,
    /// An integer or a vector of them.
    Int,
    /// A float or a vector of them.
    Float,
    /// An integer.
    ScalarInt,
    /// A float.
    ScalarFloat,
    /// A vector.
    Vector,
    /// A vector of integers.
    IntVector,
    /// A vector of floats.
    FloatVector,
    /// A vector of pointers.
    PointerVector,
    /// A pointer.
    Pointer,
    /// A pointer to the first overloaded type.
    PointerToFirst,
    /// A pointer to the element of the first overloaded type.
    PointerToLane,
    /// A vector of such a pointer for each lane of the first overloaded type.
    PointersToLanes,
}

impl Intrinsic {
    /// Whether its name is followed by types.
    pub fn is_overloaded(&self) -> bool {
        self.overload_kinds().next().is_some()
    }

    /// What each of the types that follow its name may be.
    pub fn overload_kinds(&self) -> impl Iterator<Item = Overload> {
        let fields = match self.result {
            Shape::Struct(fields) => fields,
            _ => &[],
        };
        let slots = fields.iter().chain(self.params).map(|slot| slot.shape);
        (std::iter::once(self.result).chain(slots)).filter_map(|shape| match shape {
            Shape::Any(kind) => Some(kind),
            _ => None,
        })
    }
}

impl Shape {
    /// Whether only a pointer, or only a vector of them, fits.
    pub fn is_address(self) -> bool {
        use Overload::*;
        matches!(
            self,
            Self::Pointer(_)
                | Self::Any(
                    Pointer | PointerVector | PointerToFirst | PointerToLane | PointersToLanes
                )
        )
    }
}
