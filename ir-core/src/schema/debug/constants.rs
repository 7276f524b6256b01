//! DWARF's constants and LLVM's own small enums.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::names::{FROM_GIMLI, OTHERS};
use crate::schema::Versions;

/// A set of names that one field takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    /// `DW_TAG_*`
    Tag,
    /// `DW_ATE_*`
    Encoding,
    /// `DW_LANG_*`
    Language,
    /// `DW_LNAME_*`
    LanguageName,
    /// `DW_LLVM_LANG_DIALECT_*`
    Dialect,
    /// `DW_CC_*`
    Convention,
    /// `DW_OP_*`
    Operation,
    /// `DW_VIRTUALITY_*`
    Virtuality,
    /// `DW_MACINFO_*`
    Macro,
    /// `DW_APPLE_ENUM_KIND_*`
    EnumKind,
    /// `FullDebug` and the like.
    Emission,
    /// `GNU` and the like.
    NameTable,
    /// `CSK_*`
    Checksum,
    /// `Binary` and the like.
    FixedPoint,
}

impl Family {
    /// The LLVMs that take a bare `number` in place of a name.
    pub fn versions_of_number(self, number: u64) -> Versions {
        let largest = match self {
            Self::Operation => u64::MAX,
            Self::LanguageName => u32::MAX.into(),
            Self::Tag | Self::Language => u16::MAX.into(),
            Self::Encoding | Self::Convention | Self::Macro => u8::MAX.into(),
            Self::Checksum => return Versions::NONE,
            Self::Dialect
            | Self::Virtuality
            | Self::EnumKind
            | Self::Emission
            | Self::NameTable
            | Self::FixedPoint => {
                let named = DiConstant::with_value(self, number).next();
                return named.map_or(Versions::NONE, DiConstant::versions);
            }
        };
        match number <= largest {
            true => Versions::ALL,
            false => Versions::NONE,
        }
    }

    /// One of its names, for a message.
    pub fn example(self) -> DiConstant {
        let first = ROWS.partition_point(|row| row.family < self);
        DiConstant(first as u16)
    }

    fn name_in_gimli(self, value: u16) -> Option<&'static str> {
        let byte = u8::try_from(value).ok();
        match self {
            Self::Tag => gimli::DwTag(value).static_string(),
            Self::Language => gimli::DwLang(value).static_string(),
            Self::LanguageName => gimli::DwLname(value).static_string(),
            Self::Encoding => gimli::DwAte(byte?).static_string(),
            Self::Convention => gimli::DwCc(byte?).static_string(),
            Self::Operation => gimli::DwOp(byte?).static_string(),
            Self::Virtuality => gimli::DwVirtuality(byte?).static_string(),
            Self::Macro => gimli::DwMacinfo(byte?).static_string(),
            Self::Dialect
            | Self::EnumKind
            | Self::Emission
            | Self::NameTable
            | Self::Checksum
            | Self::FixedPoint => None,
        }
    }
}

struct Row {
    family: Family,
    value: u16,
    name: &'static str,
    versions: Versions,
}

/// By family and value.
static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let standard = FROM_GIMLI.iter().flat_map(|(family, values, versions)| {
        let named = |value| Some((*family, value, family.name_in_gimli(value)?, *versions));
        values.clone().filter_map(named)
    });
    let row = |(family, value, name, versions)| Row {
        family,
        value,
        name,
        versions,
    };
    let mut rows: Vec<Row> = standard.chain(OTHERS.iter().copied()).map(row).collect();
    rows.sort_by_key(|row| (row.family, row.value));
    rows
});

static BY_NAME: LazyLock<FxHashMap<&[u8], DiConstant>> = LazyLock::new(|| {
    let entry = |constant: DiConstant| (constant.name().as_bytes(), constant);
    DiConstant::all().map(entry).collect()
});

/// A name for a number, such as `DW_TAG_member` or `FullDebug`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DiConstant(pub(crate) u16);

impl DiConstant {
    /// Every name that some LLVM reads.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..ROWS.len() as u16).map(Self)
    }

    /// The one that is spelled `name`.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        BY_NAME.get(name).copied()
    }

    /// What LLVM `llvm` calls `value`, if it has a name for it.
    pub fn of(family: Family, value: u64, llvm: u32) -> Option<Self> {
        Self::with_value(family, value).find(|constant| constant.versions().contains(llvm))
    }

    fn with_value(family: Family, value: u64) -> impl Iterator<Item = Self> {
        let key = |row: &Row| (row.family, u64::from(row.value));
        let first = ROWS.partition_point(|row| key(row) < (family, value));
        let rows = ROWS[first..].iter().zip(first as u16..);
        rows.map_while(move |(row, index)| (key(row) == (family, value)).then_some(Self(index)))
    }

    #[inline]
    fn row(self) -> &'static Row {
        &ROWS[usize::from(self.0)]
    }

    /// The spelling.
    #[inline]
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The set that it is from.
    #[inline]
    pub fn family(self) -> Family {
        self.row().family
    }

    /// The number that it stands for.
    #[inline]
    pub fn value(self) -> u16 {
        self.row().value
    }

    /// The LLVMs that read the name.
    #[inline]
    pub fn versions(self) -> Versions {
        self.row().versions
    }
}

impl std::fmt::Debug for DiConstant {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}
