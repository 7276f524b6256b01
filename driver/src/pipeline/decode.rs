//! From bitcode to a verified module.

use std::io;

use passmill_bitcode::{ReadError, ReadOptions};
use passmill_ir::verify::{Report, verify_module};
use passmill_ir::{Module, text};

use super::check::{self, Excuses};
use super::read::{Read, Reading, Source};
use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result};
use crate::files::Contents;
use crate::llvm::{self, find_tool};

/// About how many times as long as bitcode its text is.
const TEXT_RATIO: usize = 5;
/// Text that is this many times as long is not worth printing for the line of a fault.
const MAX_TEXT_RATIO: usize = 200;
/// About how many times as much memory its IR takes, at most.
const MEMORY_RATIO: usize = 20;

/// One module of a file of bitcode.
pub(super) struct Encoded<'a> {
    /// What messages call it.
    pub(super) name: String,
    pub(super) source: passmill_bitcode::Source<'a>,
    /// The file, unless it has other modules too.
    whole: Option<&'a [u8]>,
}

/// The modules of the bitcode that is called `name`.
pub(super) fn modules<'a>(name: &str, bitcode: &'a [u8]) -> Result<Vec<Encoded<'a>>> {
    let sources = passmill_bitcode::modules(bitcode)
        .map_err(|error| unreadable(name, &error).into_failure())?;
    let whole = (sources.len() == 1).then_some(bitcode);
    let encoded = sources
        .into_iter()
        .zip(1..)
        .map(|(source, number)| Encoded {
            name: match whole {
                Some(_) => name.to_owned(),
                None => format!("{name} (module {number})"),
            },
            source,
            whole,
        });
    Ok(encoded.collect())
}

/// The error for a file of `count` modules, from a command that takes one.
pub(super) fn several_modules(name: &str, count: usize) -> Error {
    Diagnostic::error(format_args!("this bitcode has {count} modules, not one"))
        .at(Place::file(name))
        .help("take one with `llvm-modextract`; clang's `-fno-split-lto-unit` writes only one")
        .note("`passmill verify` takes it as it is")
        .into_failure()
}

fn unreadable(name: &str, error: &ReadError) -> Diagnostic {
    let what = match error.is_unsupported() {
        true => "cannot read this bitcode",
        false => "invalid bitcode",
    };
    Diagnostic::error(format_args!("{what}: {error}")).at(Place::file(name))
}

impl Reading<'_> {
    /// Reads and verifies a module that is a part of `file`.
    pub(super) fn decode(&mut self, encoded: &Encoded<'_>, file: &Contents) -> Result<Read> {
        let Encoded {
            name,
            source,
            whole,
        } = encoded;
        let stated = source.stated_llvm();
        let has_tool = |version| find_tool("llvm-dis", version).is_some();
        if let (Some(bitcode), Some(stated), Some(chosen)) = (whole, stated, self.llvm)
            && chosen > stated.max(*llvm::VERSIONS.start())
            && has_tool(chosen)
        {
            tracing::info!(
                "{name} is from LLVM {stated}, so the llvm-dis of LLVM {chosen} upgrades it"
            );
            return self.disassemble(encoded, bitcode, file);
        }

        let is_parallel = self.threads.share_module(source.size() * TEXT_RATIO);
        crate::process::expect_allocations(source.size() * MEMORY_RATIO);
        let mut options = ReadOptions::default();
        options.llvm = self.llvm;
        let parsed = (self.timings).time("read bitcode", || source.open(&options)?.finish());
        self.check_unchanged(file)?;
        let mut parsed = match (parsed, whole) {
            (Ok(parsed), Some(bitcode))
                if self.writes_text
                    && parsed.module.lto_records.summary_block.is_some()
                    && stated.is_some_and(has_tool) =>
            {
                tracing::info!("{name} has a summary, which only llvm-dis prints");
                return self.disassemble(encoded, bitcode, file);
            }
            (Ok(parsed), _) => parsed,
            (Err(error), Some(bitcode)) if error.is_unsupported() => {
                tracing::info!("{name} goes through llvm-dis: {error}");
                let ours = unreadable(name, &error).into_failure();
                return (self.disassemble(encoded, bitcode, file))
                    .map_err(|theirs| ours.and(theirs));
            }
            (Err(error), _) => return Err(unreadable(name, &error).into_failure()),
        };
        for warning in &parsed.warnings {
            Diagnostic::warning(warning).at(Place::file(name)).emit();
        }
        let report = (self.timings).time("verify input", || verify_module(&parsed.module));
        // The oldest LLVM that reads all of a fork's module writes nothing that the fork lacks.
        let dialect = &mut parsed.module.tables.dialect;
        report.readers.narrow(dialect);
        let llvm = *dialect.stated_llvm.get_or_insert(dialect.min_llvm);
        if let Some(producer) = source.producer() {
            tracing::info!("{name} is from {producer:.60}, and is read as LLVM {llvm}");
        }
        Ok(Read {
            excuses: show_faults(
                name,
                source.size(),
                &mut parsed.module,
                report,
                self.is_translated,
            )?,
            bitcode_llvm: Some(llvm),
            module: parsed.module,
            text: None,
            is_parallel,
        })
    }

    /// Reads what an installed `llvm-dis` makes of a file.
    fn disassemble(
        &mut self,
        encoded: &Encoded<'_>,
        bitcode: &[u8],
        file: &Contents,
    ) -> Result<Read> {
        let (name, stated, chosen) = (&encoded.name, encoded.source.stated_llvm(), self.llvm);
        let disassemble = || llvm::bitcode::disassemble(name, bitcode, stated, chosen);
        let disassembled = self.timings.time("run llvm-dis", disassemble);
        self.check_unchanged(file)?;
        let (text, version) = disassembled?;
        let mut read = self.parse(Source::disassembled(name, text), Some(version))?;
        (read.text, read.bitcode_llvm) = (None, Some(version));
        Ok(read)
    }
}

/// Shows the faults at their lines in the module's text, which is printed only for that.
fn show_faults(
    name: &str,
    size: usize,
    module: &mut Module,
    report: Report,
    is_translated: bool,
) -> Result<Excuses> {
    let is_blank = |report: &Report| report.faults.is_empty() && report.readers.unread.is_empty();
    if is_blank(&report) {
        return check::input(
            module,
            report,
            &Source::without_text(name),
            true,
            is_translated,
        );
    }
    let mut printed = Capped(Vec::new(), (1 << 20) + size * MAX_TEXT_RATIO);
    if text::write(module, &mut printed).is_err() {
        return check::input(
            module,
            report,
            &Source::without_text(name),
            true,
            is_translated,
        );
    }
    let source = Source::disassembled(name, printed.0);
    let options = text::ReadOptions {
        llvm: module.tables.dialect.stated_llvm,
        pointers: Some(module.tables.dialect.pointers),
    };
    match text::read(source.text(), &options) {
        Ok(mut again) => {
            let found = verify_module(&again.module);
            if found.is_valid() == report.is_valid() && !is_blank(&found) {
                return check::input(&mut again.module, found, &source, true, is_translated);
            }
        }
        // Text states types more than once, so its reader finds some faults itself.
        Err(found) if !report.is_valid() => return Err(source.error(&found)),
        Err(_) => {}
    }
    check::input(
        module,
        report,
        &Source::without_text(name),
        true,
        is_translated,
    )
}

/// Bytes, and how many there may be.
struct Capped(Vec<u8>, usize);

impl io::Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .write(&bytes[..bytes.len().min(self.1 - self.0.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
