//! Float literals. LLVM 23 spells them in a new way, and still reads the old one.

mod classic;
mod digits;
mod modern;

use crate::schema::{Feature, Versions};
use crate::{Dialect, FloatKind};

/// The bits of a literal in the format `kind`, and the LLVMs that read it.
pub(super) fn parse(literal: &[u8], kind: FloatKind) -> Option<(u128, Versions)> {
    let literal = std::str::from_utf8(literal).ok()?;
    match classic::parse(literal, kind) {
        Some(bits) => Some((bits, Versions::ALL)),
        None => Some((
            modern::parse(literal, kind)?,
            Feature::FloatLiterals.versions(),
        )),
    }
}

/// Appends a float as the module's LLVM prints it.
pub(super) fn print(out: &mut Vec<u8>, bits: u128, kind: FloatKind, dialect: Dialect) {
    match dialect.all_read(Feature::FloatLiterals) {
        true => out.extend(modern::spell(bits, kind).bytes()),
        false => classic::print(out, bits, kind),
    }
}
