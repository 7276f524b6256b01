//! The library's public face. Every public item here is promised for ever, and holds no type of
//! the rest of this crate. The work is done by `pipeline`, as it is for the command.

mod builder;
mod error;
mod input;
mod mill;
mod options;
mod plans;
mod report;
mod workers;

pub use builder::Builder;
pub use error::{Error, ErrorKind};
pub use input::Input;
pub use mill::Mill;
pub use options::{Format, Options};
pub use report::{Counter, Diagnostic, Remark, RemarkKind, Report, Severity};
