//! `passmill cc`.

use std::ffi::OsString;
use std::process::ExitCode;

use super::interrupt::Interrupt;
use super::reads::Reads;
use crate::error::{Error, Result};
use crate::files::Output;
use crate::launch::cc::Launcher;
use crate::process::stdout;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Only print a digest of the configuration and its plugins, for ccache's `compiler_check`
    #[arg(long, conflicts_with = "command")]
    digest: bool,

    /// Only print the files that a depfile gains, each with a zero byte after it
    #[arg(long, hide = true, conflicts_with = "command")]
    reads: bool,

    /// Add to the depfile of a run with -E too, which is the one that distcc keeps
    #[arg(long)]
    distributed: bool,

    /// clang, and its arguments
    #[arg(value_name = "COMPILER", trailing_var_arg = true, required_unless_present_any = ["digest", "reads"])]
    command: Vec<OsString>,
}

impl Args {
    pub(super) fn execute(self) -> Result<ExitCode> {
        if self.digest || self.reads {
            stdout::reserve().map_err(Error::stdout)?;
            let reads = Reads::find()?;
            let answer = match self.digest {
                true => (reads.digest()? + "\n").into_bytes(),
                false => reads.list()?,
            };
            return (Output::Stdout.write(|stdout| stdout.write_all(&answer)))
                .map(|()| ExitCode::SUCCESS);
        }
        let interrupt = Interrupt::catch()?;
        let launcher = Launcher {
            command: self.command,
            is_distributed: self.distributed,
            is_interrupted: &|| interrupt.has_come(),
        };
        let status = launcher.run();
        interrupt.deliver();
        status
    }
}
