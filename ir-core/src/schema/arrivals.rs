//! When things came that any LLVM reads, because they are only names to its parser, but that an
//! older one does not act on.

use super::Versions;
use super::versions::shorthand::*;

/// The LLVMs that can compile a call with this operand bundle.
pub fn bundle_versions(tag: &[u8]) -> Versions {
    match tag {
        b"cfguardtarget" => since(10),
        b"preallocated" | b"gc-live" => since(11),
        b"clang.arc.attachedcall" => since(13),
        b"ptrauth" => since(14),
        b"kcfi" => since(16),
        b"convergencectrl" => since(17),
        b"deactivation-symbol" => since(22),
        _ => ALL,
    }
}

/// The LLVMs that heed this kind of attachment, if it changes the code or the data that are made.
pub fn attachment_versions(kind: &[u8]) -> Versions {
    match kind {
        b"exclude" | b"func_sanitize" => since(15),
        b"kcfi_type" | b"pcsections" => since(16),
        _ => ALL,
    }
}

/// The LLVMs in which each back end compiles an intrinsic as LangRef now describes it.
pub fn intrinsic_support(name: &str) -> Versions {
    match name {
        "maximum" | "minimum" | "vector.reduce.fmaximum" | "vector.reduce.fminimum" => since(19),
        // In LLVM 11 its bound was one less.
        "get.active.lane.mask" => since(12),
        // The experimental ones want a power of two of lanes, and no NaN.
        _ if name.starts_with("vector.reduce.") => since(12),
        _ => ALL,
    }
}
