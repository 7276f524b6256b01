//! Typed and opaque pointers.

use passmill_ir::Module;

use crate::{Place, Report, Route};

/// The first stage: makes pointers opaque, if they are typed and the target's are not.
pub(crate) fn raise(module: &mut Module, route: &Route, report: &mut Report) {
    if module.tables.dialect.has_typed_pointers() && !route.to.has_typed_pointers() {
        report.refused("typed pointers cannot be made opaque", Place::MODULE);
    }
}

/// Gives pointers their pointees, if they are opaque and the target's are not.
pub(crate) fn lower(module: &mut Module, route: &Route, report: &mut Report) {
    if !module.tables.dialect.has_typed_pointers() && route.to.has_typed_pointers() {
        report.refused("opaque pointers cannot be made typed", Place::MODULE);
    }
}
