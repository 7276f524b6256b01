//! From an input to a verified module.

use passmill_ir::Module;
use passmill_ir::text::{self, ReadOptions};
use passmill_ir::verify::{retry_as_opaque, verify_module};

use super::{Threads, check};
use crate::diagnostic::{Diagnostic, Place, Severity};
use crate::error::{Error, Result};
use crate::files::{self, Contents, Input};
use crate::llvm::bitcode;
use crate::observe::Timings;

/// A verified module, and how it was read.
pub(crate) struct Read {
    pub(super) module: Module,
    pub(super) debug_info: check::DebugInfo,
    /// The input, unless it was bitcode.
    pub(super) text: Option<Contents>,
    /// The version of the LLVM that made text of it, if it was bitcode.
    pub(super) disassembled_by: Option<u32>,
    /// Whether it is large enough for threads to pay.
    pub(super) is_parallel: bool,
}

/// The text that a module was read from.
pub(super) struct Source {
    name: String,
    text: Contents,
}

impl Source {
    /// The `length` bytes at `offset`.
    pub(super) fn place(&self, offset: usize, length: usize) -> Place {
        Place::span(&self.name, &self.text, offset..offset + length)
    }

    pub(super) fn file(&self) -> Place {
        Place::file(&self.name)
    }

    fn diagnostic(&self, severity: Severity, found: &text::Diagnostic) -> Diagnostic {
        Diagnostic::new(severity, &found.message).at(self.place(found.offset, found.len))
    }

    fn syntax_error(&self, input: &Input, found: &text::Diagnostic) -> Error {
        match files::recognise(input.path(), &self.text) {
            Some((kind, advice)) => Diagnostic::error(format_args!("this is {kind}, not LLVM IR"))
                .at(self.file())
                .help(advice),
            None => self.diagnostic(Severity::Error, found),
        }
        .into_failure()
    }
}

/// Reads and verifies text or bitcode, and prints any warnings. `llvm` is the user's choice.
pub(crate) fn read_module(
    input: &Input,
    llvm: Option<u32>,
    threads: &Threads,
    timings: &mut Timings,
) -> Result<Read> {
    let mut source = Source {
        name: input.name.clone(),
        text: timings.time("load input", || input.read())?,
    };
    let check_unchanged = |text: &Contents| {
        text.check_unchanged()
            .map_err(|cause| input.unreadable(cause))
    };
    let mut disassembled_by = None;
    if bitcode::is_bitcode(&source.text) {
        let disassembled = timings.time("run llvm-dis", || {
            bitcode::disassemble(&input.name, &source.text, llvm)
        });
        check_unchanged(&source.text)?;
        let (text, version) = disassembled?;
        source = Source {
            name: format!("{input} (disassembled)"),
            text: Contents::Owned(text),
        };
        disassembled_by = Some(version);
    }

    let is_parallel = threads.share_module(source.text.len());
    let mut options = ReadOptions::default();
    options.llvm = llvm.or(disassembled_by);
    let parsed = timings.time("read IR", || text::read(&source.text, &options));
    check_unchanged(&source.text)?;
    let parsed = parsed.map_err(|found| source.syntax_error(input, &found))?;
    let (parsed, report) = timings.time("verify input", || {
        let report = verify_module(&parsed.module);
        retry_as_opaque(&source.text, &options, &parsed, &report).unwrap_or((parsed, report))
    });
    check_unchanged(&source.text)?;
    for warning in &parsed.warnings {
        source.diagnostic(Severity::Warning, warning).emit();
    }
    let debug_info = check::input(&parsed.module, &report, &source)?;
    let text = disassembled_by.is_none().then_some(source.text);
    Ok(Read {
        module: parsed.module,
        debug_info,
        text,
        disassembled_by,
        is_parallel,
    })
}
