//! The inputs that a command line names.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Contents;
use crate::error::{Error, Result};

/// A file of IR or bitcode, or standard input.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    /// What messages call it.
    pub(crate) name: String,
    path: Option<PathBuf>,
}

impl Input {
    /// The input that a command-line argument names; `-` is standard input.
    pub(crate) fn named(path: &Path) -> Self {
        match path == "-" {
            true => Self {
                name: "<stdin>".to_owned(),
                path: None,
            },
            false => Self {
                name: path.display().to_string(),
                path: Some(path.to_owned()),
            },
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn read(&self) -> Result<Contents> {
        let contents = match &self.path {
            Some(path) => Contents::of_file(path),
            None => Contents::of_stream(io::stdin()),
        };
        contents.map_err(|cause| Error::io("read", Path::new(&self.name), cause))
    }
}

impl Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// The inputs in `arguments`, where a folder stands for the `.ll` and `.bc` files below it, apart
/// from those below `skipped`.
pub(crate) fn find_inputs(arguments: &[PathBuf], skipped: Option<&Path>) -> Result<Vec<Input>> {
    let skipped = skipped.and_then(|folder| folder.canonicalize().ok());
    let mut inputs = Vec::new();
    for argument in arguments {
        if argument == "-" || !argument.is_dir() {
            inputs.push(Input::named(argument));
            continue;
        }
        let found_before = inputs.len();
        let walk = WalkDir::new(argument)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        let is_skipped = |path: &Path| skipped.is_some() && path.canonicalize().ok() == skipped;
        for entry in
            walk.filter_entry(|entry| !(entry.file_type().is_dir() && is_skipped(entry.path())))
        {
            let entry = entry.map_err(Error::failure)?;
            let is_ir = entry
                .path()
                .extension()
                .is_some_and(|found| found == "ll" || found == "bc");
            if is_ir && !entry.file_type().is_dir() {
                inputs.push(Input::named(entry.path()));
            }
        }
        if inputs.len() == found_before {
            return Err(Error::failure(format_args!(
                "{} holds no .ll or .bc file",
                argument.display()
            )));
        }
    }
    if inputs.iter().filter(|input| input.path.is_none()).count() > 1 {
        return Err(Error::usage("standard input can be read only once"));
    }
    Ok(inputs)
}
