//! The host's side of the plugin ABI.

mod tables;

pub(crate) use tables::{Offer, table};
