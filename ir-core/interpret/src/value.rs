//! What a register and a byte of memory hold.

use passmill_ir::fold::Word;

use crate::stop::{Result, Stop};

/// An integer, float or pointer of up to 128 bits. Vectors and aggregates take one for each leaf.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scalar {
    /// Its bits in this execution. A pointer's are its address.
    pub(crate) bits: u128,
    /// The bits that another execution may have otherwise. The highest stands for all above it.
    open: u64,
    pub(crate) provenance: Provenance,
    pub(crate) origin: Origin,
    pub(crate) state: State,
}

/// What is known of a value beside its bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    /// Its open bits are fixed, though not known.
    #[default]
    Plain,
    /// The same, and it is not zero: what `memcmp` says of different bytes.
    NonZero,
    /// Its open bits come from `undef`.
    Undef,
    Poison,
}

/// The object that a pointer, or an integer made of one, points into, and the lease through which
/// it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Provenance(u32);

/// The generated choice that a value most depends on. It guides the search and means nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin(u16);

/// One byte of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Byte {
    Known(Piece),
    /// What one of the world's sources has there, which is chosen when it is first read.
    Lazy {
        source: u32,
        offset: u32,
    },
}

/// A byte of a [`Scalar`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Piece {
    pub(crate) bits: u8,
    pub(crate) open: u8,
    pub(crate) state: State,
    /// Its position in the scalar in the low four bits, and the last position in the high four.
    part: u8,
    pub(crate) origin: Origin,
    pub(crate) provenance: Provenance,
}

/// What an execution that must pick a value for `undef` picks. Zero would hide mistakes.
pub(crate) const GARBAGE: u128 = u128::MAX / 0xFF * 0xA5;

impl Scalar {
    pub(crate) const POISON: Self = Self {
        state: State::Poison,
        ..Self::known(0)
    };

    #[inline]
    pub(crate) const fn known(bits: u128) -> Self {
        Self {
            bits,
            open: 0,
            provenance: Provenance::NONE,
            origin: Origin::NONE,
            state: State::Plain,
        }
    }

    pub(crate) fn pointer(address: u32, provenance: Provenance) -> Self {
        Self {
            provenance,
            ..Self::known(address.into())
        }
    }

    /// Any value of this width.
    pub(crate) fn any(width: u32, state: State) -> Self {
        Self::known(0).opened(u128::ones(width), state)
    }

    /// The same with these open bits, which are in this state.
    pub(crate) fn opened(self, mask: u128, state: State) -> Self {
        Self {
            open: mask as u64 | u64::from(mask >> 64 != 0) << 63,
            state: if mask == 0 { State::Plain } else { state },
            ..self
        }
    }

    #[inline]
    pub(crate) fn open_bits(self, width: u32) -> u128 {
        (self.open as i64 as u128).cut(width)
    }

    #[inline]
    pub(crate) fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    #[inline]
    pub(crate) fn with_provenance(self, provenance: Provenance) -> Self {
        Self { provenance, ..self }
    }

    /// The lowest `width` bits.
    pub(crate) fn cut_to(self, width: u32) -> Self {
        Self {
            bits: self.bits.cut(width),
            open: self.open & u64::MAX >> 64u32.saturating_sub(width),
            ..self
        }
    }

    pub(crate) fn without_provenance(self) -> Self {
        self.with_provenance(Provenance::NONE)
    }

    #[inline]
    pub(crate) fn is_poison(self) -> bool {
        self.state == State::Poison
    }

    /// Whether it is not poison and has no open bit.
    #[inline]
    pub(crate) fn is_definite(self) -> bool {
        self.open == 0 && self.state == State::Plain
    }

    /// The bits, where `undefined` says what it is to do something with poison or `undef`.
    #[inline]
    pub(crate) fn definite(self, undefined: &'static str) -> Result<u128> {
        match self.state {
            _ if self.is_definite() => Ok(self.bits),
            State::Poison | State::Undef => Err(Stop::Undefined(undefined)),
            State::Plain | State::NonZero => Err(Stop::Unmodelled("a use of an unspecified value")),
        }
    }

    /// The byte at `position`, in memory's order, of the `len` that a store writes.
    #[inline]
    pub(crate) fn piece(self, position: usize, len: usize, is_big_endian: bool) -> Piece {
        let shift = 8 * if is_big_endian {
            len - 1 - position
        } else {
            position
        };
        Piece {
            bits: (self.bits >> shift) as u8,
            open: (self.open as i64 >> shift.min(63)) as u8,
            state: self.state,
            part: (position | (len - 1) << 4) as u8,
            origin: self.origin,
            provenance: self.provenance,
        }
    }
}

impl Piece {
    pub(crate) fn known(bits: u8) -> Self {
        Self {
            bits,
            ..Self::default()
        }
    }

    /// Whether it is byte `position` of a scalar of `len` bytes.
    #[inline]
    pub(crate) fn is_part(self, position: usize, len: usize) -> bool {
        usize::from(self.part) == position | (len - 1) << 4
    }

    /// Which byte of its scalar it is.
    pub(crate) fn position(self) -> u32 {
        u32::from(self.part & 15)
    }

    /// How many bytes the scalar has.
    pub(crate) fn whole_len(self) -> u32 {
        u32::from(self.part >> 4) + 1
    }
}

impl Provenance {
    pub(crate) const NONE: Self = Self(0);
    /// How many objects of each kind, and how many leases of one, it can tell apart.
    pub(crate) const MOST_OBJECTS: usize = Self::OWN as usize - 1;
    pub(crate) const MOST_LEASES: usize = 127;
    const OWN: u32 = 1 << 24;

    /// An object of the world, which has the same address on both sides.
    pub(crate) fn shared(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    /// An object of one side, whose address means nothing to the other.
    pub(crate) fn own(index: usize) -> Self {
        Self((index as u32 + 1) | Self::OWN)
    }

    #[inline]
    pub(crate) fn is_none(self) -> bool {
        self == Self::NONE
    }

    #[inline]
    pub(crate) fn is_own(self) -> bool {
        self.0 & Self::OWN != 0
    }

    /// The position among the objects of its kind. `NONE` is past them all.
    #[inline]
    pub(crate) fn index(self) -> usize {
        ((self.0 % Self::OWN) as usize).wrapping_sub(1)
    }

    /// The object alone.
    #[inline]
    pub(crate) fn object(self) -> Self {
        self.leased(0)
    }

    /// Which of the object's leases it goes through, from 1.
    pub(crate) fn lease(self) -> usize {
        (self.0 / (2 * Self::OWN)) as usize
    }

    #[inline]
    pub(crate) fn leased(self, lease: usize) -> Self {
        Self(self.0 % (2 * Self::OWN) + lease as u32 * 2 * Self::OWN)
    }
}

impl Origin {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn of_choice(index: usize) -> Self {
        Self(u16::try_from(index + 1).unwrap_or(0))
    }

    #[inline]
    pub(crate) fn choice(self) -> Option<usize> {
        usize::from(self.0).checked_sub(1)
    }

    /// The later of two, which fewer earlier branches depend on.
    #[inline]
    pub(crate) fn or(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}

impl State {
    /// The state of what is computed from a value in this state.
    pub(crate) fn without_nonzero(self) -> Self {
        match self {
            Self::NonZero => Self::Plain,
            other => other,
        }
    }
}
