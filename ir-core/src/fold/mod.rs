//! The evaluation of one operation on known values. Constant folding and the interpreter share it.
//!
//! An [`Operation`] computes one lane from the bits of its operands. Those are a `u128`, or a
//! `BigUint` for wider integers, with zeros above their width. Where LangRef allows several
//! results, as for a NaN's payload or under `nsz`, it gives one of them. [`instruction`] applies
//! operations to the IR's constants.

mod constants;
mod floats;
mod integers;
mod intrinsics;
mod operation;
#[cfg(test)]
mod tests;
mod word;

pub use constants::instruction;
pub use floats::{FloatClasses, FloatMode, float_class};
pub use intrinsics::PureIntrinsic;
pub use operation::{Fault, FloatFunction, Format, IntFunction, Operation, Operator, regroup};
pub use word::Word;
