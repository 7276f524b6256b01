//! The record of a debug node.

use std::sync::OnceLock;

use num_bigint::{BigInt, Sign};
use passmill_ir::schema::Versions;
use passmill_ir::schema::debug::{DiConstant, FieldRow, KindRow, MAX_FIELDS, Shape, Shown, Slot};
use passmill_ir::{DiField, DiKind, Md, MdField, MdName, MdNodeData, Str, Tables, Type};

use super::Metadata;
use crate::debug_layout::{DebugLayout, HEAD_BIT, LANGUAGE_NAME};
use crate::write::bits::signed;
use crate::write::error::{Llvm, Result, WriteError};

/// The layouts of one LLVM.
pub(super) struct Layouts {
    pub(super) llvm: Llvm,
    by_kind: [OnceLock<DebugLayout>; DiKind::ALL.len()],
}

impl Layouts {
    pub(super) fn new(llvm: Llvm) -> Self {
        Self {
            llvm,
            by_kind: [const { OnceLock::new() }; DiKind::ALL.len()],
        }
    }

    #[inline]
    pub(super) fn of(&self, kind: DiKind) -> &DebugLayout {
        self.by_kind[kind as usize].get_or_init(|| DebugLayout::of(kind, self.llvm.0))
    }

    /// Adds the metadata that stands for numbers of a node in its record.
    #[inline]
    pub(super) fn lowered_numbers(
        &self,
        tables: &Tables,
        kind: DiKind,
        data: &MdNodeData,
        out: &mut Vec<Md>,
    ) {
        let layout = self.of(kind);
        if !layout.has_numbers_as_metadata {
            return;
        }
        let has_metadata_sizes = has_metadata_sizes(layout, data);
        for place in &layout.places {
            let name = match place.slot {
                Slot::Constant(name) | Slot::Expression(name) => name,
                Slot::Size(name) if has_metadata_sizes => name,
                _ => continue,
            };
            out.extend(data.field(name).map(|it| lower(tables, place.slot, it)));
        }
    }
}

/// Whether a size or an offset is no number, so that all of the node's are written as metadata.
fn has_metadata_sizes(layout: &DebugLayout, data: &MdNodeData) -> bool {
    layout.places.iter().any(|place| match place.slot {
        Slot::Size(name) => matches!(
            data.field(name),
            Some(Md::Node(_) | Md::Const(_) | Md::String(_))
        ),
        _ => false,
    })
}

/// The metadata that stands for a value in a slot.
fn lower(tables: &Tables, slot: Slot, value: Md) -> Md {
    match (tables.md_number(value), slot) {
        (None, _) => value,
        (Some(number), Slot::Expression(_)) => {
            let operation = DiConstant::from_name(b"DW_OP_consts").map(Md::Named);
            let elements = operation
                .into_iter()
                .chain([tables.md_integer(number as u64)]);
            let fields: Vec<_> = elements.map(MdField::unnamed).collect();
            Md::Node(tables.intern_md_node(DiKind::Expression, &fields))
        }
        (Some(number), _) => Md::Const(tables.const_int(Type::I64, number as i64)),
    }
}

/// Fails unless the LLVM reads the node.
#[inline]
pub(super) fn require(tables: &Tables, llvm: Llvm, data: &MdNodeData) -> Result {
    match tables.md_node_versions(data) {
        Ok(versions) if versions.contains(llvm.0) => Ok(()),
        Ok(versions) => Err(unreadable(tables, llvm, data, versions)),
        Err(error) => Err(WriteError::invalid(format_args!(
            "in a {}, {error}",
            data.debug_kind().map_or("node", DiKind::name)
        ))),
    }
}

#[cold]
fn unreadable(tables: &Tables, llvm: Llvm, data: &MdNodeData, versions: Versions) -> WriteError {
    let what = tables.describe_md_node_for(data, Versions::only(llvm.0));
    llvm.lacks(versions, &what)
}

/// A node's values, by their position in the row of its kind.
struct Values<'a> {
    tables: &'a Tables,
    row: &'static KindRow,
    by_position: [Option<Md>; MAX_FIELDS],
}

impl Values<'_> {
    fn get(&self, name: DiField) -> Option<Md> {
        self.by_position[self.row.field(name)?.0]
    }

    fn number(&self, value: Option<Md>) -> Option<u64> {
        Some(self.tables.md_number(value?)? as u64)
    }

    /// The words of a number, with room for its sign unless it has none.
    fn words(&self, value: Option<Md>, is_unsigned: bool) -> Result<Vec<u64>> {
        let number = value.map_or(Some(BigInt::ZERO), |it| self.tables.md_big_number(it));
        let number =
            number.ok_or_else(|| WriteError::new("a number in a debug node is too long"))?;
        let mut bytes = match is_unsigned {
            true => number.to_bytes_le().1,
            false => number.to_signed_bytes_le(),
        };
        let filler = if number.sign() == Sign::Minus {
            0xff
        } else {
            0
        };
        bytes.resize(bytes.len().next_multiple_of(8), filler);
        let words = bytes.as_chunks().0.iter();
        Ok(words.map(|&it| signed(i64::from_le_bytes(it))).collect())
    }

    fn pointer_auth(&self) -> u64 {
        let part = |(name, first, _)| self.number(self.get(name)).unwrap_or(0) << first;
        match part(Slot::POINTER_AUTH[0]) {
            // LLVM would take the other fields for the alignment of a type with another tag.
            0 if self.number(self.get(DiField::Tag)) != Some(Slot::POINTER_AUTH_TAG) => 0,
            _ => Slot::POINTER_AUTH.into_iter().map(part).sum(),
        }
    }
}

