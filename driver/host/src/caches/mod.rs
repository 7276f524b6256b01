//! What is computed on first use, and kept current as a pass edits.

pub(crate) mod analyses;
pub(crate) mod block_addresses;
pub(crate) mod postponed;
pub(crate) mod users;
