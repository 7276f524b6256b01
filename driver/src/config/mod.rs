//! `plugins.toml`: finding it, and reading it into checked values.
//!
//! The format is frozen: keys may be added, and none may change its meaning. Names of passes and
//! options depend on the plugins, so they keep their places here and the pipeline checks them.

mod bridge;
mod demangle;
mod file;
mod options;
mod pattern;
mod span;
mod step;
mod tree;
mod versions;

use std::path::{Path, PathBuf};

pub(crate) use bridge::{Bridge, Position};
pub(crate) use file::{ConfigFile, FILE_NAME, VARIABLE};
pub(crate) use options::{Options, Override};
pub(crate) use pattern::Patterns;
pub(crate) use span::{Name, Span};
pub(crate) use step::{Action, Conditions, OPT_TAKES_ALL, Pipeline, Step};
pub(crate) use versions::{Fit, LlvmRange, Requirement};

use crate::error::Result;
use crate::llvm;
use tree::{Node, Table};

/// The pipeline that runs unless another is named.
pub(crate) const DEFAULT_PIPELINE: &str = "default";

/// A configuration. The default one stands for having no file.
#[derive(Debug, Default)]
pub(crate) struct Config {
    pub(crate) path: Option<PathBuf>,
    pub(crate) plugin_dirs: Vec<PathEntry>,
    pub(crate) plugins: Vec<PluginEntry>,
    pub(crate) llvm: Option<u32>,
    pub(crate) translate_to: Option<u32>,
    pub(crate) whole_program: Option<bool>,
    pub(crate) data_layout: Option<Name>,
    pub(crate) bridge: Bridge,
    /// The `[pass.NAME]` tables.
    pub(crate) pass_options: Vec<(Name, Options)>,
    pub(crate) pipelines: Vec<Pipeline>,
}

/// A path that the file names, made relative to the current folder.
#[derive(Debug)]
pub(crate) struct PathEntry {
    pub(crate) path: PathBuf,
    pub(crate) span: Span,
}

/// A `[[plugin]]` table.
#[derive(Debug)]
pub(crate) struct PluginEntry {
    pub(crate) library: PathEntry,
    /// 64 hexadecimal digits in lower case.
    pub(crate) sha256: Option<String>,
    /// What the version of each plugin in the library must meet.
    pub(crate) version: Option<Requirement>,
}

impl Config {
    /// What the `file` says, or the defaults if there is none.
    pub(crate) fn parse(file: Option<&ConfigFile>) -> Result<Self> {
        let Some(ConfigFile { path, text }) = file else {
            return Ok(Self::default());
        };
        let (path, text) = (Path::new(path), text.clone());
        let root = Table::parse(&Span::of_file(path, text))?;
        // First, because a file for a newer passmill may have keys that this one does not know.
        if let Some((_, wanted)) = root.entry("passmill-version") {
            versions::check_passmill(wanted, env!("CARGO_PKG_VERSION"))?;
        }
        let [
            _,
            plugin_dirs,
            llvm,
            translate_to,
            whole_program,
            data_layout,
            bridge,
            plugin,
            pass,
            pipeline,
        ] = root.fields([
            "passmill-version",
            "plugin-dirs",
            "llvm",
            "translate-to",
            "whole-program",
            "data-layout",
            "bridge",
            "plugin",
            "pass",
            "pipeline",
        ])?;

        let pipelines = pipeline
            .map(step::read_pipelines)
            .transpose()?
            .unwrap_or_default();
        Ok(Self {
            path: Some(path.to_owned()),
            plugin_dirs: read_array(plugin_dirs, PathEntry::read)?,
            plugins: read_array(plugin, PluginEntry::read)?,
            llvm: llvm
                .map(|node| node.integer_in(llvm::VERSIONS))
                .transpose()?,
            translate_to: translate_to
                .map(|node| node.integer_in(llvm::TARGETS))
                .transpose()?,
            whole_program: whole_program.map(Node::boolean).transpose()?,
            data_layout: data_layout.map(Node::string).transpose()?,
            bridge: bridge
                .map(|node| Bridge::read(node, &pipelines))
                .transpose()?
                .unwrap_or_default(),
            pass_options: pass.map(read_pass_options).transpose()?.unwrap_or_default(),
            pipelines,
        })
    }
}

fn read_array<T>(node: Option<&Node>, read: impl Fn(&Node) -> Result<T>) -> Result<Vec<T>> {
    node.map_or(Ok(&[][..]), Node::array)?
        .iter()
        .map(read)
        .collect()
}

fn read_pass_options(node: &Node) -> Result<Vec<(Name, Options)>> {
    let read = |(name, node): &(Name, Node)| Ok((name.clone(), Options(node.table()?.clone())));
    node.table()?.0.iter().map(read).collect()
}

impl PathEntry {
    fn read(node: &Node) -> Result<Self> {
        let Name { text, span } = node.string()?;
        if text.is_empty() {
            return Err(span.error("a path cannot be empty"));
        }
        Ok(Self {
            path: span.folder().join(text),
            span,
        })
    }
}

impl PluginEntry {
    fn read(node: &Node) -> Result<Self> {
        let [path, sha256, version] = node.table()?.fields(["path", "sha256", "version"])?;
        let path = path.ok_or_else(|| node.span.error("a plugin needs a `path`"))?;
        let sha256 = sha256.map(Node::string).transpose()?;
        if let Some(Name { text, span }) = &sha256
            && (text.len() != 64 || !text.bytes().all(|digit| digit.is_ascii_hexdigit()))
        {
            return Err(span.error("expected the 64 hexadecimal digits of a SHA-256 digest"));
        }
        Ok(Self {
            library: PathEntry::read(path)?,
            sha256: sha256.map(|digest| digest.text.to_ascii_lowercase()),
            version: version.map(Requirement::read).transpose()?,
        })
    }
}

#[cfg(test)]
mod tests;
