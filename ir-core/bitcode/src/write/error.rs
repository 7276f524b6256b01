//! Why a module cannot be written.

use std::fmt::Display;

use passmill_ir::schema::{Feature, Versions};
use passmill_ir::{CallingConv, Flags, Opcode};

const MAX_CONVENTION: u32 = crate::codes::call::CONVENTION_MASK as u32;

/// The module has something that its LLVM's bitcode cannot hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.0)]
pub struct WriteError(Box<(String, bool)>);

pub(super) type Result<T = ()> = std::result::Result<T, WriteError>;

impl WriteError {
    /// Whether it is something that no known LLVM has, so that a fork's tools may write it.
    pub fn is_unknown(&self) -> bool {
        self.0.1
    }

    #[cold]
    pub(super) fn new(message: impl Display) -> Self {
        Self(Box::new((message.to_string(), false)))
    }

    /// For what the verifier would have refused.
    #[cold]
    pub(super) fn invalid(what: impl Display) -> Self {
        Self::new(format_args!("the module is not valid: {what}"))
    }
}

/// The major version of the LLVM that is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Llvm(pub(super) u32);

impl Llvm {
    /// For the layouts of records. What the IR can have is asked of the schema.
    #[inline]
    pub(super) fn is_at_least(self, version: u32) -> bool {
        self.0 >= version
    }

    /// Fails unless it is among the `versions` that have `what`.
    #[inline]
    pub(super) fn require(self, versions: Versions, what: impl Display) -> Result {
        match versions.contains(self.0) {
            true => Ok(()),
            false => Err(self.lacks(versions, &what)),
        }
    }

    #[inline]
    pub(super) fn require_feature(self, feature: Feature) -> Result {
        self.require(feature.versions(), feature.keyword())
    }

    /// The field for the flags that optimisers use.
    #[inline]
    pub(super) fn flags(self, opcode: Opcode, flags: Flags) -> Result<u64> {
        let name = opcode.keyword();
        self.require(
            flags.versions(opcode),
            format_args!("the flags of a '{name}'"),
        )?;
        let is_implied = opcode == Opcode::GetElementPtr && self.is_at_least(19);
        Ok(match flags.contains(Flags::INBOUNDS) {
            true if is_implied => (flags | Flags::NUSW).to_bitcode(opcode),
            _ => flags.to_bitcode(opcode),
        })
    }

    /// The number of a calling convention.
    #[inline]
    pub(super) fn convention(self, convention: CallingConv) -> Result<u64> {
        match convention {
            CallingConv::Number(number @ ..=MAX_CONVENTION) => Ok(number.into()),
            _ => Err(self.lacks(Versions::NONE, &"an unknown calling convention")),
        }
    }

    #[cold]
    pub(super) fn lacks(self, versions: Versions, what: &dyn Display) -> WriteError {
        let version = self.0;
        let message = format!("the bitcode of LLVM {version} cannot hold {what}");
        match versions.meets(Versions::until(Versions::NEWEST)) {
            true => WriteError::new(format_args!("{message}, which needs {versions}")),
            false => WriteError(Box::new((message, true))),
        }
    }
}
