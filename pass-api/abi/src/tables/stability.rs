//! Which answers still hold when another LLVM reads the output.

use abi_stable::StableAbi;

use crate::{Context, Handle, Property};

/// `passmill.stability/1`. The first release lacks it, so ask for it as optional, and take no
/// answer for stable where it is missing.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct StabilityTable {
    /// 1 if `property` of `subject` is known, and the same for every tool that may read the
    /// output. Only then may a pass put the answer in the IR in the place of `subject`.
    ///
    /// A later LLVM may change an older data layout, and a module with no target may be built for
    /// any. The host judges a type's sizes, alignments, `FIELD_OFFSETS`, `INDEX_WIDTH` and
    /// `NON_INTEGRAL`. For whatever it does not judge, which a later host may, it gives 0.
    pub is_stable:
        unsafe extern "C" fn(cx: *mut Context, subject: Handle, property: Property) -> u32,
}
