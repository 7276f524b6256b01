//! Metadata: its numbers and its records.
//!
//! All strings, constants and nodes are in the module's block, in that order. It is written beside
//! the bodies, which hold only the fields of their instructions' locations.

mod block;
mod debug;
mod order;

use passmill_ir::{Const, DiField, DiKind, Md, MdNode, MdNodeData, Str, Tables};
use rustc_hash::FxHashMap;

use super::error::{Llvm, Result, WriteError};
use debug::Layouts;

pub(super) use order::Survey;

/// The numbers of the module's metadata.
pub(super) struct Metadata {
    layouts: Layouts,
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
        if !data.is(DiKind::Location) {
            return Err(WriteError::invalid(
                "an instruction's !dbg is no DILocation",
            ));
        }
        let (mut fields, mut is_plain) = ([0; 5], true);
        for &field in data.fields() {
            match field.value() {
                Md::Int(line) if field.is(DiField::Line) => fields[0] = line.into(),
                Md::Int(column) if field.is(DiField::Column) => fields[1] = column.into(),
                outer @ Md::Node(_) if field.is(DiField::Scope) => {
                    fields[2] = self.reference(outer).into();
                }
                outer @ Md::Node(_) if field.is(DiField::InlinedAt) => {
                    fields[3] = self.reference(outer).into();
                }
                _ => is_plain = false,
            }
        }
        out.extend(fields);
        match is_plain && fields[2] != 0 {
            true => Ok(()),
            false => unusual_location(tables, self.layouts.llvm, data, out),
        }
    }
}

/// Completes the five fields at the end of `out`.
fn unusual_location(tables: &Tables, llvm: Llvm, data: &MdNodeData, out: &mut Vec<u64>) -> Result {
    debug::require(tables, llvm, data)?;
    let number = |name| {
        let value = data.field(name).and_then(|value| tables.md_number(value));
        value.unwrap_or(0) as u64
    };
    let first = out.len() - 5;
    out[first] = number(DiField::Line);
    out[first + 1] = number(DiField::Column);
    out[first + 4] = number(DiField::IsImplicitCode);
    let atom = [number(DiField::AtomGroup), number(DiField::AtomRank)];
    if atom != [0; 2] {
        out.extend(atom);
    }
    Ok(())
}
