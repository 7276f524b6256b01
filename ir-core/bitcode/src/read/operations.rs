//! The operations that instructions and constant expressions both give as numbers.

use passmill_ir::schema::OpcodeClass;
use passmill_ir::{Opcode, Predicate, Tables, Type};

use super::error::{Error, Result};

#[inline(always)]
pub(super) fn of_class(class: impl Fn(u8) -> OpcodeClass, number: u64) -> Result<Opcode> {
    let opcode = u8::try_from(number)
        .ok()
        .map(class)
        .and_then(Opcode::of_class);
    opcode.ok_or_else(|| Error::unknown("operation", number))
}

/// An operator on two values of type `ty`. Integers and floats share the numbers.
#[inline(always)]
pub(super) fn binary(tables: &Tables, ty: Type, number: u64) -> Result<Opcode> {
    let is_int = matches!(ty, Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64);
    match is_int || tables.float_kind(tables.scalar_type(ty)).is_none() {
        true => of_class(OpcodeClass::IntBinary, number),
        false => of_class(OpcodeClass::FloatBinary, number),
    }
}

#[inline(always)]
pub(super) fn comparison(number: u64) -> Result<(Opcode, Predicate)> {
    Predicate::from_bitcode(number).ok_or_else(|| Error::unknown("predicate", number))
}
