//! Loading all the plugins that a run names.

use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use super::{Plugin, Registry};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::files::is_wanted;

/// The passes at hand, and the libraries that were loaded for them.
pub(crate) struct Plugins {
    pub(crate) registry: Registry,
    pub(crate) libraries: Vec<PathBuf>,
}

impl Plugins {
    pub(crate) fn built_in(timeout: Option<Duration>) -> Result<Self> {
        Ok(Self {
            registry: Registry::new()?.with_timeout(timeout),
            libraries: Vec::new(),
        })
    }

    /// Adds the plugins of the configuration, the `libraries`, and those in any of the `folders`.
    pub(crate) fn with(
        mut self,
        config: &Config,
        libraries: &[PathBuf],
        folders: &[PathBuf],
    ) -> Result<Self> {
        // These come first, so that a digest is checked before any other route loads the file.
        for entry in &config.plugins {
            for plugin in self.load(&entry.library.path, entry.sha256.as_deref())? {
                if let Some(wanted) = &entry.version {
                    wanted.check_plugin(&plugin.name, &plugin.version)?;
                }
            }
        }
        libraries
            .iter()
            .try_for_each(|path| self.load(path, None).map(drop))?;

        let mut paths = Vec::new();
        let unreadable = |folder: &Path, cause| {
            format!(
                "cannot read the plugin folder {}: {cause}",
                folder.display()
            )
        };
        for folder in &config.plugin_dirs {
            let found = libraries_in(&folder.path);
            paths
                .extend(found.map_err(|cause| folder.span.error(unreadable(&folder.path, cause)))?);
        }
        // As in PATH a missing folder is passed over, but an empty entry is not the current one.
        for folder in folders {
            match libraries_in(folder) {
                Ok(found) => paths.extend(found),
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
                Err(cause) => return Err(Error::usage(unreadable(folder, cause))),
            }
        }
        paths
            .iter()
            .try_for_each(|path| self.load_if_plugin(path))?;
        Ok(self)
    }

    fn load(&mut self, path: &Path, sha256: Option<&str>) -> Result<Vec<&'static Plugin>> {
        let plugins = self.registry.load(path, sha256).map_err(Error::usage)?;
        self.libraries.push(path.to_owned());
        Ok(plugins)
    }

    /// Passes over a library that is no plugin, such as one that a plugin beside it depends on.
    fn load_if_plugin(&mut self, path: &Path) -> Result<()> {
        match self.registry.load(path, None) {
            Ok(_) => self.libraries.push(path.to_owned()),
            Err(refusal) if refusal.is_no_plugin() => tracing::info!("{refusal}"),
            Err(refusal) => return Err(Error::usage(refusal)),
        }
        Ok(())
    }
}

/// The shared libraries directly in `folder`, in the order of their names.
fn libraries_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| is_wanted(path.file_name().unwrap_or_default(), &["so", DLL_EXTENSION]));
    paths.sort();
    Ok(paths)
}
