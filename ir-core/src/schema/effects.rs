//! The terms in which rows say what a function or an instruction does.

bitflags::bitflags! {
    /// What is known of a function, apart from the memory that it touches.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Effects: u16 {
        /// It does not unwind.
        const NO_UNWIND = 1;
        /// It returns or unwinds.
        const WILL_RETURN = 1 << 1;
        /// It has no undefined behaviour.
        const SPECULATABLE = 1 << 2;
        /// It frees no memory.
        const NO_FREE = 1 << 3;
        /// It does not synchronise with another thread.
        const NO_SYNC = 1 << 4;
        /// It calls no function of this module.
        const NO_CALLBACK = 1 << 5;
        /// It never calls itself.
        const NO_RECURSE = 1 << 6;
        /// It does not return.
        const NO_RETURN = 1 << 7;
        /// It may not be made to depend on a further condition.
        const CONVERGENT = 1 << 8;
        /// It may not be copied.
        const NO_DUPLICATE = 1 << 9;
        /// Its result depends on where it is, such as on the floating-point environment.
        const PINNED = 1 << 10;
    }
}

bitflags::bitflags! {
    /// What may be done to some memory. The bits are those of bitcode.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Access: u8 {
        /// It may be read.
        const READ = 1;
        /// It may be written.
        const WRITE = 1 << 1;
    }
}

/// A kind of memory that `memory(...)` tells apart, in the order of its bits in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// What the pointer arguments point into.
    Arguments,
    /// What the module cannot name.
    Inaccessible,
    /// `errno`
    Errno,
    /// All the rest.
    Other,
    /// A state that only the target's own intrinsics touch.
    Target0,
    /// A second such state.
    Target1,
}

impl Location {
    /// Every location.
    pub const ALL: [Self; 6] = [
        Self::Arguments,
        Self::Inaccessible,
        Self::Errno,
        Self::Other,
        Self::Target0,
        Self::Target1,
    ];
}

/// What a function may do to each [`Location`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryEffects(u16);

impl MemoryEffects {
    /// It touches no memory.
    pub const NONE: Self = Self(0);
    /// It may read and write anything.
    pub const ANY: Self = Self::everywhere(Access::all());

    /// The same access to every location.
    pub const fn everywhere(access: Access) -> Self {
        Self(access.bits() as u16 * 0b0101_0101_0101)
    }

    /// These effects with another access to one location.
    pub const fn with(self, location: Location, access: Access) -> Self {
        let shift = 2 * location as u32;
        Self(self.0 & !(3 << shift) | (access.bits() as u16) << shift)
    }

    /// What may be done to one location.
    pub const fn at(self, location: Location) -> Access {
        Access::from_bits_truncate((self.0 >> (2 * location as u32)) as u8)
    }

    /// What may be done to some location.
    pub fn anywhere(self) -> Access {
        Location::ALL.into_iter().map(|at| self.at(at)).collect()
    }

    /// What both allow.
    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// What either allows.
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether `other` allows all that these do.
    pub const fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }
}
