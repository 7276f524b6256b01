//! The locations in `!llvm.loop`. An old inliner left them in the callee, which a later LLVM takes
//! for broken debug info.

use passmill_ir::map::drop_loop_locations;
use passmill_ir::map::upgrades::subprogram_around;
use passmill_ir::schema::Feature;
use passmill_ir::{DiField, MdNode, Module, Str};
use rustc_hash::FxHashMap;

use crate::{Place, Report, Route};

pub(super) fn drop_foreign_locations(module: &mut Module, route: &Route, report: &mut Report) {
    if !route.loses(Feature::ForeignLoopLocation) {
        return;
    }
    route.edit_bodies(module, report, |tables, body, report| {
        let mut attachments = tables.symbol(body.function()).attachments.iter();
        let own = attachments.find(|it| it.kind == Str::DBG).map(|it| it.node);
        let mut known = FxHashMap::default();
        let is_foreign = |location: MdNode| {
            let outer = |&it: &MdNode| tables.md_node(it).field(DiField::InlinedAt)?.as_node();
            let chain = std::iter::successors(Some(location), outer).take(tables.md_node_count());
            chain
                .last()
                .and_then(|it| subprogram_around(tables, it, &mut known))
                != own
        };
        for branch in drop_loop_locations(tables, body, is_foreign) {
            report.dropped(
                Feature::ForeignLoopLocation.keyword(),
                Place::inst(body, branch),
            );
        }
    });
}
