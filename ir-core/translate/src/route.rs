//! Where a translation starts and ends.

use passmill_ir::schema::Versions;
use passmill_ir::{Body, Dialect, Module, Tables};
use rayon::prelude::*;

use crate::{PointerChoices, Report};

/// What each stage knows of the translation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    /// The module's dialect as it came.
    pub(crate) from: Dialect,
    /// The dialect that it gets, which is that of one LLVM.
    pub(crate) to: Dialect,
    /// What is left to choose about pointers.
    pub(crate) pointers: PointerChoices,
    /// Whether rayon's threads may be used.
    pub(crate) is_parallel: bool,
}

impl Route {
    /// The LLVM that is to read the module.
    #[inline]
    pub(crate) fn target(&self) -> u32 {
        self.to.max_llvm
    }

    /// Whether the target reads something.
    #[inline]
    pub(crate) fn has(&self, versions: impl Into<Versions>) -> bool {
        versions.into().contains(self.target())
    }

    /// Edits every body, and reports in module order.
    pub(crate) fn edit_bodies(
        &self,
        module: &mut Module,
        report: &mut Report,
        edit: impl Fn(&Tables, &mut Body, &mut Report) + Sync,
    ) {
        let tables = &*module.tables;
        let bodies = module.bodies.in_order_mut(tables);
        let edit_one = |body: &mut Body| {
            let mut own = Report::default();
            edit(tables, body, &mut own);
            own
        };
        let reports: Vec<Report> = match self.is_parallel {
            true => bodies.into_par_iter().map(edit_one).collect(),
            false => bodies.into_iter().map(edit_one).collect(),
        };
        reports.into_iter().for_each(|own| report.merge(own));
    }
}
