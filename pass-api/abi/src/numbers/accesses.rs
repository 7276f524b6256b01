//! Numbers that describe an access of memory.

use abi_stable::StableAbi;

/// The direction of an access, and how it is made.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AccessFlags(pub u32);
super::bits!(AccessFlags {
    /// It reads.
    READ = 1 << 0,
    /// It writes, or as `cmpxchg` may.
    WRITE = 1 << 1,
    /// It is volatile.
    VOLATILE = 1 << 2,
    /// It is atomic, as a whole or element by element.
    ATOMIC = 1 << 3,
});

/// What an [`Access`](crate::Access) covers.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AccessShape(pub u32);
super::choices!(AccessShape {
    /// Any bytes of the object, or none. The address may be a vector of addresses.
    UNKNOWN = 0,
    /// The store size of `value_type`.
    VALUE = 1,
    /// `count` bytes, which may be none.
    BYTES = 2,
    /// Of the vector `value_type` at the address, the lanes that `mask` has, and that are below
    /// `count` unless that is null.
    LANES = 3,
    /// The lanes of `LANES`, one right after the other from the address on.
    PACKED_LANES = 4,
    /// The lanes of `LANES`, each at its own lane of the address, which is a vector.
    SCATTERED_LANES = 5,
    /// The lanes of `LANES`, each `stride` bytes after the one before.
    STRIDED_LANES = 6,
});
