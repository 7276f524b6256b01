//! Reading inputs and writing outputs.

mod depfile;
mod foreign;
mod output;

pub(crate) use depfile::write_depfile;
pub(crate) use output::{Output, write_file};
