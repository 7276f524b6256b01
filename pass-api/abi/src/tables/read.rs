//! Reading the IR.

use abi_stable::StableAbi;

use crate::views::view;
use crate::{Bytes, Context, Handle, HandleList, Kind, NumberList, Property};

/// `passmill.read/1`. Every list has the same order in every run.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct ReadTable {
    /// Reads a number or a truth, or the length of a list or of numbers.
    pub number: unsafe extern "C" fn(cx: *mut Context, subject: Handle, property: Property) -> u64,
    /// Reads a text.
    pub text: unsafe extern "C" fn(cx: *mut Context, subject: Handle, property: Property) -> Bytes,
    /// Reads a handle.
    pub handle:
        unsafe extern "C" fn(cx: *mut Context, subject: Handle, property: Property) -> Handle,
    /// Reads a list.
    pub list:
        unsafe extern "C" fn(cx: *mut Context, subject: Handle, property: Property) -> HandleList,
    /// Reads one item of a list, or null past its end. For `OPERANDS`, `ARGUMENTS`, `MEMBERS`
    /// and `SUCCESSORS` this takes constant time, as does reading the length.
    pub item: unsafe extern "C" fn(
        cx: *mut Context,
        subject: Handle,
        property: Property,
        index: u64,
    ) -> Handle,
    /// Reads numbers.
    pub numbers:
        unsafe extern "C" fn(cx: *mut Context, subject: Handle, property: Property) -> NumberList,
    /// The uses of a value, other than by debug markers and metadata.
    ///
    /// A constant counts as a user only while it is in use itself. A function pass sees only
    /// the uses by its function's instructions.
    pub uses: unsafe extern "C" fn(cx: *mut Context, value: Handle) -> UseList,
    /// The operand bundles of a call.
    pub bundles: unsafe extern "C" fn(cx: *mut Context, call: Handle) -> BundleList,
    /// The thing of this name, or null. `kind` is `TYPE` for a named struct, `COMDAT`,
    /// `NAMED_METADATA`, or any kind of symbol, which finds a symbol of any kind.
    pub find: unsafe extern "C" fn(cx: *mut Context, kind: Kind, name: Bytes) -> Handle,
    /// Frees every view that the host has returned in this context.
    pub release_views: unsafe extern "C" fn(cx: *mut Context),
}

/// One place where a value is used.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Use {
    /// An instruction, a constant or a symbol.
    pub user: Handle,
    /// Which operand it is. A symbol's `INITIALIZER` or `PERSONALITY` is 0, its `PREFIX` 1 and
    /// its `PROLOGUE` 2.
    pub index: u64,
}

/// A list of uses.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct UseList {
    /// The first item.
    pub pointer: *const Use,
    /// How many items there are.
    pub length: u64,
}
view!(UseList of Use);

/// An operand bundle, such as `"deopt"(i32 1)`.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Bundle {
    /// The tag, without quotes.
    pub tag: Bytes,
    /// The values.
    pub operands: HandleList,
}

/// A list of operand bundles.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct BundleList {
    /// The first item.
    pub pointer: *const Bundle,
    /// How many items there are.
    pub length: u64,
}
view!(BundleList of Bundle);
