//! Attributes: a group for each set at each place, and a list of groups for each function or call.

use passmill_ir::schema::{AttrKind, AttrShape, packed};
use passmill_ir::{AttrData, AttrList, AttrSet, AttrValue, Tables, Type};
use rustc_hash::FxHashMap;

use super::bits::Operand::VbrArray;
use super::bits::{Abbreviation, BitWriter, signed};
use super::constants::push_range;
use super::error::{Llvm, Result, WriteError};
use super::numbering::Numbering;
use crate::codes::{attribute, block};

/// Most of a group's fields are characters.
const GROUP: Abbreviation<'_> = Abbreviation::new(0, attribute::GROUP, &[VbrArray(8)]);
/// The bits of the offsets of `initializes`.
const OFFSET_WIDTH: u64 = 64;

/// Each place that has attributes, by its number in a group.
fn places(tables: &Tables, list: AttrList) -> impl Iterator<Item = (u64, AttrSet)> {
    let data = tables.attr_list(list);
    let own = [(attribute::FUNCTION_PLACE, data.function), (0, data.result)];
    let all = own
        .into_iter()
        .chain((1..).zip(data.params.iter().copied()));
    all.filter(|&(_, set)| set != AttrSet::EMPTY)
}

/// Calls `visit` with each type that the groups of a list name.
pub(super) fn for_each_type(tables: &Tables, list: AttrList, visit: impl FnMut(Type)) {
    let attrs = places(tables, list).flat_map(|(_, set)| tables.attrs(set));
    attrs.filter_map(AttrData::stored_type).for_each(visit);
}

pub(super) fn write(numbering: &Numbering<'_>, out: &mut BitWriter) -> Result {
    let (tables, lists) = (numbering.tables, numbering.attr_lists.items());
    if lists.is_empty() {
        return Ok(());
    }
    let (mut groups, mut fields) = (FxHashMap::default(), Vec::new());
    let open = out.enter(block::ATTRIBUTE_GROUPS, 3);
    out.define(&GROUP);
    for (place, set) in lists.iter().flat_map(|&list| places(tables, list)) {
        if groups.contains_key(&(place, set)) {
            continue;
        }
        let number = groups.len() as u64 + 1;
        fields.clear();
        fields.extend([number, place]);
        for attr in tables.attrs(set) {
            push_attribute(numbering, attr, &mut fields)?;
        }
        groups.insert((place, set), number);
        out.abbreviated(&GROUP, &fields);
    }
    out.end(open);

    let open = out.enter(block::ATTRIBUTE_LISTS, 2);
    for &list in lists {
        fields.clear();
        fields.extend(places(tables, list).map(|group| groups[&group]));
        out.record(attribute::LIST, &fields);
    }
    out.end(open);
    Ok(())
}

fn push_attribute(numbering: &Numbering<'_>, attr: &AttrData, fields: &mut Vec<u64>) -> Result {
    let Numbering { tables, llvm, .. } = *numbering;
    let name = attr.name(tables);
    llvm.require(attr.versions(), format_args!("'{}'", name.escape_ascii()))?;
    match *attr {
        AttrData::Known(kind, ref value) => push_keyword(numbering, kind, value, fields),
        AttrData::String { value, .. } => {
            let (form, texts) = match tables.bytes(value) {
                [] => (attribute::KEY, &[name][..]),
                value => (attribute::KEY_AND_VALUE, &[name, value][..]),
            };
            fields.push(form);
            for text in texts {
                if text.contains(&0) {
                    return Err(WriteError::new(
                        "bitcode cannot hold an attribute with a zero byte",
                    ));
                }
                fields.extend(text.iter().map(|&byte| u64::from(byte)).chain([0]));
            }
        }
        AttrData::Unknown(..) => unreachable!("no known LLVM reads it"),
    }
    Ok(())
}

fn push_keyword(
    numbering: &Numbering<'_>,
    kind: AttrKind,
    value: &AttrValue,
    fields: &mut Vec<u64>,
) {
    let Numbering { tables, llvm, .. } = *numbering;
    let code = u64::from(kind.bitcode());
    match *value {
        AttrValue::Number(number) => fields.extend([attribute::INTEGER, code, number]),
        AttrValue::Memory(effects) => {
            fields.extend([attribute::INTEGER, code, effects.to_bitcode(llvm.0)]);
        }
        AttrValue::Type(ty) if kind.type_versions().0.contains(llvm.0) => {
            fields.extend([attribute::WITH_TYPE, code, numbering.ty(ty)]);
        }
        AttrValue::Range(ty, ref bounds) => {
            let width = tables.int_width(ty).unwrap_or(64);
            let [start, end] = bounds
                .each_ref()
                .map(|bound| words(bound.to_signed_bytes_le(), width));
            fields.extend([attribute::RANGE, code, width.into()]);
            push_range(fields, width, &start, &end);
        }
        AttrValue::Ranges(ref ranges) => {
            fields.extend([
                attribute::RANGE_LIST,
                code,
                ranges.len() as u64,
                OFFSET_WIDTH,
            ]);
            fields.extend(ranges.as_flattened().iter().map(|&bound| signed(bound)));
        }
        AttrValue::None | AttrValue::Type(_) | AttrValue::Text(_) => {
            match implied_number(kind, llvm) {
                Some(number) => fields.extend([attribute::INTEGER, code, number]),
                None => fields.extend([attribute::PLAIN, code]),
            }
        }
    }
}

/// The number of a bare keyword, in an LLVM that also has it with one.
fn implied_number(kind: AttrKind, llvm: Llvm) -> Option<u64> {
    let number = match kind.shape() {
        AttrShape::UnwindTable => packed::ASYNC_TABLE,
        AttrShape::OptionalBytes => packed::ALL_BYTES,
        _ => return None,
    };
    kind.versions_with(number)
        .contains(llvm.0)
        .then_some(number)
}

/// A number of `width` bits as words, with zeros above that width.
fn words(mut signed_bytes: Vec<u8>, width: u32) -> Vec<u64> {
    let sign = signed_bytes.last().map_or(0, |&top| (top as i8 >> 7) as u8);
    signed_bytes.resize(width.div_ceil(64) as usize * 8, sign);
    let (words, _) = signed_bytes.as_chunks();
    let mut words: Vec<_> = words.iter().copied().map(u64::from_le_bytes).collect();
    if let Some(top) = words.last_mut() {
        *top &= u64::MAX >> (width.wrapping_neg() % 64);
    }
    words
}
