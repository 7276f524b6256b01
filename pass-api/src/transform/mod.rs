//! Leave to rewrite, and changes that reach far: cloning code, replacing constants and types,
//! importing, linking, inlining, outlining and changing signatures.
//!
//! The host does the work, so flags and fields that are newer than the plugin are kept right.

mod interprocedural;
mod mapping;
mod signature;

pub use interprocedural::{
    Library, check_inlining, check_outlining, inline_call, link, link_needed, move_blocks, outline,
};
pub use mapping::{
    Handles, ValueMap, clone_blocks, clone_function, clone_instructions, import_text,
    make_pointers_opaque, map_constants, map_types, map_types_with,
};
pub use signature::{add_parameter, change_result, remove_parameter};

use crate::boundary::calls;
use crate::report::Subject;

/// Whether the pass may make its next rewrite, which is of `subject`. Asking lets
/// `passmill bisect` go down to a single wrong rewrite.
///
/// Ask once for each rewrite, when it is decided and before its first edit. The answer is yes
/// except under a `--rewrite-limit`. After one no, this call of `run` gets only no, so a rewrite may
/// rely on all that were asked for before it. The module must be right wherever that happens.
/// A function pass's steps on the module get no only when it is to run on no function.
#[must_use]
pub fn may_rewrite(subject: impl Into<Subject>) -> bool {
    calls::may_rewrite(subject.into().0)
}
