//! Attributes: groups for single places, and lists of groups for functions and calls.

use num_bigint::BigInt;
use passmill_ir::map::upgrades;
use passmill_ir::schema::{AttrKind, AttrShape, MemoryEffects, packed};
use passmill_ir::{Attr, AttrData, AttrList, AttrListData, AttrSet, AttrValue, Str, Tables, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bitstream::{Fields, characters, signed};
use super::context::Context;
use super::error::{Error, Result};
use super::layout::Layout;
use super::limits::{Budget, MAX_SET_LEN};
use super::types::width;
use crate::codes::{attribute, block};

/// The lists, by their numbers.
pub(super) fn read(
    context: &Context<'_>,
    layout: &Layout,
    tables: &Tables,
    budget: &mut Budget,
) -> Result<Vec<AttrList>> {
    let (mut buffer, mut groups, mut lists) = (Vec::new(), FxHashMap::default(), Vec::new());
    for span in layout.blocks(block::ATTRIBUTE_GROUPS) {
        context.stream.records(span, &mut buffer, |record| {
            if record.code != attribute::GROUP {
                return Err(Error::unknown("record", record.code));
            }
            let mut fields = Fields(record.fields);
            let [number, place] = fields.array()?;
            let set = group(context, tables, fields)?;
            let is_typed = |&attr: &Attr| untyped(tables, attr).is_none();
            ensure!(
                !matches!(place, 0 | attribute::FUNCTION_PLACE)
                    || tables.attr_set(set).iter().all(is_typed),
                "an attribute lacks its type"
            );
            groups.insert(number, (place, set));
            Ok(())
        })?;
    }
    for span in layout.blocks(block::ATTRIBUTE_LISTS) {
        context.stream.records(span, &mut buffer, |record| {
            if record.code != attribute::LIST {
                return Err(Error::unknown("record", record.code));
            }
            let mut list = AttrListData::default();
            for number in record.fields {
                let found = groups.get(number);
                let &(place, set) = found.ok_or_else(|| Error::undefined("group", *number))?;
                let old = std::mem::replace(place_in(&mut list, place, budget)?, set);
                if old != AttrSet::EMPTY {
                    return Err(Error::unsupported("a list has two groups for one place"));
                }
            }
            lists.push(tables.intern_attr_list(list));
            Ok(())
        })?;
    }
    Ok(lists)
}

/// The lists that have a `byval` or the like whose type is left to the pointer.
pub(super) fn lacking_types(tables: &Tables, lists: &[AttrList]) -> FxHashSet<AttrList> {
    let mut seen = FxHashMap::default();
    let mut lacks_type = |&set: &AttrSet| {
        let has_untyped = || {
            tables
                .attr_set(set)
                .iter()
                .any(|&attr| untyped(tables, attr).is_some())
        };
        *seen.entry(set).or_insert_with(has_untyped)
    };
    let lists = lists.iter().copied();
    lists
        .filter(|&list| tables.attr_list(list).params.iter().any(&mut lacks_type))
        .collect()
}

fn untyped(tables: &Tables, attr: Attr) -> Option<AttrKind> {
    match *tables.attr(attr) {
        AttrData::Known(kind, AttrValue::None) if kind.shape() == AttrShape::Type => Some(kind),
        _ => None,
    }
}

/// `list` with the types that it [lacks](lacking_types), for arguments of the types `params`.
pub(super) fn with_pointees(tables: &Tables, list: AttrList, params: &[Type]) -> Result<AttrList> {
    ensure!(
        tables.attr_list(list).params.len() <= params.len(),
        "there are attributes after the last parameter"
    );
    let mut data = tables.attr_list(list).clone();
    for (set, &param) in data.params.iter_mut().zip(params) {
        let typed = tables.attr_set(*set).iter().map(|&attr| {
            let Some(kind) = untyped(tables, attr) else {
                return Ok(attr);
            };
            let missing = || Error::new(format_args!("'{}' needs a type", kind.keyword()));
            let pointee = tables.pointee(param).ok_or_else(missing)?;
            Ok(tables.intern_attr(AttrData::Known(kind, AttrValue::Type(pointee))))
        });
        *set = tables.intern_attr_set(&typed.collect::<Result<Vec<_>>>()?);
    }
    Ok(tables.intern_attr_list(data))
}

fn place_in<'l>(
    list: &'l mut AttrListData,
    place: u64,
    budget: &mut Budget,
) -> Result<&'l mut AttrSet> {
    Ok(match usize::try_from(place).unwrap_or(usize::MAX) {
        _ if place == attribute::FUNCTION_PLACE => &mut list.function,
        0 => &mut list.result,
        count => {
            budget.spend(count.saturating_sub(list.params.len()))?;
            let len = list.params.len().max(count);
            list.params.resize(len, AttrSet::EMPTY);
            &mut list.params[count - 1]
        }
    })
}

