//! Where the nodes are that the input did not number.

use std::sync::{Arc, OnceLock};

use super::{DebugLoc, MdField, MdKind, MdNode, MdNodeData};
use crate::Tables;

pub(super) const PAGE_LEN: usize = 32;
/// Batches stop here, which leaves ids for the passes.
const MAX_NODES: usize = 1 << 26;

type Page = [OnceLock<MdNodeData>; PAGE_LEN];

/// Slots in pages. A thread takes a whole page and fills it, so threads share next to nothing.
#[derive(Default)]
pub(super) struct Store {
    pages: boxcar::Vec<Arc<Page>>,
}

impl Clone for Store {
    /// Full pages are shared until a node in one is edited. Others may be filled through `&self`.
    fn clone(&self) -> Self {
        let copy = |(_, page): (usize, &Arc<Page>)| match page.iter().all(|it| it.get().is_some()) {
            true => Arc::clone(page),
            false => Arc::new(Page::clone(page)),
        };
        Self {
            pages: self.pages.iter().map(copy).collect(),
        }
    }
}

/// Positions in one page.
pub(super) type Slots = std::ops::Range<usize>;

impl Store {
    /// One more than the last position that may be in use.
    pub(super) fn end(&self) -> usize {
        self.pages.count() * PAGE_LEN
    }

    #[inline]
    pub(super) fn get(&self, position: usize) -> Option<&MdNodeData> {
        self.pages.get(position / PAGE_LEN)?[position % PAGE_LEN].get()
    }

    pub(super) fn get_mut(&mut self, position: usize) -> Option<&mut MdNodeData> {
        Arc::make_mut(self.pages.get_mut(position / PAGE_LEN)?)[position % PAGE_LEN].get_mut()
    }

    #[inline]
    pub(super) fn fill(&self, position: usize, data: MdNodeData) {
        let was_free = self.pages[position / PAGE_LEN][position % PAGE_LEN].set(data);
        assert!(was_free.is_ok(), "a node is given its contents once");
    }

    pub(super) fn take_page(&self) -> Slots {
        let page = Arc::new([const { OnceLock::new() }; PAGE_LEN]);
        let first = self.pages.push(page) * PAGE_LEN;
        first..first + PAGE_LEN
    }
}

/// Adds nodes that are known to be new, with no lock and no look-up. After it is dropped they are
/// found as uniqued nodes like any others.
pub struct MdBatch<'a> {
    tables: &'a Tables,
    free: Slots,
    pages: Vec<Slots>,
}

impl<'a> MdBatch<'a> {
    /// A batch for one thread. Each wastes up to 2 KiB, so keep it for many nodes.
    pub fn new(tables: &'a Tables) -> Self {
        Self {
            tables,
            free: 0..0,
            pages: Vec::new(),
        }
    }

    /// The id of a node that is an empty tuple until it is filled, unless ids have run out.
    #[inline]
    pub fn reserve(&mut self) -> Option<MdNode> {
        let table = &self.tables.metadata;
        if self.free.is_empty() {
            if self.tables.md_node_count() >= MAX_NODES {
                return None;
            }
            self.free = table.added.take_page();
            self.pages.push(self.free.clone());
        }
        self.free.start += 1;
        Some(table.added_node(self.free.start - 1))
    }

    /// Gives its contents to a node that this batch has reserved and not filled.
    #[inline]
    pub fn fill(&mut self, node: MdNode, kind: MdKind, is_distinct: bool, fields: &[MdField]) {
        let data = MdNodeData::new(kind, is_distinct, fields);
        self.tables.metadata.fill(node, data);
    }

    /// Like [`fill`](Self::fill), for a `DILocation`.
    #[inline]
    pub fn fill_location(&mut self, node: MdNode, is_distinct: bool, location: DebugLoc) {
        let data = MdNodeData::of_location(location, is_distinct);
        self.tables.metadata.fill(node, data);
    }
}

impl Drop for MdBatch<'_> {
    fn drop(&mut self) {
        self.tables.metadata.index_later(&mut self.pages);
    }
}
