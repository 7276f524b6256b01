//! Why a loop is left as it is.

use std::fmt;

use passmill_api::scev::MAX_LOOP_DEPTH;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    NoSizes,
    TooDeep,
    Irreducible,
    NoRoom,
    NoPreheader,
    NoRecurrence,
    TooLarge,
    NoGain,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoSizes => "the module has a triple and no data layout, so sizes are unknown",
            Self::TooDeep => return write!(f, "it is nested more than {MAX_LOOP_DEPTH} deep"),
            Self::Irreducible => "it is part of an irreducible cycle, or has one",
            Self::NoRoom => "its header or latch handles exceptions",
            Self::NoPreheader => "an edge into it cannot be given a preheader",
            Self::NoRecurrence => "nothing in it advances by a fixed step",
            Self::TooLarge => "it has too many recurrences",
            Self::NoGain => "no other counters would make it cheaper",
        })
    }
}
