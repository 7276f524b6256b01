//! passmill's own LLVM IR. It is not promised: any release may change any of it.
//!
//! It has the storage, the text reader and writer, the verifier and analyses. Passes use
//! `passmill-api`, which is promised.
//!
//! A [`Module`] is shared [`Tables`] plus one [`Body`] for each defined function. Entries are
//! added to the tables through `&self`, so many threads can each edit one body at once. Ids
//! therefore depend on thread timing: nothing that is printed may depend on their order.

pub mod analysis;
pub mod data_layout;
pub mod effects;
pub mod facts;
pub mod fold;
mod ir;
pub mod map;
pub mod schema;
pub mod simplify;
pub mod text;
pub mod threads;
pub mod verify;

pub use ir::*;
pub use schema::debug::{DiField, DiKind};
