//! The summary that a module was read with.
//!
//! Symbols are numbered as LLVM numbers them, so its records hold as they are.

use super::bits::BitWriter;
use super::numbering::Numbering;

/// Writes the block, if there is one. The names in it are added to the string table.
pub(super) fn write(numbering: &Numbering<'_>, strings: &mut Vec<u8>, out: &mut BitWriter) {
    let module = numbering.module;
    let Some(block) = numbering.lto_records().and_then(|it| it.summary_block) else {
        return;
    };
    let open = out.enter(block, 2);
    for record in &module.lto_records.summary {
        let Some(name) = record.name.map(|name| module.tables.bytes(name)) else {
            out.record(record.code, &record.fields);
            continue;
        };
        let place = [strings.len() as u64, name.len() as u64];
        strings.extend_from_slice(name);
        out.record(record.code, &[&place, &*record.fields].concat());
    }
    out.end(open);
}
