//! Changes that reach across functions and modules.

use abi_stable::StableAbi;

use crate::{Bytes, BytesList, Context, Handle, HandleList, LinkFlags, NumberList};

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
    ///
    /// A `name` that is taken gets a suffix.
    pub outline: unsafe extern "C" fn(cx: *mut Context, blocks: HandleList, name: Bytes) -> Handle,
    /// Gives a function, or one call, another function type.
    ///
    /// For each new parameter, `origins` has the position of the old one that it is, or
    /// `NO_NUMBER`. That keeps its type, name, attributes and uses, and its handle is from then on
    /// that of its new position. A call passes poison for a new one. A parameter that goes, and a
    /// call's result that gets another type, must be unused. The pass mends a function's `ret`s,
    /// and gives each of its calls the new type. It also sees to it that `sret`, `inalloca` and
    /// `musttail` are valid when it ends. Variable arguments must stay as they are.
    ///
    /// What describes the old signature goes or is rearranged: `allocsize`, `allockind`,
    /// `!callback` and `!kernel_arg_*`, and for a new result its attributes, `returned` and a
    /// call's name. Debug information says that a debugger cannot call the function.
    pub set_signature: unsafe extern "C" fn(
        cx: *mut Context,
        subject: Handle,
        function_type: Handle,
        origins: NumberList,
    ),
    /// Links libraries into the module: text, bitcode or archives of bitcode, from any LLVM.
    /// `names` says what messages call each of `contents`. If they cannot be linked, the pass has
    /// failed. A flag that the host does not know is an error.
    ///
    /// Returns the symbols that they define, in no fixed order, with the local ones and without
    /// `appending` arrays. A symbol of the module keeps its handle, but may get another kind or
    /// type, and a local one another name. Handles into a body that is replaced must not be used
    /// again. Each call copies anew the statics and constructors of a library that it uses.
    pub link: unsafe extern "C" fn(
        cx: *mut Context,
        names: BytesList,
        contents: BytesList,
        flags: LinkFlags,
    ) -> HandleList,
}
