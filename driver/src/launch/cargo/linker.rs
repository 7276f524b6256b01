//! In place of rustc's linker: compiles the crate's bitcode, then runs the real one.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Command, ExitCode};

use bstr::ByteSlice;

use super::backend::{Backend, OBJECT_SUFFIX};
use crate::error::{Error, Result};
use crate::launch::{Build, exec};

/// Holds [`Orders`], as JSON.
pub(super) const ORDERS_VARIABLE: &str = "PASSMILL_CARGO_LINK";

/// What rustc adds for a linker that is to compile bitcode. GCC's plugin would get them.
const LTO_FLAGS: [&str; 3] = ["-Wl,-plugin-opt=O", "-plugin-opt=O", "-plugin-opt=mcpu="];

/// What the passmill around rustc tells the one that rustc starts.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Orders {
    pub(super) backend: Backend,
    /// The linker that the user has chosen.
    pub(super) linker: Option<OsString>,
    /// Takes our messages. rustc would hide them, or bury them in its own.
    pub(super) log: OsString,
}

/// Returns only if it fails.
pub(super) fn run(orders: &OsStr, mut words: Vec<OsString>) -> Result<ExitCode> {
    let Orders {
        backend,
        linker,
        log,
    } = serde_json::from_slice(orders.as_bytes())
        .map_err(|cause| Error::usage(format_args!("{ORDERS_VARIABLE}: {cause}")))?;
    let stderr = log_to(log.as_ref()).map_err(Error::scratch)?;
    let build = Build::new()?;
    let compile = |word: &[u8]| match word.ends_with(OBJECT_SUFFIX.as_bytes()) {
        true => backend.compile_file(&build, OsStr::from_bytes(word).as_ref()),
        false => Ok(()),
    };
    let is_kept = |word: &[u8]| {
        !LTO_FLAGS
            .iter()
            .any(|flag| word.starts_with(flag.as_bytes()))
    };

    words.retain(|word| is_kept(word.as_bytes()));
    for word in words.iter().map(|word| word.as_bytes()) {
        // rustc moves a command that is too long to such a file, with a word on each line.
        let Some(list) = word
            .strip_prefix(b"@")
            .filter(|it| it.ends_with(b"/linker-arguments"))
        else {
            compile(word)?;
            continue;
        };
        let list = Path::new(OsStr::from_bytes(list));
        let text = fs::read(list).map_err(|cause| Error::io("read", list, cause))?;
        (text.lines())
            .try_for_each(|line| compile(&line.replace("\\ ", " ").replace("\\\\", "\\")))?;
        let kept = bstr::concat(text.lines_with_terminator().filter(|line| is_kept(line)));
        fs::write(list, kept).map_err(|cause| Error::io("write", list, cause))?;
    }

    // These are rustc's defaults. It has put its own tools on PATH.
    let is_lld = words.first().is_some_and(|first| first == "-flavor");
    let mut linker =
        Command::new(linker.unwrap_or_else(|| if is_lld { "rust-lld" } else { "cc" }.into()));
    Err(exec(
        linker
            .args(words)
            .env_remove(ORDERS_VARIABLE)
            .stderr(stderr),
    ))
}

/// Sends standard error to the end of `log`, and gives what it was.
fn log_to(log: &Path) -> io::Result<File> {
    let former = io::stderr().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stderr(File::options().create(true).append(true).open(log)?)?;
    Ok(former.into())
}
