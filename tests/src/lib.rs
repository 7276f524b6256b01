//! What the integration tests and the `judge` commands share: the built driver and plugins, the
//! installed LLVM tools, the corpus, large inputs, and programs whose output is known.
//!
//! Whatever needs something that is not installed fails with [`Missing`]. A [`Suite`] and the
//! [`need!`] macro turn that into a skipped test, or into a failure when `CI` is set.

pub mod artifacts;
pub mod cache;
pub mod corpus;
pub mod csmith;
pub mod embedding;
pub mod ir_text;
pub mod loops;
pub mod snapshot;
pub mod sqlite;

mod inputs;
mod llvm;
mod missing;
mod process;
mod suite;

pub use anyhow::Result;
pub use artifacts::{passmill, plugin, repository};
pub use inputs::{Input, fetch_crate};
pub use llvm::Llvm;
pub use missing::{Missing, skip_if_missing, tool};
pub use process::{Outcome, Run, cpu_limited};
pub use suite::Suite;
