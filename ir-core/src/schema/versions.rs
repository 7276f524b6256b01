//! Sets of LLVM's major versions.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, RangeInclusive};

/// A set of LLVM's major versions. All that are newer than [`Versions::NEWEST`] count as one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Versions(u32);

const fn position(version: u32) -> u32 {
    if version > Versions::NEWEST {
        Versions::NEWEST + 1
    } else {
        version
    }
}

impl Versions {
    /// The oldest LLVM that the schema describes.
    pub const OLDEST: u32 = 7;
    /// The newest LLVM that the schema describes.
    pub const NEWEST: u32 = 23;

    /// No LLVM.
    pub const NONE: Self = Self(0);
    /// Every LLVM.
    pub const ALL: Self = Self::since(Self::OLDEST);
    /// Those that the schema does not describe yet. Only they may read what it has no row for.
    pub const LATER: Self = Self::since(Self::NEWEST + 1);

    /// `first`, `last` and those between.
    pub const fn between(first: u32, last: u32) -> Self {
        Self(u32::MAX << position(first) & u32::MAX >> (31 - position(last)))
    }

    /// `first` and all later ones.
    pub const fn since(first: u32) -> Self {
        Self::between(first, u32::MAX)
    }

    /// `last` and all earlier ones.
    pub const fn until(last: u32) -> Self {
        Self::between(Self::OLDEST, last)
    }

    /// One LLVM.
    pub const fn only(version: u32) -> Self {
        Self::between(version, version)
    }

    /// Whether `version` is in the set.
    #[inline]
    pub const fn contains(self, version: u32) -> bool {
        self.0 >> position(version) & 1 != 0
    }

    /// Whether each of `other` is in the set.
    #[inline]
    pub const fn covers(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    /// Whether some LLVM is in both sets.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Those in the set that are not in `other`.
    #[inline]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The oldest in the set.
    #[inline]
    pub const fn first(self) -> Option<u32> {
        match self.0 {
            0 => None,
            bits => Some(bits.trailing_zeros()),
        }
    }

    /// The newest in the set, which is one more than [`Versions::NEWEST`] if the set has no end.
    #[inline]
    pub const fn last(self) -> Option<u32> {
        self.0.checked_ilog2()
    }

    /// Those in the set that the schema describes, oldest first.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u32> {
        (Self::OLDEST..=Self::NEWEST).filter(move |&version| self.contains(version))
    }
}

impl From<RangeInclusive<u32>> for Versions {
    fn from(range: RangeInclusive<u32>) -> Self {
        Self::between(*range.start(), *range.end())
    }
}

impl BitAnd for Versions {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitAndAssign for Versions {
    #[inline]
    fn bitand_assign(&mut self, other: Self) {
        self.0 &= other.0;
    }
}

impl BitOr for Versions {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The ends of the set, as a message names them: `LLVM 21 or later`.
impl fmt::Display for Versions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.first().zip(self.last()) {
            None => write!(formatter, "no LLVM"),
            Some((first, last)) if last > Self::NEWEST => {
                write!(formatter, "LLVM {first} or later")
            }
            Some((first, last)) if first == last => write!(formatter, "LLVM {first}"),
            Some((first, last)) => write!(formatter, "LLVM {first} to {last}"),
        }
    }
}

impl fmt::Debug for Versions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Short names for the cells of rows.
pub(super) mod shorthand {
    use super::Versions;

    pub(crate) const ALL: Versions = Versions::ALL;
    pub(crate) const NONE: Versions = Versions::NONE;

    pub(crate) const fn since(first: u32) -> Versions {
        Versions::since(first)
    }

    pub(crate) const fn until(last: u32) -> Versions {
        Versions::until(last)
    }

    pub(crate) const fn between(first: u32, last: u32) -> Versions {
        Versions::between(first, last)
    }
}
