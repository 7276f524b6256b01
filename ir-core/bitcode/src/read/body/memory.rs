//! Instructions on addresses and memory.

use passmill_ir::{AtomicOrdering, Flags, InstData, Opcode, RmwOp, Type, TypeKind};

use super::{BodyReader, flag_if, flagged};
use crate::codes::{alloca, function};
use crate::read::bitstream::{Fields, narrow};
use crate::read::context::{address_space, alignment};
use crate::read::error::{Error, Result};

impl BodyReader<'_> {
    pub(super) fn alloca(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let [stored, count_type, count, bits] = fields.array()?;
        if bits & alloca::EXPLICIT_TYPE == 0 {
            return Err(Error::unsupported("an 'alloca' does not state its type"));
        }
        let stored = self.context.ty(stored)?;
        let count = self.numbered(narrow(count)?, self.context.ty(count_type)?)?;
        let space = match fields.optional() {
            Some(field) => address_space(field)?,
            None => self.context.alloca_address_space,
        };
        let mut data = InstData::new(Opcode::Alloca, self.pointer_to(stored, space));
        data.stored_type = Some(stored);
        data.align = alignment(bits & 31 | (bits >> alloca::HIGH_ALIGN_SHIFT & 7) << 5)?;
        data.flags = flag_if(Flags::INALLOCA, bits & alloca::INALLOCA)
            | flag_if(Flags::SWIFTERROR, bits & alloca::SWIFTERROR);
        self.add(data, &[count])
    }

    #[inline(always)]
    pub(super) fn gep(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        self.add_with(|reader, operands| {
            let [bits, source] = fields.array()?;
            let (source, base) = (reader.context.ty(source)?, reader.typed(fields)?);
            operands.push(base.value);
            let (tables, mut shape) = (reader.tables, base.ty);
            while !fields.is_empty() {
                let index = reader.typed(fields)?;
                operands.push(index.value);
                if !matches!(index.ty, Type::I32 | Type::I64)
                    && tables.scalar_type(index.ty) != index.ty
                {
                    shape = index.ty;
                }
            }
            let mut data = flagged(Opcode::GetElementPtr, Type::PTR, bits);
            data.stored_type = Some(source);
            if shape != Type::PTR {
                let scalar = tables.scalar_type(base.ty);
                let pointer = match *tables.type_kind(scalar) {
                    TypeKind::Pointer { pointee: None, .. } => scalar,
                    TypeKind::Pointer { address_space, .. } => {
                        let indexed = tables.gep_indexed_type(source, &operands[1..]);
                        reader.pointer_to(indexed.map_err(Error::new)?, address_space)
                    }
                    _ => return Err(Error::new("the base of a getelementptr must be a pointer")),
                };
                data.ty = reader.with_shape_of(shape, pointer);
            }
            Ok(data)
        })
    }

    #[inline(always)]
    pub(super) fn load(&mut self, fields: &mut Fields<'_>, is_atomic: bool) -> Result<()> {
        let (pointer, ty) = (self.typed(fields)?, self.result_type(fields)?);
        let data = self.access(InstData::new(Opcode::Load, ty), fields, is_atomic)?;
        self.add(data, &[pointer.value])
    }

    #[inline(always)]
    pub(super) fn store(&mut self, fields: &mut Fields<'_>, is_atomic: bool) -> Result<()> {
        let (pointer, stored) = (self.typed(fields)?, self.typed(fields)?);
        let data = self.access(InstData::new(Opcode::Store, Type::VOID), fields, is_atomic)?;
        self.add(data, &[stored.value, pointer.value])
    }

    /// What a load or a store has after its operands.
    #[inline(always)]
    fn access(
        &self,
        mut data: InstData,
        fields: &mut Fields<'_>,
        is_atomic: bool,
    ) -> Result<InstData> {
        let [align, is_volatile] = fields.array()?;
        (data.align, data.flags) = (alignment(align)?, flag_if(Flags::VOLATILE, is_volatile));
        match is_atomic {
            true => self.atomic(data, fields.array()?),
            false => Ok(data),
        }
    }

    fn atomic(&self, mut data: InstData, [order, scope]: [u64; 2]) -> Result<InstData> {
        data.ordering = Some(ordering(order)?);
        if let scope @ Some(_) = self.context.names.scope(self.tables, scope)? {
            data.details =
                (self.tables).edit_details(data.details, |details| details.sync_scope = scope);
        }
        Ok(data)
    }

    pub(super) fn fence(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let data = self.atomic(InstData::new(Opcode::Fence, Type::VOID), fields.array()?)?;
        self.add(data, &[])
    }

    pub(super) fn cmpxchg(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (pointer, expected) = (self.typed(fields)?, self.typed(fields)?);
        let new = self.value(fields, expected.ty)?;
        let [is_volatile, order, scope, failure_order, is_weak] = fields.array()?;
        let ty = self.tables.struct_type(&[expected.ty, Type::I1], false);
        let mut data = self.atomic(InstData::new(Opcode::CmpXchg, ty), [order, scope])?;
        data.flags = flag_if(Flags::VOLATILE, is_volatile) | flag_if(Flags::WEAK, is_weak);
        data.failure_ordering = Some(ordering(failure_order)?);
        data.align = alignment(fields.or_zero())?;
        self.add(data, &[pointer.value, expected.value, new])
    }

    pub(super) fn atomic_rmw(&mut self, fields: &mut Fields<'_>, is_typed: bool) -> Result<()> {
        let pointer = self.typed(fields)?;
        let (value, ty) = match self.tables.pointee(pointer.ty) {
            _ if is_typed => self.typed(fields).map(|slot| (slot.value, slot.ty))?,
            Some(ty) => (self.value(fields, ty)?, ty),
            None => return Err(Error::new("this 'atomicrmw' needs a typed pointer")),
        };
        let [operation, is_volatile, order, scope] = fields.array()?;
        let mut data = self.atomic(InstData::new(Opcode::AtomicRmw, ty), [order, scope])?;
        let known = RmwOp::from_bitcode(operation & !function::ELEMENTWISE);
        data.rmw_op = Some(known.ok_or_else(|| Error::unknown("atomic operation", operation))?);
        data.flags = flag_if(Flags::VOLATILE, is_volatile)
            | flag_if(Flags::ELEMENTWISE, operation & function::ELEMENTWISE);
        data.align = alignment(fields.or_zero())?;
        self.add(data, &[pointer.value, value])
    }

    pub(super) fn va_arg(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let list_type = self.context.ty(fields.next()?)?;
        let list = self.value(fields, list_type)?;
        self.add(
            InstData::new(Opcode::VaArg, self.result_type(fields)?),
            &[list],
        )
    }
}

fn ordering(field: u64) -> Result<AtomicOrdering> {
    AtomicOrdering::from_bitcode(field).ok_or_else(|| Error::undefined("atomic ordering", field))
}
