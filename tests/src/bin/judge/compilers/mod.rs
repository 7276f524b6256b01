//! What real compilers write must come back line for line, comments aside, and programs must print
//! the same after each bundled pass.

mod passes;

use std::process::Command;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use passmill_tests::csmith::Program;
use passmill_tests::ir_text::ensure_same_lines;
use passmill_tests::{Input, Llvm, Run, passmill};
use rayon::prelude::*;

pub(crate) const CONTROL: &str = include_str!("../../../../tests/kit/programs/control.c");
pub(crate) const EXCEPTIONS: &str = include_str!("../../../../tests/kit/programs/exceptions.cpp");
pub(crate) const DATA: &str = include_str!("data.c");
pub(crate) const LIBRARY: &str = include_str!("library.cpp");
pub(crate) const WINDOWS: &str = include_str!("windows.cpp");
pub(crate) const RUST: &str = include_str!("program.rs");

pub(crate) const C: &[&str] = &["-xc", "-fPIE"];
pub(crate) const CXX: &[&str] = &["-xc++", "-fPIE", "-std=c++17"];
const LEVELS: [&[&str]; 2] = [&["-O0"], &["-O2", "-g"]];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to judge; all of it by default
    #[arg(value_enum)]
    groups: Vec<Group>,

    /// The versions of clang
    #[arg(long, value_delimiter = ',', default_values_t = Llvm::WITH_CLANG)]
    llvm: Vec<u32>,

    /// The passes that programs go through; each built-in one by default
    #[arg(long, value_delimiter = ',')]
    passes: Option<Vec<String>>,

    /// How many seeds the group `csmith` tries
    #[arg(long, value_name = "N", default_value_t = 4)]
    seeds: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    /// Small programs in C and C++ with many kinds of data and control flow
    Programs,
    /// A program in C++ with regular expressions, threads and exceptions
    Cxx,
    /// Random programs in C
    Csmith,
    /// C++ for 32-bit and 64-bit Windows
    Windows,
    /// Rust at -g -O
    Rust,
    /// The OpenCL library for amdgcn
    Libclc,
    /// SQLite from clang 14, and from clang 22 with and without -g
    Sqlite,
}

/// A module to judge.
struct Case {
    name: String,
    make: Box<dyn Fn() -> Result<String> + Sync>,
    /// The LLVM that builds it, if it is a program for this machine.
    runs_with: Option<Llvm>,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let groups = match &self.groups[..] {
            [] => Group::value_variants(),
            chosen => chosen,
        };
        let mut cases = Vec::new();
        for &group in groups {
            cases.extend(self.cases(group)?);
        }
        let passes = self.passes.map_or_else(passes::bundled, Ok)?;
        let fails = |case: &&Case| {
            let judged = case.judge(&passes);
            match &judged {
                Ok(summary) => println!("{}: {summary}", case.name),
                Err(error) => println!("{}: FAILED: {error:#}", case.name),
            }
            judged.is_err()
        };
        let (failures, count) = (cases.par_iter().filter(fails).count(), cases.len());
        ensure!(count > 0, "there is nothing to judge");
        ensure!(failures == 0, "{failures} of {count} modules failed");
        println!("all {count} modules are right");
        Ok(())
    }

    fn cases(&self, group: Group) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        let mut compile = |file: &str, source: &str, flags: &[&'static str], is_program: bool| {
            for &version in &self.llvm {
                let llvm = Llvm::find(version)?;
                for level in LEVELS {
                    let (source, flags) = (source.to_owned(), [flags, level].concat());
                    cases.push(Case {
                        name: format!("{file}, clang-{version} {}", level.join(" ")),
                        make: Box::new(move || llvm.compile_text(&source, &flags)),
                        runs_with: is_program.then_some(llvm),
                    });
                }
            }
            anyhow::Ok(())
        };
        match group {
            Group::Programs => {
                compile("data.c", DATA, C, true)?;
                compile("control.c", CONTROL, C, true)?;
                compile("exceptions.cpp", EXCEPTIONS, CXX, true)?;
            }
            Group::Cxx => compile("library.cpp", LIBRARY, CXX, true)?,
            Group::Csmith => {
                for seed in 0..self.seeds {
                    if let Some(program) = Program::generate(seed, &[])? {
                        let flags = [C, &Program::FLAGS].concat();
                        compile(&format!("csmith {seed}"), &program.source, &flags, true)?;
                    }
                }
            }
            Group::Windows => {
                for target in [
                    "--target=x86_64-pc-windows-msvc",
                    "--target=i686-pc-windows-msvc",
                ] {
                    let name = format!("windows.cpp {target}");
                    compile(&name, WINDOWS, &["-xc++", target], false)?;
                }
            }
            Group::Rust => cases.push(Case::module("rustc -g -O", compile_rust)),
            Group::Libclc => cases.push(Case::input(Input::Libclc)),
            Group::Sqlite => {
                cases.extend([Input::Sqlite14, Input::Sqlite, Input::SqliteDebug].map(Case::input));
            }
        }
        Ok(cases)
    }
}

impl Case {
    fn module(name: &str, make: impl Fn() -> Result<String> + Sync + 'static) -> Self {
        Self {
            name: name.to_owned(),
            make: Box::new(make),
            runs_with: None,
        }
    }

    fn input(input: Input) -> Self {
        Self::module(input.file_name(), move || input.read())
    }

    /// What was shown of the module.
    fn judge(&self, passes: &[String]) -> Result<String> {
        let ir = (self.make)()?;
        round_trip(&ir)?;
        let mut summary = format!("{} lines came back", ir.lines().count());
        if let Some(llvm) = self.runs_with {
            let changed = passes::ensure_harmless(llvm, &ir, passes)?;
            summary += &match &changed[..] {
                [] => "; no pass changes it".to_owned(),
                _ => format!("; it prints the same after {}", changed.join(", ")),
            };
        }
        Ok(summary)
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

/// Fails unless the lines come back without a warning.
fn round_trip(ir: &str) -> Result<()> {
    let outcome = passmill()
        .args(["run", "-", "--passes", ""])
        .succeed_with(ir)?;
    ensure!(outcome.stderr.is_empty(), "{}", outcome.stderr);
    ensure_same_lines(ir, outcome.stdout)
}
