//! Which files in a `--dump-dir` are passmill's, to replace and to remove. The folder may be `.`.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result};
use crate::files::{Claims, Output};

const FIRST_DUMP: &str = "000-input.ll";
pub(super) const SCRIPT: &str = "reproduce.sh";
pub(super) const CONFIG: &str = "reproduce.toml";

/// How each script of ours starts.
pub(super) const SCRIPT_START: &[u8] =
    b"#!/bin/sh\ncd -- \"$(dirname -- \"$0\")\" || exit\nunset PASSMILL_PLUGIN_PATH\nexec ";

/// Starts the last line of the first dump, which tells the next run what to remove.
const LIST_START: &str = "; The dumps beside this one are of the passes:";

/// The list is looked for in this many bytes at the end of the file.
const MAX_LIST: u64 = 64 << 10;

/// The folder for the dumps of one input.
pub(crate) struct DumpFolder {
    pub(super) path: PathBuf,
    /// The passes that may run.
    passes: BTreeSet<String>,
}

impl DumpFolder {
    pub(super) fn new(path: PathBuf, passes: BTreeSet<String>) -> Self {
        Self { path, passes }
    }

    /// The line that ends the first dump.
    pub(super) fn list(&self) -> String {
        let names = self.passes.iter();
        names.fold(format!("\n{LIST_START}"), |line, name| line + " " + name) + "\n"
    }

    /// Claims each file that the dumps may replace, and refuses if that is a user's own.
    pub(crate) fn claim(&self, claims: &mut Claims) -> Result<()> {
        claims.write(&Output::File(self.path.clone()), "the dump folder")?;
        let earlier = self.earlier_passes();
        let has_our_script = self.read(SCRIPT).starts_with(SCRIPT_START);
        for name in claims.names_in(&self.path) {
            let is_ours = if name == SCRIPT || name == CONFIG {
                has_our_script
            } else if self.is_dump(&name, earlier.as_ref()) {
                earlier.is_some()
            } else {
                continue;
            };
            let path = self.path.join(name);
            claims.write(&Output::File(path.clone()), "the dump")?;
            if !is_ours && path.symlink_metadata().is_ok() {
                let error = Error::usage(format_args!(
                    "`--dump-dir` would overwrite {}, which is not from an earlier run",
                    path.display()
                ));
                return Err(error.help("give the dumps a folder of their own"));
            }
        }
        Ok(())
    }

    /// Removes what an earlier run has left. The folder must have been claimed.
    pub(super) fn clear(&self) -> Result<()> {
        let earlier = self.earlier_passes();
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            let name = entry.file_name();
            if !self.is_dump(&name, earlier.as_ref()) {
                if pass_of(&name).is_some() {
                    Diagnostic::warning("this is named like a dump, but is none of this run")
                        .at(Place::file(entry.path().display()))
                        .emit();
                }
            } else if name != FIRST_DUMP {
                remove(&entry.path())?;
            }
        }
        // It goes last, since it says which the others are.
        remove(&self.path.join(FIRST_DUMP))?;
        self.remove_script()
    }

    pub(super) fn remove_script(&self) -> Result<()> {
        // The script vouches for the configuration.
        remove(&self.path.join(CONFIG))?;
        remove(&self.path.join(SCRIPT))
    }

    fn is_dump(&self, name: &OsStr, earlier: Option<&BTreeSet<String>>) -> bool {
        let is_listed =
            |pass| self.passes.contains(pass) || earlier.is_some_and(|it| it.contains(pass));
        name == FIRST_DUMP || pass_of(name).is_some_and(is_listed)
    }

    /// The passes of the run that has last dumped here, if one has.
    fn earlier_passes(&self) -> Option<BTreeSet<String>> {
        self.path.join(FIRST_DUMP).is_file().then(|| {
            let end = self.read(FIRST_DUMP);
            let last_line = end.lines().next_back().unwrap_or_default().to_str_lossy();
            let list = last_line.strip_prefix(LIST_START).unwrap_or_default();
            list.split_whitespace().map(str::to_owned).collect()
        })
    }

    /// The end of a file, which is all of a script, or nothing if it cannot be read.
    fn read(&self, name: &str) -> Vec<u8> {
        let read = |path: PathBuf| {
            let length = path.metadata().ok().filter(|it| it.is_file())?.len();
            let mut file = File::open(path).ok()?;
            let mut bytes = Vec::new();
            let start = SeekFrom::Start(length.saturating_sub(MAX_LIST));
            file.seek(start)
                .and_then(|_| file.read_to_end(&mut bytes))
                .ok()?;
            Some(bytes)
        };
        read(self.path.join(name)).unwrap_or_default()
    }
}

/// The `PASS` of `001-PASS.ll`.
fn pass_of(name: &OsStr) -> Option<&str> {
    let (run, pass) = name.to_str()?.strip_suffix(".ll")?.split_once('-')?;
    (run.len() >= 3 && run.bytes().all(|byte| byte.is_ascii_digit())).then_some(pass)
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("remove", path, cause))
        }
        _ => Ok(()),
    }
}
