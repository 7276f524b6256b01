//! Bitcode in and out, through `llvm-dis` and `llvm-as`.

use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use passmill_ir::Module;

use super::{VERSIONS, find_oldest_tool};
use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result};

/// Which installed LLVM to use.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Wanted {
    /// The one that the user named.
    Exactly(u32),
    /// The one that produced the input, else the nearest newer one.
    AtLeast(u32),
}

/// Turns the `bitcode` of `file` into text, and says which LLVM's text it is.
pub(crate) fn disassemble(
    file: &str,
    bitcode: &[u8],
    producer: Option<u32>,
    chosen: Option<u32>,
) -> Result<(Vec<u8>, u32)> {
    let mut tool = match (chosen, producer) {
        (Some(chosen), _) => Tool::find("llvm-dis", Wanted::Exactly(chosen), file)?,
        (None, producer) => Tool::find("llvm-dis", Wanted::AtLeast(producer.unwrap_or(0)), file)?,
    };
    loop {
        // Typed pointers first: told to use opaque ones, LLVM would upgrade them.
        let attempt = |flag| tool.run(file, flag, |stdin| stdin.write_all(bitcode));
        let text = match [true, false].map(|is_typed| pointer_flag(tool.version, is_typed)) {
            [typed, opaque] if typed != opaque => attempt(typed).or_else(|_| attempt(opaque)),
            [flag, _] => attempt(flag),
        };
        let error = match text {
            Ok(text) => return Ok((text, tool.version)),
            Err(error) => error,
        };
        if chosen.is_some() || producer.is_some() {
            return Err(error);
        }
        // A fork that states no version of LLVM: the oldest one that reads it is the nearest.
        tool =
            Tool::find("llvm-dis", Wanted::AtLeast(tool.version + 1), file).map_err(|_| error)?;
    }
}

/// Turns a module into the bitcode for `file`.
pub(crate) fn assemble(file: &str, wanted: Wanted, module: &Module) -> Result<Vec<u8>> {
    let tool = Tool::find("llvm-as", wanted, file)?;
    let pointers = pointer_flag(tool.version, module.tables.dialect.has_typed_pointers());
    // ThinLTO names a module's statics after its hash, and `llvm-as` drops the one in the text.
    let hash = module.has_text_summary().then_some("-module-hash");
    tool.run(file, pointers.into_iter().chain(hash), |stdin| {
        passmill_ir::text::write(module, stdin)
    })
}

/// The flag that makes the versions with both kinds of pointer keep the module's kind.
fn pointer_flag(version: u32, is_typed: bool) -> Option<&'static str> {
    match (version, is_typed) {
        (13, false) => Some("-force-opaque-pointers"),
        (14 | 15, false) => Some("-opaque-pointers"),
        (15 | 16, true) => Some("-opaque-pointers=0"),
        _ => None,
    }
}

struct Tool {
    path: PathBuf,
    version: u32,
}

impl Tool {
    fn find(name: &str, wanted: Wanted, file: &str) -> Result<Self> {
        let (versions, or_later) = match wanted {
            Wanted::Exactly(version) => (version..=version, ""),
            Wanted::AtLeast(version) => (
                version.max(*VERSIONS.start())..=*VERSIONS.end(),
                " or later",
            ),
        };
        let oldest = *versions.start();
        let (version, path) = find_oldest_tool(name, versions).ok_or_else(|| {
            Diagnostic::error(format_args!("this bitcode needs `{name}` of LLVM {oldest}{or_later}, and PATH has none"))
                .at(Place::file(file))
                .help(format_args!("install it (`apt install llvm-{oldest}`, `brew install llvm@{oldest}`), or use text IR, which needs no LLVM"))
                .into_failure()
        })?;
        Ok(Self { path, version })
    }

    /// Runs the tool on what `write` gives.
    fn run(
        &self,
        file: &str,
        flags: impl IntoIterator<Item = &'static str>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Vec<u8>> {
        tracing::info!("running {} for {file}", self.path.display());
        let cannot_run = |cause| Error::io("run", Path::new(&self.path), cause);
        // For a file of several modules, `llvm-dis` writes `-.0`, `-.1` and so on where it runs.
        let scratch = tempfile::tempdir().map_err(|cause| Error::scratch(cause).in_file(file))?;
        // A pipe to a tool that has ended would raise SIGPIPE in the library's host.
        let stdin = tempfile::tempfile_in(&scratch).and_then(|mut stdin| {
            write(&mut stdin)?;
            stdin.rewind().map(|()| stdin)
        });
        let output = Command::new(std::path::absolute(&self.path).map_err(cannot_run)?)
            .current_dir(&scratch)
            .args(flags)
            .args(["-", "-o", "-"])
            .stdin(stdin.map_err(|cause| Error::scratch(cause).in_file(file))?)
            .output()
            .map_err(cannot_run)?;

        let said = String::from_utf8_lossy(&output.stderr);
        let report = |diagnostic: Diagnostic| {
            said.lines()
                .take(10)
                .fold(diagnostic.at(Place::file(file)), Diagnostic::note)
        };
        let tool = self.path.display();
        if !output.status.success() {
            return Err(report(Diagnostic::error(format_args!(
                "{tool} failed ({})",
                output.status
            )))
            .into_failure());
        }
        if output.stdout.is_empty() {
            let error = Diagnostic::error(format_args!("{tool} has not found exactly one module"));
            return Err(report(error)
                .help("if the file has several, take one with `llvm-modextract`")
                .into_failure());
        }
        if !said.is_empty() {
            report(Diagnostic::warning(format_args!("{tool} has a warning"))).emit();
        }
        Ok(output.stdout)
    }
}
