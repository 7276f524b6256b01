//! The long judgements of the type passes and the value mapper.

mod canonical;
mod cloning;
mod programs;
mod upgrade;

use anyhow::Result;
use passmill_tests::{Run, passmill};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Compare opaque-pointers with LLVM 15's own upgrade on a folder of .ll files
    Upgrade(upgrade::Args),
    /// Run generated programs from clang 14 after the passes
    Programs(programs::Args),
    /// Run SQLite from clang 14 after the passes
    Sqlite,
    /// Clone every function of SQLite with debug information
    Clone,
}

impl Command {
    pub(crate) fn execute(self) -> Result<()> {
        match self {
            Self::Upgrade(args) => args.execute(),
            Self::Programs(args) => args.execute(),
            Self::Sqlite => programs::sqlite(),
            Self::Clone => cloning::sqlite(),
        }
    }
}

fn run_passes(ir: impl AsRef<[u8]>, passes: &str) -> Result<String> {
    passmill().args(["run", "-", "--passes", passes]).pipe(ir)
}
