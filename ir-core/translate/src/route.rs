//! Where a translation starts and ends.

use std::fmt::Display;

use passmill_ir::schema::Versions;
use passmill_ir::{Body, Dialect, MdNode, MdNodeData, Module, Tables};
use rayon::prelude::*;

use crate::{PointerChoices, Report};

/// What each stage knows of the translation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    /// The module's dialect as it came.
    pub(crate) from: Dialect,
    /// The dialect that it gets, which may be that of several LLVMs.
    pub(crate) to: Dialect,
    /// What is left to choose about pointers.
    pub(crate) pointers: PointerChoices,
    /// Whether rayon's threads may be used.
    pub(crate) is_parallel: bool,
}

impl Route {
    /// The LLVM that is to read the module, or the oldest of them.
    #[inline]
    pub(crate) fn target(&self) -> u32 {
        *self.to.versions().start()
    }

    /// Whether the target reads something.
    #[inline]
    pub(crate) fn has(&self, versions: impl Into<Versions>) -> bool {
        self.to.all_read(versions)
    }

    /// Whether the module may have relied on something that the target lacks.
    #[inline]
    pub(crate) fn loses(&self, versions: impl Into<Versions> + Copy) -> bool {
        self.from.some_read(versions) && !self.has(versions)
    }

    /// Whether the target has something that the module's LLVM may have lacked.
    #[inline]
    pub(crate) fn gains(&self, versions: impl Into<Versions> + Copy) -> bool {
        !self.from.all_read(versions) && self.has(versions)
    }

    /// Whether exactly one of the two has something, whichever the module's LLVM was.
    pub(crate) fn crosses(&self, versions: impl Into<Versions> + Copy) -> bool {
        match self.has(versions) {
            true => !self.from.some_read(versions),
            false => self.from.all_read(versions),
        }
    }

    /// The cause of a refusal.
    pub(crate) fn lacks(&self, what: impl Display) -> String {
        format!("{} cannot express {what}", self.to.readers())
    }

    /// What `judge` makes of the nodes that it has something to say of, in the order of their ids.
    pub(crate) fn survey_nodes<T: Send>(
        &self,
        tables: &Tables,
        judge: impl Fn(MdNode, &MdNodeData) -> Option<T> + Sync,
    ) -> Vec<(MdNode, T)> {
        let judge_one = |index| {
            let node = tables.md_node_from_index(index)?;
            Some((node, judge(node, tables.md_node(node))?))
        };
        let indices = 0..tables.md_node_count();
        match self.is_parallel {
            true => indices.into_par_iter().filter_map(judge_one).collect(),
            false => indices.filter_map(judge_one).collect(),
        }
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
