//! The record of a kind of debug node, as one LLVM lays it out.

use passmill_ir::DiKind;
use passmill_ir::schema::debug::{FieldRow, Slot};

/// One place of a record.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) slot: Slot,
    /// The field that it holds, if that is one field, and its position in the kind's row.
    pub(crate) field: Option<(usize, &'static FieldRow)>,
}

pub(crate) struct DebugLayout {
    /// The bits of the record's first number that tell this layout from others.
    pub(crate) head: u64,
    pub(crate) places: Vec<Place>,
    /// How many numbers the record has, with the first, unless that varies.
    pub(crate) len: Option<usize>,
    /// Whether a number of the text may be metadata in the record.
    pub(crate) has_numbers_as_metadata: bool,
}

impl DebugLayout {
    pub(crate) fn of(kind: DiKind, llvm: u32) -> Self {
        let row = kind.row();
        let place = |slot: Slot| Place {
            slot,
            field: slot.field().and_then(|name| row.field(name)),
        };
        let len = |slot| match slot {
            Slot::HeadBit(_) => Some(0),
            Slot::Trailing(_) | Slot::Words(_) | Slot::CountedWords(_) | Slot::Rest => None,
            _ => Some(1),
        };
        let may_be_metadata = |slot| {
            matches!(
                slot,
                Slot::Constant(_) | Slot::Expression(_) | Slot::Size(_)
            )
        };
        Self {
            has_numbers_as_metadata: row.record_in(llvm).any(may_be_metadata),
            head: row.head_in(llvm),
            places: row.record_in(llvm).map(place).collect(),
            len: row.record_in(llvm).map(len).chain([Some(1)]).sum(),
        }
    }
}

/// Bit 0 of a record's first number.
pub(crate) const DISTINCT: u64 = 1;
/// The bit of a record's first number that a [`Slot::HeadBit`] has.
pub(crate) const HEAD_BIT: u64 = 2;
/// The bit of a [`Slot::Language`] that says it is a `sourceLanguageName`.
pub(crate) const LANGUAGE_NAME: u64 = 1 << 63;
