//! Making constants and constant expressions.

use passmill_abi::{ConstantKind, Handle};
use passmill_ir::schema::Feature;
use passmill_ir::{Const, ConstExpr, ConstKind, Flags, InRange, InlineAsm, Opcode, Type, TypeKind};

use super::{ConstantParts, OperationParts};
use crate::base::checks::{is_storable, struct_body};
use crate::base::codes;
use crate::base::entity::Entity;
use crate::base::limits::MAX_PARTS;
use crate::base::misuse::{OrRefuse, Result};
use crate::run::Run;

impl Run<'_> {
    pub(crate) fn make_constant(&self, parts: &ConstantParts<'_>) -> Result<Handle> {
        let constant = self.constant(parts)?;
        self.finish_constant(constant)
    }

    /// Null if one of the versions of LLVM that may read the module has no such expression.
    pub(crate) fn make_expression(&self, parts: &OperationParts<'_>) -> Result<Handle> {
        let (tables, dialect) = (self.tables(), self.tables().dialect);
        let (data, operands) = self.operation(parts)?;
        let operands = self.to_consts(&operands)?;
        if !dialect.all_read(data.opcode.constant_versions()) {
            return Ok(Handle::NULL);
        }
        let mut expr = ConstExpr::new(data.opcode, &operands);
        if !data.opcode.is_cast() {
            expr.flags = data.flags - Flags::FAST - Flags::DISJOINT - Flags::SAMESIGN;
        }
        (expr.predicate, expr.stored_type) = (data.predicate, data.stored_type);
        expr.indices = tables.details(data.details).indices.clone();
        // `inrange` only gives licence, so a form that may not be read is dropped.
        expr.in_range = match (data.opcode, parts.numbers) {
            (Opcode::GetElementPtr, &[position]) => {
                require!(
                    (1..operands.len() as u64).contains(&position),
                    "`inrange` must be on an index"
                );
                dialect
                    .all_read(Feature::InRangeIndex)
                    .then_some(InRange::Operand(position as u32))
            }
            (Opcode::GetElementPtr, &[start, end]) => dialect
                .all_read(Feature::InRangeOffsets)
                .then_some(InRange::Bytes(start as i64, end as i64)),
            (Opcode::GetElementPtr, [_, _, _, ..]) => refuse!("`inrange` has one number or two"),
            _ => None,
        };
        let ty = tables.expr_result_type(&expr, data.ty)?;
        self.finish_constant(tables.const_expr(ty, expr))
    }

    pub(crate) fn block_address(&self, function: Entity, block: Entity) -> Result<Const> {
        let (tables, (owner, block)) = (self.tables(), block.to_block()?);
        require!(
            function.to_symbol()? == owner,
            "the block is in another function"
        );
        let ty = tables.pointer_to(Type::I8, self.symbol(owner).address_space);
        let address = tables.intern_const(
            ty,
            ConstKind::BlockAddress {
                function: owner,
                block,
            },
        );
        self.block_addresses.borrow_mut().enter(tables, address);
        Ok(address)
    }

    fn finish_constant(&self, constant: Const) -> Result<Handle> {
        Ok(self.encode(Entity::Const(
            self.extents.check_const(self.tables(), constant)?,
        )))
    }

    fn to_consts(&self, entities: &[Entity]) -> Result<Vec<Const>> {
        entities
            .iter()
            .map(|&entity| self.to_const(entity))
            .collect()
    }

    fn constant(&self, parts: &ConstantParts<'_>) -> Result<Const> {
        let (tables, kind) = (self.tables(), parts.description.kind);
        let stated = self.decode_optional_type(parts.description.value_type)?;
        let ty = || stated.or_refuse("the constant needs a type");
        let value_type = || {
            let ty = ty()?;
            require!(
                ty == Type::TOKEN || is_storable(tables, ty),
                "there is no constant of this type"
            );
            Ok(ty)
        };
        let operands = self.decode_all(parts.operands)?;
        let wrap = |operand, wrap: fn(Const) -> ConstKind| {
            self.to_const(operand)
                .map(|operand| tables.intern_const(tables.const_type(operand), wrap(operand)))
        };
        Ok(match (kind, &operands[..]) {
            (ConstantKind::INTEGER, []) => {
                require!(
                    tables.int_width(ty()?).is_some(),
                    "an integer needs an integer type"
                );
                tables.const_int_from_words(ty()?, parts.words)
            }
            (ConstantKind::FLOAT, []) => {
                let width = tables
                    .float_kind(ty()?)
                    .or_refuse("a float needs a float type")?
                    .bits();
                let word = |index| u128::from(parts.words.get(index).copied().unwrap_or(0_u64));
                tables.const_float(
                    ty()?,
                    (word(1) << 64 | word(0)) & u128::MAX >> (128 - width),
                )
            }
            (ConstantKind::ZERO, []) => tables.const_zero(value_type()?),
            (ConstantKind::UNDEF, []) => tables.const_undef(value_type()?),
            (ConstantKind::POISON, []) => tables.const_poison(value_type()?),
            (ConstantKind::NONE, []) => Const::NONE,
            (ConstantKind::BYTES, []) => tables.const_bytes(parts.bytes),
            (ConstantKind::BYTE, &[bits]) => {
                let bits = self.to_const(bits)?;
                let width = tables
                    .const_int_words(bits)
                    .and(tables.int_width(tables.const_type(bits)));
                let width = width.or_refuse("the bits of a byte constant must be an integer")?;
                tables.intern_const(
                    tables.intern_type(TypeKind::Byte(width)),
                    ConstKind::Byte(bits),
                )
            }
            (ConstantKind::AGGREGATE, _) => self.aggregate(stated, self.to_consts(&operands)?)?,
            (ConstantKind::SPLAT, &[lane]) => self.splat(ty()?, self.to_const(lane)?)?,
            (ConstantKind::BLOCK_ADDRESS, &[function, block]) => {
                self.block_address(function, block)?
            }
            (ConstantKind::DSO_LOCAL_EQUIVALENT, &[symbol @ Entity::Symbol(_)]) => {
                wrap(symbol, ConstKind::DsoLocalEquivalent)?
            }
            (ConstantKind::NO_CFI, &[symbol @ Entity::Symbol(_)]) => {
                wrap(symbol, ConstKind::NoCfi)?
            }
            (ConstantKind::POINTER_AUTHENTICATION, &[pointer, ..])
                if (2..=5).contains(&operands.len()) =>
            {
                tables.intern_const(
                    self.type_of(pointer)?,
                    ConstKind::PtrAuth(self.to_consts(&operands)?.into()),
                )
            }
            (ConstantKind::ASSEMBLY, []) => {
                require!(
                    tables.signature(ty()?).is_some(),
                    "inline assembly needs a function type"
                );
                let asm = InlineAsm {
                    function_type: ty()?,
                    text: tables.intern(parts.bytes),
                    constraints: tables.intern(parts.constraints),
                    flags: codes::assembly_flags(parts.description.assembly_flags)?,
                };
                tables.intern_const(
                    tables.pointer_to(ty()?, 0),
                    ConstKind::InlineAsm(Box::new(asm)),
                )
            }
            _ => refuse!(
                "there is no {kind:?} constant with these {} operands",
                operands.len()
            ),
        })
    }

    /// Without a type it is a literal struct.
    fn aggregate(&self, ty: Option<Type>, members: Vec<Const>) -> Result<Const> {
        let tables = self.tables();
        let types: Vec<Type> = members
            .iter()
            .map(|&member| tables.const_type(member))
            .collect();
        let ty = match ty {
            Some(ty) => ty,
            None => {
                tables.intern_type(TypeKind::Struct(struct_body(tables, types.clone(), false)?))
            }
        };
        let count = tables
            .member_count(ty)
            .or_refuse("the type has no fixed number of members")?;
        require!(
            count == members.len() as u64,
            "the type has {count} members, not {}",
            members.len()
        );
        for (index, found) in (0..).zip(types) {
            require!(
                tables.member_type(ty, index) == Some(found),
                "member {index} has the wrong type"
            );
        }
        Ok(tables.intern_const(ty, ConstKind::Aggregate(members.into())))
    }

    fn splat(&self, ty: Type, lane: Const) -> Result<Const> {
        let tables = self.tables();
        let &TypeKind::Vector {
            len,
            element,
            scalable,
        } = tables.type_kind(ty)
        else {
            refuse!("a splat needs a vector type");
        };
        require!(
            tables.const_type(lane) == element,
            "the operand is not of the vector's element type"
        );
        Ok(if tables.dialect.all_read(Feature::Splat) {
            tables.intern_const(ty, ConstKind::Splat(lane))
        } else if scalable {
            let expr = |opcode, operands| tables.const_expr(ty, ConstExpr::new(opcode, operands));
            let poison = tables.const_poison(ty);
            let insert = [poison, lane, tables.const_zero(Type::I32)];
            let mask = tables.const_zero(tables.with_shape_of(ty, Type::I32));
            expr(
                Opcode::ShuffleVector,
                &[expr(Opcode::InsertElement, &insert), poison, mask],
            )
        } else {
            require!(
                u64::from(len) < MAX_PARTS,
                "the constant has more than {MAX_PARTS} parts"
            );
            tables.intern_const(ty, ConstKind::Aggregate(vec![lane; len as usize].into()))
        })
    }
}
