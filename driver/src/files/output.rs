//! Where a result goes.

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::destination::Destination;
use super::replace::{Care, replace};
use crate::error::{Error, Result};
use crate::process::stdout;

/// Where a result goes.
#[derive(Clone, Debug)]
pub(crate) enum Output {
    Stdout,
    File(PathBuf),
    /// Keeps the first result that is written.
    Memory(Arc<OnceLock<Vec<u8>>>),
}

impl Output {
    /// The output that a command-line argument names; `-` is standard output.
    pub(crate) fn named(path: &Path) -> Self {
        if path.as_os_str() == "-" {
            Self::Stdout
        } else {
            Self::File(path.to_owned())
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdout | Self::Memory(_) => None,
            Self::File(path) => Some(path),
        }
    }

    /// Whether this is standard output, by any name.
    pub(crate) fn is_stdout(&self) -> bool {
        match self {
            Self::Stdout => true,
            Self::File(path) => matches!(Destination::of(path), Ok(Destination::Stdout)),
            Self::Memory(_) => false,
        }
    }

    /// Whether writing it again takes the place of what was written before.
    pub(crate) fn is_replaceable(&self) -> bool {
        (self.path()).is_some_and(|path| {
            !matches!(
                Destination::of(path),
                Ok(Destination::Stdout | Destination::Stream)
            )
        })
    }

    /// Stores what `write` gives. The writer has no buffer.
    ///
    /// A symbolic link stays, and its target is replaced. A device or a pipe is written in place.
    pub(crate) fn write(
        &self,
        write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<()> {
        self.write_with(Care::default(), write)
    }

    /// The same for a file that needs `care`.
    pub(crate) fn write_with(
        &self,
        care: Care,
        write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<()> {
        let path = match self {
            Self::File(path) => path,
            Self::Stdout => {
                let written = stdout::open().and_then(|mut stdout| write(&mut stdout));
                return conclude(written, "to standard output");
            }
            Self::Memory(place) => {
                let mut bytes = Vec::new();
                let written = write(&mut bytes).map(|()| _ = place.set(bytes));
                return conclude(written, self);
            }
        };
        let written = Destination::of(path).and_then(|destination| match destination {
            Destination::Stdout => write(&mut stdout::open()?),
            Destination::Stream => write(&mut File::options().append(true).open(path)?),
            Destination::File(path) => replace(&path, care, write),
        });
        conclude(written, path.display())
    }
}

impl Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdout => f.write_str("<stdout>"),
            Self::File(path) => path.display().fmt(f),
            Self::Memory(_) => f.write_str("<output>"),
        }
    }
}

/// A closed pipe is no failure: its reader has all that it wanted, as `head` does.
fn conclude(written: io::Result<()>, target: impl Display) -> Result<()> {
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::failure(
            format_args!("cannot write {target}: {cause}"),
        )),
        _ => Ok(()),
    }
}

/// Creates a folder and those above it, unless they exist.
pub(crate) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::io("create the folder", path, cause))
}
