//! The scalars of specialised nodes, to and from numbers and spellings.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::Md;
use crate::Tables;
use crate::schema::debug::{DiConstant, DiFlags, Family, FlagKind};

/// A longer number stays text, since converting takes quadratic time.
const MAX_DIGITS: usize = 4096;

/// The value of `7`, `-7` or `u0x7`.
fn parse_integer(text: &[u8]) -> Option<BigInt> {
    match text {
        _ if text.len() > MAX_DIGITS || text.contains(&b'_') => None,
        [b'u', b'0', b'x', digits @ ..] => BigInt::parse_bytes(digits, 16),
        _ => BigInt::parse_bytes(text, 10),
    }
}

impl Tables {
    /// A bare number.
    #[inline]
    pub fn md_integer(&self, value: impl Into<i128>) -> Md {
        let value = value.into();
        u32::try_from(value).map_or_else(|_| self.md_big_integer(&value.into()), Md::Int)
    }

    /// A bare number of any size.
    pub fn md_big_integer(&self, value: &BigInt) -> Md {
        match value.to_u32() {
            Some(small) => Md::Int(small),
            None => Md::Wide(self.intern(value.to_signed_bytes_le())),
        }
    }

    /// A number as LLVM `llvm` prints it in a field that takes the names of `family`.
    pub fn md_named(&self, family: Family, value: u64, llvm: u32) -> Md {
        DiConstant::of(family, value, llvm).map_or_else(|| self.md_integer(value), Md::Named)
    }

    /// Flags as LLVM `llvm` prints them: by name, and the bits that have none as a number.
    pub fn md_flags(&self, kind: FlagKind, bits: u32, llvm: u32) -> Md {
        match DiFlags::of(kind, bits, llvm) {
            None => Md::Int(bits),
            Some(flags) if flags.bits() == bits => Md::Flags(flags),
            Some(flags) => {
                let names: String = flags.names().flat_map(|name| [name, " | "]).collect();
                Md::Verbatim(self.intern(format!("{names}{}", bits ^ flags.bits())))
            }
        }
    }

    /// The scalar, or the `null`, that is printed as `text`.
    pub(crate) fn md_scalar(&self, text: &[u8]) -> Md {
        let known = match text {
            b"null" => Some(Md::Null),
            b"true" => Some(Md::Bool(true)),
            b"false" => Some(Md::Bool(false)),
            [b'-' | b'0'..=b'9', ..] => parse_integer(text)
                .filter(|value| value.to_string().as_bytes() == text)
                .map(|value| self.md_big_integer(&value)),
            [b'D', b'I', ..] => DiFlags::from_spelling(text).map(Md::Flags),
            _ => DiConstant::from_name(text).map(Md::Named),
        };
        known.unwrap_or_else(|| Md::Verbatim(self.intern(text)))
    }

    /// The value of a bare number.
    pub fn md_big_number(&self, scalar: Md) -> Option<BigInt> {
        match scalar {
            Md::Int(value) => Some(value.into()),
            Md::Wide(bytes) => Some(BigInt::from_signed_bytes_le(self.bytes(bytes))),
            Md::Verbatim(text) => parse_integer(self.bytes(text)),
            _ => None,
        }
    }

    /// The number that any scalar stands for, if that is known and fits.
    #[inline]
    pub fn md_number(&self, scalar: Md) -> Option<i128> {
        match scalar {
            Md::Null | Md::Node(_) | Md::String(_) | Md::Const(_) => None,
            Md::Int(value) => Some(value.into()),
            Md::Bool(value) => Some(value.into()),
            Md::Named(constant) => Some(constant.value().into()),
            Md::Flags(flags) => Some(flags.bits().into()),
            Md::Wide(_) | Md::Verbatim(_) => self.unusual_md_number(scalar),
        }
    }

    fn unusual_md_number(&self, scalar: Md) -> Option<i128> {
        match (self.md_big_number(scalar), scalar) {
            (Some(number), _) => number.to_i128(),
            (None, Md::Verbatim(text)) => [FlagKind::General, FlagKind::Subprogram]
                .iter()
                .find_map(|kind| Some(kind.parse(self.bytes(text))?.0.into())),
            (None, _) => None,
        }
    }
}
