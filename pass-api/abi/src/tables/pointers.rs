//! Changing a module's kind of pointers.

use abi_stable::StableAbi;

use crate::Context;

/// `passmill.pointers/1`. The first release lacks it, so ask for it as optional.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct PointersTable {
    /// Makes every pointer of the module opaque, and translates what the LLVM that reads the output
    /// would then refuse. It does nothing if they are opaque already. For module passes.
    ///
    /// OpenCL and SPIR-V handles become bare pointers if `target_types` is 0, and target extension
    /// types if it is 1. A host refuses a number that it does not know. It makes the remarks and
    /// counters. Get every handle anew afterwards: an old one may be of something that the module no
    /// longer uses.
    pub make_opaque: unsafe extern "C" fn(cx: *mut Context, target_types: u32),
}
