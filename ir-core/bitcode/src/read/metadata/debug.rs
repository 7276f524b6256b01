//! The record of a debug node, turned into the fields that `llvm-dis` prints.

use std::sync::atomic::Ordering;

use num_bigint::{BigInt, Sign};
use passmill_ir::schema::debug::{
    DiConstant, Family, FieldRow, FlagKind, KindRow, MAX_FIELDS, Shape, Shown, Slot,
};
use passmill_ir::{DiField, DiKind, Md, MdField, NodeError, Str};

use super::block::{Blocks, Stop};
use crate::debug_layout::{DISTINCT, HEAD_BIT, LANGUAGE_NAME, Place};
use crate::read::bitstream::{Fields, signed};
use crate::read::error::{Error, Result};

/// The most bits of an enumerator or of a fixed-point factor.
const MAX_INTEGER_BITS: u64 = 1 << 13;

/// What a record has for a field.
#[derive(Clone, Copy, Default)]
enum Raw {
    #[default]
    Absent,
    Number(u64),
    /// One more than the number of metadata, or 0.
    Reference(u64),
    /// The same, where a constant expression is printed as its number.
    Expression(u64),
    Made(Md),
}

/// What a record has for each field of its kind.
#[derive(Default)]
pub(super) struct Draft([Raw; MAX_FIELDS]);

impl Draft {
    fn set(&mut self, row: &KindRow, name: DiField, raw: Raw) {
        if let Some((position, _)) = row.field(name) {
            self.0[position] = raw;
        }
    }

    fn number(&self, row: &KindRow, name: DiField) -> Option<u64> {
        match self.0[row.field(name)?.0] {
            Raw::Number(number) | Raw::Reference(number) => Some(number),
            Raw::Absent | Raw::Expression(_) | Raw::Made(_) => None,
        }
    }

    fn take(&mut self, row: &KindRow, name: DiField) -> u64 {
        let number = self.number(row, name);
        self.set(row, name, Raw::Absent);
        number.unwrap_or(0)
    }
}

