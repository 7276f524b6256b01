//! The properties of constants.

use std::borrow::Cow;

use passmill_abi::{ConstantKind, Property};
use passmill_ir::schema::{AttrShape, packed};
use passmill_ir::{
    AttrData, AttrValue, Const, ConstKind, InRange, InlineAsm, Opcode, Tables, Term, Type, TypeKind,
};

use super::getter::{
    Row, constant, keyword, number, number_or_none, number_or_zero, numbers, of_anything, of_value,
    string, text, truth,
};
use crate::base::codes;
use crate::base::entity::Entity;
use crate::base::limits::MAX_PARTS;
use crate::base::misuse::Result;
use crate::run::Run;

pub(super) const ROWS: &[Row] = &[
    of_value(Property::CONSTANT_KIND, |run, it| match it {
        Entity::Symbol(_) => number(ConstantKind::SYMBOL.0),
        _ => number_or_zero(run.const_kind(it).map(|kind| kind_number(kind).0)),
    }),
    of_value(Property::WORDS, |run, it| {
        let words = it.as_const().and_then(|it| words(run.tables(), it));
        numbers(words.unwrap_or_default())
    }),
    of_anything(Property::INTEGER, |run, it| {
        number_or_none(match it {
            Entity::Attr(attr) => attr_number(run.tables().attr(attr)),
            _ => match run.const_kind(it.to_value()?) {
                Some(ConstKind::Int(word)) => Some(*word),
                Some(ConstKind::WideInt(words)) => Some(words[0]),
                _ => None,
            },
        })
    }),
    of_value(Property::BYTES, |run, it| match it {
        Entity::Const(constant) => text(bytes(run.tables(), constant)?),
        _ => keyword(None),
    }),
    of_value(Property::IS_ZERO, |run, it| {
        truth(it.as_const().is_some_and(|it| is_zero(run.tables(), it)))
    }),
    of_value(Property::SPLAT_VALUE, |run, it| {
        constant(
            run,
            it.as_const().and_then(|it| splat_value(run.tables(), it)),
        )
    }),
    of_value(Property::IN_RANGE, |run, it| {
        numbers(match run.expression(it).and_then(|expr| expr.in_range) {
            Some(InRange::Operand(position)) => vec![position.into()],
            Some(InRange::Bytes(start, end)) => vec![start as u64, end as u64],
            None => Vec::new(),
        })
    }),
    of_anything(Property::ASSEMBLY, |run, it| match it {
        Entity::Module => text(module_assembly(run.tables())),
        _ => string(run, assembly(run, it.to_value()?).map(|asm| asm.text)),
    }),
    of_value(Property::CONSTRAINTS, |run, it| {
        string(run, assembly(run, it).map(|asm| asm.constraints))
    }),
    of_value(Property::ASSEMBLY_FLAGS, |run, it| {
        number_or_zero(assembly(run, it).map(|asm| codes::assembly_flag_bits(asm.flags).0))
    }),
];

fn assembly<'a>(run: &'a Run<'_>, entity: Entity) -> Option<&'a InlineAsm> {
    match run.const_kind(entity)? {
        ConstKind::InlineAsm(asm) => Some(asm),
        _ => None,
    }
}

fn module_assembly(tables: &Tables) -> Option<Vec<u8>> {
    let lines = tables.header.assembly_lines();
    let bytes = lines.flat_map(|(_, line)| line.iter().chain(b"\n"));
    (!tables.header.asm.is_empty()).then(|| bytes.copied().collect())
}

/// The first number that is written in an attribute.
fn attr_number(attr: &AttrData) -> Option<u64> {
    use AttrShape::*;
    match attr {
        &AttrData::Known(kind, AttrValue::Number(number)) => match kind.shape() {
            AllocSize | VScaleRange => Some(packed::unpair(number).0.into()),
            Alignment | StackAlignment | Bytes | OptionalBytes => Some(number),
            _ => None,
        },
        AttrData::Known(_, AttrValue::Range(_, bounds)) => {
            i128::try_from(&bounds[0]).ok().map(|low| low as u64)
        }
        AttrData::Known(_, AttrValue::Ranges(ranges)) => ranges.first().map(|&[low, _]| low as u64),
        AttrData::Known(_, AttrValue::Text(terms)) | AttrData::Unknown(_, terms) => {
            first_number(terms)
        }
        AttrData::Known(..) | AttrData::String { .. } => None,
    }
}

