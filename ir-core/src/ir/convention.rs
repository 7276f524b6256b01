//! Calling conventions.

use super::Str;
use crate::schema::NamedConvention;

/// The calling convention of a function or a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CallingConv {
    /// One of LLVM's numbers, which may have a name.
    Number(u32),
    /// A name that the schema does not know, as it is spelled.
    Unknown(Str),
}

impl CallingConv {
    /// `ccc`, which goes unsaid.
    pub const C: Self = Self::Number(0);

    /// Its row, if it has one.
    #[inline]
    pub fn named(self) -> Option<NamedConvention> {
        match self {
            Self::Number(number) => NamedConvention::from_bitcode(number.into()),
            Self::Unknown(_) => None,
        }
    }
}

impl Default for CallingConv {
    fn default() -> Self {
        Self::C
    }
}

impl From<NamedConvention> for CallingConv {
    fn from(named: NamedConvention) -> Self {
        Self::Number(named.bitcode().into())
    }
}
