//! Bitcode in and out, through `llvm-dis` and `llvm-as`.

use std::io::{self, Write};

use passmill_ir::Module;

use super::tool::{Call, Tool};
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
        (Some(chosen), _) => find("llvm-dis", Wanted::Exactly(chosen), file)?,
        (None, producer) => find("llvm-dis", Wanted::AtLeast(producer.unwrap_or(0)), file)?,
    };
    loop {
        // Typed pointers first: told to use opaque ones, LLVM would upgrade them.
        let attempt = |flag| convert(&tool, file, flag, |stdin| stdin.write_all(bitcode));
        let text = match [true, false].map(|is_typed| tool.pointer_flag(is_typed)) {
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
        tool = find("llvm-dis", Wanted::AtLeast(tool.version + 1), file).map_err(|_| error)?;
    }
}

/// Turns a module into the bitcode for `file`.
pub(crate) fn assemble(file: &str, wanted: Wanted, module: &Module) -> Result<Vec<u8>> {
    let tool = find("llvm-as", wanted, file)?;
    let pointers = tool.pointer_flag(module.tables.dialect.has_typed_pointers());
    // ThinLTO names a module's statics after its hash, and `llvm-as` drops the one in the text.
    let hash = module.has_text_summary().then_some("-module-hash");
    convert(&tool, file, pointers.into_iter().chain(hash), |stdin| {
        passmill_ir::text::write(module, stdin)
    })
}

fn find(name: &str, wanted: Wanted, file: &str) -> Result<Tool> {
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
    Ok(Tool { path, version })
}

/// Has the tool turn what `write` gives into the other form.
fn convert(
    tool: &Tool,
    file: &str,
    flags: impl IntoIterator<Item = &'static str>,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> Result<Vec<u8>> {
    // For a file of several modules, `llvm-dis` writes `-.0`, `-.1` and so on where it runs.
    let scratch = tempfile::tempdir().map_err(|cause| Error::scratch(cause).in_file(file))?;
    let call = Call {
        file,
        flags: &Vec::from_iter(flags),
        folder: Some(scratch.path()),
        timeout: None,
    };
    let (answer, tool) = (tool.run(&call, write)?, tool.path.display());
    if answer.output.is_empty() {
        let error = Diagnostic::error(format_args!("{tool} has not found exactly one module"));
        return Err((answer.quote(error, file))
            .help("if the file has several, take one with `llvm-modextract`")
            .into_failure());
    }
    if !answer.messages.is_empty() {
        let warning = Diagnostic::warning(format_args!("{tool} has a warning"));
        answer.quote(warning, file).emit();
    }
    Ok(answer.output)
}
