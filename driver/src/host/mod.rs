//! The host's side of the plugin ABI.
//!
//! A [`Session`] runs passes on one module. Each call of a pass gets a [`run::Run`], which is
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
mod read;
mod report;
mod run;
mod session;
mod shape;
mod tables;
mod text;
mod transform;
mod users;
mod values;

pub(crate) use outcome::{Outcome, Remark};
pub(crate) use session::{Session, Settings};
pub(crate) use tables::{Offer, table};
