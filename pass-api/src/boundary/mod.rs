//! Calls of the host. All of the SDK's `unsafe` is here, and in `export`, which the host calls.

pub(crate) mod calls;
pub(crate) mod connection;
pub(crate) mod logging;
pub(crate) mod panics;
