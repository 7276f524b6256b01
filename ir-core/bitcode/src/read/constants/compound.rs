//! Constants that are made of other values.

use passmill_ir::schema::{Feature, OpcodeClass};
use passmill_ir::{
    BodyBuilder, Const, ConstExpr, ConstKind, Flags, InRange, Opcode, Tables, Type, TypeKind,
};
use smallvec::SmallVec;

use super::mistyped;
use crate::codes::constant::*;
use crate::read::attributes::range;
use crate::read::bitstream::{Fields, narrow};
use crate::read::context::Context;
use crate::read::error::{Error, Result};
use crate::read::limits::MAX_ENTITIES;
use crate::read::operations::{binary, comparison, of_class};
use crate::read::types::width;

/// A constant whose operands are still numbers.
pub(super) struct Compound {
    ty: Type,
    form: Form,
    pub(super) operands: SmallVec<[u64; 4]>,
}

enum Form {
    Aggregate,
    BlockAddress(usize),
    DsoLocalEquivalent,
    NoCfi,
    PtrAuth,
    Expr(ConstExpr),
}

impl Compound {
    pub(super) fn read(
        context: &Context<'_>,
        tables: &Tables,
        ty: Type,
        code: u32,
        mut fields: Fields<'_>,
    ) -> Result<Self> {
        let mut operands = SmallVec::new();
        let mut take = |fields: &mut Fields<'_>, count: u64| {
            operands.extend_from_slice(fields.take(count)?);
            Ok(())
        };
        let form = match code {
            AGGREGATE => {
                operands.extend_from_slice(fields.rest());
                Form::Aggregate
            }
            BLOCK_ADDRESS => {
                let [_, function, block] = fields.array()?;
                if block >= MAX_ENTITIES as u64 {
                    return Err(Error::undefined("block", block));
                }
                operands.push(function);
                Form::BlockAddress(block as usize)
            }
            DSO_LOCAL_EQUIVALENT | NO_CFI => {
                operands.push(fields.array::<2>()?[1]);
                match code {
                    NO_CFI => Form::NoCfi,
                    _ => Form::DsoLocalEquivalent,
                }
            }
            PTRAUTH_OLD => take(&mut fields, 4).map(|()| Form::PtrAuth)?,
            PTRAUTH => take(&mut fields, 5).map(|()| Form::PtrAuth)?,
            GEP | GEP_OLD | INBOUNDS_GEP_OLD | INRANGE_GEP | INRANGE_INDEX_GEP => {
                let expr = gep(context, code, &mut fields)?;
                let (pairs, []) = fields.rest().as_chunks() else {
                    return Err(Error::new("an operand lacks its type"));
                };
                operands.extend(pairs.iter().map(|&[_, value]| value));
                Form::Expr(expr)
            }
            _ => Form::Expr(expression(tables, ty, code, &mut fields, &mut operands)?),
        };
        fields.end()?;
        Ok(Self { ty, form, operands })
    }

    pub(super) fn make(
        &self,
        context: &Context<'_>,
        tables: &Tables,
        operands: Box<[Const]>,
    ) -> Result<Const> {
        let symbol = || {
            let symbol = tables.const_as_symbol(operands[0]);
            symbol.ok_or_else(|| Error::new("a constant's operand must be a symbol"))
        };
        let (kind, ty) = match &self.form {
            Form::Aggregate => return aggregate(context, tables, self.ty, operands),
            &Form::BlockAddress(position) => {
                let (function, block) = (symbol()?, BodyBuilder::block(position));
                let ty = tables.pointer_to(Type::I8, tables.symbol(function).address_space);
                (ConstKind::BlockAddress { function, block }, ty)
            }
            Form::DsoLocalEquivalent => (
                ConstKind::DsoLocalEquivalent(operands[0]),
                tables.symbol_type(symbol()?),
            ),
            Form::NoCfi => (ConstKind::NoCfi(operands[0]), tables.symbol_type(symbol()?)),
            Form::PtrAuth => {
                // Text leaves out the last operands where they are 0.
                let is_zero =
                    |&operand: &Const| operand == tables.const_zero(tables.const_type(operand));
                let zeros = operands[2..]
                    .iter()
                    .rev()
                    .take_while(|operand| is_zero(operand));
                let stated = &operands[..operands.len() - zeros.count()];
                (
                    ConstKind::PtrAuth(stated.into()),
                    tables.const_type(operands[0]),
                )
            }
            Form::Expr(expr) => {
                let mut expr = expr.clone();
                expr.operands = operands;
                let ty = tables
                    .expr_result_type(&expr, self.ty)
                    .map_err(Error::new)?;
                (ConstKind::Expr(Box::new(expr)), ty)
            }
        };
        match ty == self.ty {
            true => Ok(tables.intern_const(ty, kind)),
            false => Err(mistyped()),
        }
    }
}

