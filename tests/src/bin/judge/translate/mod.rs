//! Judges translations: the target's LLVM must accept them, and programs must print the same.

mod corpus;
mod generated;
mod programs;

use anyhow::Result;
use passmill_tests::{Run, passmill};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Translate each file of the corpus for each target, whose verifier must accept the output
    Corpus(corpus::Args),
    /// Run csmith's programs after translating them between random versions
    Generated(generated::Args),
    /// Build and run real programs at -O2 -g, and count the variables in their debug info
    Programs(programs::Args),
}

impl Command {
    pub(crate) fn execute(self) -> Result<()> {
        match self {
            Self::Corpus(args) => args.execute(),
            Self::Generated(args) => args.execute(),
            Self::Programs(args) => args.execute(),
        }
    }
}

/// The text `ir` of LLVM `from` for LLVM `to`, in the `form` `ll` or `bc`. A warning is an error.
fn translate(ir: &str, from: u32, to: u32, form: &str) -> Result<Vec<u8>> {
    let mut command = passmill();
    command.args(["translate", "-", "--emit", form]);
    command.args([format!("--llvm={from}"), format!("--to={to}")]);
    let outcome = command.succeed_with(ir)?;
    anyhow::ensure!(outcome.stderr.is_empty(), "{}", outcome.stderr);
    Ok(outcome.stdout)
}
