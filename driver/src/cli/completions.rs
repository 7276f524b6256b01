//! `passmill completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, print_styled};
use crate::error::Result;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The shell to write the script for
    shell: Shell,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        // The generator panics on a closed pipe, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "passmill", &mut script);
        print_styled(&String::from_utf8_lossy(&script))
    }
}
