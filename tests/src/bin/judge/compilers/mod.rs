//! What real compilers write must come back line for line, comments aside.

use std::process::Command;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use passmill_tests::ir_text::ensure_same_lines;
use passmill_tests::{Input, Llvm, Run, passmill};

const LIBRARY: &str = include_str!("library.cpp");
const WINDOWS: &str = include_str!("windows.cpp");
const RUST: &str = include_str!("program.rs");

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to judge; all of it by default
    #[arg(value_enum)]
    groups: Vec<Group>,

    /// The versions of clang
    #[arg(long, value_delimiter = ',', default_value = "13,16,19,22")]
    llvm: Vec<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    /// C++ with regular expressions, threads and exceptions, at -O0 and at -O2 -g
    Cxx,
    /// C++ for 32-bit and 64-bit Windows, at -O0 and at -O2 -g
    Windows,
    /// Rust at -g -O
    Rust,
    /// The OpenCL library for amdgcn
    Libclc,
    /// SQLite from clang 14, and from clang 22 with and without -g
    Sqlite,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let groups = match &self.groups[..] {
            [] => Group::value_variants(),
            chosen => chosen,
        };
        let mut failures = 0;
        let mut judge = |name: &str, ir: Result<String>| match ir.and_then(|ir| round_trip(&ir)) {
            Ok(lines) => println!("{name}: {lines} lines came back"),
            Err(error) => {
                println!("{name}: FAILED: {error:#}");
                failures += 1;
            }
        };
        for group in groups {
            match group {
                Group::Cxx => self.compile_cxx(LIBRARY, "-std=c++17", &mut judge),
                Group::Windows => {
                    for target in [
                        "--target=x86_64-pc-windows-msvc",
                        "--target=i686-pc-windows-msvc",
                    ] {
                        self.compile_cxx(WINDOWS, target, &mut judge);
                    }
                }
                Group::Rust => judge("rustc -g -O", compile_rust()),
                Group::Libclc => judge(Input::Libclc.file_name(), Input::Libclc.read()),
                Group::Sqlite => {
                    for input in [Input::Sqlite14, Input::Sqlite, Input::SqliteDebug] {
                        judge(input.file_name(), input.read());
                    }
                }
            }
        }
        ensure!(failures == 0, "{failures} modules did not come back");
        Ok(())
    }

    fn compile_cxx(&self, source: &str, flag: &str, judge: &mut impl FnMut(&str, Result<String>)) {
        for &version in &self.llvm {
            for level in [&["-O0"][..], &["-O2", "-g"]] {
                let flags = [&[flag], level].concat();
                let ir = Llvm::find(version).and_then(|llvm| {
                    llvm.key("clang", &flags)?.with(source).text_or(|| {
                        let mut clang = llvm.tool("clang")?;
                        clang.args(["-S", "-emit-llvm", "-o-", "-xc++", "-"]);
                        clang.args(&flags).pipe(source)
                    })
                });
                judge(&format!("clang-{version} {}", flags.join(" ")), ir);
            }
        }
    }
}

fn compile_rust() -> Result<String> {
    let folder = tempfile::tempdir()?;
    let mut rustc = Command::new("rustc");
    rustc.args([
        "-",
        "--edition=2021",
        "-g",
        "-O",
        "--emit=llvm-ir=-",
        "--out-dir",
    ]);
    rustc.arg(folder.path()).pipe(RUST)
}

/// The number of lines, if they come back without a warning.
fn round_trip(ir: &str) -> Result<usize> {
    let outcome = passmill()
        .args(["run", "-", "--passes", ""])
        .succeed_with(ir)?;
    ensure!(outcome.stderr.is_empty(), "{}", outcome.stderr);
    ensure_same_lines(ir, outcome.stdout)?;
    Ok(ir.lines().count())
}
