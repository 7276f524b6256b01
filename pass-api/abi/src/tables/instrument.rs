//! What passes need that watch a program: its accesses of memory, and hooks to call.

use abi_stable::StableAbi;

use crate::views::view;
use crate::{AccessFlags, AccessShape, Bytes, Context, Handle, HandleList, Kind, Slot};

/// `passmill.instrument/1`. The first release lacks it.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct InstrumentTable {
    /// The accesses of memory that an instruction itself makes, in the order of its operands. A
    /// call of a function that is no intrinsic has only the copies of its `byval` arguments, and
    /// inline assembly only its operands in memory.
    pub accesses: unsafe extern "C" fn(cx: *mut Context, instruction: Handle) -> AccessList,
    /// 1 if instrumentation may look at a function or an instruction. It may not at a declaration,
    /// at a function that is `naked` or has `disable_sanitizer_instrumentation`, and at the
    /// instructions in these; nor at a debug marker, at an instruction with `!nosanitize`, and at
    /// an access of a `swifterror` slot.
    pub may_instrument: unsafe extern "C" fn(cx: *mut Context, subject: Handle) -> u32,
    /// An instruction and all after it in its block, debug markers too: what a split moves. It
    /// takes no longer for a long block, so splitting one from its end on is linear.
    pub rest_of_block: unsafe extern "C" fn(cx: *mut Context, first: Handle) -> HandleList,
    /// The symbol that `name` means to the linker, of whatever kind and type. If there is none, it
    /// is added as by [`BuildTable::symbol`](crate::BuildTable::symbol).
    ///
    /// A local symbol counts only if this pass has added it. Any other gives up the name and gets
    /// a suffix, in a function pass when all runs have ended. If it is in `llvm.used` or
    /// `llvm.compiler.used`, assembly may know it by that name, and the call is refused.
    pub declare: unsafe extern "C" fn(
        cx: *mut Context,
        kind: Kind,
        name: Bytes,
        stored_type: Handle,
        address_space: u32,
    ) -> Handle,
    /// Adds attributes to a named function if it is a declaration, each in the place of any with
    /// its keyword or key. A function pass may do so for a function that it has not added, which
    /// then gets them when all runs have ended.
    pub add_to_declaration: unsafe extern "C" fn(
        cx: *mut Context,
        function: Handle,
        slot: Slot,
        attributes: HandleList,
    ),
}

/// One access of memory. The handles that its shape does not mention are null.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Access {
    /// Its direction, and how it is made.
    pub flags: AccessFlags,
    /// What it covers. Take a shape that you do not know for `UNKNOWN`.
    pub shape: AccessShape,
    /// Which operand is the address.
    pub operand: u64,
    /// The alignment in bytes that the address has, or each of them has; 0 if none is known.
    pub alignment: u64,
    /// A type.
    pub value_type: Handle,
    /// An unsigned integer.
    pub count: Handle,
    /// A vector of `i1`.
    pub mask: Handle,
    /// A signed integer.
    pub stride: Handle,
}

/// A list of accesses.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct AccessList {
    /// The first item.
    pub pointer: *const Access,
    /// How many items there are.
    pub length: u64,
}
view!(AccessList of Access);
