//! All the nodes of a module, and their uniquing.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use hashbrown::HashTable;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::node::{EMPTY_TUPLE, Fields};
use super::store::{PAGE_LEN, Slots, Store};
use super::{Md, MdField, MdKind, MdNode, MdNodeData};
use crate::Tables;

type Key<'a> = (MdKind, &'a [MdField]);

#[derive(Default)]
pub(in crate::ir) struct MdTable {
    /// The nodes that the input numbered, in its order. They have the lowest ids. Copies of the
    /// module share them until one is edited.
    numbered: Arc<Vec<MdNodeData>>,
    /// How long `numbered` is, or will be once the reader has finished.
    numbered_count: usize,
    /// Each of those has its index for its number, so printing one need not fetch it.
    are_numbers_indices: bool,
    /// The numbers no longer count, so only the nodes that something reaches are printed.
    has_forgotten_numbers: bool,
    pub(super) added: Store,
    /// Built when a pass first asks for a uniqued node.
    numbered_index: OnceLock<HashTable<MdNode>>,
    added_index: Mutex<AddedIndex>,
    /// The slots of the nodes that were added one by one, page by page. The last may not be full.
    singles: Mutex<Vec<Slots>>,
}

impl Clone for MdTable {
    fn clone(&self) -> Self {
        Self {
            numbered: Arc::clone(&self.numbered),
            numbered_count: self.numbered_count,
            are_numbers_indices: self.are_numbers_indices,
            has_forgotten_numbers: self.has_forgotten_numbers,
            added: self.added.clone(),
            numbered_index: self.numbered_index.clone(),
            added_index: Mutex::new(self.added_index.lock().clone()),
            singles: Mutex::new(self.singles.lock().clone()),
        }
    }
}

#[derive(Clone, Default)]
struct AddedIndex {
    nodes: HashTable<MdNode>,
    /// The pages of batches. They are entered when a uniqued node is next asked for.
    pending: Vec<Slots>,
}

impl MdTable {
    #[inline]
    fn try_get(&self, index: usize) -> Option<&MdNodeData> {
        match self.numbered.get(index) {
            None => self.added.get(index.wrapping_sub(self.numbered_count)),
            numbered => numbered,
        }
    }

    #[inline]
    fn get(&self, node: MdNode) -> &MdNodeData {
        self.try_get(node.index()).unwrap_or(&EMPTY_TUPLE)
    }

