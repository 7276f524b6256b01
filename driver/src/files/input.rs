//! The inputs that a command line names.

use std::fmt::{self, Display};
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Contents, FileId, Output, search};
use crate::error::{Error, Result};

/// How the names of inputs end.
pub(super) const IR_EXTENSIONS: [&str; 2] = ["ll", "bc"];

/// IR or bitcode in a file, on standard input or in memory.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    /// What messages call it.
    pub(crate) name: String,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    Stdin,
    File(PathBuf),
    Memory(Arc<[u8]>),
}

impl Input {
    /// The input that a command-line argument names; `-` is standard input.
    pub(crate) fn named(path: &Path) -> Self {
        match path.as_os_str() == "-" {
            true => Self {
                name: "<stdin>".to_owned(),
                origin: Origin::Stdin,
            },
            false => Self {
                name: path.display().to_string(),
                origin: Origin::File(path.to_owned()),
            },
        }
    }

    pub(crate) fn in_memory(name: &str, bytes: &[u8]) -> Self {
        Self {
            name: name.to_owned(),
            origin: Origin::Memory(bytes.into()),
        }
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        matches!(self.origin, Origin::Memory(_))
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            Origin::Stdin | Origin::Memory(_) => None,
        }
    }

    pub(crate) fn read(&self) -> Result<Contents> {
        let contents = match &self.origin {
            Origin::File(path) => Contents::of_file(path, &self.name),
            Origin::Stdin => Contents::of_stream(io::stdin()),
            Origin::Memory(bytes) => Contents::of_memory(bytes.clone()),
        };
        contents.map_err(|cause| self.unreadable(cause))
    }

    pub(crate) fn unreadable(&self, cause: io::Error) -> Error {
        Error::io("read", Path::new(&self.name), cause)
    }

    /// Whether writing `output` may remove the only copy of this input. A pipe may come from it.
    pub(crate) fn may_be_lost_to(&self, output: &Output) -> bool {
        let own = FileId::of_input(self);
        own.is_none() || own == output.path().and_then(FileId::of)
    }

    /// Whether this is a file that some users may not read.
    pub(crate) fn is_private(&self) -> bool {
        let path = self.path().unwrap_or(Path::new("/dev/stdin"));
        // Such a list can also shut a user out.
        let has_list = || {
            matches!(
                xattr::get_deref(path, "system.posix_acl_access"),
                Ok(Some(_))
            )
        };
        self.metadata()
            .is_ok_and(|found| found.is_file() && (found.mode() & 0o044 != 0o044 || has_list()))
    }

    pub(super) fn metadata(&self) -> io::Result<std::fs::Metadata> {
        match &self.origin {
            Origin::File(path) => path.metadata(),
            Origin::Stdin => File::from(io::stdin().as_fd().try_clone_to_owned()?).metadata(),
            Origin::Memory(_) => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

impl Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// The inputs in `arguments`, where a folder stands for the `.ll` and `.bc` files below it, apart
/// from those in the `skipped` folders.
pub(crate) fn find_inputs(arguments: &[PathBuf], skipped: &[&Path]) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for argument in arguments {
        if argument.as_os_str() == "-" || !argument.is_dir() {
            inputs.push(Input::named(argument));
            continue;
        }
        let found = search(argument, &IR_EXTENSIONS, skipped).map_err(Error::failure)?;
        inputs.extend(found.iter().map(|path| Input::named(path)));
        if found.is_empty() {
            return Err(Error::failure(format_args!(
                "{} holds no .ll or .bc file",
                argument.display()
            )));
        }
    }
    if inputs.iter().filter(|input| input.path().is_none()).count() > 1 {
        return Err(Error::usage("standard input can be read only once"));
    }
    Ok(inputs)
}
