//! `passmill.build/1`. What is made here has a spelling that the module's LLVM accepts.

mod constants;
mod instructions;
mod symbols;
mod types;

use passmill_abi::{ConstantDescription, Handle, Operation, TypeDescription};

/// A [`TypeDescription`] with its views as slices.
pub(crate) struct TypeParts<'a> {
    pub(crate) description: &'a TypeDescription,
    pub(crate) members: &'a [Handle],
    pub(crate) name: &'a [u8],
    pub(crate) parameters: &'a [u64],
}

/// A [`ConstantDescription`] with its views as slices.
pub(crate) struct ConstantParts<'a> {
    pub(crate) description: &'a ConstantDescription,
    pub(crate) words: &'a [u64],
    pub(crate) operands: &'a [Handle],
    pub(crate) bytes: &'a [u8],
    pub(crate) constraints: &'a [u8],
}

/// An [`Operation`] with its views as slices.
pub(crate) struct OperationParts<'a> {
    pub(crate) description: &'a Operation,
    pub(crate) operands: &'a [Handle],
    pub(crate) numbers: &'a [u64],
}
