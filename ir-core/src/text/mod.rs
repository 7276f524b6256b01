//! The text format: [`read()`] and [`write()`] for modules, and the same for their parts.

mod decimal;
mod float;
mod read;
mod write;

pub use read::{
    Diagnostic, MAX_NESTING, MAX_SET_LEN, MAX_SOURCE_LEN, Parsed, Progress, ReadOptions,
    parse_attr, parse_calling_conv, parse_md_scalar, parse_type, read, read_with_progress,
};
pub use write::{Printer, SlotCache, to_bytes, write};
