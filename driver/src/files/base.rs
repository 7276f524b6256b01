//! Where below `--out-dir` the result of an input goes.

use std::path::{self, Component, Path, PathBuf};

use super::Input;
use crate::error::{Error, Result};

/// The folder whose tree the outputs repeat.
pub(crate) struct Base(PathBuf);

impl Base {
    pub(crate) fn named(folder: &Path) -> Result<Self> {
        resolved(folder).map(Self)
    }

    /// The deepest folder that holds all the `arguments`, which may be folders themselves.
    pub(crate) fn common_to(arguments: &[PathBuf]) -> Result<Self> {
        let mut base: Option<PathBuf> = None;
        for argument in arguments {
            let mut folder = resolved(argument)?;
            if !argument.is_dir() {
                folder.pop();
            }
            let pairs = base.as_ref().unwrap_or(&folder).iter().zip(&folder);
            base = Some(pairs.take_while(|(a, b)| a == b).map(|(a, _)| a).collect());
        }
        Ok(Self(base.unwrap_or_default()))
    }

    /// The path of `input` below this folder.
    pub(crate) fn path_to(&self, input: &Input) -> Result<PathBuf> {
        let nameless = || Error::usage("standard input has no name to give a file in a folder");
        let path = resolved(input.path().ok_or_else(nameless)?)?;
        match path.strip_prefix(&self.0) {
            Ok(relative) if !relative.as_os_str().is_empty() => Ok(relative.to_owned()),
            _ => Err(Error::usage(format_args!(
                "{input} is not below {}",
                self.0.display()
            ))),
        }
    }
}

/// An absolute path without `..`. It names the output only, so links need not be followed.
fn resolved(path: &Path) -> Result<PathBuf> {
    let absolute = path::absolute(path).map_err(|cause| Error::io("find", path, cause))?;
    let mut resolved = PathBuf::new();
    for component in absolute.components() {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(component),
        }
    }
    Ok(resolved)
}
