//! The passes that a run can name.

use std::path::{Path, PathBuf};
use std::ptr;
use std::time::Duration;

use passmill_abi::PluginEntry;

use super::watchdog::Watchdog;
use super::{Origin, Pass, Plugin, Refusal, built_in, entry, handshake, inspect};
use crate::diagnostic::printable;
use crate::error::{Error, Result};

/// The built-in plugins and those that have been loaded.
#[derive(Debug, Default)]
pub(crate) struct Registry {
    plugins: Vec<&'static Plugin>,
    passes: Vec<&'static Pass>,
    /// The canonical path of each library, and its plugins.
    libraries: Vec<(PathBuf, Vec<&'static Plugin>)>,
    timeout: Option<Duration>,
}

/// One line that names a library and says why it is refused.
#[derive(Debug, thiserror::Error)]
#[error("cannot load the plugin {}: {refusal}", path.display())]
pub(crate) struct LoadError {
    path: PathBuf,
    refusal: Refusal,
}

impl LoadError {
    /// Whether the file is a sound library without a plugin, such as one that a plugin links to.
    pub(crate) fn is_no_plugin(&self) -> bool {
        matches!(self.refusal, Refusal::NoEntry)
    }
}

impl Pass {
    /// `PLUGIN/PASS`, which names this pass whatever else is loaded.
    pub(crate) fn full_name(&self) -> String {
        format!("{}/{}", self.plugin.name, self.name)
    }
}

impl Registry {
    /// A registry of the built-in plugins.
    pub(crate) fn new() -> Result<Self> {
        if !crate::process::is_ours() {
            passmill_api::__private::leave_process_alone();
        }
        let mut registry = Self::default();
        for &header in built_in::HEADERS {
            // SAFETY: the header is a static of this binary.
            unsafe { entry::of_header(header) }
                .and_then(|entry| registry.add(entry, &Origin::BuiltIn))
                .map_err(|refusal| {
                    Error::failure(format!("a built-in plugin is broken: {refusal}"))
                })?;
        }
        Ok(registry)
    }

    /// Limits how long each library from now on may take to load, or to make or free an instance.
    pub(crate) fn with_timeout(self, timeout: Option<Duration>) -> Self {
        Self { timeout, ..self }
    }

    /// Adds the plugins of a library, unless it has been loaded already, and gives them.
    pub(crate) fn load(
        &mut self,
        path: &Path,
        sha256: Option<&str>,
    ) -> Result<Vec<&'static Plugin>, LoadError> {
        self.try_load(path, sha256).map_err(|refusal| LoadError {
            path: path.to_owned(),
            refusal,
        })
    }

    /// Adds a plugin that is part of the program.
    pub(crate) fn link_in(&mut self, entry: &'static PluginEntry) -> Result<()> {
        let added = self.add(entry, &Origin::LinkedIn).map(drop);
        added.map_err(|refusal| Error::usage(format!("cannot add a linked-in pass: {refusal}")))
    }

    /// The passes, in the order of their plugins.
    pub(crate) fn passes(&self) -> impl Iterator<Item = &'static Pass> {
        self.passes.iter().copied()
    }

    /// The passes that `PASS` or `PLUGIN/PASS` can mean. Loaded passes hide built-in ones, so that
    /// a new built-in pass changes nothing for those who have one of that name.
    pub(crate) fn named(&self, name: &str) -> Vec<&'static Pass> {
        let is_named = |pass: &&Pass| match name.rsplit_once('/') {
            Some((plugin, name)) => pass.plugin.name == plugin && pass.name == name,
            None => pass.name == name,
        };
        let (built_in, loaded): (Vec<_>, Vec<_>) = self
            .passes()
            .filter(is_named)
            .partition(|pass| pass.plugin.origin == Origin::BuiltIn);
        if loaded.is_empty() { built_in } else { loaded }
    }

    /// The pass's own name if that means it and no other, and else its full name.
    pub(crate) fn shortest_name(&self, pass: &Pass) -> String {
        match self.named(&pass.name)[..] {
            [only] if ptr::eq(only, pass) => pass.name.clone(),
            _ => pass.full_name(),
        }
    }

    fn try_load(
        &mut self,
        path: &Path,
        sha256: Option<&str>,
    ) -> Result<Vec<&'static Plugin>, Refusal> {
        let canonical = path.canonicalize()?;
        if let Some((_, plugins)) = self.libraries.iter().find(|(path, _)| *path == canonical) {
            sha256.map_or(Ok(()), |digest| inspect::check_file_digest(path, digest))?;
            return Ok(plugins.clone());
        }
        let symbols = inspect::entry_symbols(&canonical, sha256)?;
        let origin = Origin::File(path.to_owned());
        let label = printable(&format!("the plugin {origin}"));
        let plugins = Watchdog::guard_one(&label, " while loading", self.timeout, || {
            let entries = entry::open(&canonical, &symbols)?;
            let plugins = entries.iter().map(|entry| self.add(entry, &origin));
            plugins.collect::<Result<Vec<_>, _>>()
        })?;
        self.libraries.push((canonical, plugins.clone()));
        Ok(plugins)
    }

    fn add(
        &mut self,
        entry: &'static PluginEntry,
        origin: &Origin,
    ) -> Result<&'static Plugin, Refusal> {
        let (plugin, passes) = handshake::start(entry, origin, self.timeout)?;
        if let Some(index) = self
            .plugins
            .iter()
            .position(|other| other.name == plugin.name)
        {
            let other = self.plugins[index];
            if other.origin != Origin::BuiltIn {
                return Err(Refusal::Clash {
                    name: plugin.name.clone(),
                    other: other.origin.clone(),
                });
            }
            self.plugins.remove(index);
            self.passes.retain(|pass| !ptr::eq(pass.plugin, other));
        }
        for pass in passes {
            if !self.named(&pass.full_name()).is_empty() {
                let cause = format!("it has two passes named `{}`", pass.name);
                return Err(Refusal::Description(cause));
            }
            self.passes.push(pass);
        }
        tracing::debug!("plugin {} {}: {origin}", plugin.name, plugin.version);
        self.plugins.push(plugin);
        Ok(plugin)
    }
}
