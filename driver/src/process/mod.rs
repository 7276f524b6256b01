//! What concerns the whole process: its allocator, its streams, signals and a sudden end.
//!
//! Only the command turns these on.

#[allow(
    unsafe_code,
    reason = "the loader ends the process from signal handlers"
)]
pub(crate) mod death;
#[allow(
    unsafe_code,
    reason = "page faults take a sixth of the time of bitcode in and out"
)]
mod heap;
pub(crate) mod last_words;
#[allow(unsafe_code, reason = "mapping 50 MB takes 4 ms, and copying it 50")]
mod mapping;
#[cfg(feature = "cli")]
#[allow(unsafe_code, reason = "stable Rust has no other hook for running out")]
pub(crate) mod memory;
mod owner;
#[allow(unsafe_code, reason = "plugins print through the C library")]
pub(crate) mod stdout;
pub(crate) mod terminal;

pub(crate) use heap::expect_allocations;
pub(crate) use mapping::{Mapping, allow_mapping};
#[cfg(feature = "cli")]
pub(crate) use memory::work_on;
pub(crate) use owner::{is_ours, take_over};
