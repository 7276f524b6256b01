//! LLVM's bitcode, read into passmill's IR and written from it with no text in between.

pub mod codes;
mod debug_layout;
mod read;

pub use read::{
    Error as ReadError, MAX_LEN, Parsed, ReadOptions, Reader, Source, is_bitcode, modules, read,
};
mod write;

pub use write::{Bitcode, WriteError, llvm_of, write};
