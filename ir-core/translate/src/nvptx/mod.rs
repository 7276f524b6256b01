//! What NVIDIA's GPUs need on the way down. On the way up, LLVM's readers upgrade all of it.

mod annotations;
mod barriers;

use passmill_ir::Module;

use crate::{Report, Route};

pub(crate) fn translate(module: &mut Module, route: &Route, report: &mut Report) {
    let triple = module.tables.header.triple.as_deref().unwrap_or_default();
    if triple.starts_with(b"nvptx") {
        annotations::annotate(&mut module.tables, route, report);
        annotations::state_version(&mut module.tables, route, report);
    }
    barriers::respell(module, route, report);
}
