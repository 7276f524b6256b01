//! Reading inputs and writing outputs.

mod base;
mod claims;
mod container;
mod contents;
mod depfile;
mod destination;
mod foreign;
mod input;
mod output;
mod replace;
mod search;

pub(crate) use base::Base;
pub(crate) use claims::{Claims, FileId};
pub(crate) use container::Container;
pub(crate) use contents::Contents;
pub(crate) use depfile::{extend_depfile, write_depfile};
pub(crate) use foreign::recognise;
pub(crate) use input::{Input, find_inputs};
pub(crate) use output::{Output, create_folder};
pub(crate) use replace::Care;
pub(crate) use search::{is_wanted, search};
