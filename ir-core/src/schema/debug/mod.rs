//! Debug information: the kinds of specialised nodes, their fields, and the names in them.

mod constants;
mod fields;
mod flags;
mod kinds;
mod names;
mod operations;
mod record;
mod rows;

use super::Versions;

pub use constants::{DiConstant, Family};
pub use fields::{DiField, FieldRow, Shape, Shown};
pub use flags::{DiFlags, FlagKind};
pub use kinds::{KindRow, MAX_FIELDS};
pub use operations::{OperationRow, Position};
pub use record::Slot;
pub use rows::DiKind;

const ALL: Versions = Versions::ALL;

const fn since(first: u32) -> Versions {
    Versions::since(first)
}

const fn until(last: u32) -> Versions {
    Versions::until(last)
}

const fn between(first: u32, last: u32) -> Versions {
    Versions::between(first, last)
}
