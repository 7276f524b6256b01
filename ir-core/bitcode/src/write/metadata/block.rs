//! The module's metadata block.

use passmill_ir::schema::debug::{Shape, Slot};
use passmill_ir::{DiField, DiKind, Md, MdKind, MdNode, Tables};

use super::Metadata;
use super::debug::require;
use crate::codes::{block, metadata};
use crate::debug_layout::Place;
use crate::write::bits::{Abbreviation, BitWriter, Operand};
use crate::write::error::Result;
use crate::write::numbering::Numbering;

/// With fewer records than this, an abbreviation takes more bits than it saves.
const WORTH_ABBREVIATING: usize = 8;

/// The codes of the records that can have an abbreviation are below this.
const CODES: usize = 64;

impl Metadata {
    /// Writes the module's block, if it needs one. It starts and ends at a word.
    pub(in crate::write) fn write_module_block(
        &self,
        numbering: &Numbering<'_>,
        out: &mut BitWriter,
    ) -> Result {
        let tables = numbering.tables;
        if self.count() == 0 && tables.named_metadata.is_empty() {
            return Ok(());
        }
        let layouts = self.abbreviations(tables);
        let (mut all, mut by_code) = (Vec::new(), [None; CODES]);
        for (position, (code, operands)) in (0..).zip(&layouts) {
            all.push(Abbreviation::new(position, *code, operands));
            by_code[*code as usize] = all.last().copied();
        }
        let ids = all.len() as u32 + crate::codes::abbreviation::FIRST_DEFINED;
        let open = out.enter(block::METADATA, ids.next_power_of_two().ilog2());
        out.define_all(&all);
        if let Some(abbreviation) = &by_code[metadata::STRINGS as usize] {
            self.write_strings(tables, abbreviation, out);
        }
        let mut record = |code: u32, fields: &[u64]| match &by_code[code as usize] {
            Some(abbreviation) => out.abbreviated(abbreviation, fields),
            None => out.record(code, fields),
        };
        for &constant in &self.constants {
            let ty = numbering.ty(tables.const_type(constant));
            record(metadata::VALUE, &[ty, numbering.constant(constant).into()]);
        }
        let mut fields = Vec::new();
        for &node in &self.nodes {
            fields.clear();
            let data = tables.md_node(node);
            match data.kind() {
                MdKind::Tuple => {
                    fields.extend(data.operands().map(|it| u64::from(self.reference(it))))
                }
                MdKind::Debug(kind) => self.debug_record(tables, kind, data, &mut fields)?,
                MdKind::Unknown(_) => require(tables, numbering.llvm, data)?,
            }
            record(code_of(tables, node), &fields);
        }
        self.write_roots(numbering, out);
        out.end(open);
        Ok(())
    }

    fn write_strings(&self, tables: &Tables, abbreviation: &Abbreviation<'_>, out: &mut BitWriter) {
        let strings = self.strings.iter().map(|&string| tables.bytes(string));
        let mut lengths = BitWriter::new(0);
        strings
            .clone()
            .for_each(|it| lengths.vbr(it.len() as u64, 6));
        let mut blob = lengths.finish();
        let fields = [self.strings.len() as u64, blob.len() as u64];
        strings.for_each(|string| blob.extend_from_slice(string));
        out.abbreviated_with_text(abbreviation, &fields, &blob);
    }

    /// Named metadata, and the attachments of the symbols that have no body.
    fn write_roots(&self, numbering: &Numbering<'_>, out: &mut BitWriter) {
        let tables = numbering.tables;
        let number = |node| u64::from(self.number(Md::Node(node)));
        let mut fields = Vec::new();
        for named in &tables.named_metadata {
            out.record_with_text(metadata::NAME, &[], tables.bytes(named.name));
            fields.clear();
            fields.extend(named.operands.iter().copied().map(number));
            out.record(metadata::NAMED_NODE, &fields);
        }
        for (value, &symbol) in (0..).zip(&numbering.symbols) {
            let attachments = &tables.symbol(symbol).attachments;
            if !attachments.is_empty() && numbering.module.bodies.get(symbol).is_none() {
                fields.clear();
                fields.push(value);
                for attachment in attachments {
                    let kind = numbering.attachment_kinds.position(attachment.kind);
                    fields.extend([kind, number(attachment.node)]);
                }
                out.record(metadata::SYMBOL_ATTACHMENT, &fields);
            }
        }
    }

    /// The layouts that are worth defining, each after its code.
    fn abbreviations(&self, tables: &Tables) -> Vec<(u32, Vec<Operand>)> {
        let mut counts = [0; CODES];
        counts[metadata::VALUE as usize] = self.constants.len();
        (self.nodes.iter()).for_each(|&node| counts[code_of(tables, node) as usize] += 1);
        let width = u32::BITS - self.count().leading_zeros();
        // Two chunks hold any number.
        let chunk = width.div_ceil(2).max(2) + 1;
        let layout = |code: u32| match DiKind::from_bitcode(code) {
            None if code == metadata::VALUE => vec![Operand::Vbr(4), Operand::Vbr(7)],
            None => vec![Operand::VbrArray(chunk)],
            Some(kind) => {
                let layout = self.layouts.of(kind);
                let places = layout.places.iter();
                let operands = places.filter_map(|place| operand(place, width, chunk));
                match layout.len {
                    Some(_) => [Operand::Fixed(3)].into_iter().chain(operands).collect(),
                    None => vec![Operand::VbrArray(6)],
                }
            }
        };
        let codes = (0..CODES as u32).filter(|&code| counts[code as usize] >= WORTH_ABBREVIATING);
        let mut all: Vec<_> = codes.map(|code| (code, layout(code))).collect();
        if !self.strings.is_empty() {
            let operands = vec![Operand::Vbr(6), Operand::Vbr(6), Operand::Blob];
            all.push((metadata::STRINGS, operands));
        }
        all
    }
}

/// How a place of a debug node is stored, where the number of metadata has up to `width` bits.
fn operand(place: &Place, width: u32, chunk: u32) -> Option<Operand> {
    use DiField::*;
    Some(
        match (
            place.slot,
            place.field.map(|(_, row)| (row.name, row.shape)),
        ) {
            (Slot::HeadBit(_), _) => return None,
            (Slot::Unused, _) => Operand::Literal(0),
            (_, Some((_, Shape::Bool))) => Operand::Fixed(1),
            (_, Some((Scope, _))) => Operand::Fixed(width),
            (_, Some((Name | File | Type | BaseType | InlinedAt, _))) => Operand::Vbr(chunk),
            (_, Some((Line | ScopeLine, _))) => Operand::Vbr(10),
            _ => Operand::Vbr(6),
        },
    )
}

#[inline]
fn code_of(tables: &Tables, node: MdNode) -> u32 {
    let data = tables.md_node(node);
    match data.debug_kind() {
        Some(kind) => kind.row().code,
        None if data.is_distinct() => metadata::DISTINCT_NODE,
        None => metadata::NODE,
    }
}
