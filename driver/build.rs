//! Links the command at a fixed address on Linux, as GCC's compilers are.
//!
//! Relocating it would be an eighth of the time that a small module takes. Libraries, the heap and
//! the stack are still placed at random.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |key, value| env::var(key).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
