//! Reading inputs and writing outputs.

mod base;
mod contents;
mod depfile;
mod foreign;
mod input;
mod output;

pub(crate) use base::Base;
pub(crate) use contents::Contents;
pub(crate) use depfile::write_depfile;
pub(crate) use foreign::recognise;
pub(crate) use input::{Input, find_inputs};
pub(crate) use output::{Output, create_folder};
