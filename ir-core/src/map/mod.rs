//! The value mapper: replacing constants, cloning code, changing types and importing modules.

mod constants;
mod mangle;

pub use constants::ConstMap;
pub use mangle::{intrinsic_name, mangle_type};
