//! Which LLVM a compiler's name for itself implies.

use bstr::ByteSlice;

use super::Versions;

/// The first `1.N` of Rust with each LLVM, from [`Versions::OLDEST`] on.
const RUST_MINORS: [u32; 16] = [
    29, 30, 38, 45, 47, 52, 56, 60, 65, 70, 73, 78, 82, 87, 91, 95,
];

/// The LLVM of the compiler that an entry of `!llvm.ident` names.
pub fn llvm_of_producer(ident: &[u8]) -> Option<u32> {
    let number_after = |prefix: &str| {
        let (_, rest) = ident.split_once_str(prefix)?;
        let digits = rest.split(|byte| !byte.is_ascii_digit()).next()?;
        digits.to_str().ok()?.parse::<u32>().ok()
    };
    match number_after("rustc version 1.") {
        Some(minor) => {
            let position = RUST_MINORS.iter().rposition(|&first| first <= minor)?;
            Some(Versions::OLDEST + position as u32)
        }
        // Apple numbers its releases in its own way.
        None => number_after("clang version ").filter(|_| !ident.starts_with(b"Apple")),
    }
}

/// The kinds of attachment and the tags of bundles that each LLVM added to those which it lists in
/// every module. LLVM 14 and 21 added none.
const ALWAYS_LISTED: &[(u32, &[&str])] = &[
    (8, &["llvm.access.group"]),
    (9, &["callback", "llvm.preserve.access.index"]),
    (10, &["vcall_visibility", "cfguardtarget"]),
    (11, &["preallocated", "gc-live"]),
    (12, &["noundef", "annotation"]),
    (13, &["clang.arc.attachedcall"]),
    (
        15,
        &[
            "nosanitize",
            "func_sanitize",
            "exclude",
            "memprof",
            "callsite",
        ],
    ),
    (16, &["kcfi_type", "pcsections", "DIAssignID", "kcfi"]),
    (17, &["convergencectrl"]),
    (18, &["coro.outside.frame"]),
    (19, &["mmra"]),
    (20, &["noalias.addrspace"]),
    (
        22,
        &[
            "callee_type",
            "captures",
            "alloc_token",
            "deactivation-symbol",
        ],
    ),
    (23, &["nofpclass", "call_target", "inline_history", "guid"]),
];

/// The newest LLVM all of whose names a module lists. A fork has those of the release before its
/// branch, so it reads what that release writes.
pub fn llvm_of_names(is_listed: impl Fn(&str) -> bool) -> u32 {
    let rows = ALWAYS_LISTED.iter();
    let complete = rows.take_while(|(_, names)| names.iter().all(|name| is_listed(name)));
    complete.last().map_or(Versions::OLDEST, |&(llvm, _)| llvm)
}
