//! The passes that a run can name.

use std::path::{Path, PathBuf};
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
    /// The canonical path of each library.
    libraries: Vec<PathBuf>,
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

impl Registry {
    /// A registry of the built-in plugins.
    pub(crate) fn new() -> Result<Self> {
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

    /// Adds the plugins of a library, unless it has been loaded already.
    pub(crate) fn load(&mut self, path: &Path, sha256: Option<&str>) -> Result<(), LoadError> {
        self.try_load(path, sha256).map_err(|refusal| LoadError {
            path: path.to_owned(),
            refusal,
        })
    }

    /// The passes, in the order of their plugins.
    pub(crate) fn passes(&self) -> impl Iterator<Item = &'static Pass> {
        self.passes.iter().copied()
    }

    pub(crate) fn pass(&self, name: &str) -> Option<&'static Pass> {
        self.passes().find(|pass| pass.name == name)
    }

    fn try_load(&mut self, path: &Path, sha256: Option<&str>) -> Result<(), Refusal> {
        let canonical = path.canonicalize()?;
        if self.libraries.contains(&canonical) {
            return sha256.map_or(Ok(()), |digest| inspect::check_file_digest(path, digest));
        }
        let symbols = inspect::entry_symbols(&canonical, sha256)?;
        let origin = Origin::File(path.to_owned());
        let label = printable(&format!("the plugin {origin}"));
        Watchdog::guard_one(&label, " while loading", self.timeout, || {
            let entries = entry::open(&canonical, &symbols)?;
            entries
                .iter()
                .try_for_each(|entry| self.add(entry, &origin))
        })?;
        self.libraries.push(canonical);
        Ok(())
    }

    fn add(&mut self, entry: &PluginEntry, origin: &Origin) -> Result<(), Refusal> {
        let (plugin, passes) = handshake::start(entry, origin, self.timeout)?;
        let clash = |what, name: &str, other: &Plugin| Refusal::Clash {
            what,
            name: name.to_owned(),
            other: match &other.origin {
                Origin::BuiltIn => format!("the built-in plugin `{}`", other.name),
                file => file.to_string(),
            },
        };
        if let Some(index) = self
            .plugins
            .iter()
            .position(|other| other.name == plugin.name)
        {
            let other = self.plugins[index];
            if other.origin != Origin::BuiltIn {
                return Err(clash("plugin", &plugin.name, other));
            }
            self.plugins.remove(index);
            self.passes.retain(|pass| !std::ptr::eq(pass.plugin, other));
        }
        for pass in passes {
            if let Some(other) = self.pass(&pass.name) {
                return Err(clash("pass", &pass.name, other.plugin));
            }
            self.passes.push(Box::leak(Box::new(pass)));
        }
        tracing::debug!("plugin {} {}: {origin}", plugin.name, plugin.version);
        self.plugins.push(plugin);
        Ok(())
    }
}
