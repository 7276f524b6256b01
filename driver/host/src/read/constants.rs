//! The properties of constants.

use passmill_abi::{ConstantKind, NO_NUMBER, Property};
use passmill_ir::{Const, ConstKind, InRange, Opcode, Tables, Type, TypeKind};

use super::{Answer, unknown_property};
use crate::codes;
use crate::handle::Entity;
use crate::limits::MAX_PARTS;
use crate::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    pub(super) fn read_constant(&self, subject: Entity, property: Property) -> Result<Answer<'_>> {
        let tables = self.tables();
        let constant = match subject {
            Entity::Const(constant) => Some(constant),
            _ => None,
        };
        let kind = constant.map(|constant| tables.const_kind(constant));
        let asm = match kind {
            Some(ConstKind::InlineAsm(asm)) => Some(asm),
            _ => None,
        };
        Ok(match property {
            Property::CONSTANT_KIND => Answer::number(match subject {
                Entity::Symbol(_) => Some(ConstantKind::SYMBOL.0),
                _ => kind.map(|kind| kind_number(kind).0),
            }),
            Property::WORDS => Answer::Numbers(
                constant
                    .and_then(|constant| words(tables, constant))
                    .unwrap_or_default(),
            ),
            Property::INTEGER => Answer::Number(match kind {
                Some(ConstKind::Int(word)) => *word,
                Some(ConstKind::WideInt(words)) => words[0],
                _ => NO_NUMBER,
            }),
            Property::BYTES => match (kind, constant) {
                (Some(ConstKind::Bytes(bytes)), _) => Answer::text(Some(bytes)),
                (_, Some(constant)) => Answer::owned_text(bytes(tables, constant)?),
                _ => Answer::text(None),
            },
            Property::IS_ZERO => {
                Answer::truth(constant.is_some_and(|constant| is_zero(tables, constant)))
            }
            Property::SPLAT_VALUE => {
                let lane = constant.and_then(|constant| splat_value(tables, constant));
                Answer::Handle(lane.map(|lane| self.entity_of_const(lane)))
            }
            Property::IN_RANGE => Answer::Numbers(
                match self.expression(subject).and_then(|expr| expr.in_range) {
                    Some(InRange::Operand(position)) => vec![position.into()],
                    Some(InRange::Bytes(start, end)) => vec![start as u64, end as u64],
                    None => Vec::new(),
                },
            ),
            Property::ASSEMBLY => Answer::text(asm.map(|asm| tables.bytes(asm.text))),
            Property::CONSTRAINTS => Answer::text(asm.map(|asm| tables.bytes(asm.constraints))),
            Property::ASSEMBLY_FLAGS => {
                Answer::number(asm.map(|asm| codes::assembly_flag_bits(asm.flags).0))
            }
            _ => return Err(unknown_property()),
        })
    }
}

fn kind_number(kind: &ConstKind) -> ConstantKind {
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
        _ => ConstantKind::default(),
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

fn bytes(tables: &Tables, constant: Const) -> Result<Option<Vec<u8>>> {
    let &TypeKind::Array {
        len,
        element: Type::I8,
    } = tables.type_kind(tables.const_type(constant))
    else {
        return Ok(None);
    };
    Ok(match tables.const_kind(constant) {
        ConstKind::Zero if len > MAX_PARTS => refuse!("the array has more than {MAX_PARTS} bytes"),
        ConstKind::Zero => Some(vec![0; len as usize]),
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
        kind @ (ConstKind::Aggregate(_) | ConstKind::Splat(_)) => kind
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
