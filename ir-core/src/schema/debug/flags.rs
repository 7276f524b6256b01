//! `DIFlag*` and `DISPFlag*`.

use super::{ALL, between, since, until};
use crate::schema::Versions;

/// Which flags a field takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FlagKind {
    /// `DIFlag*`
    General,
    /// `DISPFlag*`
    Subprogram,
}

/// A name for some bits having a value.
struct Row {
    name: &'static str,
    bits: u32,
    mask: u32,
    versions: Versions,
}

const fn group(name: &'static str, bits: u32, mask: u32) -> Row {
    Row {
        name,
        bits,
        mask,
        versions: ALL,
    }
}

const fn bit(name: &'static str, position: u32, versions: Versions) -> Row {
    Row {
        versions,
        ..group(name, 1 << position, 1 << position)
    }
}

/// In the order in which LLVM prints them.
const GENERAL: &[Row] = &[
    group("DIFlagPrivate", 1, 3),
    group("DIFlagProtected", 2, 3),
    group("DIFlagPublic", 3, 3),
    group("DIFlagSingleInheritance", 1 << 16, 3 << 16),
    group("DIFlagMultipleInheritance", 2 << 16, 3 << 16),
    group("DIFlagVirtualInheritance", 3 << 16, 3 << 16),
    group("DIFlagIndirectVirtualBase", 0x24, 0x24),
    bit("DIFlagFwdDecl", 2, ALL),
    bit("DIFlagAppleBlock", 3, ALL),
    bit("DIFlagBlockByrefStruct", 4, until(9)),
    bit("DIFlagReservedBit4", 4, since(10)),
    bit("DIFlagVirtual", 5, ALL),
    bit("DIFlagArtificial", 6, ALL),
    bit("DIFlagExplicit", 7, ALL),
    bit("DIFlagPrototyped", 8, ALL),
    bit("DIFlagObjcClassComplete", 9, ALL),
    bit("DIFlagObjectPointer", 10, ALL),
    bit("DIFlagVector", 11, ALL),
    bit("DIFlagStaticMember", 12, ALL),
    bit("DIFlagLValueReference", 13, ALL),
    bit("DIFlagRValueReference", 14, ALL),
    bit("DIFlagReserved", 15, until(9)),
    bit("DIFlagExportSymbols", 15, since(10)),
    bit("DIFlagIntroducedVirtual", 18, ALL),
    bit("DIFlagBitField", 19, ALL),
    bit("DIFlagNoReturn", 20, ALL),
    bit("DIFlagMainSubprogram", 21, until(8)),
    bit("DIFlagArgumentNotModified", 21, between(9, 9)),
    bit("DIFlagTypePassByValue", 22, ALL),
    bit("DIFlagTypePassByReference", 23, ALL),
    bit("DIFlagFixedEnum", 24, until(7)),
    bit("DIFlagEnumClass", 24, since(8)),
    bit("DIFlagThunk", 25, ALL),
    bit("DIFlagTrivial", 26, until(8)),
    bit("DIFlagNonTrivial", 26, since(9)),
    bit("DIFlagBigEndian", 27, since(8)),
    bit("DIFlagLittleEndian", 28, since(8)),
    bit("DIFlagAllCallsDescribed", 29, since(8)),
    bit("DIFlagNameIsSimplified", 30, since(22)),
];

const SUBPROGRAM: &[Row] = &[
    bit("DISPFlagVirtual", 0, since(8)),
    bit("DISPFlagPureVirtual", 1, since(8)),
    bit("DISPFlagLocalToUnit", 2, since(8)),
    bit("DISPFlagDefinition", 3, since(8)),
    bit("DISPFlagOptimized", 4, since(8)),
    bit("DISPFlagPure", 5, since(9)),
    bit("DISPFlagElemental", 6, since(9)),
    bit("DISPFlagRecursive", 7, since(9)),
    bit("DISPFlagMainSubprogram", 8, since(9)),
    bit("DISPFlagDeleted", 9, since(10)),
    bit("DISPFlagObjCDirect", 11, since(10)),
];

/// Within each of these no bit changes its name. Of a kind, the newest comes first.
const NAMINGS: [(FlagKind, Versions); DiFlags::NAMINGS as usize] = [
    (FlagKind::General, since(10)),
    (FlagKind::General, between(9, 9)),
    (FlagKind::General, between(8, 8)),
    (FlagKind::General, until(7)),
    (FlagKind::Subprogram, ALL),
];

