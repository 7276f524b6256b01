//! The passes of the plugin `standard`, beside LLVM's and on real programs.

mod figures;
mod generated;
mod programs;

use std::process::Command;

use anyhow::Result;
use passmill_tests::passmill;

/// The clean-up whose results are compared with LLVM's, and LLVM's.
pub(crate) const CLEAN_UP: &str = "sroa,simplify,simplify-cfg,cse,dce";
pub(crate) const LLVM_CLEAN_UP: &str =
    "-passes=sroa,instsimplify,simplifycfg,early-cse<memssa>,adce";

/// Each pass runs on what the front end wrote, and most again on what inlining leaves.
const EVERYTHING: &str = "sroa,simplify,simplify-cfg,cse,licm,dce,\
inline,sroa,simplify,simplify-cfg,cse,licm,dce,internalize,global-dce";

/// What a middle end starts from: types and lifetimes are marked, and nothing is optimised.
const RAW: [&str; 3] = ["-O2", "-Xclang", "-disable-llvm-passes"];

#[derive(clap::Subcommand)]
pub(crate) enum Judgement {
    /// Count the instructions and the debug variables that are left of SQLite, beside opt
    Size,
    /// Count the pairs of accesses in SQLite that cannot alias, beside opt, and watch them run
    Aliases,
    /// Run programs in C, C++ and Rust before and after all passes
    Programs(programs::Args),
    /// The same for programs from csmith
    Generated(generated::Args),
}

impl Judgement {
    pub(crate) fn execute(self) -> Result<()> {
        match self {
            Self::Size => figures::size(),
            Self::Aliases => figures::aliases(),
            Self::Programs(args) => args.execute(),
            Self::Generated(args) => args.execute(),
        }
    }
}

/// Filters a module through passes, which keep only `main` and SQLite's functions.
fn run(passes: &str) -> Command {
    let mut command = passmill();
    command.args(["run", "-", "--passes", passes]);
    if passes.contains("internalize") {
        command.args(["--set", r#"internalize.keep=["main","sqlite3_*"]"#]);
    }
    command
}
