//! Checks all the paths of a run against each other, before anything is written.

use std::ffi::OsString;
use std::fmt::Display;
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{self, Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use super::destination::{Destination, MAX_LINKS};
use super::foreign::holds_ir;
use super::{Input, Output};
use crate::error::{Error, Result};
use crate::process::stdout;

/// What two paths have in common if they lead to one file, through links of either kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FileId {
    Existing { device: u64, inode: u64 },
    Future(PathBuf),
}

impl FileId {
    /// Gives `None` for a device or a pipe, which any number of uses may share.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        if let Ok(found) = fs::metadata(path) {
            return Self::of_existing(&found);
        }
        // `new/../a.ll` is `a.ll` as soon as the folder has been made.
        let path = resolved(path);
        match fs::metadata(&path) {
            Ok(found) => Self::of_existing(&found),
            Err(_) => Some(Self::Future(path)),
        }
    }

    pub(super) fn of_input(input: &Input) -> Option<Self> {
        match input.path() {
            Some(path) => Self::of(path),
            None => Self::of_existing(&input.metadata().ok()?),
        }
    }

    fn of_stdout() -> Option<Self> {
        Self::of_existing(&stdout::open().ok()?.metadata().ok()?)
    }

    fn of_existing(found: &Metadata) -> Option<Self> {
        (found.is_file() || found.is_dir()).then(|| Self::Existing {
            device: found.dev(),
            inode: found.ino(),
        })
    }
}

/// An absolute path with no links and no `..`, of which any part may not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let mut rest = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    'links: for _ in 0..MAX_LINKS {
        let mut resolved = PathBuf::new();
        let mut components = rest.components();
        while let Some(component) = components.next() {
            match component {
                Component::ParentDir => _ = resolved.pop(),
                _ => resolved.push(component),
            }
            if let Ok(target) = fs::read_link(&resolved) {
                resolved.pop();
                rest = resolved.join(target).join(components.as_path());
                continue 'links;
            }
        }
        return resolved;
    }
    rest
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    /// Through an open descriptor.
    Append,
    Replace,
}

struct Claim {
    access: Access,
    /// What messages call this use of the file.
    role: String,
    /// The job whose input or output it is.
    job: Option<usize>,
}

impl Claim {
    fn goes_with(&self, other: &Self) -> bool {
        let is_in_place = self.job.is_some() && self.job == other.job;
        is_in_place || self.access == other.access && self.access != Access::Replace
    }
}

/// The files that a run is going to read and write. Each method fails if its file is also used in
/// a way that would lose something.
#[derive(Default)]
pub(crate) struct Claims {
    files: FxHashMap<FileId, Vec<Claim>>,
    /// The names of the files that do not exist yet, by their folder.
    future_names: FxHashMap<PathBuf, Vec<OsString>>,
    jobs: usize,
}

impl Claims {
    /// An input and its output, which alone may replace it.
    pub(crate) fn job(&mut self, input: &Input, output: &Output) -> Result<()> {
        self.jobs += 1;
        let job = Some(self.jobs);
        let claim = Claim {
            access: Access::Read,
            role: format!("the input {input}"),
            job,
        };
        self.add(FileId::of_input(input), claim)?;
        self.output(output, format!("the output {output} of {input}"), job)
    }

    /// A file that is only read. `role` is such as "the plugin".
    pub(crate) fn read(&mut self, path: &Path, role: &str) -> Result<()> {
        let claim = Claim {
            access: Access::Read,
            role: format!("{role} {}", path.display()),
            job: None,
        };
        self.add(FileId::of(path), claim)
    }

    /// A file that is written or removed, or a folder that is made.
    pub(crate) fn write(&mut self, output: &Output, role: impl Display) -> Result<()> {
        self.output(output, format!("{role} {output}"), None)
    }

    /// A file that `flag` writes besides IR.
    pub(crate) fn side_output(&mut self, output: &Output, flag: &str) -> Result<()> {
        self.write(output, flag)?;
        // In `--report *.ll` the first source is no input.
        if !output.is_stdout() && output.path().is_some_and(holds_ir) {
            let error = Error::usage(format_args!("{flag} would overwrite the IR in {output}"));
            return Err(error.help(format_args!(
                "the word after {flag} names the file to write"
            )));
        }
        Ok(())
    }

    /// The names in `folder`, with those that the claims so far will add.
    pub(crate) fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let folder = resolved(folder);
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let future = self.future_names.get(&folder).into_iter().flatten();
        let names = entries.map(|entry| entry.file_name());
        names.chain(future.cloned()).collect()
    }

    fn output(&mut self, output: &Output, role: String, job: Option<usize>) -> Result<()> {
        let (access, file) = match output.path().map(|path| (path, Destination::of(path))) {
            None | Some((_, Ok(Destination::Stdout))) => (Access::Append, FileId::of_stdout()),
            Some((path, Ok(Destination::Stream))) => (Access::Append, FileId::of(path)),
            Some((path, _)) => (Access::Replace, FileId::of(path)),
        };
        self.add(file, Claim { access, role, job })
    }

    fn add(&mut self, file: Option<FileId>, claim: Claim) -> Result<()> {
        let Some(file) = file else {
            return Ok(());
        };
        if let FileId::Future(path) = &file
            && let Some((folder, name)) = path.parent().zip(path.file_name())
        {
            let names = self.future_names.entry(folder.to_owned()).or_default();
            names.push(name.to_owned());
        }
        let earlier = self.files.entry(file).or_default();
        let Some(other) = earlier.iter().find(|other| !other.goes_with(&claim)) else {
            earlier.push(claim);
            return Ok(());
        };
        let (writer, victim) = match claim.access {
            Access::Read => (other, &claim),
            _ => (&claim, other),
        };
        Err(Error::usage(format_args!(
            "{} would overwrite {}",
            writer.role, victim.role
        )))
    }
}
