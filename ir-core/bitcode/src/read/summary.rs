//! The summary and the hash, which are kept as records.

use passmill_ir::{LtoRecords, SummaryRecord, Tables};

use super::context::Context;
use super::error::{Error, Result};
use super::layout::Layout;
use super::limits::Budget;
use crate::codes::{block, module, summary};

pub(super) fn read(
    context: &Context<'_>,
    layout: &Layout,
    string_table: &[u8],
    tables: &Tables,
    budget: &mut Budget,
) -> Result<LtoRecords> {
    let kinds = [block::SUMMARY, block::FULL_LTO_SUMMARY].into_iter();
    let span = kinds.flat_map(|kind| layout.blocks(kind)).next();
    let own = |code| layout.records.with_code(code).next().map(Box::from);
    let mut found = LtoRecords {
        llvm: context.llvm,
        summary_block: span.map(|span| span.kind),
        summary: Vec::new(),
        guids: own(module::GUIDS),
        hash: own(module::HASH),
    };
    let Some(span) = span else {
        return Ok(found);
    };
    context.stream.records(span, &mut Vec::new(), |record| {
        let (name, fields) = match (record.code, record.fields) {
            (summary::VIRTUAL_TABLES, &[offset, size, ref rest @ ..]) => {
                let name = (string_table.get(offset as usize..))
                    .and_then(|rest| rest.get(..size as usize))
                    .ok_or_else(|| Error::new("a type's name is outside the string table"))?;
                budget.spend(name.len())?;
                (Some(tables.intern(name)), rest)
            }
            (_, fields) => (None, fields),
        };
        found.summary.push(SummaryRecord {
            code: record.code,
            name,
            fields: fields.into(),
        });
        Ok(())
    })?;
    Ok(found)
}

/// Whether the symbols are in the order by which a summary that is written again names them.
pub(super) fn has_usual_order(layout: &Layout) -> bool {
    let kinds = [
        module::VARIABLE,
        module::FUNCTION,
        module::ALIAS,
        module::IFUNC,
    ];
    let rank = |(code, _, _)| kinds.iter().position(|&kind| kind == code);
    layout.records.iter().filter_map(rank).is_sorted()
}
