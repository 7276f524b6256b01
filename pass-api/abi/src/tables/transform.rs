//! The value mapper: changes that must reach every field, known to the plugin or not.

use abi_stable::StableAbi;

use crate::views::view;
use crate::{Bytes, Context, Handle, HandleList, Place};

/// `passmill.transform/1`. Only `clone_code` and `map_constants` are for function passes too.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct TransformTable {
    /// Copies instructions, or blocks, of one function to a place in it or in another.
    ///
    /// The copies use each other, and the replacements in `map`, instead of the originals. Code
    /// copied to another function has its debug information moved to that function's
    /// subprogram, which is cloned if it has none. Returns each original with its copy.
    pub clone_code: unsafe extern "C" fn(
        cx: *mut Context,
        originals: HandleList,
        map: PairList,
        place: Place,
    ) -> PairList,
    /// Adds a copy of a function, with its own subprogram and distinct debug nodes.
    ///
    /// A parameter that `map` replaces is left out of the copy's signature. Returns each original
    /// with its copy, the function first.
    pub clone_function: unsafe extern "C" fn(
        cx: *mut Context,
        function: Handle,
        name: Bytes,
        map: PairList,
    ) -> PairList,
    /// Does what [`EditTable::replace_uses`](crate::EditTable::replace_uses) does for several
    /// constants or symbols at once, so that a constant that contains many is made anew only once.
    /// Each replacement is taken as it is, and of two for one constant the last holds.
    pub map_constants: unsafe extern "C" fn(cx: *mut Context, map: PairList),
    /// Replaces types wherever the module stores one, also inside other types.
    ///
    /// Intrinsics get their new names, declarations that then coincide are merged, and bitcasts
    /// that this makes idle are removed. Handles of instructions, blocks, arguments and symbols
    /// that remain stay valid. It is an error if the result is ill-typed.
    pub map_types: unsafe extern "C" fn(cx: *mut Context, map: PairList),
    /// Adds the contents of a module in text, converted to this module's pointers.
    ///
    /// Declarations on either side are resolved by name, to a local symbol only if this pass has
    /// added it, named it or found it by that name. Returns the symbols that it defines.
    pub import_text: unsafe extern "C" fn(cx: *mut Context, text: Bytes) -> HandleList,
}

/// A value or type, and what stands for it.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Pair {
    /// The original.
    pub from: Handle,
    /// The replacement or copy.
    pub to: Handle,
}

/// A list of pairs.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct PairList {
    /// The first item.
    pub pointer: *const Pair,
    /// How many items there are.
    pub length: u64,
}
view!(PairList of Pair);