    fn key(&self, node: MdNode) -> Key<'_> {
        let data = self.get(node);
        (data.kind(), data.fields())
    }

    #[inline]
    pub(super) fn added_node(&self, position: usize) -> MdNode {
        MdNode::new(self.numbered_count + position)
    }

    fn reserve(&self) -> MdNode {
        let singles = &mut *self.singles.lock();
        let position = match singles.last_mut() {
            Some(last) if last.len() < PAGE_LEN => {
                last.end += 1;
                last.end - 1
            }
            _ => {
                let first = self.added.take_page().start;
                singles.push(first..first + 1);
                first
            }
        };
        self.added_node(position)
    }

    #[inline]
    pub(super) fn fill(&self, node: MdNode, data: MdNodeData) {
        self.added.fill(node.index() - self.numbered_count, data);
    }

    pub(super) fn index_later(&self, pages: &mut Vec<Slots>) {
        self.added_index.lock().pending.append(pages);
    }

    fn find(&self, index: &HashTable<MdNode>, key: Key<'_>) -> Option<MdNode> {
        let hash = FxBuildHasher.hash_one(key);
        index.find(hash, |&node| self.key(node) == key).copied()
    }

    /// Makes `node` the one that is found for its contents, unless there is one already.
    fn enter(&self, index: &mut HashTable<MdNode>, node: MdNode) {
        if !self.get(node).is_distinct() {
            let (key, hash) = (self.key(node), |&node: &MdNode| {
                FxBuildHasher.hash_one(self.key(node))
            });
            let entry = index.entry(hash(&node), |&other| self.key(other) == key, hash);
            entry.or_insert(node);
        }
    }

    fn numbered_index(&self) -> &HashTable<MdNode> {
        self.numbered_index.get_or_init(|| {
            let mut index = HashTable::with_capacity(self.numbered.len());
            (0..self.numbered.len())
                .for_each(|position| self.enter(&mut index, MdNode::new(position)));
            index
        })
    }

    fn intern_added(&self, key: Key<'_>) -> MdNode {
        let AddedIndex { nodes, pending } = &mut *self.added_index.lock();
        let count = pending.iter().map(ExactSizeIterator::len).sum();
        nodes.reserve(count, |&node| FxBuildHasher.hash_one(self.key(node)));
        for position in pending.drain(..).flatten() {
            if self.added.get(position).is_some() {
                self.enter(nodes, self.added_node(position));
            }
        }
        self.find(nodes, key).unwrap_or_else(|| {
            let node = self.reserve();
            self.fill(node, MdNodeData::new(key.0, false, key.1));
            self.enter(nodes, node);
            node
        })
    }

    fn edit(&mut self, node: MdNode, edit: impl FnOnce(&mut Fields)) {
        let is_numbered = node.index() < self.numbered_count;
        let mut index = match is_numbered {
            true => self.numbered_index.take(),
            false => Some(std::mem::take(&mut self.added_index.get_mut().nodes)),
        };
        if let Some(index) = &mut index {
            let hash = FxBuildHasher.hash_one(self.key(node));
            if let Ok(entry) = index.find_entry(hash, |&other| other == node) {
                entry.remove();
            }
        }
        let data = match is_numbered {
            true => &mut Arc::make_mut(&mut self.numbered)[node.index()],
            false => self
                .added
                .get_mut(node.index() - self.numbered_count)
                .expect("a node of this module"),
        };
        data.edit_fields(edit);
        if let Some(mut index) = index {
            self.enter(&mut index, node);
            match is_numbered {
                true => self.numbered_index = index.into(),
                false => self.added_index.get_mut().nodes = index,
            }
        }
    }
}

impl Tables {
    /// The contents of a node.
    #[inline]
    pub fn md_node(&self, node: MdNode) -> &MdNodeData {
        self.metadata.get(node)
    }

    /// The node with this index, if there is one.
    pub fn md_node_from_index(&self, index: usize) -> Option<MdNode> {
        self.metadata.try_get(index).map(|_| MdNode::new(index))
    }

    /// A number above the index of every node. Some indices below it are unused.
    pub fn md_node_count(&self) -> usize {
        self.metadata.numbered_count + self.metadata.added.end()
    }

    /// Every node, whether or not anything refers to it.
    pub fn md_nodes(&self) -> impl Iterator<Item = MdNode> {
        (0..self.md_node_count()).filter_map(|index| self.md_node_from_index(index))
    }

    /// The nodes that the input did not number and that no batch has added.
    pub(crate) fn single_md_nodes(&self) -> impl Iterator<Item = MdNode> {
        let pages = self.metadata.singles.lock().clone();
        let positions = pages.into_iter().flatten();
        positions.map(|position| self.metadata.added_node(position))
    }

    /// The `N` of a node that the input defined as `!N`.
    #[inline]
    pub(crate) fn md_node_number(&self, node: MdNode) -> Option<u32> {
        let data = self.numbered_md_nodes().get(node.index())?;
        match self.metadata.are_numbers_indices {
            true => Some(node.index() as u32),
            // Or the compiler would fetch it either way.
            false => Some(std::hint::black_box(data).number),
        }
    }

    /// Where the input defined a numbered node, in bytes.
    pub fn md_node_offset(&self, node: MdNode) -> Option<u32> {
        self.metadata
            .numbered
            .get(node.index())
            .map(|data| data.offset)
    }

    /// The uniqued node with these contents.
    pub fn intern_md_node(&self, kind: impl Into<MdKind>, fields: &[MdField]) -> MdNode {
        let (table, key) = (&self.metadata, (kind.into(), fields));
        let found = table.find(table.numbered_index(), key);
        found.unwrap_or_else(|| table.intern_added(key))
    }

    /// The uniqued tuple with these operands.
    pub fn intern_md_tuple(&self, operands: &[Md]) -> MdNode {
        let fields: Vec<_> = operands.iter().copied().map(MdField::unnamed).collect();
        self.intern_md_node(MdKind::Tuple, &fields)
    }

