//! The plugin's side of the ABI. All of the SDK's `unsafe` is in this folder.

pub(crate) mod calls;
mod connection;
pub(crate) mod export;
mod logging;
mod panics;
