//! The terms in which a row describes a kind of node.

use super::{ALL, DiField, FieldRow, Slot};
use crate::schema::Versions;

/// No kind has more fields than this.
pub const MAX_FIELDS: usize = 32;

/// What the schema knows of a kind of node.
#[derive(Debug)]
pub struct KindRow {
    /// The LLVMs that read it.
    pub versions: Versions,
    /// The code of its bitcode record.
    pub code: u32,
    /// Whether every such node has to be `distinct`.
    pub is_always_distinct: bool,
    /// Its fields, in the order in which LLVM prints them.
    pub fields: &'static [FieldRow],
    /// The fields that LLVM visits first when it numbers nodes. The others follow as printed.
    pub first_operands: &'static [DiField],
    /// The bit of the record's first place which says that each [`Slot::Size`] is metadata.
    pub sizes_bit: u64,
    /// A bit for each of `fields` that some LLVM requires.
    pub(crate) required: u32,
    head: &'static [(u64, Versions)],
    record: &'static [(Slot, Versions)],
    /// By name, the position in `fields`, or one that is out of bounds.
    positions: [u8; DiField::ALL.len()],
}

impl KindRow {
    /// The field of this name, and its position in `fields`.
    #[inline]
    pub fn field(&self, name: DiField) -> Option<(usize, &'static FieldRow)> {
        let position = usize::from(self.positions[name as usize]);
        Some((position, self.fields.get(position)?))
    }

    /// The bits of the record's first place that tell its layout, as LLVM `llvm` sets them.
    pub fn head_in(&self, llvm: u32) -> u64 {
        let found = self.head.iter().find(|(_, llvms)| llvms.contains(llvm));
        found.map_or(0, |&(bits, _)| bits)
    }

    /// The other places of the record that LLVM `llvm` writes.
    pub fn record_in(&self, llvm: u32) -> impl Iterator<Item = Slot> + use<> {
        let slots = self.record.iter();
        slots.filter_map(move |&(slot, llvms)| llvms.contains(llvm).then_some(slot))
    }

    pub(super) const fn new(code: u32, versions: Versions) -> Self {
        Self {
            versions,
            code,
            is_always_distinct: false,
            fields: &[],
            first_operands: &[],
            sizes_bit: 0,
            required: 0,
            head: &[],
            record: &[],
            positions: [u8::MAX; DiField::ALL.len()],
        }
    }

    pub(super) const fn fields(mut self, fields: &'static [FieldRow]) -> Self {
        assert!(fields.len() <= MAX_FIELDS);
        let mut position = 0;
        while position < fields.len() {
            self.positions[fields[position].name as usize] = position as u8;
            self.required |= (!fields[position].optional.covers(ALL) as u32) << position;
            position += 1;
        }
        Self { fields, ..self }
    }

    pub(super) const fn always_distinct(mut self) -> Self {
        self.is_always_distinct = true;
        self
    }

    pub(super) const fn operands(mut self, first: &'static [DiField]) -> Self {
        self.first_operands = first;
        self
    }

    pub(super) const fn sizes_bit(self, sizes_bit: u64) -> Self {
        Self { sizes_bit, ..self }
    }

    pub(super) const fn head(self, head: &'static [(u64, Versions)]) -> Self {
        Self { head, ..self }
    }

    pub(super) const fn record(self, record: &'static [(Slot, Versions)]) -> Self {
        Self { record, ..self }
    }
}
