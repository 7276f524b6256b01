//! Running other programs, and this one again.

use std::path::PathBuf;
use std::process::Command;

use bstr::ByteSlice;

use crate::error::{Error, Result};

/// Where this program is.
pub(crate) fn own_path() -> Result<PathBuf> {
    std::env::current_exe().map_err(|cause| Error::io("find", "passmill".as_ref(), cause))
}

/// What a program prints, if it succeeds.
pub(crate) fn output_of(command: &mut Command) -> Result<String> {
    let program = PathBuf::from(command.get_program());
    let output = command
        .output()
        .map_err(|cause| Error::io("run", &program, cause))?;
    if !output.status.success() {
        let (program, messages) = (program.display(), output.stderr.to_str_lossy());
        let message = format!("{program} ended with {}\n{messages}", output.status);
        return Err(Error::failure(message.trim_end()));
    }
    Ok(output.stdout.to_str_lossy().trim().to_owned())
}
