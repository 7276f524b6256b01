//! The host's side of the plugin ABI. It is internal to passmill, and promises no stable API.
//!
//! A [`Session`] runs passes on one module. Each call of a pass gets a `Run`, which is what the
//! plugin knows as its context. The modules below are layers: each uses only those before it.

#[macro_use]
mod base;

mod caches;

mod run;

mod properties;

mod topics;

mod tables;

mod upkeep;

mod session;

pub use base::cutoff::Limit;
pub use base::identity::{Filter, Identity};
pub use base::outcome::{Outcome, Remark, Rewrites, SourcePlace};
pub use base::pass::{Cause, Failure, Pass, Scope, Stage};
pub use base::settings::Settings;
pub use session::Session;
pub use tables::{Offer, table};
