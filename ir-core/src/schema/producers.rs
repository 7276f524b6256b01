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
