//! The terms in which a row describes its bitcode record.

use super::DiField;

/// One place of a record, after the first, which has bit 0 set for a distinct node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A number, a truth value, a name's number or flags, as they are. Metadata and strings are
    /// one more than their number, or 0.
    Plain(DiField),
    /// Metadata that cannot be null, by its number.
    Direct(DiField),
    /// Metadata, where a number is an `i64` constant.
    Constant(DiField),
    /// Metadata, where a number is `!DIExpression(DW_OP_consts, N)`.
    Expression(DiField),
    /// Like `Constant` if the first place has the row's `sizes_bit`, and otherwise like `Plain`.
    Size(DiField),
    /// Twice a number, with all bits flipped if it is negative.
    Rotated(DiField),
    /// One more than the number, or 0.
    Successor(DiField),
    /// Like `Plain`, but the record ends before it if the field is absent.
    Trailing(DiField),
    /// A truth value that is bit 1 of the first place. It takes no place of its own.
    HeadBit(DiField),
    /// `language`, or `sourceLanguageName` with bit 63 set.
    Language,
    /// The `ptrAuth` fields as [`Slot::POINTER_AUTH`] packs them, or 0.
    PointerAuth,
    /// How many bits the number in `Words` has.
    Width(DiField),
    /// To the end, the words of a number, lowest first and each with its sign in bit 0.
    Words(DiField),
    /// The count of words in the high half and of bits in the low half, then like `Words`.
    CountedWords(DiField),
    /// To the end, every field that has no other place.
    Rest,
    /// Always 0.
    Unused,
}

impl Slot {
    /// The field that it holds, if that is one field.
    pub fn field(self) -> Option<DiField> {
        match self {
            Self::Plain(name)
            | Self::Direct(name)
            | Self::Constant(name)
            | Self::Expression(name)
            | Self::Size(name)
            | Self::Rotated(name)
            | Self::Successor(name)
            | Self::Trailing(name)
            | Self::HeadBit(name)
            | Self::Width(name)
            | Self::Words(name)
            | Self::CountedWords(name) => Some(name),
            Self::Language | Self::PointerAuth | Self::Rest | Self::Unused => None,
        }
    }

    /// `DW_TAG_LLVM_ptrauth_type`, which has the `ptrAuth` fields even if they are all 0.
    pub const POINTER_AUTH_TAG: u64 = 0x4300;

    /// Each field with its first bit and its count of bits.
    pub const POINTER_AUTH: [(DiField, u32, u32); 5] = [
        (DiField::PtrAuthKey, 0, 4),
        (DiField::PtrAuthIsAddressDiscriminated, 4, 1),
        (DiField::PtrAuthExtraDiscriminator, 5, 16),
        (DiField::PtrAuthIsaPointer, 21, 1),
        (DiField::PtrAuthAuthenticatesNullValues, 22, 1),
    ];
}
