//! `passmill.build/1`. What is made here has a spelling that the module's LLVM accepts.

mod constants;
mod instructions;
mod symbols;
mod types;

use passmill_abi::{ConstantDescription, Handle, Operation, TypeDescription};

pub(super) use types::struct_body;

use super::misuse::{OrRefuse, Result};

/// A [`TypeDescription`] with its views as slices.
pub(super) struct TypeParts<'a> {
    pub(super) description: &'a TypeDescription,
    pub(super) members: &'a [Handle],
    pub(super) name: &'a [u8],
    pub(super) parameters: &'a [u64],
}

/// A [`ConstantDescription`] with its views as slices.
pub(super) struct ConstantParts<'a> {
    pub(super) description: &'a ConstantDescription,
    pub(super) words: &'a [u64],
    pub(super) operands: &'a [Handle],
    pub(super) bytes: &'a [u8],
    pub(super) constraints: &'a [u8],
}

/// An [`Operation`] with its views as slices.
pub(super) struct OperationParts<'a> {
    pub(super) description: &'a Operation,
    pub(super) operands: &'a [Handle],
    pub(super) numbers: &'a [u64],
}

/// Numbers that the IR keeps in 32 bits.
pub(super) fn indices(numbers: &[u64]) -> Result<Box<[u32]>> {
    let narrow = numbers.iter().map(|&number| u32::try_from(number).ok());
    narrow
        .collect::<Option<_>>()
        .or_refuse("a number does not fit in 32 bits")
}
