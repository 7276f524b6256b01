//! Judges `passmill reduce`.

mod race;
mod validity;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Compare time and size with llvm-reduce-22
    Race(race::Args),
    /// Have LLVM verify every candidate that a test is given
    Valid(validity::Args),
}

impl Command {
    pub(crate) fn execute(self) -> Result<()> {
        match self {
            Self::Race(args) => args.execute(),
            Self::Valid(args) => args.execute(),
        }
    }
}
