//! From a module to bitcode: by our own writer, or else by the installed LLVM.

use std::fmt::Display;

use passmill_bitcode::Bitcode;
use passmill_ir::Module;
use passmill_ir::map::strip_debug_info;
use passmill_ir::schema::Versions;
use passmill_ir::verify::verify_module;

use super::Format;
use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result};
use crate::llvm::bitcode::{Wanted, assemble};
use crate::llvm::find_tool;

/// The contents of `file`.
pub(crate) fn to_bytes(module: &Module, format: Format, file: &str) -> Result<Vec<u8>> {
    if format == Format::Ll {
        return Ok(passmill_ir::text::to_bytes(module));
    }
    let mut bytes = Vec::new();
    (encode(module, file)?.write_to(&mut bytes)).map_err(Error::failure)?;
    Ok(bytes)
}

/// The bitcode for `file`.
pub(super) fn encode(module: &Module, file: &str) -> Result<Bitcode> {
    let llvm = passmill_bitcode::llvm_of(module);
    let through_llvm = |wanted| assemble(file, wanted, module).map(Bitcode::from);
    let refusal = |why: &dyn Display, help: &str| {
        let error = Diagnostic::error(why).at(Place::file(file));
        error.help(help).into_failure()
    };
    // A fork of LLVM may know what we do not.
    let or_refuse = |why: &dyn Display, help: &str| match find_tool("llvm-as", llvm) {
        Some(_) => {
            tracing::info!("{why}");
            through_llvm(Wanted::Exactly(llvm))
        }
        None => Err(refusal(why, help)),
    };
    if llvm > Versions::NEWEST {
        return through_llvm(match module.tables.dialect.stated_llvm {
            Some(_) => Wanted::Exactly(llvm),
            None => Wanted::AtLeast(llvm),
        });
    }
    if module.has_text_summary() {
        let why = format!("only `llvm-as` of LLVM {llvm} makes bitcode of a summary in text");
        return or_refuse(
            &why,
            "put it on PATH, or remove the lines that start with `^`",
        );
    }
    let records = &module.lto_records;
    if records.summary_block.is_some() && llvm < records.llvm {
        let message = format!("dropped the module summary, which LLVM {llvm} may not read");
        Diagnostic::warning(message).at(Place::file(file)).emit();
    }
    passmill_bitcode::write(module).or_else(|why| {
        let help = "name another LLVM with --llvm, or write text";
        match why.is_unknown() {
            true => or_refuse(&why, help),
            false => Err(refusal(&why, help)),
        }
    })
}

/// LLVM drops such information when it reads text, but may crash on it in bitcode.
pub(super) fn drop_invalid_debug_info(module: &mut Module) {
    // A pass may have mended it.
    if !verify_module(module).faults.is_empty() {
        strip_debug_info(module);
    }
}

/// For a module from `file` that is written as text.
pub(super) fn warn_of_lost_summary(module: &Module, file: &str) {
    if module.lto_records.summary_block.is_some() {
        let llvm = passmill_bitcode::llvm_of(module);
        Diagnostic::warning("the text lacks the module summary")
            .at(Place::file(file))
            .help(format_args!(
                "write bitcode, or put `llvm-dis` of LLVM {llvm} on PATH"
            ))
            .emit();
    }
}
