//! Typed-pointer modules that are valid only without their pointee types.

use super::{FaultKind, Report, verify_module};
use crate::PointerStyle;
use crate::text::{Diagnostic, Parsed, ReadOptions, read};

/// Reads `source` again with opaque pointers, as LLVM does from version 15, if `parsed` has typed
/// ones and `report` finds it invalid. Gives the new module, with a warning that says why, and
/// its report, provided that it is valid.
pub fn retry_as_opaque(
    source: &[u8],
    options: &ReadOptions,
    parsed: &Parsed,
    report: &Report,
) -> Option<(Parsed, Report)> {
    let fault = report
        .faults
        .iter()
        .find(|fault| fault.kind == FaultKind::Invalid)?;
    if !parsed.module.tables.dialect.has_typed_pointers() || options.pointers.is_some() {
        return None;
    }
    let options = ReadOptions {
        pointers: Some(PointerStyle::Opaque),
        ..options.clone()
    };
    let mut opaque = read(source, &options).ok()?;
    let report = Some(verify_module(&opaque.module)).filter(Report::is_valid)?;
    opaque.warnings.push(Diagnostic {
        offset: fault.offset.unwrap_or(0) as usize,
        len: 0,
        message: format!("{}, so all pointers are read as opaque", fault.message),
    });
    opaque.warnings.sort_by_key(|warning| warning.offset);
    Some((opaque, report))
}
