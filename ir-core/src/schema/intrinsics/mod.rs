//! The intrinsics that belong to no target: one row for each name and signature that one has had.
//!
//! LLVM finds an intrinsic by the longest name that the declaration starts with, ignores the types
//! that the rest spells, and takes an `llvm.*` that it does not know for a plain function. So an
//! LLVM may read a declaration and yet not know it: see [`Reading`](crate::Reading).

mod lookup;
mod pointees;
mod rows;
mod signature;
pub mod targets;

pub(crate) use lookup::candidates;
pub use lookup::{forms, named};
pub use pointees::{Pointee, element_type_argument, target_pointee};
pub use signature::{Overload, Shape, Slot};

use super::{Effects, MemoryEffects, Versions};

/// One form of an intrinsic.
#[derive(Debug)]
pub struct Intrinsic {
    /// The name, without `llvm.` and without overloaded types.
    pub name: &'static str,
    /// The LLVMs that write it so. A form from before LLVM 7 has none.
    pub own: Versions,
    /// The later LLVMs that read it, and turn it into their own form.
    pub upgraded: Versions,
    /// The type of the result.
    pub result: Shape,
    /// The fixed parameters.
    pub params: &'static [Slot],
    /// Whether more arguments may follow.
    pub is_variadic: bool,
    /// What is known of a call, as the newest LLVM that has the intrinsic states it.
    pub effects: Effects,
    /// The memory that a call may touch, unless it is volatile.
    pub memory: MemoryEffects,
    /// What is lost if a call is left out.
    pub role: Role,
    /// Whether it may be the callee of an `invoke`.
    pub is_invocable: bool,
    next_name: Option<&'static str>,
    change: Change,
}

/// What is lost if a call is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Part of what the program does.
    Behaviour,
    /// Only a hint, a promise or debug info, provided that all calls of its kind go: the starts of
    /// lifetimes with their ends.
    Hint,
    /// Only a hint, if the first argument takes the place of the result.
    Identity,
}

/// How the next form of an intrinsic differs from this one. Positions count arguments from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Only in its name, or in the types that it is overloaded on.
    Name,
    /// It has one more argument, and with this value does what this form does.
    Gains(u8, Filler),
    /// It lacks this argument, and does what this form does with this value. Another value
    /// changes nothing that a program can rely on.
    Loses(u8, Filler),
    /// It lacks this argument, and has its value as the `align` of each pointer argument.
    Alignment(u8),
    /// It has the argument at the first position at the second.
    Moves(u8, u8),
    /// In a way that takes more than rearranging the arguments.
    Meaning,
}

/// The value of an argument that only one of two forms has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filler {
    /// `i1 false`
    False,
    /// `i64 -1`
    MinusOne,
    /// `i8* null`
    Null,
    /// `token none`
    NoToken,
    /// `metadata !"round.dynamic"`
    DynamicRounding,
}

/// Every row.
pub fn all() -> impl Iterator<Item = &'static Intrinsic> {
    rows::TOPICS.into_iter().flatten()
}

impl Intrinsic {
    /// The LLVMs that read this form as the intrinsic that it is.
    pub fn knowers(&self) -> Versions {
        self.own | self.upgraded
    }

    /// The form that took this one's place, and how it differs.
    pub fn next(&self) -> Option<(&'static Self, Change)> {
        let next = match self.next_name {
            Some(name) => forms(name).iter().find(|row| row.own != Versions::NONE),
            None => forms(self.name)
                .iter()
                .skip_while(|&row| row != self)
                .nth(1),
        };
        Some((next?, self.change))
    }

    /// This form and each later one, oldest first.
    pub fn and_later(&'static self) -> impl Iterator<Item = &'static Self> {
        std::iter::successors(Some(self), |row| Some(row.next()?.0))
    }

    /// The newest form that does the same, give or take the arguments that [`Change`] describes.
    /// Two rows are one intrinsic if this is the same for both.
    pub fn newest(&'static self) -> &'static Self {
        match self.next() {
            Some((next, change)) if change != Change::Meaning => next.newest(),
            _ => self,
        }
    }

    /// Every form of this intrinsic, oldest first, each with how the next differs.
    pub fn history(&'static self) -> impl Iterator<Item = (&'static Self, Change)> + Clone {
        let oldest = std::iter::successors(Some(self), |&row| lookup::previous(row)).last();
        let next = |row: &&'static Self| row.next().filter(|next| next.1 != Change::Meaning);
        std::iter::successors(oldest, move |row| Some(next(row)?.0)).map(|row| (row, row.change))
    }
}

/// A row is equal only to itself.
impl PartialEq for Intrinsic {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Intrinsic {}

impl std::hash::Hash for Intrinsic {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}