    /// A new distinct node. `fields` is given the node's id, so that it can refer to itself.
    pub fn create_distinct_md_node(
        &self,
        kind: impl Into<MdKind>,
        fields: impl FnOnce(MdNode) -> Vec<MdField>,
    ) -> MdNode {
        self.create_md_node(kind.into(), true, fields)
    }

    /// A new node that is not looked up first, as the nodes of a cycle have to be made.
    pub fn create_md_node(
        &self,
        kind: MdKind,
        is_distinct: bool,
        fields: impl FnOnce(MdNode) -> Vec<MdField>,
    ) -> MdNode {
        let node = self.metadata.reserve();
        let data = MdNodeData::new(kind, is_distinct, &fields(node));
        self.metadata.fill(node, data);
        node
    }

    /// Replaces all the fields of a node, for every user of the node.
    pub fn set_md_fields(&mut self, node: MdNode, fields: &[MdField]) {
        self.metadata
            .edit(node, |old| *old = SmallVec::from_slice(fields));
    }

    /// Replaces the value of the field at `position`, for every user of the node.
    pub fn set_md_operand(&mut self, node: MdNode, position: usize, value: Md) {
        self.metadata.edit(node, |fields| {
            fields[position] = MdField::new(fields[position].name(), value);
        });
    }

    /// Gives many nodes other contents, for all their users. That is quicker than one at a time.
    pub fn replace_md_nodes(&mut self, nodes: impl IntoIterator<Item = (MdNode, MdNodeData)>) {
        let table = &mut self.metadata;
        for (node, new) in nodes {
            let old = match node.index() < table.numbered_count {
                true => &mut Arc::make_mut(&mut table.numbered)[node.index()],
                false => (table.added.get_mut(node.index() - table.numbered_count))
                    .expect("a node of this module"),
            };
            let place = (old.number, old.offset);
            *old = new;
            (old.number, old.offset) = place;
        }
        table.numbered_index.take();
        *table.added_index.get_mut() = AddedIndex {
            nodes: HashTable::new(),
            pending: std::iter::once(0..table.added.end()).collect(),
        };
    }

    /// Forgets the numbers that the input gave to nodes and to groups of attributes. Text then has
    /// only those that something reaches, numbered anew.
    pub fn forget_input_numbers(&mut self) {
        self.metadata.has_forgotten_numbers = true;
        self.set_attr_groups(Vec::new());
    }

    /// The operands of the named metadata `name`.
    pub fn find_named_metadata(&self, name: impl AsRef<[u8]>) -> Option<&[MdNode]> {
        let name = self.find_str(name)?;
        let found = self
            .named_metadata
            .iter()
            .find(|named| named.name == name)?;
        Some(&found.operands)
    }

    /// The same to edit. The list is added if there is none.
    pub fn named_metadata_mut(&mut self, name: impl AsRef<[u8]>) -> &mut Vec<MdNode> {
        let name = self.intern(name);
        let all = &mut self.named_metadata;
        let position = all.iter().position(|named| named.name == name);
        let position = position.unwrap_or_else(|| {
            let operands = Vec::new();
            all.push(super::NamedMetadata { name, operands });
            all.len() - 1
        });
        &mut all[position].operands
    }

    /// Uniques a node against the unnumbered ones only, which the reader can do at any time.
    pub(crate) fn intern_unnumbered_md_node(&self, kind: MdKind, fields: &[MdField]) -> MdNode {
        self.metadata.intern_added((kind, fields))
    }

    /// Keeps the lowest ids for the input's numbered nodes. No node may exist yet.
    pub(crate) fn reserve_numbered_md_nodes(&mut self, count: usize) {
        self.metadata.numbered_count = count;
    }

    pub(crate) fn set_numbered_md_nodes(&mut self, nodes: Vec<MdNodeData>, are_in_order: bool) {
        self.metadata.are_numbers_indices = are_in_order;
        assert_eq!(nodes.len(), self.metadata.numbered_count);
        self.metadata.numbered = Arc::new(nodes);
    }

    pub(crate) fn numbered_md_nodes(&self) -> &[MdNodeData] {
        match self.metadata.has_forgotten_numbers {
            true => &[],
            false => &self.metadata.numbered,
        }
    }
}
