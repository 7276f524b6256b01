//! Changes that reach across functions and modules.

use abi_stable::StableAbi;

use crate::{Bytes, BytesList, Context, Handle, HandleList, NumberList};

/// `passmill.interprocedural/1`, for module passes. The first release lacks it.
///
/// An obstacle is a reason for the user, whose wording may change. A later host may have fewer.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct InterproceduralTable {
    /// Why a call cannot be inlined, or a null pointer if it can. Advice such as `noinline` is no
    /// obstacle: the pass heeds that.
    pub inline_obstacle: unsafe extern "C" fn(cx: *mut Context, call: Handle) -> Bytes,
    /// Replaces a `call` or an `invoke` by its callee's code. It is an error if there is an
    /// obstacle. Returns the calls in that code, in order, other than those of intrinsics.
    ///
    /// What follows the call may move to a new block, so take a block's calls from the last.
    pub inline_call: unsafe extern "C" fn(cx: *mut Context, call: Handle) -> HandleList,
    /// Why blocks of one function cannot be outlined, or a null pointer if they can.
    pub outline_obstacle: unsafe extern "C" fn(cx: *mut Context, blocks: HandleList) -> Bytes,
    /// Erases blocks, of which the first is their only entry, and calls a new internal function
    /// that does what they did. It is an error if there is an obstacle. Returns the call.
    pub outline: unsafe extern "C" fn(cx: *mut Context, blocks: HandleList, name: Bytes) -> Handle,
    /// Gives a function, or one call, another function type.
    ///
    /// For each new parameter, `origins` has the position of the old one that it is, or
    /// `NO_NUMBER`. That keeps its type, name, attributes and uses, and its handle is from then on
    /// that of its new position. A call passes poison for a new one. A parameter that goes, and a
    /// call's result that gets another type, must be unused. The pass mends a function's `ret`s,
    /// and gives each of its calls the new type.
    pub set_signature: unsafe extern "C" fn(
        cx: *mut Context,
        subject: Handle,
        function_type: Handle,
        origins: NumberList,
    ),
    /// Links libraries into the module: text, bitcode or archives of bitcode, from any LLVM.
    /// `names` says what messages call each of `contents`. Returns the symbols that they define.
    ///
    /// Unless `only_needed` is 0, it takes only what the module declares and what that needs, from
    /// the libraries in any order. If they cannot be linked, the pass has failed.
    pub link: unsafe extern "C" fn(
        cx: *mut Context,
        names: BytesList,
        contents: BytesList,
        only_needed: u32,
    ) -> HandleList,
}
