//! Metadata.
//!
//! A tuple and a specialised node are stored alike, as a kind and a list of fields. Nodes of the
//! input keep their numbers, and are not uniqued against each other.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use hashbrown::HashTable;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

use super::{Const, Str, Tables};

id! {
    /// A metadata node.
    MdNode
}

/// An operand of a tuple, or the value of a specialised node's field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Md {
    /// `null`
    Null,
    /// `!7`
    Node(MdNode),
    /// `!"text"`, or `"text"` in a field.
    String(Str),
    /// `i32 7`
    Const(Const),
    /// A bare number that fits. Only specialised nodes have these.
    Int(u32),
    /// Any other scalar of a specialised node, as it is spelled: `-1`, `true`, `DW_TAG_member`,
    /// `DIFlagA | DIFlagB`.
    Word(Str),
}

impl Md {
    /// The node that it is, if it is one.
    #[inline]
    pub fn as_node(self) -> Option<MdNode> {
        match self {
            Self::Node(node) => Some(node),
            _ => None,
        }
    }
}

/// A name and an [`Md`], packed into 8 bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MdField {
    name_and_tag: u32,
    payload: u32,
}

impl MdField {
    /// `name: value`
    #[inline]
    pub fn new(name: Str, value: Md) -> Self {
        let (tag, payload) = match value {
            Md::Null => (0, 0),
            Md::Node(node) => (1, node.index() as u32),
            Md::String(string) => (2, string.index() as u32),
            Md::Const(constant) => (3, constant.index() as u32),
            Md::Int(value) => (4, value),
            Md::Word(word) => (5, word.index() as u32),
        };
        Self {
            name_and_tag: (name.index() as u32) << 4 | tag,
            payload,
        }
    }

    /// An operand of a tuple or of a `DIExpression`.
    #[inline]
    pub fn unnamed(value: Md) -> Self {
        Self::new(Str::EMPTY, value)
    }

    /// `name: !"text"`, for a field whose name does not tell that it needs the `!`.
    pub(crate) fn marked_string(name: Str, string: Str) -> Self {
        Self {
            name_and_tag: (name.index() as u32) << 4 | 6,
            payload: string.index() as u32,
        }
    }

    pub(crate) fn is_marked_string(self) -> bool {
        self.name_and_tag & 15 == 6
    }

    /// The name, which is [`Str::EMPTY`] if there is none.
    #[inline]
    pub fn name(self) -> Str {
        Str::new((self.name_and_tag >> 4) as usize)
    }

    /// The value.
    #[inline]
    pub fn value(self) -> Md {
        let index = self.payload as usize;
        match self.name_and_tag & 15 {
            1 => Md::Node(MdNode::new(index)),
            2 | 6 => Md::String(Str::new(index)),
            3 => Md::Const(Const::new(index)),
            4 => Md::Int(self.payload),
            5 => Md::Word(Str::new(index)),
            _ => Md::Null,
        }
    }
}

impl std::fmt::Debug for MdField {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?}: {:?}", self.name(), self.value())
    }
}

/// The contents of a node.
#[derive(Clone, Debug, Default)]
pub struct MdNodeData {
    pub(crate) kind: Option<Str>,
    pub(crate) is_distinct: bool,
    pub(crate) fields: Box<[MdField]>,
    /// Meaningful only for the nodes that the input numbered.
    pub(crate) number: u32,
    pub(crate) offset: u32,
}

impl MdNodeData {
    /// The name of a specialised node, such as `DILocation`. A tuple has none.
    #[inline]
    pub fn kind(&self) -> Option<Str> {
        self.kind
    }

    /// Whether it is `distinct`.
    #[inline]
    pub fn is_distinct(&self) -> bool {
        self.is_distinct
    }

    /// The fields or operands, in the order in which they were written.
    #[inline]
    pub fn fields(&self) -> &[MdField] {
        &self.fields
    }

    /// The values of the fields.
    #[inline]
    pub fn operands(&self) -> impl ExactSizeIterator<Item = Md> + DoubleEndedIterator + '_ {
        self.fields.iter().map(|field| field.value())
    }

    /// The value of the field called `name`.
    #[inline]
    pub fn field(&self, name: Str) -> Option<Md> {
        self.fields
            .iter()
            .find(|field| field.name() == name)
            .map(|field| field.value())
    }

    fn key(&self) -> Key<'_> {
        (self.kind, &self.fields)
    }
}

/// `!kind !node` on an instruction or a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attachment {
    /// The name, without the `!`.
    pub kind: Str,
    /// The node.
    pub node: MdNode,
}

/// `!name = !{...}`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedMetadata {
    /// The name, without the `!`.
    pub name: Str,
    /// The nodes.
    pub operands: Vec<MdNode>,
}

type Key<'a> = (Option<Str>, &'a [MdField]);

#[derive(Default)]
pub(super) struct MdTable {
    /// The nodes that the input numbered, in its order. They have the lowest ids.
    numbered: Vec<MdNodeData>,
    /// How long `numbered` is, or will be once the reader has finished.
    numbered_count: usize,
    added: boxcar::Vec<MdNodeData>,
    /// Built when a pass first asks for a uniqued node.
    numbered_index: OnceLock<HashTable<MdNode>>,
    added_index: Mutex<HashTable<MdNode>>,
}

impl MdTable {
    #[inline]
    fn get(&self, node: MdNode) -> &MdNodeData {
        match self.numbered.get(node.index()) {
            Some(data) => data,
            None => &self.added[node.index() - self.numbered_count],
        }
    }

