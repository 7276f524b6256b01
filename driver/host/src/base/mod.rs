//! What needs no run: the terms of calls and results, and checks on plain IR.

#[macro_use]
pub(crate) mod misuse;

pub(crate) mod checks;
pub(crate) mod codes;
pub(crate) mod cutoff;
pub(crate) mod entity;
pub(crate) mod identity;
pub(crate) mod limits;
pub(crate) mod outcome;
pub(crate) mod pass;
pub(crate) mod settings;
pub(crate) mod shape;
pub(crate) mod walks;
