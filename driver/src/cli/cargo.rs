//! `passmill cargo`.

use std::ffi::OsString;

use super::reads::Reads;
use crate::error::{Error, Result};
use crate::launch::{Build, cargo, exec};
use crate::process::stdout;

#[derive(clap::Args)]
pub(super) struct Args {
    /// What Cargo is to do, as in `build --release`
    #[arg(
        value_name = "ARGUMENT",
        required = true,
        trailing_var_arg = true,
        allow_hyphen_values = true
    )]
    arguments: Vec<OsString>,
}

impl Args {
    /// Returns only if Cargo does not start.
    pub(super) fn execute(self) -> Result<()> {
        // It is Cargo's, so no plugin may print there as it loads.
        stdout::reserve().map_err(Error::stdout)?;
        let mut cargo = cargo::command(&Build::new()?, &Reads::find()?.digest()?)?;
        cargo.args(self.arguments);
        cargo.stdout(stdout::open().map_err(Error::failure)?);
        Err(exec(&mut cargo))
    }
}
