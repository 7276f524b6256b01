//! The judgements of translated pointers.

mod casts;
mod nvvm;
mod spirv;

use anyhow::Result;
use passmill_tests::{Run, passmill};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Count the pointer casts in SQLite from clang 22 as LLVM 14, beside clang 14's own
    Casts,
    /// Have NVIDIA's compiler make PTX from clang 22's kernels as LLVM 7's bitcode
    Nvvm,
    /// Have llvm-spirv-14 make SPIR-V from clang 22's OpenCL as LLVM 14's bitcode
    Spirv,
}

impl Command {
    pub(crate) fn execute(self) -> Result<()> {
        match self {
            Self::Casts => casts::execute(),
            Self::Nvvm => nvvm::execute(),
            Self::Spirv => spirv::execute(),
        }
    }
}

/// The levels that each kernel is compiled at.
const LEVELS: [&[&str]; 3] = [&["-O0"], &["-O2"], &["-O2", "-g"]];

/// `ir` for another LLVM, as `ll` or `bc`.
fn translate(ir: impl AsRef<[u8]>, version: u32, format: &str) -> Result<Vec<u8>> {
    let mut command = passmill();
    command.args(["translate", "-", "--emit", format, "--to"]);
    Ok(command.arg(version.to_string()).succeed_with(ir)?.stdout)
}
