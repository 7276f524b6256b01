//! The flags of instructions and constant expressions.

use super::Opcode::{self, *};
use super::Versions;
use super::versions::shorthand::*;

/// What a flag means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// The result is poison if the flag is wrong.
    Poison,
    /// It allows a result or a rewrite that would be wrong without it.
    Allows,
    /// It is part of what the instruction does.
    Behaviour,
}

/// Opcodes that may have a flag, the LLVMs in which they may, and the flag's bit in the flags
/// operand of their bitcode record. Some flags have an operand of their own, and no bit.
type Use = (&'static [Opcode], Versions, Option<u8>);

struct Row {
    flag: Flags,
    word: &'static str,
    role: Role,
    uses: &'static [Use],
}

const fn fast_math(bit: u8) -> [Use; 6] {
    [
        (
            &[FNeg, FAdd, FSub, FMul, FDiv, FRem, FCmp, Call],
            ALL,
            Some(bit),
        ),
        (&[Select], since(9), Some(bit)),
        (&[Phi], since(10), Some(bit)),
        (&[FpTrunc, FpExt], since(20), Some(bit)),
        (&[SiToFp], since(23), Some(bit)),
        (&[UiToFp], since(23), Some(bit + 1)),
    ]
}

macro_rules! flags {
    ($($name:ident = $word:literal, $role:ident, $uses:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name,)* }

        bitflags::bitflags! {
            /// The keywords that an instruction may have. See [`Opcode::allowed_flags`].
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct Flags: u32 {
                $(#[doc = concat!("`", $word, "`")] const $name = 1 << Position::$name as u32;)*
            }
        }

        const ROWS: &[Row] = &[
            $(Row { flag: Flags::$name, word: $word, role: Role::$role, uses: &$uses },)*
        ];

        impl Flags {
            /// The flags that `word` stands for.
            #[inline]
            pub fn from_keyword(word: impl AsRef<[u8]>) -> Option<Self> {
                $(const $name: &[u8] = $word.as_bytes();)*
                match word.as_ref() {
                    $($name => Some(Self::$name),)*
                    b"fast" => Some(Self::FAST),
                    _ => None,
                }
            }
        }
    };
}

// Flags that can occur together are in the order in which LLVM prints them.
flags! {
    REASSOC = "reassoc", Allows, fast_math(7);
    NNAN = "nnan", Poison, fast_math(1);
    NINF = "ninf", Poison, fast_math(2);
    NSZ = "nsz", Allows, fast_math(3);
    ARCP = "arcp", Allows, fast_math(4);
    CONTRACT = "contract", Allows, fast_math(5);
    AFN = "afn", Allows, fast_math(6);
    INBOUNDS = "inbounds", Poison, [(&[GetElementPtr], ALL, Some(0))];
    NUSW = "nusw", Poison, [(&[GetElementPtr], since(19), Some(1))];
    NUW = "nuw", Poison, [
        (&[Add, Sub, Mul, Shl], ALL, Some(0)),
        (&[Trunc], since(19), Some(0)),
        (&[GetElementPtr], since(19), Some(2)),
    ];
    NSW = "nsw", Poison, [(&[Add, Sub, Mul, Shl], ALL, Some(1)), (&[Trunc], since(19), Some(1))];
    EXACT = "exact", Poison, [(&[UDiv, SDiv, LShr, AShr], ALL, Some(0))];
    DISJOINT = "disjoint", Poison, [(&[Or], since(18), Some(0))];
    NNEG = "nneg", Poison, [(&[ZExt], since(18), Some(0)), (&[UiToFp], since(19), Some(0))];
    SAMESIGN = "samesign", Poison, [(&[ICmp], since(20), Some(0))];
    WEAK = "weak", Allows, [(&[CmpXchg], ALL, None)];
    VOLATILE = "volatile", Behaviour, [(&[Load, Store, CmpXchg, AtomicRmw], ALL, None)];
    ELEMENTWISE = "elementwise", Behaviour, [(&[AtomicRmw], since(23), None)];
    INALLOCA = "inalloca", Behaviour, [(&[Alloca], ALL, None)];
    SWIFTERROR = "swifterror", Behaviour, [(&[Alloca], ALL, None)];
    CLEANUP = "cleanup", Behaviour, [(&[LandingPad], ALL, None)];
    TAIL = "tail", Allows, [(&[Call], ALL, None)];
    MUSTTAIL = "musttail", Behaviour, [(&[Call], ALL, None)];
    NOTAIL = "notail", Behaviour, [(&[Call], ALL, None)];
    HAS_UNWIND_DEST = "unwind label", Behaviour, [(&[CatchSwitch], ALL, None)];
}

/// The rows, turned around for one opcode.
#[derive(Clone, Copy)]
struct OfOpcode {
    allowed: Flags,
    /// Those that every LLVM allows.
    portable: Flags,
    /// By row, the LLVMs that allow it.
    versions: [Versions; ROWS.len()],
    /// The flag that each bit of bitcode stands for.
    by_bit: [Flags; 9],
}

static BY_OPCODE: [OfOpcode; Opcode::ALL.len()] = {
    let none = Flags::empty();
    let mut table = [OfOpcode {
        allowed: none,
        portable: none,
        versions: [NONE; ROWS.len()],
        by_bit: [none; 9],
    }; Opcode::ALL.len()];
    let mut row = 0;
    while row < ROWS.len() {
        let Row { flag, mut uses, .. } = ROWS[row];
        while let [(opcodes, versions, bit), rest @ ..] = uses {
            let mut opcodes = *opcodes;
            while let [opcode, rest @ ..] = opcodes {
                let entry = &mut table[*opcode as usize];
                entry.allowed = entry.allowed.union(flag);
                entry.versions[row] = *versions;
                if versions.covers(ALL) {
                    entry.portable = entry.portable.union(flag);
                }
                if let Some(bit) = bit {
                    entry.by_bit[*bit as usize] = flag;
                }
                opcodes = rest;
            }
            uses = rest;
        }
        row += 1;
    }
    table
};

const fn with_role(role: Role) -> Flags {
    let (mut found, mut rows) = (Flags::empty(), ROWS);
    while let [row, rest @ ..] = rows {
        if row.role as u8 == role as u8 {
            found = found.union(row.flag);
        }
        rows = rest;
    }
    found
}

impl Opcode {
    /// The flags that some LLVM allows on this opcode.
    #[inline]
    pub fn allowed_flags(self) -> Flags {
        BY_OPCODE[self as usize].allowed
    }
}

impl Flags {
    /// `fast`: all the fast-math flags.
    pub const FAST: Self = Self::from_bits_retain((Self::AFN.bits() << 1) - Self::REASSOC.bits());
    /// Those that make the result poison when they are wrong.
    pub const POISON: Self = with_role(Role::Poison);
    /// Those that can be dropped with no change of meaning.
    pub const DROPPABLE: Self = Self::POISON.union(with_role(Role::Allows));

    /// The spelling of one flag, or of [`Flags::FAST`].
    pub fn keyword(self) -> Option<&'static str> {
        match self.bits().count_ones() {
            1 => Some(ROWS.get(self.bits().trailing_zeros() as usize)?.word),
            _ => (self == Self::FAST).then_some("fast"),
        }
    }

    /// The LLVMs that allow all these flags on `opcode`.
    #[inline]
    pub fn versions(self, opcode: Opcode) -> Versions {
        let entry = &BY_OPCODE[opcode as usize];
        let mut recent = (self - entry.portable).bits();
        let mut versions = ALL;
        while recent != 0 {
            versions &= entry.versions[recent.trailing_zeros() as usize];
            recent &= recent - 1;
        }
        versions
    }

    /// The flags operand of the bitcode record of `opcode`.
    #[inline]
    pub fn to_bitcode(self, opcode: Opcode) -> u64 {
        let by_bit = BY_OPCODE[opcode as usize].by_bit.iter().enumerate();
        by_bit.fold(0, |bits, (bit, &flag)| {
            bits | u64::from(self.intersects(flag)) << bit
        })
    }

    /// The flags in the flags operand of the bitcode record of `opcode`. As in LLVM, a bit that
    /// means nothing is ignored.
    #[inline]
    pub fn from_bitcode(opcode: Opcode, bits: u64) -> Self {
        let by_bit = &BY_OPCODE[opcode as usize].by_bit;
        let (mut flags, mut left) = (Self::empty(), bits);
        while let Some(&flag) = by_bit.get(left.trailing_zeros() as usize) {
            flags |= flag;
            left &= left - 1;
        }
        // Before the fast-math flags were told apart, the lowest bit stood for all of them.
        match bits & 1 != 0 && by_bit[1] == Self::NNAN {
            true => Self::FAST,
            false => flags.without_implied(),
        }
    }

    /// These flags less `nusw` beside `inbounds`, which implies it.
    #[inline]
    pub fn without_implied(self) -> Self {
        match self.contains(Self::INBOUNDS) {
            true => self - Self::NUSW,
            false => self,
        }
    }
}