fn first_number(terms: &[Term]) -> Option<u64> {
    terms.iter().find_map(|term| match term {
        Term::Int(number) => Some(*number as u64),
        Term::Labeled(_, term) => first_number(std::slice::from_ref(term)),
        Term::List(terms) | Term::Sequence(terms) => first_number(terms),
        _ => None,
    })
}

#[inline]
pub(super) fn kind_number(kind: &ConstKind) -> ConstantKind {
    match kind {
        ConstKind::Int(_) | ConstKind::WideInt(_) => ConstantKind::INTEGER,
        ConstKind::Float(_) => ConstantKind::FLOAT,
        ConstKind::Null | ConstKind::Zero => ConstantKind::ZERO,
        ConstKind::None => ConstantKind::NONE,
        ConstKind::Undef => ConstantKind::UNDEF,
        ConstKind::Poison => ConstantKind::POISON,
        ConstKind::Aggregate(_) => ConstantKind::AGGREGATE,
        ConstKind::Bytes(_) => ConstantKind::BYTES,
        ConstKind::Splat(_) => ConstantKind::SPLAT,
        ConstKind::BlockAddress { .. } => ConstantKind::BLOCK_ADDRESS,
        ConstKind::DsoLocalEquivalent(_) => ConstantKind::DSO_LOCAL_EQUIVALENT,
        ConstKind::NoCfi(_) => ConstantKind::NO_CFI,
        ConstKind::PtrAuth(_) => ConstantKind::POINTER_AUTHENTICATION,
        ConstKind::InlineAsm(_) => ConstantKind::ASSEMBLY,
        ConstKind::Expr(_) => ConstantKind::EXPRESSION,
        ConstKind::Symbol(_) => ConstantKind::SYMBOL,
        ConstKind::Byte(_) => ConstantKind::BYTE,
    }
}

fn words(tables: &Tables, constant: Const) -> Option<Vec<u64>> {
    match tables.const_kind(constant) {
        ConstKind::Float(words) => {
            let bits = tables.float_kind(tables.const_type(constant))?.bits();
            Some(words[..bits.div_ceil(64) as usize].to_vec())
        }
        _ => tables.const_int_words(constant),
    }
}

fn bytes(tables: &Tables, constant: Const) -> Result<Option<Cow<'_, [u8]>>> {
    let &TypeKind::Array {
        len,
        element: Type::I8,
    } = tables.type_kind(tables.const_type(constant))
    else {
        return Ok(None);
    };
    Ok(match tables.const_kind(constant) {
        ConstKind::Zero if len > MAX_PARTS => refuse!("the array has more than {MAX_PARTS} bytes"),
        ConstKind::Zero => Some(vec![0; len as usize].into()),
        ConstKind::Bytes(bytes) => Some(Cow::Borrowed(bytes)),
        ConstKind::Aggregate(members) => members
            .iter()
            .map(|&member| Some(tables.const_as_u64(member)? as u8))
            .collect(),
        _ => None,
    })
}

fn is_zero(tables: &Tables, constant: Const) -> bool {
    match tables.const_kind(constant) {
        ConstKind::Null | ConstKind::Zero | ConstKind::Float([0, 0]) => true,
        ConstKind::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
        kind @ (ConstKind::Aggregate(_) | ConstKind::Splat(_) | ConstKind::Byte(_)) => kind
            .operands()
            .iter()
            .all(|&member| is_zero(tables, member)),
        _ => tables.const_as_u64(constant) == Some(0),
    }
}

fn splat_value(tables: &Tables, constant: Const) -> Option<Const> {
    let TypeKind::Vector { .. } = tables.type_kind(tables.const_type(constant)) else {
        return None;
    };
    let operands_of = |constant, opcode| match tables.const_kind(constant) {
        ConstKind::Expr(expr) if expr.opcode == opcode => {
            <[Const; 3]>::try_from(&*expr.operands).ok()
        }
        _ => None,
    };
    match tables.const_kind(constant) {
        ConstKind::Aggregate(lanes) if lanes.iter().any(|&lane| lane != lanes[0]) => None,
        // Before `splat`, this was the only way to write one of a scalable vector.
        ConstKind::Expr(_) => {
            let [first, _, mask] = operands_of(constant, Opcode::ShuffleVector)?;
            let [_, lane, index] = operands_of(first, Opcode::InsertElement)?;
            (is_zero(tables, mask) && is_zero(tables, index)).then_some(lane)
        }
        _ => tables.const_member(constant, 0),
    }
}
