//! What the arguments of known attributes stand for.

use num_bigint::BigInt;

use crate::schema::{Access, AttrKind, AttrShape, MemoryEffects, packed};
use crate::{AttrValue, Tables, Term, TypeKind};

/// The value of `kind` with `terms` in parentheses, if some known LLVM gives them a meaning.
pub(super) fn interpret(tables: &Tables, kind: AttrKind, terms: &[Term]) -> Option<AttrValue> {
    let word = |term: &Term| match *term {
        Term::Word(word) => Some(tables.bytes(word)),
        _ => None,
    };
    let number = match (kind.shape(), terms) {
        (AttrShape::Bytes | AttrShape::OptionalBytes | AttrShape::StackAlignment, [bytes]) => {
            integer(bytes)?
        }
        (AttrShape::AllocSize, [size]) => packed::pair(integer(size)?, u32::MAX),
        (AttrShape::VScaleRange, [both]) => packed::pair(integer(both)?, integer(both)?),
        (AttrShape::AllocSize | AttrShape::VScaleRange, [first, second]) => {
            packed::pair(integer(first)?, integer(second)?)
        }
        (AttrShape::AllocKind, &[Term::String(words)]) => {
            let words = tables.bytes(words).split(|&byte| byte == b',');
            union(words.map(|word| packed::bits_of(packed::ALLOC_KINDS, word)))?
        }
        (AttrShape::UnwindTable, [table]) => match word(table)? {
            b"sync" => packed::SYNC_TABLE,
            b"async" => return Some(AttrValue::None),
            _ => return None,
        },
        (AttrShape::FloatClasses, [mask @ Term::Int(_)]) => {
            integer(mask).filter(|mask| (1..=packed::FLOAT_CLASSES[0].1).contains(mask))?
        }
        (AttrShape::FloatClasses, [classes]) => {
            let classes = match classes {
                Term::Sequence(classes) => classes,
                class => std::slice::from_ref(class),
            };
            let bits = |class| packed::bits_of(packed::FLOAT_CLASSES, word(class)?);
            union(classes.iter().map(bits))?
        }
        (AttrShape::Captures, [_, ..]) => captures(tables, terms)?,
        (AttrShape::Denormals, [_, ..]) => denormals(tables, terms)?,
        (AttrShape::MemoryAccess, [_, ..]) => return memory(tables, terms).map(AttrValue::Memory),
        (AttrShape::Range, [Term::Sequence(first), high]) => return range(tables, first, high),
        (AttrShape::Ranges, [_, ..]) => {
            let bounds = |term: &Term| match term {
                Term::List(bounds) if bounds.len() == 2 => {
                    Some([integer(&bounds[0])?, integer(&bounds[1])?])
                }
                _ => None,
            };
            let ranges = terms.iter().map(bounds).collect::<Option<_>>();
            return ranges.map(AttrValue::Ranges);
        }
        _ => return None,
    };
    Some(AttrValue::Number(number))
}

fn integer<T: TryFrom<i128>>(term: &Term) -> Option<T> {
    match *term {
        Term::Int(number) => number.try_into().ok(),
        _ => None,
    }
}

fn union(mut bits: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    bits.try_fold(0, |all, bits| Some(all | bits?))
}

/// `label: word` or `word`.
fn labeled<'a>(tables: &'a Tables, term: &Term) -> Option<(Option<&'a [u8]>, &'a [u8])> {
    match term {
        &Term::Word(word) => Some((None, tables.bytes(word))),
        Term::Labeled(label, term) => match **term {
            Term::Word(word) => Some((Some(tables.bytes(*label)), tables.bytes(word))),
            _ => None,
        },
        _ => None,
    }
}

fn position(words: [&str; 4], word: &[u8]) -> Option<u8> {
    (0..)
        .zip(words)
        .find_map(|(position, known)| (known.as_bytes() == word).then_some(position))
}

fn memory(tables: &Tables, terms: &[Term]) -> Option<MemoryEffects> {
    let mut effects = MemoryEffects::NONE;
    for (index, term) in terms.iter().enumerate() {
        let (label, access) = labeled(tables, term)?;
        let access = Access::from_bits(position(packed::ACCESSES, access)?)?;
        let Some(label) = label else {
            effects = (index == 0).then_some(MemoryEffects::everywhere(access))?;
            continue;
        };
        let (_, locations, _) = packed::LOCATIONS
            .iter()
            .find(|row| row.0.as_bytes() == label)?;
        for &location in *locations {
            effects = effects.with(location, access);
        }
    }
    Some(effects)
}

fn captures(tables: &Tables, terms: &[Term]) -> Option<u64> {
    let (mut otherwise, mut by_result) = (0, None);
    for term in terms {
        let (label, word) = labeled(tables, term)?;
        match label {
            Some(b"ret") if by_result.is_none() => by_result = Some(0),
            Some(_) => return None,
            None => {}
        }
        if word != b"none" {
            *by_result.as_mut().unwrap_or(&mut otherwise) |=
                packed::bits_of(packed::CAPTURES, word)?;
        }
    }
    Some(otherwise << 4 | by_result.unwrap_or(otherwise))
}

fn denormals(tables: &Tables, terms: &[Term]) -> Option<u64> {
    let modes = |term, expected: Option<&[u8]>| {
        let (_, word) = labeled(tables, term).filter(|&(label, _)| label == expected)?;
        let (results, operands) =
            bstr::ByteSlice::split_once_str(word, "|").unwrap_or((word, word));
        let mode = |word| position(packed::DENORMAL_MODES, word).map(u64::from);
        Some(mode(results)? | mode(operands)? << 2)
    };
    match terms {
        [float @ Term::Labeled(..)] => Some(modes(float, Some(b"float"))? << 4),
        [all] => Some(modes(all, None)? * 0x11),
        [others, float] => Some(modes(others, None)? | modes(float, Some(b"float"))? << 4),
        _ => None,
    }
}

fn range(tables: &Tables, first: &[Term], high: &Term) -> Option<AttrValue> {
    let &[Term::Type(ty), ref low] = first else {
        return None;
    };
    let &TypeKind::Int(width) = tables.type_kind(ty) else {
        return None;
    };
    let bound = |term: &Term| {
        let value = match *term {
            Term::Int(value) => BigInt::from(value),
            Term::Word(digits) if tables.bytes(digits).len() <= width as usize => {
                BigInt::parse_bytes(tables.bytes(digits), 10)?
            }
            _ => return None,
        };
        // A bound may be written as unsigned, and LLVM prints it as signed.
        let wraps = value > BigInt::ZERO && value.bits() == u64::from(width);
        (value.bits() <= width.into()).then(|| match wraps {
            true => value - (BigInt::from(1) << width),
            false => value,
        })
    };
    Some(AttrValue::Range(ty, Box::new([bound(low)?, bound(high)?])))
}
