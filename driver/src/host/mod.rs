//! The host's side of the plugin ABI.

mod outcome;
mod session;
mod tables;

pub(crate) use outcome::{Outcome, Remark, SourcePlace};
pub(crate) use session::{Session, Settings};
pub(crate) use tables::{Offer, table};
