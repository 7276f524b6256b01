//! Changes that reach across functions and modules.

use passmill_abi::LinkFlags;

use super::mapping::{ValueMap, clone_blocks, map_constants};
use crate::boundary::calls::interprocedural as host;
use crate::ir::{Entity, handles};
use crate::{Block, Call, Constant, Error, Function, Module, Result, Symbol, Text, Value};
fn unless(obstacle: Option<Text>, subject: impl Into<Value>) -> Result {
    obstacle.map_or(Ok(()), |reason| Err(Error::at(subject, reason)))
}

/// Whether [`inline_call`] can inline a call. Advice such as `noinline` is for the pass to heed.
///
/// # Errors
///
/// With the reason, if that might change what the program means.
pub fn check_inlining(call: Call) -> Result {
    unless(host::inline_obstacle(call.handle()), call)
}

/// Replaces a `call` or an `invoke` by its callee's code. For module passes. Returns the calls in
/// that code, in order, other than those of intrinsics.
///
/// What follows the call may move to a new block, so take the calls of a long block from the last.
///
/// # Errors
///
/// Those of [`check_inlining`]. Nothing has changed then.
pub fn inline_call(call: Call) -> Result<Vec<Call>> {
    check_inlining(call)?;
    Ok(host::inline_call(call.handle()))
}

/// Whether [`outline`] can make these blocks a function.
///
/// # Errors
///
/// With the reason, if they have a second entry or something that belongs to their function, such
/// as an `alloca`.
pub fn check_outlining(blocks: &[Block]) -> Result {
    let &first = blocks
        .first()
        .ok_or_else(|| Error::new("there are no blocks"))?;
    unless(
        host::outline_obstacle(&handles(blocks.iter().copied())),
        first,
    )
}

/// Erases blocks, of which the first is their only entry, and calls a new internal function that
/// does what they did. For module passes. Returns the call. A `name` that is taken gets a suffix.
///
/// # Errors
///
/// Those of [`check_outlining`]. Nothing has changed then.
pub fn outline(blocks: &[Block], name: impl AsRef<[u8]>) -> Result<Call> {
    check_outlining(blocks)?;
    let call = host::outline(&handles(blocks.iter().copied()), name.as_ref());
    Ok(Call::wrap(call))
}

/// Moves blocks to the end of another function, with their addresses and their debug information.
/// For module passes. Returns them as they are there, and erases the originals.
///
/// `map` must replace each value that they use and that stays behind, and nothing that stays may
/// use them. It is filled as by [`clone_blocks`].
pub fn move_blocks(blocks: &[Block], map: &mut ValueMap, function: Function) -> Vec<Block> {
    let moved = clone_blocks(blocks, map, function);
    let pairs = blocks
        .iter()
        .zip(&moved)
        .filter(|(old, _)| old.is_address_taken());
    let address = Constant::block_address;
    map_constants(pairs.map(|(&old, &new)| (address(old), address(new))));
    Value::erase_all(blocks.iter().copied());
    moved
}

/// The contents of a file to [`link`]: text, bitcode or an archive of bitcode, from any LLVM.
#[derive(Clone, Copy, Debug)]
pub struct Library<'a> {
    name: &'a str,
    contents: &'a [u8],
}

impl<'a> Library<'a> {
    /// A library that messages call `name`.
    pub fn new(name: &'a str, contents: &'a [u8]) -> Self {
        Self { name, contents }
    }
}

/// Links libraries into the module as `llvm-link` does, translated for the module's LLVM. For
/// module passes. If they cannot be linked, the pass ends.
///
/// Returns the symbols that they define, with the local ones and without `appending` arrays. A
/// symbol of the module may get another kind or type, and a local one another name. Do not use the
/// blocks and instructions of a body that is replaced.
pub fn link(_module: Module, libraries: &[Library<'_>]) -> Vec<Symbol> {
    link_some(libraries, LinkFlags::NONE)
}

/// Like [`link`], but takes only what the module declares and what that needs, from the libraries
/// in any order. Of bitcode it reads no other function.
///
/// A library of which nothing is needed is left out with its constructors. One that two calls take
/// from has its statics and constructors twice.
pub fn link_needed(_module: Module, libraries: &[Library<'_>]) -> Vec<Symbol> {
    link_some(libraries, LinkFlags::ONLY_NEEDED)
}

fn link_some(libraries: &[Library<'_>], flags: LinkFlags) -> Vec<Symbol> {
    let parts = libraries.iter().map(|it| (it.name.as_bytes(), it.contents));
    let (names, contents): (Vec<_>, Vec<_>) = parts.unzip();
    host::link(&names, &contents, flags)
}
