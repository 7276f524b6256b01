//! Finding the configuration file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result};

/// The name of the configuration in the current folder.
pub(crate) const FILE_NAME: &str = "plugins.toml";

/// The environment variable that names a configuration.
pub(crate) const VARIABLE: &str = "PASSMILL_CONFIG";

/// A configuration that has been read, and not yet parsed.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct ConfigFile {
    pub(super) path: OsString,
    pub(super) text: String,
}

impl ConfigFile {
    /// A configuration that is in no file. Its relative paths start in the current folder.
    pub(crate) fn in_memory(text: String) -> Self {
        let path = "<configuration>".into();
        Self { path, text }
    }

    /// Reads the file that a `flag` or the variable names, or else the one in the current folder,
    /// if there is one.
    ///
    /// Parent folders are never searched, since the file names native code to run.
    pub(crate) fn find(flag: Option<&Path>) -> Result<Option<Self>> {
        let variable = env::var_os(VARIABLE).filter(|path| !path.is_empty());
        let variable = variable.map(PathBuf::from);
        let named = flag.or(variable.as_deref());
        let path = named.unwrap_or(Path::new(FILE_NAME));
        let bytes = match fs::read(path) {
            Ok(bytes) => bytes,
            Err(cause) if named.is_none() && cause.kind() == io::ErrorKind::NotFound => {
                return Ok(None);
            }
            Err(cause) => {
                let origin = match flag.is_none() && named.is_some() {
                    true => format!(", which {VARIABLE} names"),
                    false => String::new(),
                };
                return Err(Error::usage(format_args!(
                    "cannot read the configuration {}{origin}: {cause}",
                    path.display()
                )));
            }
        };
        let text = String::from_utf8(bytes).map_err(|error| {
            let at = error.utf8_error().valid_up_to();
            let place = Place::span(path.display(), error.as_bytes(), at..at);
            Diagnostic::error("TOML must be saved as UTF-8")
                .at(place)
                .into_usage()
        })?;
        let path = path.into();
        Ok(Some(Self { path, text }))
    }
}
