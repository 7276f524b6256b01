//! Alias analysis.

use abi_stable::StableAbi;

use crate::{Context, Guarantees, Handle, Overlap};

/// Some memory.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Region {
    /// The pointer at which it starts.
    pub pointer: Handle,
    /// How many bytes it has. `NO_NUMBER` is all that offsets from the pointer reach, also
    /// backwards.
    pub size: u64,
    /// An instruction that accesses it, whose `!tbaa` and alias scopes are to be believed, or null.
    pub access: Handle,
}

/// A pointer as another one and a number of bytes.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct BaseAndOffset {
    /// The other pointer, which may have another type and address space.
    pub base: Handle,
    /// The bytes from there.
    pub offset: i64,
}

/// `passmill.alias/1`. The first release lacks it, so ask for it as optional.
///
/// All that one call names must be constant or in one function. Each call looks at a bounded part
/// of that function as it is now, and gives the cautious answer, which is 0, if that is not enough.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct AliasTable {
    /// What a load, store, `cmpxchg` or `atomicrmw` accesses. For others the pointer is null.
    pub region: unsafe extern "C" fn(cx: *mut Context, instruction: Handle) -> Region,
    /// How two regions lie, by the values that their pointers have at one moment.
    pub overlap: unsafe extern "C" fn(cx: *mut Context, a: Region, b: Region) -> Overlap,
    /// Which of `NO_READ` and `NO_WRITE` hold of what an instruction does to a region.
    pub guarantees:
        unsafe extern "C" fn(cx: *mut Context, instruction: Handle, region: Region) -> Guarantees,
    /// 1 if every path to the load or call `reader` passes `earlier`, and after that nothing
    /// writes what `reader` reads. Of a store it tells the same about what that overwrites.
    pub is_unchanged_since:
        unsafe extern "C" fn(cx: *mut Context, reader: Handle, earlier: Handle) -> u32,
    /// The store that on every path was the last to write just what a load reads, or null. Neither
    /// is volatile or atomic. Their types have one size, and may differ.
    pub store_seen_by: unsafe extern "C" fn(cx: *mut Context, load: Handle) -> Handle,
    /// 1 if the pointer is into stack slots or new allocations that no other function knows of
    /// while this one runs, except for the time of a call that is lent their address.
    pub is_private: unsafe extern "C" fn(cx: *mut Context, pointer: Handle) -> u32,
    /// 1 if a load may also run where it did not, wherever its pointer is available, once its
    /// `UNDEFINED_BEHAVIOUR` assumptions are dropped.
    pub can_load_early: unsafe extern "C" fn(cx: *mut Context, load: Handle) -> u32,
    /// A pointer without its casts and those of its constant offsets that are stable.
    pub base_and_offset: unsafe extern "C" fn(cx: *mut Context, pointer: Handle) -> BaseAndOffset,
}