fn group(context: &Context<'_>, tables: &Tables, mut fields: Fields<'_>) -> Result<AttrSet> {
    let mut attrs = Vec::new();
    while let Some(form) = fields.optional() {
        ensure!(
            attrs.len() < MAX_SET_LEN,
            "one place can have at most {MAX_SET_LEN} attributes"
        );
        attrs.push(tables.intern_attr(match form {
            attribute::KEY | attribute::KEY_AND_VALUE => AttrData::String {
                key: terminated(tables, &mut fields)?,
                value: match form {
                    attribute::KEY => Str::EMPTY,
                    _ => terminated(tables, &mut fields)?,
                },
            },
            _ => {
                let number = fields.next()?;
                let kind = AttrKind::from_bitcode(number);
                let kind = kind.ok_or_else(|| Error::unknown("attribute", number))?;
                AttrData::Known(kind, value(context, tables, kind, form, &mut fields)?)
            }
        }));
    }
    upgrades::attributes(tables, &mut attrs, context.llvm);
    Ok(tables.intern_attr_set(&attrs))
}

fn terminated(tables: &Tables, fields: &mut Fields<'_>) -> Result<Str> {
    let len = fields.0.iter().take_while(|&&field| field != 0).count();
    let text = characters(fields.take(len as u64)?);
    fields.next()?;
    Ok(tables.intern(text))
}

fn value(
    context: &Context<'_>,
    tables: &Tables,
    kind: AttrKind,
    form: u64,
    fields: &mut Fields<'_>,
) -> Result<AttrValue> {
    use AttrShape::*;
    Ok(match (form, kind.shape()) {
        (attribute::PLAIN, Flag | OptionalBytes | UnwindTable)
        | (attribute::PLAIN | attribute::WITHOUT_TYPE, Type) => AttrValue::None,
        (attribute::WITH_TYPE, Type) => AttrValue::Type(context.ty(fields.next()?)?),
        (attribute::RANGE, Range) => {
            let width = width(fields.next()?)?;
            let bounds = range(width, fields)?;
            AttrValue::Range(tables.int_type(width), Box::new(bounds))
        }
        (attribute::RANGE_LIST, Ranges) => {
            let [count, width] = fields.array()?;
            ensure!(width == 64, "offsets must have 64 bits");
            let pairs = fields.take(count.saturating_mul(2))?.as_chunks().0;
            AttrValue::Ranges(pairs.iter().map(|pair| pair.map(signed)).collect())
        }
        (attribute::INTEGER, shape) if !matches!(shape, Flag | Type | Range | Ranges) => {
            match (shape, fields.next()?) {
                (MemoryAccess, bits) => {
                    AttrValue::Memory(MemoryEffects::from_bitcode(bits, context.llvm))
                }
                (UnwindTable, packed::ASYNC_TABLE) | (OptionalBytes, packed::ALL_BYTES) => {
                    AttrValue::None
                }
                (shape, number) => {
                    ensure!(
                        is_spelled(shape, number),
                        "'{}' cannot have the number {number}",
                        kind.keyword()
                    );
                    AttrValue::Number(number)
                }
            }
        }
        _ => {
            return Err(Error::unsupported(format_args!(
                "'{}' is not known in the form {form}",
                kind.keyword()
            )));
        }
    })
}

/// Whether text has a spelling for the number of an attribute with this shape.
fn is_spelled(shape: AttrShape, number: u64) -> bool {
    let is_made_of = |words: packed::Words, bits: u64| {
        let named = packed::words_of(words, bits)
            .filter_map(|word| packed::bits_of(words, word.as_bytes()));
        named.fold(0, |all, bits| all | bits) == bits
    };
    match shape {
        AttrShape::Alignment | AttrShape::StackAlignment => number.is_power_of_two(),
        AttrShape::UnwindTable => number == packed::SYNC_TABLE,
        AttrShape::AllocKind => is_made_of(packed::ALLOC_KINDS, number),
        AttrShape::FloatClasses => number != 0 && is_made_of(packed::FLOAT_CLASSES, number),
        AttrShape::Captures => [number & 15, number >> 4]
            .iter()
            .all(|&bits| is_made_of(packed::CAPTURES, bits)),
        AttrShape::Denormals => number <= 0xFF,
        _ => true,
    }
}

/// The signed bounds of a range of integers that have `width` bits.
pub(super) fn range(width: u32, fields: &mut Fields<'_>) -> Result<[BigInt; 2]> {
    let counts = match width {
        ..=64 => [1, 1],
        _ => fields.next().map(|both| [both & 0xFFFF_FFFF, both >> 32])?,
    };
    let mut bound = |count| -> Result<BigInt> {
        let words = fields.take(count)?.iter();
        let mut bytes: Vec<u8> = words.flat_map(|&word| signed(word).to_le_bytes()).collect();
        // Words that are left out are zeros, so only the type's own top bit is a sign.
        let top = (width as usize - 1) / 8;
        match bytes.get_mut(top) {
            Some(byte) => {
                let unused = 7 - (width - 1) % 8;
                *byte = ((*byte << unused) as i8 >> unused) as u8;
                bytes.truncate(top + 1);
            }
            None => bytes.push(0),
        }
        Ok(BigInt::from_signed_bytes_le(&bytes))
    };
    Ok([bound(counts[0])?, bound(counts[1])?])
}
