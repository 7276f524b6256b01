//! From an input to a verified module.

use std::sync::OnceLock;

use passmill_bitcode::is_bitcode;
use passmill_ir::Module;
use passmill_ir::text::{self, ReadOptions};
use passmill_ir::verify::{retry_as_opaque, verify_module};

use super::{Format, Threads, check, decode};
use crate::diagnostic::{Diagnostic, Lines, Place, Severity};
use crate::error::{Error, Result};
use crate::files::{self, Container, Contents, Input};
use crate::observe::Timings;

/// About how many times the size of its text a module takes in memory.
const MEMORY_RATIO: usize = 2;

/// A verified module, and how it was read.
pub(crate) struct Read {
    pub(super) module: Module,
    pub(super) excuses: check::Excuses,
    /// The input, unless it was bitcode.
    pub(super) text: Option<Contents>,
    /// The LLVM that the module is for, if it was bitcode.
    pub(super) bitcode_llvm: Option<u32>,
    /// Whether it is large enough for threads to pay.
    pub(super) is_parallel: bool,
}

impl Read {
    /// The format of the input.
    pub(crate) fn format(&self) -> Format {
        self.bitcode_llvm.map_or(Format::Ll, |_| Format::Bc)
    }

    pub(crate) fn into_module(self) -> Module {
        self.module
    }

    /// A copy of all but the input's text.
    pub(super) fn copy(&self) -> Self {
        Self {
            module: self.module.clone(),
            excuses: self.excuses.clone(),
            text: None,
            ..*self
        }
    }
}

/// The text that a module was read from.
pub(super) struct Source {
    name: String,
    text: Contents,
    /// Found when the first message needs them.
    lines: OnceLock<Lines>,
}

impl Source {
    fn new(name: String, text: Contents) -> Self {
        let lines = OnceLock::new();
        Self { name, text, lines }
    }

    /// The text of the bitcode that is called `name`.
    pub(super) fn disassembled(name: &str, text: Vec<u8>) -> Self {
        Self::new(format!("{name} (disassembled)"), Contents::Owned(text))
    }

    pub(super) fn without_text(name: &str) -> Self {
        Self::new(name.to_owned(), Contents::Owned(Vec::new()))
    }

    pub(super) fn text(&self) -> &[u8] {
        &self.text
    }

    /// The `length` bytes at `offset`.
    pub(super) fn place(&self, offset: usize, length: usize) -> Place {
        if self.text.is_empty() {
            return self.file();
        }
        let lines = self.lines.get_or_init(|| Lines::of(&self.text));
        Place::span_among(&self.name, &self.text, lines, offset..offset + length)
    }

    pub(super) fn file(&self) -> Place {
        Place::file(&self.name)
    }

    fn diagnostic(&self, severity: Severity, found: &text::Diagnostic) -> Diagnostic {
        Diagnostic::new(severity, &found.message).at(self.place(found.offset, found.len))
    }

    pub(super) fn error(&self, found: &text::Diagnostic) -> Error {
        self.diagnostic(Severity::Error, found).into_failure()
    }

    fn syntax_error(&self, input: &Input, found: &text::Diagnostic) -> Error {
        match files::recognise(input.path(), &self.text) {
            Some((kind, advice)) => Diagnostic::error(format_args!("this is {kind}, not LLVM IR"))
                .at(self.file())
                .help(advice)
                .into_failure(),
            None => self.error(found),
        }
    }
}

/// The reading of one input. Warnings are printed on the way.
pub(crate) struct Reading<'a> {
    pub(crate) input: &'a Input,
    /// The user's choice.
    pub(crate) llvm: Option<u32>,
    /// Whether the module is to be written as text.
    pub(crate) writes_text: bool,
    /// Whether it will be translated, so that its own LLVM need not read it.
    pub(crate) is_translated: bool,
    pub(crate) threads: &'a Threads,
    pub(crate) timings: &'a mut Timings,
}

impl Reading<'_> {
    /// Reads and verifies text, or bitcode of one module.
    pub(crate) fn one_module(mut self) -> Result<Read> {
        let (input, file) = (self.input, self.load()?);
        if is_bitcode(&file) {
            return match &decode::modules(&input.name, &file)?[..] {
                [only] => self.decode(only, &file),
                all => Err(decode::several_modules(&input.name, all.len())),
            };
        }
        if let Some(container) = Container::open(input, &file)? {
            return Err(container.refusal(input));
        }
        self.parse_input(file)
    }

    /// Reads and verifies every module of an input, which may be a container, and gives the last.
    /// One that fails does not keep the others from being looked at.
    pub(crate) fn each_module(mut self) -> Result<Option<Read>> {
        let (input, file) = (self.input, self.load()?);
        let container = match is_bitcode(&file) {
            true => None,
            false => match Container::open(input, &file)? {
                None => return self.parse_input(file).map(Some),
                container => container,
            },
        };
        let files = match &container {
            Some(container) => (container.members.iter())
                .map(|member| decode::modules(&member.name, &member.bitcode))
                .collect(),
            None => vec![decode::modules(&input.name, &file)],
        };
        if files.len() > 1 {
            self.threads.share_module(file.len());
        }
        let (mut last, mut errors) = (None, Vec::new());
        for modules in files {
            for encoded in modules.map_err(|error| errors.push(error)).iter().flatten() {
                last = None;
                match self.decode(encoded, &file) {
                    Ok(read) => last = Some(read),
                    Err(error) => errors.push(error),
                }
            }
        }
        errors.into_iter().reduce(Error::and).map_or(Ok(last), Err)
    }

    fn load(&mut self) -> Result<Contents> {
        self.timings.time("load input", || self.input.read())
    }

    pub(super) fn check_unchanged(&self, file: &Contents) -> Result<()> {
        (file.check_unchanged()).map_err(|cause| self.input.unreadable(cause))
    }

    pub(super) fn parse_input(&mut self, text: Contents) -> Result<Read> {
        let name = self.input.name.clone();
        self.parse(Source::new(name, text), None)
    }

    /// Reads and verifies text, which `printer` has printed if that is known.
    pub(super) fn parse(&mut self, source: Source, printer: Option<u32>) -> Result<Read> {
        let is_parallel = self.threads.share_module(source.text.len());
        crate::process::expect_allocations(source.text.len() * MEMORY_RATIO);
        let options = ReadOptions {
            llvm: self.llvm.or(printer),
            ..ReadOptions::default()
        };
        let release = |offset| source.text.release_before(offset);
        let parsed = self.timings.time("read IR", || {
            text::read_with_progress(&source.text, &options, &release)
        });
        self.check_unchanged(&source.text)?;
        let parsed = parsed.map_err(|found| source.syntax_error(self.input, &found))?;
        let (mut parsed, report) = self.timings.time("verify input", || {
            let report = verify_module(&parsed.module);
            retry_as_opaque(&source.text, &options, &parsed, &report).unwrap_or((parsed, report))
        });
        self.check_unchanged(&source.text)?;
        for warning in &parsed.warnings {
            source.diagnostic(Severity::Warning, warning).emit();
        }
        Ok(Read {
            excuses: check::input(
                &mut parsed.module,
                report,
                &source,
                options.llvm.is_some(),
                self.is_translated,
            )?,
            module: parsed.module,
            text: Some(source.text),
            bitcode_llvm: None,
            is_parallel,
        })
    }
}
