//! LLVM IR: storage, text reader and writer, verifier and analyses.
//!
//! A [`Module`] is shared [`Tables`] plus one [`Body`] for each defined function. Entries are
//! added to the tables through `&self`, so many threads can each edit one body at once. Ids
//! therefore depend on thread timing: nothing that is printed may depend on their order.

pub mod analysis;
pub mod data_layout;
pub mod effects;
mod ir;
pub mod map;
pub mod schema;
pub mod text;
pub mod verify;

pub use ir::*;
