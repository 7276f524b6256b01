//! LLVM's bitcode, read into passmill's IR and written from it with no text in between.

pub mod codes;
