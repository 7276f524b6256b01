//! A module that `plugins/rebuild` has made anew is the same to LLVM.

use anyhow::Result;
use passmill_tests::Llvm;
use passmill_tests::artifacts::test_plugin;
use passmill_tests::ir_text::ensure_same_lines;

use crate::programs::{compile, transform};

pub(crate) fn round_trip(version: u32, file: &str, flags: &[&str]) -> Result<()> {
    let llvm = Llvm::find(version)?;
    let ir = compile(llvm, file, flags)?;
    let rebuilt = transform(llvm, &ir, &test_plugin("rebuild")?, "rebuild")?;
    ensure_same_lines(&llvm.opt(ir, &[])?, &llvm.opt(rebuilt, &[])?)
}
