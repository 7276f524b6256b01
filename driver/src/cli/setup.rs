//! The arguments that choose a configuration and plugins, and loading what they name.

use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use crate::config::{Config, ConfigFile};
use crate::error::{Error, Result};
use crate::files::is_wanted;
use crate::plugin::{Plugin, Registry};

/// Folders of plugins, separated as in `PATH`.
const PLUGIN_PATH_VARIABLE: &str = "PASSMILL_PLUGIN_PATH";

#[derive(clap::Args, Default)]
pub(super) struct PluginArgs {
    /// The configuration [default: $PASSMILL_CONFIG, else plugins.toml in the current folder]
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,

    /// Load a plugin; may be repeated
    #[arg(long = "plugin", value_name = "LIBRARY")]
    pub(super) plugins: Vec<PathBuf>,
}

/// The passes at hand, and the libraries that were loaded for them.
pub(super) struct Plugins {
    pub(super) registry: Registry,
    pub(super) libraries: Vec<PathBuf>,
}

impl PluginArgs {
    /// The passes that the arguments and the configuration offer.
    pub(super) fn registry(&self) -> Result<Registry> {
        let file = ConfigFile::find(self.config.as_deref())?;
        Ok(self.load(&Config::parse(file.as_ref())?, None)?.registry)
    }

    pub(super) fn load(&self, config: &Config, timeout: Option<Duration>) -> Result<Plugins> {
        let mut plugins = Plugins::built_in(timeout)?;
        // These come first, so that a digest is checked before any other route loads the file.
        for entry in &config.plugins {
            for plugin in plugins.load(&entry.library.path, entry.sha256.as_deref())? {
                if let Some(wanted) = &entry.version {
                    wanted.check_plugin(&plugin.name, &plugin.version)?;
                }
            }
        }
        self.plugins
            .iter()
            .try_for_each(|path| plugins.load(path, None).map(drop))?;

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
        for folder in env::split_paths(&env::var_os(PLUGIN_PATH_VARIABLE).unwrap_or_default()) {
            match libraries_in(&folder) {
                Ok(found) => paths.extend(found),
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
                Err(cause) => return Err(Error::usage(unreadable(&folder, cause))),
            }
        }
        paths
            .iter()
            .try_for_each(|path| plugins.load_if_plugin(path))?;
        Ok(plugins)
    }
}

impl Plugins {
    pub(super) fn built_in(timeout: Option<Duration>) -> Result<Self> {
        Ok(Self {
            registry: Registry::new()?.with_timeout(timeout),
            libraries: Vec::new(),
        })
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