impl Blocks<'_> {
    /// Notes that a field is dropped. Where it is 0, nothing is lost.
    #[inline]
    pub(super) fn lose(&self, field: u64) {
        if field != 0 {
            let has_lost_fields = &self.module.shared.has_lost_fields;
            has_lost_fields.store(true, Ordering::Relaxed);
        }
    }

    /// Makes the fields of a node, and says whether it is distinct.
    pub(super) fn debug_fields(
        &mut self,
        kind: DiKind,
        record: &[u64],
    ) -> std::result::Result<bool, Stop> {
        let (row, mut fields) = (kind.row(), Fields(record));
        let head = fields.next()?;
        let layout = self
            .module
            .shared
            .layouts
            .of_record(kind, head, record.len());
        let layout = layout.ok_or_else(|| {
            Error::unsupported(format_args!("the layout of a {} is not known", kind.name()))
        })?;
        let is_distinct = head & DISTINCT != 0 || row.is_always_distinct;
        if kind == DiKind::Expression {
            self.expression(fields.0);
            return Ok(is_distinct);
        }
        self.draft.0[..row.fields.len()].fill(Raw::Absent);
        let mut width = 0;
        for place in &layout.places {
            self.place(row, place, head, &mut fields, &mut width)?;
        }
        self.settle(kind);
        for (position, field_row) in row.fields.iter().enumerate() {
            if let Some(value) = self.value(field_row, self.draft.0[position])? {
                self.fields.push(MdField::new(field_row.name, value));
            }
        }
        for &field in fields.0 {
            match row.field(DiField::Operands) {
                Some(_) => {
                    let operand = self.numbers.operand(field)?;
                    self.fields.push(MdField::new(DiField::Operands, operand));
                }
                None => self.lose(field),
            }
        }
        Ok(is_distinct)
    }

    /// Takes one place of the record into the draft. A record may end before its layout does.
    #[inline(always)]
    fn place(
        &mut self,
        row: &KindRow,
        place: &Place,
        head: u64,
        fields: &mut Fields<'_>,
        width: &mut u64,
    ) -> Result<()> {
        let number = match place.slot {
            Slot::HeadBit(_) => u64::from(head & HEAD_BIT != 0),
            Slot::Words(_) | Slot::Rest => 0,
            _ => match fields.optional() {
                Some(number) => number,
                None => return Ok(()),
            },
        };
        let holds_metadata = |row: &FieldRow| matches!(row.shape, Shape::Node | Shape::Text);
        let raw = match place.slot {
            Slot::Plain(_) | Slot::Trailing(_) | Slot::HeadBit(_) => {
                match place.field.is_some_and(|(_, row)| holds_metadata(row)) {
                    true => Raw::Reference(number),
                    false => Raw::Number(number),
                }
            }
            Slot::Size(_) if head & row.sizes_bit == 0 => Raw::Number(number),
            Slot::Size(_) | Slot::Constant(_) => Raw::Reference(number),
            Slot::Direct(_) => Raw::Reference(number.saturating_add(1)),
            Slot::Expression(_) => Raw::Expression(number),
            Slot::Rotated(_) => Raw::Number(number >> 1 ^ (number & 1).wrapping_neg()),
            Slot::Successor(_) => number.checked_sub(1).map_or(Raw::Absent, Raw::Number),
            Slot::Width(_) => {
                *width = number;
                return Ok(());
            }
            Slot::Words(_) => self.integer(row, *width, fields.rest())?,
            Slot::CountedWords(_) => self.integer(
                row,
                number & u64::from(u32::MAX),
                fields.take(number >> 32)?,
            )?,
            Slot::Language => {
                let name = match number & LANGUAGE_NAME {
                    0 => DiField::Language,
                    _ => DiField::SourceLanguageName,
                };
                self.draft
                    .set(row, name, Raw::Number(number & !LANGUAGE_NAME));
                return Ok(());
            }
            Slot::PointerAuth
                if number != 0
                    || self.draft.number(row, DiField::Tag) == Some(Slot::POINTER_AUTH_TAG) =>
            {
                for (name, first, count) in Slot::POINTER_AUTH {
                    let value = number >> first & ((1 << count) - 1);
                    self.draft.set(row, name, Raw::Number(value));
                }
                return Ok(());
            }
            Slot::PointerAuth | Slot::Rest | Slot::Unused => return Ok(()),
        };
        if let Some((position, _)) = place.field {
            self.draft.0[position] = raw;
        }
        Ok(())
    }

    /// Whether the numbers of any size in the node have no sign.
    fn is_unsigned(&self, row: &KindRow) -> bool {
        let encoding = self.draft.number(row, DiField::Encoding);
        let is_signed = |value| {
            let name = DiConstant::of(Family::Encoding, value, self.module.shared.llvm);
            name.is_some_and(|name| name.name() == "DW_ATE_signed_fixed")
        };
        self.draft.number(row, DiField::IsUnsigned) == Some(1)
            || encoding.is_some_and(|value| !is_signed(value))
    }

    fn integer(&self, row: &KindRow, width: u64, words: &[u64]) -> Result<Raw> {
        ensure!(
            width <= MAX_INTEGER_BITS,
            "a number in a debug node can have at most {MAX_INTEGER_BITS} bits"
        );
        let words = words.iter().take(width.div_ceil(64) as usize);
        let bytes: Vec<u8> = words.flat_map(|&word| signed(word).to_le_bytes()).collect();
        let range: BigInt = BigInt::from(1) << width;
        let mut value: BigInt = BigInt::from_bytes_le(Sign::Plus, &bytes) & (&range - 1);
        if !self.is_unsigned(row) && width > 0 && value.bit(width - 1) {
            value -= range;
        }
        Ok(Raw::Made(self.tables.md_big_integer(&value)))
    }

    /// Applies what depends on several fields, and what LLVM upgrades.
    #[inline]
    fn settle(&mut self, kind: DiKind) {
        use DiField::*;
        let (row, llvm) = (kind.row(), self.module.shared.llvm);
        let is_unsigned = kind == DiKind::Enumerator && self.is_unsigned(row);
        let draft = &mut self.draft;
        let has = |name| {
            row.field(name)
                .is_some_and(|it| it.1.versions.contains(llvm))
        };
        match kind {
            DiKind::Subprogram => {
                if has(SpFlags) && draft.number(row, SpFlags).is_none() {
                    let flags = (draft.take(row, Virtuality) as u32 & FlagKind::VIRTUALITY)
                        | (u32::from(draft.take(row, IsLocal) != 0) * FlagKind::LOCAL)
                        | (u32::from(draft.take(row, IsDefinition) != 0) * FlagKind::DEFINITION)
                        | (u32::from(draft.take(row, IsOptimized) != 0) * FlagKind::OPTIMIZED);
                    draft.set(row, SpFlags, Raw::Number(flags.into()));
                }
                let number = |draft: &Draft, name| draft.number(row, name).unwrap_or(0);
                let (old, new, versions) = FlagKind::MAIN_SUBPROGRAM;
                if number(draft, Flags) & old != 0 && versions.contains(llvm) {
                    draft.set(row, Flags, Raw::Number(number(draft, Flags) & !old));
                    draft.set(row, SpFlags, Raw::Number(number(draft, SpFlags) | new));
                }
                let virtuality = number(draft, SpFlags) & u64::from(FlagKind::VIRTUALITY);
                if virtuality | number(draft, Virtuality) | number(draft, VirtualIndex) == 0 {
                    draft.take(row, VirtualIndex);
                }
            }
            // The bound was a plain number, and 0 by default, until other bounds came.
            DiKind::Subrange if !has(UpperBound) && draft.number(row, LowerBound) == Some(0) => {
                draft.take(row, LowerBound);
            }
            DiKind::Enumerator => {
                if let Some(value) = draft.number(row, Value) {
                    let value = match is_unsigned {
                        true => i128::from(value),
                        false => i128::from(value as i64),
                    };
                    draft.set(row, Value, Raw::Made(self.tables.md_integer(value)));
                }
            }
            // Apple had the `ptrAuth` fields in the place where LLVM 14 put the annotations.
            DiKind::DerivedType
                if draft.number(row, Tag) == Some(Slot::POINTER_AUTH_TAG)
                    && draft.number(row, PtrAuthKey).is_none() =>
            {
                let packed = draft.take(row, Annotations);
                self.lose(packed);
            }
            DiKind::File => {
                let mut checksum = [Checksumkind, Checksum].into_iter();
                if checksum.any(|name| draft.number(row, name).unwrap_or(0) == 0) {
                    draft.take(row, Checksumkind);
                    draft.take(row, Checksum);
                }
            }
            DiKind::FixedPointType => {
                let name = |value| DiConstant::of(Family::FixedPoint, value, llvm);
                let name = draft.number(row, Kind).and_then(name).map(DiConstant::name);
                let unused: &[_] = match name {
                    Some("Rational") => &[Factor],
                    _ => &[Numerator, Denominator],
                };
                unused
                    .iter()
                    .for_each(|&it| draft.set(row, it, Raw::Absent));
            }
            _ => {}
        }
    }

    /// The value that is printed for a field, if any is.
    #[inline(always)]
    fn value(&self, row: &FieldRow, raw: Raw) -> std::result::Result<Option<Md>, Stop> {
        let llvm = self.module.shared.llvm;
        // Without a required field the text could not be read, though LLVM prints it so.
        let is_always_shown = row.shown == Shown::Always || !row.optional.contains(llvm);
        let is_kept = |is_used: bool| {
            row.versions.contains(llvm)
                || is_used && row.versions.contains(self.module.shared.newest_llvm)
        };
        let field = match raw {
            Raw::Absent => return Ok(None),
            Raw::Made(value) => return Ok(Some(value)),
            Raw::Number(number) if !is_kept(number != row.default) => {
                self.lose(number ^ row.default);
                return Ok(None);
            }
            Raw::Number(number) => {
                let is_shown = is_always_shown || row.shown != Shown::UnlessDefault;
                return match is_shown || number != row.default {
                    true => Ok(Some(self.scalar(row, number)?)),
                    false => Ok(None),
                };
            }
            Raw::Reference(0) | Raw::Expression(0) => {
                let none = match row.shape {
                    Shape::Text => Md::String(Str::EMPTY),
                    _ => Md::Null,
                };
                return Ok(is_always_shown.then_some(none));
            }
            Raw::Reference(field) | Raw::Expression(field) => field,
        };
        if !is_kept(true) {
            self.lose(field);
            return Ok(None);
        }
        let operand = self.numbers.operand(field)?;
        Ok(match (row.shape, operand) {
            (Shape::Node, _) | (Shape::Text, Md::String(_)) => Some(operand),
            (Shape::Text, _) => return Err(wrong_value(row).into()),
            _ => match self.number_in(row, raw, operand) {
                Some(0) if row.shown == Shown::UnlessDefault => None,
                Some(number) => Some(self.tables.md_integer(number)),
                None => Some(operand),
            },
        })
    }

    /// The number as which metadata is printed in a field that takes both.
    fn number_in(&self, row: &FieldRow, raw: Raw, operand: Md) -> Option<i128> {
        let tables = self.tables;
        match (raw, operand, row.shape) {
            _ if row.shown == Shown::AsConstant => None,
            (Raw::Reference(_), Md::Const(constant), Shape::Unsigned(_)) => {
                tables.const_as_u64(constant).map(i128::from)
            }
            (Raw::Reference(_), Md::Const(constant), _) => {
                tables.const_as_i64(constant).map(i128::from)
            }
            (Raw::Expression(_), Md::Node(node), _) => {
                let data = tables.md_node(node);
                let [operation, number] = *data.fields() else {
                    return None;
                };
                let is_signed =
                    matches!(operation.value(), Md::Named(it) if it.name() == "DW_OP_consts");
                let number = tables.md_number(number.value())?;
                (is_signed && data.is(DiKind::Expression)).then_some((number as i64).into())
            }
            _ => None,
        }
    }

    #[inline]
    fn scalar(&self, row: &FieldRow, number: u64) -> Result<Md> {
        let (tables, llvm) = (self.tables, self.module.shared.llvm);
        Ok(match row.shape {
            Shape::Unsigned(largest) if number <= largest => tables.md_integer(number),
            // As in LLVM, a column that does not fit is unknown.
            Shape::Unsigned(_) if row.name == DiField::Column => Md::Int(0),
            Shape::Signed(least, largest) if (least..=largest).contains(&(number as i64)) => {
                tables.md_integer(number as i64)
            }
            Shape::Bool => Md::Bool(number != 0),
            Shape::Named(family) => match DiConstant::of(family, number, llvm) {
                Some(name) => Md::Named(name),
                None if family
                    .versions_of_number(number)
                    .contains(self.module.shared.newest_llvm) =>
                {
                    tables.md_integer(number)
                }
                None => return Err(Error::unknown(&format!("`{}`", row.name.name()), number)),
            },
            Shape::Flags(kind) => tables.md_flags(kind, number as u32, llvm),
            _ => return Err(wrong_value(row)),
        })
    }

    /// LLVM names the operations only if it can tell them all from their arguments.
    fn expression(&mut self, elements: &[u64]) {
        let (tables, llvm) = (self.tables, self.module.shared.llvm);
        let mut rest = elements;
        while let Some(&first) = rest.split_off_first() {
            let operation = DiConstant::of(Family::Operation, first, llvm);
            let row = operation.and_then(DiConstant::operation);
            let families = row.map_or(&[][..], |row| row.arguments);
            let arguments = row.and_then(|_| rest.split_off(..families.len()));
            let Some((operation, arguments)) = operation.zip(arguments) else {
                let numbers = elements.iter().map(|&it| tables.md_integer(it));
                self.fields.clear();
                return self.fields.extend(numbers.map(MdField::unnamed));
            };
            let argument = |(&number, family): (&u64, &Option<Family>)| match *family {
                Some(family) => tables.md_named(family, number, llvm),
                None => tables.md_integer(number),
            };
            let arguments = arguments.iter().zip(families).map(argument);
            let all = [Md::Named(operation)].into_iter().chain(arguments);
            self.fields.extend(all.map(MdField::unnamed));
        }
    }
}

#[cold]
fn wrong_value(row: &FieldRow) -> Error {
    Error::new(NodeError::value(row))
}
