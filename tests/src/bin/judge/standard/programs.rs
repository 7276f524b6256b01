//! Real programs must print the same after all passes.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use passmill_tests::{Input, Llvm, Run, cpu_limited, sqlite};
use rayon::prelude::*;

use super::{EVERYTHING, RAW, run};
use crate::compilers::{C, CONTROL, CXX, DATA, EXCEPTIONS, LIBRARY, WINDOWS};

const RUST: &str = include_str!("program.rs");
const SLOTS: &str = include_str!("slots.c");

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to judge; all of it by default
    #[arg(value_enum)]
    groups: Vec<Group>,

    /// The versions of clang
    #[arg(long, value_delimiter = ',', default_values_t = [11, 14, 22, 23])]
    llvm: Vec<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    /// Small programs in C and in C++ with exceptions
    Small,
    /// A program in C++ with regular expressions, threads and exceptions
    Cxx,
    /// C++ with Windows' exceptions, which is verified and not run
    Windows,
    /// A program in Rust with enums, iterators and unwinding
    Rust,
    /// SQLite on a workload of SQL
    Sqlite,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let groups = if self.groups.is_empty() {
            Group::value_variants()
        } else {
            &self.groups
        };
        for &group in groups {
            let name = group.to_possible_value().map(|it| it.get_name().to_owned());
            let judge = |&version: &u32| {
                let judged = judge(group, Llvm::find(version)?);
                judged.with_context(|| {
                    format!("{} of LLVM {version}", name.as_deref().unwrap_or_default())
                })
            };
            let versions = if let Group::Rust = group {
                &[22]
            } else {
                &self.llvm[..]
            };
            versions.par_iter().try_for_each(judge)?;
            println!("{}: right with LLVM {versions:?}", name.unwrap_or_default());
        }
        Ok(())
    }
}

fn judge(group: Group, llvm: Llvm) -> Result<()> {
    let with_debug = [&RAW[..], &["-g"]].concat();
    let same_output = |source, language: &[&str], level: &[&str]| {
        let ir = llvm.compile_text(source, &[language, level].concat())?;
        let before = match group {
            // The C++ library does not link until what is `alwaysinline` has been inlined.
            Group::Cxx => llvm.opt(&ir, &["-passes=always-inline"])?,
            _ => ir.clone(),
        };
        let (expected, printed) = (llvm.run(before)?, llvm.run(transform(llvm, &ir)?)?);
        ensure_same(&expected, &printed).with_context(|| level.join(" "))
    };
    match group {
        Group::Small => {
            for (source, language) in [(SLOTS, C), (DATA, C), (CONTROL, C), (EXCEPTIONS, CXX)] {
                same_output(source, language, &with_debug)?;
                same_output(source, language, &["-O2"])?;
            }
        }
        Group::Cxx => same_output(LIBRARY, CXX, &RAW)?,
        Group::Windows => {
            for target in [
                "--target=x86_64-pc-windows-msvc",
                "--target=i686-pc-windows-msvc",
            ] {
                let ir =
                    llvm.compile_text(WINDOWS, &[&with_debug[..], &["-xc++", target]].concat())?;
                let output = run(&EVERYTHING.replace(",internalize", "")).pipe(ir)?;
                llvm.accepts(&output)?;
                llvm.tool("llc")?
                    .args(["-O0", "-filetype=obj", "-o=/dev/null"])
                    .succeed_with(output)?;
            }
        }
        Group::Rust => {
            for level in [&["-O", "-Cno-prepopulate-passes", "-g"][..], &["-O"]] {
                let ir = compile_rust(level)?;
                ensure_same(
                    &run_rust(llvm, &ir)?,
                    &run_rust(llvm, &transform(llvm, &ir)?)?,
                )?;
            }
        }
        Group::Sqlite => {
            let ir = llvm.compile_c(
                &Input::SqliteSource.read()?,
                &[&RAW[..], &["-fPIE"]].concat(),
            )?;
            sqlite::ensure_same_answers(llvm, transform(llvm, &ir)?)?;
        }
    }
    Ok(())
}

fn transform(llvm: Llvm, ir: &str) -> Result<String> {
    let output = run(EVERYTHING).pipe(ir)?;
    llvm.accepts(&output).map(|()| output)
}

fn ensure_same(expected: &str, printed: &str) -> Result<()> {
    ensure!(!expected.is_empty(), "the program prints nothing");
    ensure!(
        printed == expected,
        "it prints\n{printed}\nin place of\n{expected}"
    );
    Ok(())
}

fn compile_rust(flags: &[&str]) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let mut rustc = Command::new("rustc");
    rustc.args([
        "-",
        "--edition=2021",
        "-Cprefer-dynamic",
        "-Ccodegen-units=1",
        "--emit=llvm-ir=-",
    ]);
    rustc
        .args(flags)
        .arg("--out-dir")
        .arg(folder.path())
        .pipe(RUST)
}

fn run_rust(llvm: Llvm, ir: &str) -> Result<String> {
    let libraries = Command::new("rustc").arg("--print=target-libdir").text()?;
    let mut files = fs::read_dir(libraries.trim())?
        .flatten()
        .map(|entry| entry.path());
    let is_std = |name: &str| name.contains("/libstd-") && name.ends_with(".so");
    let std = files
        .find(|path| path.to_str().is_some_and(is_std))
        .context("Rust has no shared std")?;
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("program");
    llvm.build(ir, &[&std.to_string_lossy()], &program)?;
    cpu_limited(program, 20)
        .env("LD_LIBRARY_PATH", libraries.trim())
        .text()
}