impl FlagKind {
    /// The bits of `spFlags` that hold a `DW_VIRTUALITY_*`.
    pub const VIRTUALITY: u32 = 3;
    /// The bit of `spFlags` that stands for `isLocal`.
    pub const LOCAL: u32 = 1 << 2;
    /// The bit of `spFlags` that stands for `isDefinition`.
    pub const DEFINITION: u32 = 1 << 3;
    /// The bit of `spFlags` that stands for `isOptimized`.
    pub const OPTIMIZED: u32 = 1 << 4;

    /// The bit of `flags` that marked the main subprogram, the bit of `spFlags` that does now, and
    /// the LLVMs that have the latter.
    pub const MAIN_SUBPROGRAM: (u64, u64, Versions) = (1 << 21, 1 << 8, since(9));

    fn rows(self) -> &'static [Row] {
        match self {
            Self::General => GENERAL,
            Self::Subprogram => SUBPROGRAM,
        }
    }

    /// Each flag's name, its bits, and the LLVMs that read the name.
    pub fn flags(self) -> impl Iterator<Item = (&'static str, u32, Versions)> {
        let rows = self.rows().iter();
        rows.map(|row| (row.name, row.bits, row.versions))
    }

    /// The bits of names and numbers with `|` between them, and the LLVMs that read them all.
    pub fn parse(self, text: &[u8]) -> Option<(u32, Versions)> {
        let (mut bits, mut versions) = (0, ALL);
        for part in std::str::from_utf8(text).ok()?.split('|').map(str::trim) {
            match self.rows().iter().find(|row| row.name == part) {
                Some(row) => (bits, versions) = (bits | row.bits, versions & row.versions),
                None => bits |= part.parse::<u32>().ok()?,
            }
        }
        Some((bits, versions))
    }
}

/// A set of flags that all have names. Some bits were renamed, so it also tells which names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DiFlags {
    /// A position in `NAMINGS`.
    pub(crate) naming: u8,
    pub(crate) bits: u32,
}

impl DiFlags {
    pub(crate) const NAMINGS: u8 = 5;

    /// Those of `bits` that LLVM `llvm` has names for, if there are any.
    pub fn of(kind: FlagKind, bits: u32, llvm: u32) -> Option<Self> {
        let (mut named, mut versions) = (0, ALL);
        for row in rows_in(kind, bits, Versions::only(llvm)) {
            (named, versions) = (named | row.bits, versions & row.versions);
        }
        let fits = |&(other, range): &(FlagKind, Versions)| other == kind && range.meets(versions);
        let naming = NAMINGS.iter().position(fits)? as u8;
        (named != 0).then_some(Self {
            naming,
            bits: named,
        })
    }

    /// The set that LLVM prints as exactly `text`.
    pub fn from_spelling(text: &[u8]) -> Option<Self> {
        let kind = match text.starts_with(b"DISP") {
            true => FlagKind::Subprogram,
            false => FlagKind::General,
        };
        let (bits, versions) = kind.parse(text)?;
        let flags = Self::of(kind, bits, versions.last()?)?;
        let parts = bstr::ByteSlice::split_str(text, " | ");
        flags.names().map(str::as_bytes).eq(parts).then_some(flags)
    }

    /// Which flags these are.
    #[inline]
    pub fn kind(self) -> FlagKind {
        NAMINGS[usize::from(self.naming)].0
    }

    /// The number that they make.
    #[inline]
    pub fn bits(self) -> u32 {
        self.bits
    }

    /// The names, in the order in which LLVM prints them.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.rows().map(|row| row.name)
    }

    /// The LLVMs that read all the names.
    pub fn versions(self) -> Versions {
        self.rows()
            .fold(ALL, |versions, row| versions & row.versions)
    }

    fn rows(self) -> impl Iterator<Item = &'static Row> {
        let (kind, versions) = NAMINGS[usize::from(self.naming)];
        rows_in(kind, self.bits, versions)
    }
}

fn rows_in(kind: FlagKind, mut bits: u32, llvms: Versions) -> impl Iterator<Item = &'static Row> {
    let mut rows = kind.rows().iter();
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let row = rows.find(|row| bits & row.mask == row.bits && row.versions.meets(llvms))?;
        bits &= !row.mask;
        Some(row)
    })
}
