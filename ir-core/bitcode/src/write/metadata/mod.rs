//! Metadata: its numbers and its records.
//!
//! All strings, constants and nodes are in the module's block, in that order. It is written beside
//! the bodies, which hold only the fields of their instructions' locations.

mod block;
mod debug;
mod order;

use passmill_ir::{Const, DiField, DiKind, ListCheck, Md, MdNode, MdNodeData, Str, Tables};
use rustc_hash::FxHashMap;

use super::error::{Result, WriteError};
use debug::Layouts;

pub(super) use order::{Survey, Walk};

/// The numbers of the module's metadata.
pub(super) struct Metadata {
    layouts: Layouts,
    lists: ListCheck,
    strings: Vec<Str>,
    constants: Vec<Const>,
    nodes: Vec<MdNode>,
    /// By id, one more than the position in `strings`, or 0.
    string_places: Vec<u32>,
    constant_places: FxHashMap<Const, u32>,
    node_places: Vec<u32>,
}

impl Metadata {
    /// The constants that the records name, in an order that does not depend on threads.
    pub(super) fn constants(&self) -> &[Const] {
        &self.constants
    }

    /// How many numbers are taken.
    pub(super) fn count(&self) -> u32 {
        (self.strings.len() + self.constants.len() + self.nodes.len()) as u32
    }

    /// The number, from 0, of a node or a string that a survey has noted.
    #[inline]
    pub(super) fn number(&self, metadata: Md) -> u32 {
        self.reference(metadata) - 1
    }

    /// One more than the number, or 0 for `null` and for a constant that names something erased.
    #[inline(always)]
    fn reference(&self, metadata: Md) -> u32 {
        let strings = self.strings.len() as u32;
        match metadata {
            Md::Node(node) => {
                strings + self.constants.len() as u32 + self.node_places[node.index()]
            }
            Md::String(string) => self.string_places[string.index()],
            Md::Const(constant) => {
                (self.constant_places.get(&constant)).map_or(0, |it| strings + it)
            }
            _ => 0,
        }
    }

    /// Adds the fields of an instruction's location: five, or seven if it is part of an atom.
    #[inline]
    pub(super) fn location(&self, tables: &Tables, node: MdNode, out: &mut Vec<u64>) -> Result {
        let data = tables.md_node(node);
        match self.ordinary_location(data) {
            Some(fields @ [.., 0, 0]) => out.extend_from_slice(&fields[..5]),
            Some(fields) => out.extend(fields),
            None => self.unusual_location(tables, data, out)?,
        }
        Ok(())
    }

    /// All seven fields of a location as compilers write them, if this LLVM has those in use.
    #[inline(always)]
    fn ordinary_location(&self, data: &MdNodeData) -> Option<[u64; 7]> {
        let location = data.as_location()?;
        let reference = |node| self.reference(Md::Node(node));
        let fields = [
            location.line,
            location.column.into(),
            reference(location.scope),
            location.inlined_at.map_or(0, reference),
            0,
            location.atom_group,
            location.atom_rank.into(),
        ];
        let is_readable = DiKind::ATOMS.contains(self.layouts.llvm.0) || fields[5] | fields[6] == 0;
        is_readable.then(|| fields.map(u64::from))
    }

    #[cold]
    fn unusual_location(&self, tables: &Tables, data: &MdNodeData, out: &mut Vec<u64>) -> Result {
        let is_node = |name| matches!(data.field(name), Some(Md::Node(_)));
        let has_outer = data
            .field(DiField::InlinedAt)
            .is_some_and(|it| it != Md::Null);
        if !data.is(DiKind::Location)
            || !is_node(DiField::Scope)
            || has_outer != is_node(DiField::InlinedAt)
        {
            return Err(WriteError::invalid(
                "an instruction's !dbg is no sound DILocation",
            ));
        }
        // The node's record has one more number in front, and counts the scope from 0.
        let mut record = Vec::new();
        self.debug_record(tables, DiKind::Location, data, &mut record)?;
        record[3] += 1;
        record.resize(record.len().max(6), 0);
        out.extend(&record[1..]);
        Ok(())
    }
}
