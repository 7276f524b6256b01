//! What functions and calls may do to memory, however their LLVM spells it.

use passmill_abi::{MemoryGuarantees, Slot};

use super::attribute::parameter_slot;
use super::{Call, Entity, Function};
use crate::boundary::calls;

/// A kind of memory that a function may touch. Together they are all there is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MemoryKind {
    /// What is reached from the pointer arguments by offsets alone.
    Arguments,
    /// What no code of the module can name, such as the state of an allocator.
    Inaccessible,
    /// The rest: variables, `errno`, and what loaded pointers point to.
    Other,
}

/// The memory that a function or a call may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryAccess(MemoryGuarantees);

impl MemoryAccess {
    /// Whether it may read this memory.
    pub fn may_read(self, memory: MemoryKind) -> bool {
        !self.0.contains(match memory {
            MemoryKind::Arguments => MemoryGuarantees::NO_ARGUMENT_READ,
            MemoryKind::Inaccessible => MemoryGuarantees::NO_INACCESSIBLE_READ,
            MemoryKind::Other => MemoryGuarantees::NO_OTHER_READ,
        })
    }

    /// Whether it may write this memory.
    pub fn may_write(self, memory: MemoryKind) -> bool {
        !self.0.contains(match memory {
            MemoryKind::Arguments => MemoryGuarantees::NO_ARGUMENT_WRITE,
            MemoryKind::Inaccessible => MemoryGuarantees::NO_INACCESSIBLE_WRITE,
            MemoryKind::Other => MemoryGuarantees::NO_OTHER_WRITE,
        })
    }
}

/// What a function or a call may do with one pointer argument. It may still reach the same memory
/// in another way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArgumentAccess(MemoryGuarantees);

impl ArgumentAccess {
    /// Whether it may read through the pointer.
    pub fn may_read(self) -> bool {
        !self.0.contains(MemoryGuarantees::NO_ARGUMENT_READ)
    }

    /// Whether it may write through the pointer.
    pub fn may_write(self) -> bool {
        !self.0.contains(MemoryGuarantees::NO_ARGUMENT_WRITE)
    }

    /// Whether the pointer or any bit of it may outlive the call, in memory or in the result.
    pub fn may_capture(self) -> bool {
        !self.0.contains(MemoryGuarantees::NO_CAPTURE)
    }
}

macro_rules! questions {
    ($($subject:ident),+) => {$(
        /// What it may do, by what it promises in any LLVM's spelling. A call's answers include what
        /// its callee promises. Under passmill 0.1.0, which cannot say, it may do anything.
        impl $subject {
            /// The memory that it may touch.
            pub fn memory_access(self) -> MemoryAccess {
                MemoryAccess(calls::memory_guarantees(self.handle(), Slot::WHOLE))
            }

            /// What it may do with the argument at this position.
            pub fn argument_access(self, index: usize) -> ArgumentAccess {
                ArgumentAccess(calls::memory_guarantees(self.handle(), parameter_slot(index)))
            }
        }
    )+};
}

questions!(Call, Function);