/// A struct, array or vector, spelled as the module's LLVM prints it.
pub(super) fn aggregate(
    context: &Context<'_>,
    tables: &Tables,
    ty: Type,
    members: Box<[Const]>,
) -> Result<Const> {
    let suits = |(&member, index)| tables.member_type(ty, index) == Some(tables.const_type(member));
    if tables.member_count(ty) != Some(members.len() as u64) || !members.iter().zip(0..).all(suits)
    {
        return Err(mistyped());
    }
    let is_splat = matches!(tables.type_kind(ty), TypeKind::Vector { .. })
        && Feature::PrintedSplat.versions().contains(context.llvm)
        && members.iter().all(|&member| member == members[0])
        && matches!(
            tables.const_kind(members[0]),
            ConstKind::Int(_) | ConstKind::WideInt(_) | ConstKind::Byte(_) | ConstKind::Float(_)
        );
    let kind = match is_splat {
        true => ConstKind::Splat(members[0]),
        false => ConstKind::Aggregate(members),
    };
    Ok(tables.intern_const(ty, kind))
}

/// What a `getelementptr` has in front of its operands.
fn gep(context: &Context<'_>, code: u32, fields: &mut Fields<'_>) -> Result<ConstExpr> {
    let mut expr = ConstExpr::new(Opcode::GetElementPtr, &[]);
    expr.stored_type = Some(context.ty(fields.next()?)?);
    let bits = match code {
        GEP_OLD => 0,
        INBOUNDS_GEP_OLD => 1,
        INRANGE_INDEX_GEP => {
            let field = narrow(fields.next()?)?;
            // The pointer is an operand, but no index.
            expr.in_range = Some(InRange::Operand((field >> 1) + 1));
            (field & 1).into()
        }
        _ => fields.next()?,
    };
    expr.flags = Flags::from_bitcode(expr.opcode, bits);
    if code == INRANGE_GEP {
        let bounds = range(width(fields.next()?)?, fields)?.map(i64::try_from);
        let [Ok(start), Ok(end)] = bounds else {
            return Err(Error::unsupported(
                "'inrange' has offsets of more than 64 bits",
            ));
        };
        expr.in_range = Some(InRange::Bytes(start, end));
    }
    Ok(expr)
}

fn expression(
    tables: &Tables,
    ty: Type,
    code: u32,
    fields: &mut Fields<'_>,
    operands: &mut SmallVec<[u64; 4]>,
) -> Result<ConstExpr> {
    let mut new = |opcode, numbers: &[u64]| {
        operands.extend_from_slice(numbers);
        ConstExpr::new(opcode, &[])
    };
    Ok(match code {
        UNARY => {
            let [operation, value] = fields.array()?;
            new(of_class(OpcodeClass::FloatUnary, operation)?, &[value])
        }
        BINARY => {
            let [operation, left, right] = fields.array()?;
            let mut expr = new(binary(tables, ty, operation)?, &[left, right]);
            expr.flags = Flags::from_bitcode(expr.opcode, fields.or_zero());
            expr
        }
        CAST => {
            let [operation, _, value] = fields.array()?;
            new(of_class(OpcodeClass::Cast, operation)?, &[value])
        }
        COMPARE => {
            let [_, left, right, predicate] = fields.array()?;
            let (opcode, predicate) = comparison(predicate)?;
            let mut expr = new(opcode, &[left, right]);
            expr.predicate = Some(predicate);
            expr
        }
        SELECT => new(Opcode::Select, fields.take(3)?),
        EXTRACT_ELEMENT => {
            let [_, vector, _, index] = fields.array()?;
            new(Opcode::ExtractElement, &[vector, index])
        }
        INSERT_ELEMENT => {
            let [vector, element, _, index] = fields.array()?;
            new(Opcode::InsertElement, &[vector, element, index])
        }
        SHUFFLE => new(Opcode::ShuffleVector, fields.take(3)?),
        RESIZING_SHUFFLE => new(Opcode::ShuffleVector, &fields.take(4)?[1..]),
        _ => return Err(Error::unknown("record", code)),
    })
}
