//! What one call is to do.

use std::ops::RangeInclusive;

use super::Input;
use crate::error::{Error, Result};
use crate::llvm;
use crate::pipeline::{self, Choice};

/// The form of an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// As in a `.ll` file.
    Text,
    /// As in a `.bc` file.
    Bitcode,
}

/// What one call of a [`Mill`](super::Mill) is to do. Each option means what the command's flag of
/// its name does, and wins over the configuration. Options are checked when they are used.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) choice: Choice,
    pub(super) translate_to: Option<u32>,
    format: Option<Format>,
    pub(super) remarks: bool,
    pub(super) only_needed: bool,
}

impl Options {
    /// Runs the pipeline `default`, and writes the input's format.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs this pipeline of the configuration.
    pub fn pipeline(mut self, name: impl Into<String>) -> Self {
        (self.choice.pipeline, self.choice.passes) = (Some(name.into()), None);
        self
    }

    /// Runs these passes in place of a pipeline. With none, a module is read, verified and written.
    pub fn passes(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names = names.into_iter().map(Into::into).collect();
        (self.choice.pipeline, self.choice.passes) = (None, Some(names));
        self
    }

    /// Sets one more option of a pass: `PASS.KEY=VALUE`, with a value in TOML or a plain string.
    pub fn set(mut self, setting: impl Into<String>) -> Self {
        self.choice.set.push(setting.into());
        self
    }

    /// Selects only the functions that match, as in `main,hot_*,!*.cold`. It may be repeated.
    pub fn functions(mut self, patterns: impl Into<String>) -> Self {
        self.choice.functions.push(patterns.into());
        self
    }

    /// States the major version of the LLVM that the input is for.
    pub fn llvm(mut self, version: u32) -> Self {
        self.choice.llvm = Some(version);
        self
    }

    /// States whether no other module calls into this one.
    pub fn whole_program(mut self, is_whole: bool) -> Self {
        self.choice.whole_program = Some(is_whole);
        self
    }

    /// States the layout to assume for a module that has none.
    pub fn data_layout(mut self, layout: impl Into<String>) -> Self {
        self.choice.data_layout = Some(layout.into());
        self
    }

    /// After the passes, translates the module for this major version of LLVM.
    pub fn translate_to(mut self, version: u32) -> Self {
        self.translate_to = Some(version);
        self
    }

    /// Writes this format, whatever the input's.
    pub fn format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    /// Whether to gather [`Report::remarks`](super::Report::remarks), which takes some time.
    pub fn remarks(mut self, are_wanted: bool) -> Self {
        self.remarks = are_wanted;
        self
    }

    /// Whether a link takes from the later inputs only what the first needs.
    pub fn only_needed(mut self, is_only_needed: bool) -> Self {
        self.only_needed = is_only_needed;
        self
    }

    /// The format of what is made of `input`.
    pub(super) fn format_for(&self, input: Input<'_>) -> pipeline::Format {
        match self.format {
            Some(Format::Text) => pipeline::Format::Ll,
            None if !passmill_bitcode::is_bitcode(input.bytes) => pipeline::Format::Ll,
            Some(Format::Bitcode) | None => pipeline::Format::Bc,
        }
    }

    pub(super) fn check_versions(&self) -> Result<()> {
        check_version(self.choice.llvm, llvm::VERSIONS, "read")?;
        check_version(self.translate_to, llvm::TARGETS, "translate for")
    }
}

fn check_version(version: Option<u32>, valid: RangeInclusive<u32>, verb: &str) -> Result<()> {
    match version.filter(|version| !valid.contains(version)) {
        None => Ok(()),
        Some(version) => Err(Error::usage(format_args!(
            "cannot {verb} LLVM {version}: expected a major version from {} to {}",
            valid.start(),
            valid.end()
        ))),
    }
}
