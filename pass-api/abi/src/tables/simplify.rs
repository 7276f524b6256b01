//! What is known of values, and what a pass needs to clean up in linear time.

use abi_stable::StableAbi;

use crate::{Bytes, Context, Handle};

/// What holds of an integer unless it is poison.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KnownInteger {
    /// How many bits it has. 0 says that the value is no integer of at most 64 bits.
    pub width: u32,
    /// The bits that are 0.
    pub zeros: u64,
    /// The bits that are 1.
    pub ones: u64,
    /// Its least value, read as unsigned.
    pub unsigned_min: u64,
    /// Its greatest value, read as unsigned.
    pub unsigned_max: u64,
    /// Its least value, read as signed.
    pub signed_min: i64,
    /// Its greatest value, read as signed.
    pub signed_max: i64,
}

/// `passmill.simplify/1`. The first release lacks it, so ask for it as optional.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct SimplifyTable {
    /// A constant, or a value that is available at an instruction, that can replace its result, or
    /// null. The instruction has no effect that must stay. Nothing is changed.
    pub simplified: unsafe extern "C" fn(cx: *mut Context, instruction: Handle) -> Handle,
    /// What is known of an integer.
    pub known_integer: unsafe extern "C" fn(cx: *mut Context, value: Handle) -> KnownInteger,
    /// The name of the C library's function that a call calls, if it may be taken to do what the
    /// standard says. Otherwise the text is absent.
    pub library_function: unsafe extern "C" fn(cx: *mut Context, call: Handle) -> Bytes,
    /// 1 if `repeat` does what `first` does with the same operands, and has no other effect. Then
    /// the result of `first` can stand for it where the memory that they read is the same, after
    /// `merge_repeat`.
    pub is_repeat: unsafe extern "C" fn(cx: *mut Context, repeat: Handle, first: Handle) -> u32,
    /// Takes from `first` the flags and metadata about its result that its `repeat` lacks.
    pub merge_repeat: unsafe extern "C" fn(cx: *mut Context, repeat: Handle, first: Handle),
    /// `USE_COUNT`, or `most` if that is less. Unless the value is a constant, it takes time for no
    /// more uses than that.
    pub count_uses: unsafe extern "C" fn(cx: *mut Context, value: Handle, most: u64) -> u64,
    /// Removes the entry of a phi that has operand `index`, in constant time. The last entry takes
    /// its place.
    pub remove_incoming: unsafe extern "C" fn(cx: *mut Context, phi: Handle, index: u64),
}
