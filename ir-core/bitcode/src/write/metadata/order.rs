//! Which metadata is in use, and the order in which it is written.

use passmill_ir::{ListCheck, Md, MdKind, MdNode, Module, Tables};
use rustc_hash::FxHashMap;

use super::Metadata;
use super::debug::Layouts;
use crate::write::error::Llvm;
use crate::write::numbering::Dangling;

/// The nodes and strings that a run of bodies uses, in the order of their first use.
#[derive(Default)]
pub(in crate::write) struct Survey {
    used: Vec<Md>,
    /// A bit for each node in `used`.
    seen: Vec<u64>,
}

impl Survey {
    /// Notes a node or a string that a record will name by its number.
    #[inline]
    pub(in crate::write) fn note(&mut self, metadata: Md) {
        if let Md::Node(node) = metadata {
            let (word, bit) = (
                entry(&mut self.seen, node.index() / 64),
                1 << (node.index() % 64),
            );
            if std::mem::replace(word, *word | bit) & bit != 0 {
                return;
            }
        }
        self.used.push(metadata);
    }

    /// Notes the location of an instruction, whose fields its record holds.
    #[inline]
    pub(in crate::write) fn note_location(&mut self, tables: &Tables, node: MdNode) {
        let data = tables.md_node(node);
        let note = |outer| self.note(Md::Node(outer));
        match data.as_location() {
            Some(it) => [it.scope].into_iter().chain(it.inlined_at).for_each(note),
            None => data.operands().filter_map(Md::as_node).for_each(note),
        }
    }
}

/// An entry of a table that grows as needed.
#[inline]
fn entry<T: Copy + Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if index >= table.len() {
        table.resize(index + 1, T::default());
    }
    &mut table[index]
}

/// The place of a node that has been met and has no number yet.
const MET: u32 = u32::MAX;

/// Numbers each node after those that it names, so that LLVM can unique it as it reads it. The
/// cycles go through distinct nodes, which can wait, so these are put off.
pub(in crate::write) struct Walk<'a> {
    module: &'a Module,
    dangling: &'a Dangling,
    metadata: Metadata,
    /// The nodes that are being visited, each with how many `operands` belong to those before it.
    path: Vec<(MdNode, usize)>,
    /// What they have yet to visit, with the next at the end.
    operands: Vec<MdNode>,
    put_off: Vec<MdNode>,
    lowered: Vec<Md>,
}

impl<'a> Walk<'a> {
    /// Numbers what the named metadata and the symbols' attachments reach, which needs no survey.
    pub(in crate::write) fn start(module: &'a Module, llvm: Llvm, dangling: &'a Dangling) -> Self {
        let tables = &module.tables;
        let mut walk = Self {
            module,
            dangling,
            metadata: Metadata {
                layouts: Layouts::new(llvm),
                lists: ListCheck::default(),
                strings: Vec::new(),
                constants: Vec::new(),
                nodes: Vec::new(),
                string_places: Vec::new(),
                constant_places: FxHashMap::default(),
                node_places: vec![0; tables.md_node_count()],
            },
            path: Vec::new(),
            operands: Vec::new(),
            put_off: Vec::new(),
            lowered: Vec::new(),
        };
        let named = tables.named_metadata.iter().flat_map(|it| &it.operands);
        let attached = tables
            .symbols()
            .flat_map(|it| &tables.symbol(it).attachments);
        let roots = named
            .copied()
            .chain(attached.map(|attachment| attachment.node));
        roots.for_each(|root| walk.add(Md::Node(root)));
        walk
    }

    /// Goes on with what the bodies use.
    pub(in crate::write) fn finish(mut self, surveys: impl Iterator<Item = Survey>) -> Metadata {
        surveys
            .flat_map(|it| it.used)
            .for_each(|root| self.add(root));
        self.metadata
    }

    #[inline]
    fn add(&mut self, root: Md) {
        self.note(root);
        if !self.operands.is_empty() {
            self.run();
        }
    }

    #[inline]
    fn note(&mut self, operand: Md) {
        let metadata = &mut self.metadata;
        match operand {
            Md::Node(node) if *entry(&mut metadata.node_places, node.index()) == 0 => {
                self.operands.push(node);
            }
            Md::String(string) => {
                let place = entry(&mut metadata.string_places, string.index());
                if *place == 0 {
                    metadata.strings.push(string);
                    *place = metadata.strings.len() as u32;
                }
            }
            Md::Const(constant)
                if !metadata.constant_places.contains_key(&constant)
                    && !self.dangling.contains(constant) =>
            {
                metadata.constants.push(constant);
                let place = metadata.constants.len() as u32;
                metadata.constant_places.insert(constant, place);
            }
            _ => {}
        }
    }

    fn run(&mut self) {
        let tables = &*self.module.tables;
        loop {
            if let Some(&(node, _)) = self.path.last().filter(|it| it.1 == self.operands.len()) {
                self.path.pop();
                self.metadata.nodes.push(node);
                self.metadata.node_places[node.index()] = self.metadata.nodes.len() as u32;
            } else if let Some(node) = self.operands.pop() {
                let place = &mut self.metadata.node_places[node.index()];
                if *place != 0 {
                    continue;
                }
                *place = MET;
                let is_distinct = |node| tables.md_node(node).is_distinct();
                match is_distinct(node) && self.path.last().is_some_and(|it| !is_distinct(it.0)) {
                    true => self.put_off.push(node),
                    false => self.enter(node),
                }
            } else if let Some(node) = self.put_off.pop() {
                self.enter(node);
            } else {
                return;
            }
        }
    }

    fn enter(&mut self, node: MdNode) {
        let tables = &*self.module.tables;
        let data = tables.md_node(node);
        self.path.push((node, self.operands.len()));
        data.operands().rev().for_each(|operand| self.note(operand));
        if let MdKind::Debug(kind) = data.kind() {
            let layouts = &self.metadata.layouts;
            layouts.lowered_numbers(tables, kind, data, &mut self.lowered);
            while let Some(operand) = self.lowered.pop() {
                self.note(operand);
            }
        }
    }
}
