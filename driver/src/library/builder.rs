//! Choosing what a mill loads.

use std::marker::PhantomData;
use std::path::PathBuf;

use passmill_abi::PluginEntry;
use passmill_api::__private::{self as sdk, ExportedPass, Plugin};
use passmill_api::{FunctionPass, ModulePass};

use super::error::reporting;
use super::mill::Loaded;
use super::workers::Workers;
use super::{Error, Mill};
use crate::config::{Config, ConfigFile};
use crate::error;
use crate::pipeline::Plan;
use crate::plugin::Plugins;

/// What a [`Mill`] is to load. It loads nothing else: neither the environment nor a
/// `plugins.toml` in the current folder counts.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    config: Option<Source>,
    plugins: Vec<PathBuf>,
    linked_in: Vec<&'static PluginEntry>,
    threads: usize,
}

#[derive(Clone, Debug)]
enum Source {
    File(PathBuf),
    Text(String),
}

impl Builder {
    /// Reads this `plugins.toml`, and loads the plugins that it names.
    pub fn config(mut self, path: impl Into<PathBuf>) -> Self {
        self.config = Some(Source::File(path.into()));
        self
    }

    /// The same for the text of one. Its relative paths start in the current folder.
    pub fn config_text(mut self, toml: impl Into<String>) -> Self {
        self.config = Some(Source::Text(toml.into()));
        self
    }

    /// Loads one more plugin, which then stays loaded until the process ends.
    pub fn plugin(mut self, library: impl Into<PathBuf>) -> Self {
        self.plugins.push(library.into());
        self
    }

    /// Adds a function pass that is linked into this program. It needs no `export_plugin!`.
    pub fn function_pass<P: FunctionPass>(mut self) -> Self {
        self.linked_in.push(sdk::entry::<OfFunctions<P>>());
        self
    }

    /// Adds a module pass that is linked into this program. It needs no `export_plugin!`.
    pub fn module_pass<P: ModulePass>(mut self) -> Self {
        self.linked_in.push(sdk::entry::<OfModule<P>>());
        self
    }

    /// With a `count` of 2 or more, gives the mill that many threads, which work on one large
    /// module at a time. All other work stays on the thread that calls. The output is the same.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = count;
        self
    }

    /// Loads the plugins, and checks the whole configuration against them.
    pub fn build(self) -> Result<Mill, Error> {
        let workers = Workers::start(self.threads).map_err(Error::early)?;
        let loaded = workers.run_alone(|| reporting(|_| self.load()));
        let (loaded, _) = loaded.map_err(Error::early)??;
        Ok(Mill::new(loaded, workers))
    }

    fn load(self) -> error::Result<Loaded> {
        let file = match self.config {
            Some(Source::File(path)) => ConfigFile::find(Some(&path))?,
            Some(Source::Text(text)) => Some(ConfigFile::in_memory(text)),
            None => None,
        };
        let config = Config::parse(file.as_ref())?;
        let mut plugins = Plugins::built_in(None)?;
        (self.linked_in.into_iter()).try_for_each(|entry| plugins.registry.link_in(entry))?;
        let registry = plugins.with(&config, &self.plugins, &[])?.registry;
        Plan::new(&[], &config, &[], &registry)?;
        Ok(Loaded { config, registry })
    }
}

/// The plugin of one linked-in function pass, which has the name of that pass.
struct OfFunctions<P>(PhantomData<P>);

impl<P: FunctionPass> Plugin for OfFunctions<P> {
    const CRATE_NAME: &str = P::NAME;
    const VERSION: &str = "";

    fn passes() -> Vec<ExportedPass> {
        vec![ExportedPass::function::<P>()]
    }
}

/// The same for a module pass.
struct OfModule<P>(PhantomData<P>);

impl<P: ModulePass> Plugin for OfModule<P> {
    const CRATE_NAME: &str = P::NAME;
    const VERSION: &str = "";

    fn passes() -> Vec<ExportedPass> {
        vec![ExportedPass::module::<P>()]
    }
}
