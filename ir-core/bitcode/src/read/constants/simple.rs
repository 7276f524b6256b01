//! Constants that do not refer to other values.

use passmill_ir::{AsmFlags, Const, ConstKind, FloatKind, InlineAsm, Type, TypeKind};

use super::compound::aggregate;
use super::{Constants, mistyped};
use crate::codes::constant::*;
use crate::read::bitstream::{Fields, characters, signed};
use crate::read::error::{Error, Result};

impl Constants<'_> {
    /// The constant of a record, unless it has operands.
    #[inline]
    pub(super) fn simple(
        &mut self,
        ty: Type,
        code: u32,
        fields: Fields<'_>,
    ) -> Result<Option<Const>> {
        Ok(Some(match (code, fields.0) {
            (NULL | UNDEF | POISON, []) => self.scalar(ty, code, 0)?,
            (INTEGER | FLOAT | BYTE, &[field]) => self.scalar(ty, code, field)?,
            (NULL | UNDEF | POISON | INTEGER | WIDE_INTEGER | FLOAT | WIDE_BYTE, words) => {
                self.number(ty, code, words)?
            }
            (STRING | C_STRING, bytes) => self.string(ty, bytes, code == C_STRING)?,
            (DATA, elements) => self.shared_data(ty, elements)?,
            (ASM | ASM_OLD | ASM_WITH_UNWIND, _) => self.assembly(ty, code, fields)?,
            _ => return Ok(None),
        }))
    }

    #[inline]
    fn scalar(&mut self, ty: Type, code: u32, field: u64) -> Result<Const> {
        if let Some(&constant) = self.scalars.get(&(ty, code, field)) {
            return Ok(constant);
        }
        let constant = self.number(ty, code, &[field])?;
        self.scalars.insert((ty, code, field), constant);
        Ok(constant)
    }

    /// An integer, a float or a keyword. With a vector's type, a number fills the vector.
    #[inline(never)]
    fn number(&self, ty: Type, code: u32, words: &[u64]) -> Result<Const> {
        let (tables, scalar) = (self.tables, self.tables.scalar_type(ty));
        let constant = match (code, tables.type_kind(scalar), words) {
            (NULL, ..) => return Ok(tables.const_zero(ty)),
            (UNDEF, ..) => return Ok(tables.const_undef(ty)),
            (POISON, ..) => return Ok(tables.const_poison(ty)),
            (INTEGER, TypeKind::Int(_), &[word]) => tables.const_int(scalar, signed(word)),
            (WIDE_INTEGER, TypeKind::Int(_), [_, ..]) => {
                let words: Vec<u64> = words.iter().map(|&word| signed(word) as u64).collect();
                tables.const_int_from_words(scalar, &words)
            }
            (BYTE | WIDE_BYTE, &TypeKind::Byte(width), _) => {
                let code = if code == BYTE { INTEGER } else { WIDE_INTEGER };
                let bits = self.number(tables.int_type(width), code, words)?;
                tables.intern_const(scalar, ConstKind::Byte(bits))
            }
            (FLOAT, &TypeKind::Float(kind), _) => {
                let bits = match (kind, words) {
                    (FloatKind::X86Fp80, &[high, low]) => {
                        u128::from(high) << 16 | u128::from(low as u16)
                    }
                    (_, &[low, high]) if kind.bits() > 64 => {
                        u128::from(high) << 64 | u128::from(low)
                    }
                    (_, &[word]) if kind.bits() <= 64 => {
                        (word & u64::MAX >> (64 - kind.bits())).into()
                    }
                    _ => return Err(mistyped()),
                };
                tables.const_float(scalar, bits)
            }
            _ => return Err(mistyped()),
        };
        Ok(match scalar == ty {
            true => constant,
            false => tables.intern_const(ty, ConstKind::Splat(constant)),
        })
    }

    fn string(&self, ty: Type, fields: &[u64], is_terminated: bool) -> Result<Const> {
        let mut bytes = Vec::with_capacity(fields.len() + usize::from(is_terminated));
        bytes.extend(fields.iter().map(|&field| field as u8));
        bytes.extend(is_terminated.then_some(0));
        match *self.tables.type_kind(ty) {
            TypeKind::Array { len, element }
                if len == bytes.len() as u64
                    && matches!(
                        self.tables.type_kind(element),
                        TypeKind::Int(8) | TypeKind::Byte(8)
                    ) =>
            {
                Ok(self.tables.intern_const(ty, ConstKind::Bytes(bytes.into())))
            }
            _ => Err(mistyped()),
        }
    }

    /// Each function has a record for each vector that it uses, and most repeat one number.
    fn shared_data(&mut self, ty: Type, fields: &[u64]) -> Result<Const> {
        let is_whole = self.tables.member_count(ty) == Some(fields.len() as u64);
        let first = fields
            .first()
            .filter(|&first| is_whole && fields.iter().all(|field| field == first));
        let key = first.map(|&field| (ty, DATA, field));
        if let Some(&constant) = key.and_then(|key| self.scalars.get(&key)) {
            return Ok(constant);
        }
        let constant = self.data(ty, fields)?;
        self.scalars.extend(key.map(|key| (key, constant)));
        Ok(constant)
    }

    /// An array or a vector of plain numbers.
    fn data(&self, ty: Type, fields: &[u64]) -> Result<Const> {
        let tables = self.tables;
        let (TypeKind::Array { element, .. } | TypeKind::Vector { element, .. }) =
            *tables.type_kind(ty)
        else {
            return Err(mistyped());
        };
        let members = match tables.type_kind(element) {
            TypeKind::Int(..=64) => {
                let member = |&field: &u64| tables.const_int(element, field as i64);
                fields.iter().map(member).collect()
            }
            &TypeKind::Byte(width @ ..=64) => {
                let bits = |&field: &u64| tables.const_int(tables.int_type(width), field as i64);
                let member = |bits| tables.intern_const(element, ConstKind::Byte(bits));
                fields.iter().map(bits).map(member).collect()
            }
            _ => {
                let member = |&field: &u64| self.number(element, FLOAT, &[field]);
                fields.iter().map(member).collect::<Result<_>>()?
            }
        };
        aggregate(self.context, tables, ty, members)
    }

    fn assembly(&self, ty: Type, code: u32, mut fields: Fields<'_>) -> Result<Const> {
        let tables = self.tables;
        let function_type = match code {
            ASM => Some(self.context.ty(fields.next()?)?),
            _ => tables.pointee(ty),
        };
        let function_type = function_type
            .filter(|&function| tables.signature(function).is_some())
            .filter(|&function| tables.pointer_to(function, 0) == ty)
            .ok_or_else(mistyped)?;
        let bits = fields.next()?;
        let flags = u8::try_from(bits).ok().and_then(AsmFlags::from_bits);
        let asm = InlineAsm {
            function_type,
            flags: flags.ok_or_else(|| Error::unknown("kind of inline assembly", bits))?,
            text: tables.intern(characters(fields.counted()?)),
            constraints: tables.intern(characters(fields.counted()?)),
        };
        fields.end()?;
        Ok(tables.intern_const(ty, ConstKind::InlineAsm(Box::new(asm))))
    }
}
