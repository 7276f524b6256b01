//! The arguments that choose a configuration and plugins, and loading what they name.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use crate::config::{Config, ConfigFile};
use crate::error::Result;
pub(super) use crate::plugin::Plugins;
use crate::plugin::Registry;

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

impl PluginArgs {
    /// The passes that the arguments and the configuration offer.
    pub(super) fn registry(&self) -> Result<Registry> {
        let file = ConfigFile::find(self.config.as_deref())?;
        Ok(self.load(&Config::parse(file.as_ref())?, None)?.registry)
    }

    pub(super) fn load(&self, config: &Config, timeout: Option<Duration>) -> Result<Plugins> {
        let variable = env::var_os(PLUGIN_PATH_VARIABLE).unwrap_or_default();
        let folders: Vec<_> = env::split_paths(&variable).collect();
        Plugins::built_in(timeout)?.with(config, &self.plugins, &folders)
    }
}
