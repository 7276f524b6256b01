//! The data layout. A back end goes by its own, whatever the module states, so wherever that
//! differs from the stated one, sizes, offsets and alignments are spelled out.

mod accesses;
mod arguments;
mod shapes;
mod variables;

use passmill_ir::data_layout::DataLayout;
use passmill_ir::schema::{Feature, layout_for, layout_parts};
use passmill_ir::{Module, Tables};

use crate::{Place, Report, Route};
use shapes::Shapes;

/// What each rewrite of this stage is reported as.
const PINNED: &str = "a use of a type that the target lays out differently";
/// The cause of a refusal.
const UNPINNED: &str =
    "the target lays out this type differently, and its layout cannot be spelled out";

pub(crate) fn translate(module: &mut Module, route: &Route, report: &mut Report) {
    arguments::refuse_other_registers(module, route, report);
    let tables = &mut module.tables;
    let Some(old) = tables.header.data_layout.clone() else {
        return;
    };
    let new = target_layout(tables, &old, route);
    let (Ok(before), Ok(after)) = (DataLayout::parse(&old), DataLayout::parse(&new)) else {
        return;
    };
    if new != old {
        report.rewritten("the data layout", Place::MODULE);
        tables.header.data_layout = Some(new);
    } else if !route.crosses(Feature::PaddedVectorAlignment) {
        return;
    }
    if let Some(shapes) = Shapes::compare(tables, route, before, after, report) {
        variables::pin(module, route, &shapes, report);
        route.edit_bodies(module, report, |tables, body, report| {
            accesses::pin(tables, body, &shapes, report);
        });
    }
}

fn target_layout(tables: &Tables, stated: &[u8], route: &Route) -> Vec<u8> {
    let triple = tables.header.triple.as_deref().unwrap_or_default();
    let [stated, triple] = [stated, triple].map(String::from_utf8_lossy);
    // An upgrade adds to `i64:64`. LLVM's own would cut this longer spelling in two.
    let short = stated.replace("-i64:64:64", "-i64:64");
    let layout = match layout_for(&short, &triple, route.target()) {
        same if same == short => layout_for(&stated, &triple, route.target()),
        changed => changed,
    };
    // These say how code is aligned, where new variables go, and how vectors are aligned.
    let is_kept = |&(part, versions): &(&[u8], _)| {
        route.has(versions) || !matches!(part, [b'F' | b'G', ..] | b"ve")
    };
    let parts = layout_parts(layout.as_bytes()).filter(is_kept);
    parts.map(|(part, _)| part).collect::<Vec<_>>().join(&b'-')
}