    fn push(&self, make: impl FnOnce(MdNode) -> MdNodeData) -> MdNode {
        let id = |position: usize| MdNode::new(self.numbered_count + position);
        id(self.added.push_with(|position| make(id(position))))
    }

    fn find(&self, index: &HashTable<MdNode>, key: Key<'_>) -> Option<MdNode> {
        index
            .find(FxBuildHasher.hash_one(key), |&node| {
                self.get(node).key() == key
            })
            .copied()
    }

    /// Makes `node` the one that is found for its contents, unless there is one already.
    fn enter(&self, index: &mut HashTable<MdNode>, node: MdNode) {
        let data = self.get(node);
        if !data.is_distinct && self.find(index, data.key()).is_none() {
            let hash = |&node: &MdNode| FxBuildHasher.hash_one(self.get(node).key());
            index.insert_unique(hash(&node), node, hash);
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

    fn edit(&mut self, node: MdNode, edit: impl FnOnce(&mut MdNodeData)) {
        let is_numbered = node.index() < self.numbered_count;
        let mut index = match is_numbered {
            true => self.numbered_index.take(),
            false => Some(std::mem::take(self.added_index.get_mut())),
        };
        if let Some(index) = &mut index {
            let hash = FxBuildHasher.hash_one(self.get(node).key());
            if let Ok(entry) = index.find_entry(hash, |&other| other == node) {
                entry.remove();
            }
        }
        edit(match self.numbered.get_mut(node.index()) {
            Some(data) => data,
            None => self
                .added
                .get_mut(node.index() - self.numbered_count)
                .expect("a node of this module"),
        });
        if let Some(mut index) = index {
            self.enter(&mut index, node);
            match is_numbered {
                true => self.numbered_index = index.into(),
                false => self.added_index = index.into(),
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
        let table = &self.metadata;
        let exists =
            index < table.numbered.len() || table.added.get(index - table.numbered.len()).is_some();
        exists.then(|| MdNode::new(index))
    }

    /// How many nodes there are.
    pub fn md_node_count(&self) -> usize {
        self.metadata.numbered_count + self.metadata.added.count()
    }

    /// The `N` of a node that the input defined as `!N`.
    #[inline]
    pub(crate) fn md_node_number(&self, node: MdNode) -> Option<u32> {
        self.metadata
            .numbered
            .get(node.index())
            .map(|data| data.number)
    }

    /// Where the input defined a numbered node, in bytes.
    pub fn md_node_offset(&self, node: MdNode) -> Option<u32> {
        self.metadata
            .numbered
            .get(node.index())
            .map(|data| data.offset)
    }

    /// The uniqued node with these contents. `kind` is `None` for a tuple.
    pub fn intern_md_node(&self, kind: Option<Str>, fields: &[MdField]) -> MdNode {
        let found = self
            .metadata
            .find(self.metadata.numbered_index(), (kind, fields));
        found.unwrap_or_else(|| self.intern_unnumbered_md_node(kind, fields))
    }

    /// The uniqued tuple with these operands.
    pub fn intern_md_tuple(&self, operands: &[Md]) -> MdNode {
        let fields: Vec<_> = operands.iter().copied().map(MdField::unnamed).collect();
        self.intern_md_node(None, &fields)
    }

    /// A new distinct node. `fields` is given the node's id, so that it can refer to itself.
    pub fn create_distinct_md_node(
        &self,
        kind: Option<Str>,
        fields: impl FnOnce(MdNode) -> Vec<MdField>,
    ) -> MdNode {
        self.create_md_node(kind, true, fields)
    }

    /// A new node that is not looked up first, as the nodes of a cycle have to be made.
    pub(crate) fn create_md_node(
        &self,
        kind: Option<Str>,
        is_distinct: bool,
        fields: impl FnOnce(MdNode) -> Vec<MdField>,
    ) -> MdNode {
        self.metadata.push(|node| MdNodeData {
            kind,
            is_distinct,
            fields: fields(node).into(),
            number: 0,
            offset: 0,
        })
    }

    /// Replaces all the fields of a node, for every user of the node.
    pub fn set_md_fields(&mut self, node: MdNode, fields: &[MdField]) {
        self.metadata.edit(node, |data| data.fields = fields.into());
    }

    /// Replaces the value of the field at `position`, for every user of the node.
    pub fn set_md_operand(&mut self, node: MdNode, position: usize, value: Md) {
        self.metadata.edit(node, |data| {
            data.fields[position] = MdField::new(data.fields[position].name(), value);
        });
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

    /// Uniques a node against the unnumbered ones only, which the reader can do at any time.
    pub(crate) fn intern_unnumbered_md_node(
        &self,
        kind: Option<Str>,
        fields: &[MdField],
    ) -> MdNode {
        let mut index = self.metadata.added_index.lock();
        self.metadata
            .find(&index, (kind, fields))
            .unwrap_or_else(|| {
                let node = self.create_md_node(kind, false, |_| fields.to_vec());
                self.metadata.enter(&mut index, node);
                node
            })
    }

    /// Keeps the lowest ids for the input's numbered nodes. No node may exist yet.
    pub(crate) fn reserve_numbered_md_nodes(&mut self, count: usize) {
        self.metadata.numbered_count = count;
    }

    pub(crate) fn set_numbered_md_nodes(&mut self, nodes: Vec<MdNodeData>) {
        assert_eq!(nodes.len(), self.metadata.numbered_count);
        self.metadata.numbered = nodes;
    }

    pub(crate) fn numbered_md_nodes(&self) -> &[MdNodeData] {
        &self.metadata.numbered
    }
}
