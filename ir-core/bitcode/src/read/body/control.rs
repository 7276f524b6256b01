//! Branches, phis and the handling of exceptions.

use passmill_ir::{Flags, InstData, Opcode, Type};

use super::{BodyReader, flag_if, flagged};
use crate::read::bitstream::{Fields, narrow, signed};
use crate::read::error::Result;

impl BodyReader<'_> {
    /// `ret` or `resume`.
    pub(super) fn leave(&mut self, opcode: Opcode, fields: &mut Fields<'_>) -> Result<()> {
        let operand = match opcode == Opcode::Ret && fields.is_empty() {
            true => None,
            false => Some(self.typed(fields)?.value),
        };
        self.add(InstData::new(opcode, Type::VOID), operand.as_slice())
    }

    #[inline(always)]
    pub(super) fn branch(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (data, first) = (
            InstData::new(Opcode::Br, Type::VOID),
            self.block(fields.next()?)?,
        );
        let Some(second) = fields.optional() else {
            return self.add(data, &[first]);
        };
        let condition = self.value(fields, Type::I1)?;
        self.add(data, &[condition, first, self.block(second)?])
    }

    pub(super) fn switch(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        self.add_with(|reader, operands| {
            let ty = reader.context.ty(fields.next()?)?;
            operands.extend([reader.value(fields, ty)?, reader.block(fields.next()?)?]);
            while let Some(case) = fields.optional() {
                operands.extend([
                    reader.numbered(narrow(case)?, ty)?,
                    reader.block(fields.next()?)?,
                ]);
            }
            Ok(InstData::new(Opcode::Switch, Type::VOID))
        })
    }

    pub(super) fn indirect_branch(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        self.add_with(|reader, operands| {
            let ty = reader.context.ty(fields.next()?)?;
            operands.push(reader.value(fields, ty)?);
            for &block in fields.rest() {
                operands.push(reader.block(block)?);
            }
            Ok(InstData::new(Opcode::IndirectBr, Type::VOID))
        })
    }

    #[inline(always)]
    pub(super) fn phi(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        self.add_with(|reader, operands| {
            let ty = reader.result_type(fields)?;
            let (entries, flags) = fields.rest().as_chunks();
            for &[value, block] in entries {
                let number = reader.number(signed(value) as u64);
                operands.extend([reader.numbered(number, ty)?, reader.block(block)?]);
            }
            Ok(flagged(Opcode::Phi, ty, Fields(flags).or_zero()))
        })
    }

    pub(super) fn landing_pad(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        self.add_with(|reader, operands| {
            let mut data = InstData::new(Opcode::LandingPad, reader.result_type(fields)?);
            data.flags = flag_if(Flags::CLEANUP, fields.next()?);
            for _ in 0..fields.next()? {
                // The clause's type tells a filter too.
                fields.next()?;
                operands.push(reader.typed(fields)?.value);
            }
            Ok(data)
        })
    }

    pub(super) fn catch_switch(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        self.add_with(|reader, operands| {
            operands.push(reader.value(fields, Type::TOKEN)?);
            let (handlers, unwind) = (fields.counted()?, fields.optional());
            for &block in unwind.iter().chain(handlers) {
                operands.push(reader.block(block)?);
            }
            let mut data = InstData::new(Opcode::CatchSwitch, Type::TOKEN);
            data.flags.set(Flags::HAS_UNWIND_DEST, unwind.is_some());
            Ok(data)
        })
    }

    /// `catchpad` or `cleanuppad`.
    pub(super) fn pad(&mut self, opcode: Opcode, fields: &mut Fields<'_>) -> Result<()> {
        self.add_with(|reader, operands| {
            let parent = reader.value(fields, Type::TOKEN)?;
            for _ in 0..fields.next()? {
                operands.push(reader.typed(fields)?.value);
            }
            operands.push(parent);
            Ok(InstData::new(opcode, Type::TOKEN))
        })
    }

    /// `catchret` or `cleanupret`.
    pub(super) fn leave_pad(&mut self, opcode: Opcode, fields: &mut Fields<'_>) -> Result<()> {
        self.add_with(|reader, operands| {
            operands.push(reader.value(fields, Type::TOKEN)?);
            if opcode == Opcode::CatchRet || !fields.is_empty() {
                operands.push(reader.block(fields.next()?)?);
            }
            Ok(InstData::new(opcode, Type::VOID))
        })
    }
}
