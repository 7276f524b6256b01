//! Instructions that compute a value from their operands alone.

use passmill_ir::schema::OpcodeClass;
use passmill_ir::{Details, InstData, Opcode, Type};
use smallvec::SmallVec;

use super::{BodyReader, flagged};
use crate::read::bitstream::{Fields, narrow};
use crate::read::error::{Error, Result};
use crate::read::operations::{binary, comparison, of_class};

impl BodyReader<'_> {
    pub(super) fn unary(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let operand = self.typed(fields)?;
        let opcode = of_class(OpcodeClass::FloatUnary, fields.next()?)?;
        self.add(
            flagged(opcode, operand.ty, fields.or_zero()),
            &[operand.value],
        )
    }

    #[inline(always)]
    pub(super) fn binary(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let left = self.typed(fields)?;
        let right = self.value(fields, left.ty)?;
        let opcode = binary(self.tables, left.ty, fields.next()?)?;
        self.add(
            flagged(opcode, left.ty, fields.or_zero()),
            &[left.value, right],
        )
    }

    #[inline(always)]
    pub(super) fn cast(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (operand, ty) = (self.typed(fields)?, self.result_type(fields)?);
        let opcode = of_class(OpcodeClass::Cast, fields.next()?)?;
        self.add(flagged(opcode, ty, fields.or_zero()), &[operand.value])
    }

    #[inline(always)]
    pub(super) fn compare(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let left = self.typed(fields)?;
        let right = self.value(fields, left.ty)?;
        let (opcode, predicate) = comparison(fields.next()?)?;
        let mut data = flagged(
            opcode,
            self.with_shape_of(left.ty, Type::I1),
            fields.or_zero(),
        );
        data.predicate = Some(predicate);
        self.add(data, &[left.value, right])
    }

    pub(super) fn freeze(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let operand = self.typed(fields)?;
        self.add(InstData::new(Opcode::Freeze, operand.ty), &[operand.value])
    }

    pub(super) fn select(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let chosen = self.typed(fields)?;
        let (other, condition) = (self.value(fields, chosen.ty)?, self.typed(fields)?);
        let data = flagged(Opcode::Select, chosen.ty, fields.or_zero());
        self.add(data, &[condition.value, chosen.value, other])
    }

    pub(super) fn extract_element(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (vector, index) = (self.typed(fields)?, self.typed(fields)?);
        let data = InstData::new(Opcode::ExtractElement, self.element_type(vector.ty)?);
        self.add(data, &[vector.value, index.value])
    }

    pub(super) fn insert_element(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let vector = self.typed(fields)?;
        let element = self.value(fields, self.element_type(vector.ty)?)?;
        let index = self.typed(fields)?;
        let data = InstData::new(Opcode::InsertElement, vector.ty);
        self.add(data, &[vector.value, element, index.value])
    }

    pub(super) fn shuffle(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let first = self.typed(fields)?;
        let (second, mask) = (self.value(fields, first.ty)?, self.typed(fields)?);
        self.element_type(mask.ty)?;
        let ty = self.with_shape_of(mask.ty, self.element_type(first.ty)?);
        let data = InstData::new(Opcode::ShuffleVector, ty);
        self.add(data, &[first.value, second, mask.value])
    }

    pub(super) fn extract_value(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let aggregate = self.typed(fields)?;
        let (details, member) = self.indices(aggregate.ty, fields.rest())?;
        let mut data = InstData::new(Opcode::ExtractValue, member);
        data.details = details;
        self.add(data, &[aggregate.value])
    }

    pub(super) fn insert_value(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (aggregate, member) = (self.typed(fields)?, self.typed(fields)?);
        let mut data = InstData::new(Opcode::InsertValue, aggregate.ty);
        (data.details, _) = self.indices(aggregate.ty, fields.rest())?;
        self.add(data, &[aggregate.value, member.value])
    }

    /// The details that hold indices into `aggregate`, and the type that they lead to.
    fn indices(&mut self, aggregate: Type, fields: &[u64]) -> Result<(Details, Type)> {
        let indices = fields.iter().copied().map(narrow);
        let indices: SmallVec<[u32; 4]> = indices.collect::<Result<_>>()?;
        let tables = self.tables;
        let member = tables.aggregate_indexed_type(aggregate, &indices);
        let intern =
            || tables.edit_details(Details::NONE, |data| data.indices = indices[..].into());
        let details = match indices[..] {
            [only] => *self.caches.indices.entry(only).or_insert_with(intern),
            _ => intern(),
        };
        Ok((details, member.map_err(Error::new)?))
    }
}
