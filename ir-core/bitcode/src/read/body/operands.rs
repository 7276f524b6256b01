//! Operands, and the types that follow from them.

use passmill_ir::{BodyBuilder, Type, TypeKind, Value};

use super::BodyReader;
use crate::read::bitstream::Fields;
use crate::read::context::Slot;
use crate::read::error::{Error, Result};
use crate::read::limits::MAX_ENTITIES;

impl BodyReader<'_> {
    /// The number of the value that a field counts back to. Later ones wrap around.
    #[inline(always)]
    pub(super) fn number(&self, field: u64) -> u32 {
        (self.values.slots.len() as u32).wrapping_sub(field as u32)
    }

    /// A value that is followed by its type if its record comes later.
    #[inline(always)]
    pub(super) fn typed(&mut self, fields: &mut Fields<'_>) -> Result<Slot> {
        let number = self.number(fields.next()?);
        match self.values.slots.get(number as usize) {
            Some(&slot) => Ok(slot),
            None => {
                let ty = self.context.ty(fields.next()?)?;
                let value = self.awaited(number, ty)?;
                Ok(Slot { value, ty })
            }
        }
    }

    /// A value whose type is known.
    #[inline(always)]
    pub(super) fn value(&mut self, fields: &mut Fields<'_>, ty: Type) -> Result<Value> {
        self.numbered(self.number(fields.next()?), ty)
    }

    #[inline(always)]
    pub(super) fn numbered(&mut self, number: u32, ty: Type) -> Result<Value> {
        match self.values.slots.get(number as usize) {
            Some(slot) if slot.ty == ty => Ok(slot.value),
            Some(_) => Err(mistyped(number)),
            None => self.awaited(number, ty),
        }
    }

    #[inline(never)]
    fn awaited(&mut self, number: u32, ty: Type) -> Result<Value> {
        if number as usize >= 2 * MAX_ENTITIES {
            return Err(Error::undefined("value", number.into()));
        }
        self.awaited.push((number, ty));
        Ok(BodyBuilder::placeholder(number as usize))
    }

    #[inline(always)]
    pub(super) fn block(&self, field: u64) -> Result<Value> {
        match field < self.block_count {
            true => Ok(BodyBuilder::block(field as usize).into()),
            false => Err(Error::undefined("block", field)),
        }
    }

    /// The type that an instruction states for its result.
    #[inline(always)]
    pub(super) fn result_type(&self, fields: &mut Fields<'_>) -> Result<Type> {
        let number = fields.next()?;
        let ty = self.context.ty(number)?;
        ensure!(
            !matches!(ty, Type::VOID | Type::LABEL | Type::METADATA),
            "no result can have type {number}"
        );
        Ok(ty)
    }

    #[inline]
    pub(super) fn pointer_to(&mut self, pointee: Type, address_space: u32) -> Type {
        let tables = self.tables;
        let pointee = match tables.dialect.has_typed_pointers() {
            true => pointee,
            false if address_space == 0 => return Type::PTR,
            false => Type::I8,
        };
        let entry = self.caches.pointers.entry((pointee, address_space));
        *entry.or_insert_with(|| tables.pointer_to(pointee, address_space))
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    #[inline(always)]
    pub(super) fn with_shape_of(&mut self, shape: Type, scalar: Type) -> Type {
        let tables = self.tables;
        if !matches!(tables.type_kind(shape), TypeKind::Vector { .. }) {
            return scalar;
        }
        let entry = self.caches.vectors.entry((shape, scalar));
        *entry.or_insert_with(|| tables.with_shape_of(shape, scalar))
    }

    pub(super) fn element_type(&self, vector: Type) -> Result<Type> {
        match *self.tables.type_kind(vector) {
            TypeKind::Vector { element, .. } => Ok(element),
            _ => Err(Error::new("an operand must be a vector")),
        }
    }
}

#[cold]
pub(super) fn mistyped(number: u32) -> Error {
    Error::new(format_args!(
        "value {number} is used with a type that it does not have"
    ))
}
