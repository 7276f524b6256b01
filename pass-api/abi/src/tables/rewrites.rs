//! Letting the host stop a pass between two rewrites.

use abi_stable::StableAbi;

use crate::{Context, Handle};

/// `passmill.rewrites/1`. The first release lacks it, so ask for it as optional, and make every
/// rewrite where it is missing.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct RewritesTable {
    /// 1 if the pass may make its next rewrite, which is of `subject`, or of the module if that is
    /// null. Only a search for a wrong rewrite answers 0, and then does so for the rest of this
    /// call of the pass.
    ///
    /// Ask once for each rewrite, when it is decided and before its first edit. The module must be
    /// right whichever question is the first to be refused. A function pass's steps on the module
    /// get 0 only when it has no runs, since those may need all that they do.
    pub may_rewrite: unsafe extern "C" fn(cx: *mut Context, subject: Handle) -> u32,
}
