//! All that decides what the pipelines of a build do, for the tools that ask whether to build again.

use std::path::PathBuf;
use std::{env, fs};

use indexmap::IndexSet;
use sha2::{Digest, Sha256};

use super::run::BuildFlags;
use super::setup::PluginArgs;
use crate::config::{Config, ConfigFile};
use crate::error::{Error, Result};
use crate::launch::{FLAGS_VARIABLE, require_config};
use crate::pipeline::Choice;
use crate::programs::own_path;

/// The configuration, the plugins, and the files that the options of passes name.
pub(super) struct Reads(IndexSet<PathBuf>);

impl Reads {
    /// Loads the plugins and checks the pipelines.
    pub(super) fn find() -> Result<Self> {
        let config = Config::parse(ConfigFile::find(None)?.as_ref())?;
        let mut paths = IndexSet::from([require_config(&config)?.to_owned()]);
        BuildFlags::of_environment()?;
        let plugins = PluginArgs::default().load(&config, None)?;
        paths.extend(plugins.libraries);
        for position in config.bridge.positions() {
            let choice = Choice {
                pipeline: config.bridge.pipeline_at(position).map(str::to_owned),
                ..Choice::default()
            };
            let plan = choice.prepare(&config, &plugins.registry)?.plan;
            paths.extend(plan.files().map(PathBuf::from));
        }
        Ok(Self(paths))
    }

    /// Each path and that of passmill, with a zero byte after it.
    pub(super) fn list(self) -> Result<Vec<u8>> {
        let paths = self.0.into_iter().chain([own_path()?]);
        let terminated = |path: PathBuf| {
            path.into_os_string()
                .into_encoded_bytes()
                .into_iter()
                .chain([0])
        };
        Ok(paths.flat_map(terminated).collect())
    }

    /// It has no path and no time in it, so that machines can share a cache. Of passmill, which is
    /// large, it has the version and the size.
    pub(super) fn digest(self) -> Result<String> {
        let mut hash = Sha256::new();
        for path in &self.0 {
            let contents = fs::read(path).map_err(|cause| Error::io("read", path, cause))?;
            hash.update(Sha256::digest(contents));
        }
        let program = own_path()?;
        let found = (program.metadata()).map_err(|cause| Error::io("read", &program, cause))?;
        hash.update(format!("{} {} ", env!("CARGO_PKG_VERSION"), found.len()));
        hash.update(
            env::var_os(FLAGS_VARIABLE)
                .unwrap_or_default()
                .as_encoded_bytes(),
        );
        Ok(hash
            .finalize()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect())
    }
}
