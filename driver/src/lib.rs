//! Runs LLVM IR passes in your own process, on text or bitcode in memory.
//!
//! A [`Mill`] loads a configuration and plugins once. Any number of threads may then use it.
//!
//! ```
//! use passmill::{Format, Mill, Options};
//!
//! let mill = Mill::builder().build()?;
//! let ir = "define i32 @twice(i32 %x) {\n  %sum = add i32 %x, %x\n  ret i32 %sum\n}";
//! let options = Options::new().passes(["gep-to-i8"]).translate_to(14).format(Format::Bitcode);
//! let report = mill.run(ir, &options)?;
//! assert!(report.output.starts_with(b"BC"));
//! # Ok::<(), passmill::Error>(())
//! ```
//!
//! The library does not print or exit. It installs no signal handler, panic hook, exit handler or
//! allocator, starts no thread unless [`Builder::threads`] asks, and works on stacks of its own.
//! A plugin is native code in your process: one that crashes, exits or hangs does that to you.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `bundled` (default) | The built-in passes |
//! | `cli` (default) | The `passmill` command and its dependencies |
#![cfg_attr(
    not(feature = "cli"),
    allow(
        dead_code,
        unused_imports,
        reason = "the pipeline also serves the command"
    )
)]

#[cfg(feature = "cli")]
mod bridge;
#[cfg(feature = "cli")]
mod cli;
mod config;
mod diagnostic;
mod error;
mod files;
#[cfg(feature = "cli")]
mod filetest;
#[cfg(feature = "cli")]
mod isolate;
#[cfg(feature = "cli")]
mod launch;
mod library;
mod llvm;
mod observe;
mod pipeline;
mod plugin;
mod process;
#[cfg(feature = "cli")]
mod programs;
#[cfg(feature = "cli")]
mod scaffold;

pub use library::{
    Builder, Counter, Diagnostic, Error, ErrorKind, Format, Input, Mill, Options, Remark,
    RemarkKind, Report, Severity,
};

/// What `main.rs` needs. It may change in any release.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod __command {
    pub use crate::cli::main;
    pub use crate::plugin::fault::exit_at_once;
    pub use crate::process::memory::Allocator;
}