impl Metadata {
    /// Adds the fields of a node's record to `out`, which is empty.
    pub(super) fn debug_record(
        &self,
        tables: &Tables,
        kind: DiKind,
        data: &MdNodeData,
        out: &mut Vec<u64>,
    ) -> Result {
        if let Some([line, column, scope, rest @ ..]) = self.ordinary_location(data) {
            out.extend([data.is_distinct().into(), line, column, scope - 1]);
            out.extend(rest);
            out.truncate(self.layouts.of(kind).places.len() + 1);
            return Ok(());
        }
        if kind == DiKind::ArgList {
            return Err(WriteError::invalid("a DIArgList is outside a function"));
        }
        require(tables, self.layouts.llvm, data)?;
        // LLVM goes through these lists before it strips broken debug info, and would crash.
        if let Some(name) = self.lists.first_unsound(tables, data) {
            return Err(WriteError::new(format_args!(
                "bitcode cannot hold a {} whose `{}` is no list of debug nodes",
                kind.name(),
                name.name()
            )));
        }
        let (row, layout) = (kind.row(), self.layouts.of(kind));
        let mut values = Values {
            tables,
            row,
            by_position: [None; MAX_FIELDS],
        };
        for field in data.fields() {
            if let MdName::Known(name) = field.name()
                && let Some((position, _)) = row.field(name)
            {
                values.by_position[position] = Some(field.value());
            }
        }
        if let Some((position, _)) = row.field(DiField::SpFlags) {
            values.by_position[position] = Some(Md::Int(tables.subprogram_flags(data)));
        }
        let has_metadata_sizes = layout.has_numbers_as_metadata && has_metadata_sizes(layout, data);
        let sizes_bit = if has_metadata_sizes { row.sizes_bit } else { 0 };
        out.push(layout.head | sizes_bit | u64::from(data.is_distinct()));
        let is_unsigned = || values.get(DiField::IsUnsigned) == Some(Md::Bool(true));
        for place in &layout.places {
            let value = place.field.and_then(|it| values.by_position[it.0]);
            let plain = || place.field.map_or(0, |it| self.plain(&values, it.1, value));
            let lowered = || value.map_or(0, |it| self.reference(lower(tables, place.slot, it)));
            match place.slot {
                Slot::Size(_) if has_metadata_sizes => out.push(lowered().into()),
                Slot::Constant(_) | Slot::Expression(_) => out.push(lowered().into()),
                Slot::Plain(_) | Slot::Size(_) | Slot::Unused => out.push(plain()),
                Slot::Direct(_) => out.push(plain().saturating_sub(1)),
                Slot::Rotated(_) => out.push(plain() << 1 ^ (plain() as i64 >> 63) as u64),
                Slot::Successor(_) => out.push((plain() as u32).wrapping_add(1).into()),
                Slot::Trailing(_) => out.extend(value.map(|_| plain())),
                Slot::HeadBit(_) => out[0] |= plain() * HEAD_BIT,
                Slot::Language => {
                    let name = values.number(values.get(DiField::SourceLanguageName));
                    let language = values.number(values.get(DiField::Language));
                    out.push(name.map_or(language.unwrap_or(0), |it| it | LANGUAGE_NAME));
                }
                Slot::PointerAuth => out.push(values.pointer_auth()),
                Slot::Width(_) => out.push(64 * values.words(value, is_unsigned())?.len() as u64),
                Slot::Words(_) => out.extend(values.words(value, is_unsigned())?),
                Slot::CountedWords(_) => {
                    let words = values.words(value, false)?;
                    out.push((words.len() as u64) << 32 | (64 * words.len() as u64));
                    out.extend(words);
                }
                Slot::Rest => {
                    let rest = data.fields().iter();
                    let rest =
                        rest.filter(|it| it.name() == MdName::None || it.is(DiField::Operands));
                    out.extend(rest.map(|field| {
                        let number = values.number(Some(field.value()));
                        number.unwrap_or_else(|| self.reference(field.value()).into())
                    }));
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn plain(&self, values: &Values<'_>, row: &FieldRow, value: Option<Md>) -> u64 {
        match (value, row.shape) {
            (None, _) => row.default,
            (Some(Md::Int(number)), _) => number.into(),
            (Some(Md::String(Str::EMPTY)), Shape::Text) if row.shown != Shown::WhenSet => 0,
            (Some(value), Shape::Node | Shape::Text) => self.reference(value).into(),
            (Some(_), _) => values.number(value).unwrap_or(0),
        }
    }
}
