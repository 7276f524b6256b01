//! Reading inputs and writing outputs.

mod contents;
mod depfile;
mod foreign;
mod input;
mod output;

pub(crate) use contents::Contents;
pub(crate) use depfile::write_depfile;
pub(crate) use foreign::recognise;
pub(crate) use input::{Input, find_inputs, relative_paths};
pub(crate) use output::{Output, create_folder, write_file};
