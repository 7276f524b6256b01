//! Which of a type's sizes a pass may write into the IR.

use passmill_abi::Property;

use super::{Entity, Type};
use crate::boundary::calls;

/// Whether an answer is known, and the same for every tool that may read the output.
///
/// Ask before you put a number in the place of a type. A later LLVM may change an older data
/// layout, as 18 realigns `i128` on x86, and a module with no target may be built for any. Under
/// passmill 0.1.0, which cannot say, nothing is stable.
impl Type {
    fn is_stable(self, property: Property) -> bool {
        calls::is_stable(self.handle(), property)
    }

    /// Whether its sizes are stable, from [`size_in_bits`](Self::size_in_bits) to
    /// [`scalable_size`](Self::scalable_size).
    pub fn has_stable_size(self) -> bool {
        self.is_stable(Property::ALLOC_SIZE) && self.is_stable(Property::SIZE_IN_BITS)
    }

    /// Whether its [`alignment`](Self::alignment) is stable.
    pub fn has_stable_alignment(self) -> bool {
        self.is_stable(Property::ALIGNMENT)
    }

    /// Whether it is a struct whose [`field_offsets`](Self::field_offsets) are stable.
    pub fn has_stable_offsets(self) -> bool {
        self.is_stable(Property::FIELD_OFFSETS)
    }

    /// Whether it is a pointer for which [`index_width`](Self::index_width) and
    /// [`is_non_integral`](Self::is_non_integral) are stable.
    pub fn has_stable_addresses(self) -> bool {
        self.is_stable(Property::INDEX_WIDTH) && self.is_stable(Property::NON_INTEGRAL)
    }
}
