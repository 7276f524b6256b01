//! The host's side of the plugin ABI. It is internal to passmill, and promises no stable API.
//!
//! A [`Session`] runs passes on one module. Each call of a pass gets a `Run`, which is
//! what the plugin knows as its context. The functions in `tables` turn raw arguments into safe
//! ones and call the method of the same topic, which checks them before it touches the IR.

#[macro_use]
mod misuse;

mod analyses;
mod attributes;
mod build;
mod codes;
mod edit;
mod handle;
mod limits;
mod meaning;
mod merge;
mod metadata;
mod outcome;
mod pass;
mod read;
mod report;
mod run;
mod session;
mod shape;
mod stability;
mod tables;
mod text;
mod transform;
mod users;
mod values;

pub use outcome::{Outcome, Remark, SourcePlace};
pub use pass::{Cause, Failure, Pass, Scope};
pub use session::{Session, Settings};
pub use tables::{Offer, table};
