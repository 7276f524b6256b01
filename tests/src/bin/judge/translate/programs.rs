//! Real programs at `-O2 -g`, built by the target's `llc`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use passmill_tests::{Input, Llvm, Run, cpu_limited, sqlite, tool};
use rayon::prelude::*;
use serde_json::Value;

use super::translate;
use crate::compilers::{LIBRARY, RUST};

/// Each clang with its targets. Rust goes where its own LLVM's clang does.
const ROUTES: [(u32, &[u32]); 5] = [
    (22, &[7, 11, 14, 16, 19]),
    (23, &[7, 11, 14, 16, 19]),
    (8, &[22, 23]),
    (11, &[22, 23]),
    (14, &[22, 23]),
];
/// The least share of the original's variables with a location that must have one. Back ends differ.
const LEAST_SHARE: f64 = 0.7;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to build; all of it by default
    #[arg(value_enum)]
    programs: Vec<Program>,

    /// Take only these clangs
    #[arg(long, value_delimiter = ',')]
    from: Vec<u32>,

    /// Take only these targets
    #[arg(long, value_delimiter = ',')]
    to: Vec<u32>,

    /// How much `llc` optimises
    #[arg(long, default_value = "2", value_parser = ["0", "1", "2"])]
    level: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Program {
    /// SQLite, on a workload
    Sqlite,
    /// C++ with regular expressions, threads and exceptions
    Cxx,
    /// Rust with threads, unwinding and wide integers
    Rust,
}

/// What a built program prints, and how many variables its debug info has, and locates.
#[derive(Debug)]
struct Built {
    printed: String,
    variables: u64,
    located: u64,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let programs = match &self.programs[..] {
            [] => Program::value_variants(),
            chosen => chosen,
        };
        let is_chosen = |chosen: &[u32], llvm| chosen.is_empty() || chosen.contains(&llvm);
        let mut failures = 0;
        for (&program, (from, targets)) in programs
            .iter()
            .flat_map(|it| ROUTES.map(|route| (it, route)))
        {
            if !is_chosen(&self.from, from) || (program == Program::Rust && from != 22) {
                continue;
            }
            let ir = program.ir(from)?;
            let original = self.build(program, from, ir.as_bytes())?;
            let judge = |&to: &u32| {
                // Half of them go as text, and half as bitcode.
                let form = ["bc", "ll"][(from + to) as usize % 2];
                let built = self.build(program, to, &translate(&ir, from, to, form)?)?;
                ensure!(
                    built.printed == original.printed,
                    "it prints {}",
                    built.printed
                );
                let summary = format!(
                    "the same answers; {} of {} variables, {} of {} with a location",
                    built.variables, original.variables, built.located, original.located
                );
                let is_enough = built.located as f64 >= LEAST_SHARE * original.located as f64;
                ensure!(is_enough && built.located > 0, "{summary}");
                Ok(summary)
            };
            let targets: Vec<_> = targets
                .iter()
                .filter(|&&to| is_chosen(&self.to, to))
                .collect();
            let results: Vec<Result<String>> = targets.par_iter().copied().map(judge).collect();
            for (to, result) in targets.into_iter().zip(results) {
                failures += u32::from(result.is_err());
                let text = result.unwrap_or_else(|error| format!("FAILED: {error:#}"));
                println!("{program:?} from {from} to {to}: {text:.2000}");
            }
        }
        ensure!(failures == 0, "{failures} translations fall short");
        Ok(())
    }

    /// It is cached.
    fn build(&self, program: Program, version: u32, ir: &[u8]) -> Result<Built> {
        let (llvm, level) = (Llvm::find(version)?, format!("-O{}", self.level));
        let key = llvm.key("llc", &["translated", &level])?.with(ir);
        let kept = key.text_or(|| {
            let folder = tempfile::tempdir()?;
            let object = folder.path().join("program.o");
            let mut compiler = llvm.tool("llc")?;
            compiler.args([&level, "-relocation-model=pic", "-filetype=obj", "-o"]);
            let messages = compiler.arg(&object).succeed_with(ir)?.stderr;
            ensure!(!messages.contains("invalid debug info"), "{messages}");
            let mut linker = Command::new(tool("cc")?);
            linker
                .current_dir(&folder)
                .args(["-o", "program", "program.o"]);
            linker.args(program.libraries(folder.path())?).succeed()?;
            let printed =
                (cpu_limited("./program", 120).current_dir(&folder)).pipe(program.input())?;
            let mut dumper = Llvm::find(22)?.tool("llvm-dwarfdump")?;
            let statistics = dumper
                .arg("--statistics")
                .arg(folder.path().join("program"))
                .text()?;
            let statistics: Value = serde_json::from_str(&statistics)?;
            let [all, located] = [
                "#unique source variables",
                "#source variables with location",
            ]
            .map(|name| statistics[name].as_u64().unwrap_or(0));
            Ok(format!("{all} {located} {printed}"))
        })?;
        let mut parts = kept.splitn(3, ' ');
        let mut next = || parts.next().context("the kept result is cut short");
        Ok(Built {
            variables: next()?.parse()?,
            located: next()?.parse()?,
            printed: next()?.to_owned(),
        })
    }
}

impl Program {
    fn ir(self, clang: u32) -> Result<String> {
        let llvm = Llvm::find(clang)?;
        match self {
            Self::Sqlite if clang == 22 => Input::SqliteDebug.read(),
            Self::Sqlite => llvm.compile_c(&Input::SqliteSource.read()?, &["-O2", "-g", "-fPIC"]),
            Self::Cxx => llvm.compile_text(LIBRARY, &["-xc++", "-std=c++17", "-O2", "-g", "-fPIC"]),
            Self::Rust => {
                let folder = tempfile::tempdir()?;
                let mut rustc = Command::new("rustc");
                rustc.args([
                    "-",
                    "--edition=2024",
                    "-g",
                    "-Copt-level=2",
                    "-Ccodegen-units=1",
                ]);
                rustc.args(["-Cprefer-dynamic", "--emit=llvm-ir=-", "--out-dir"]);
                rustc.arg(folder.path()).pipe(RUST)
            }
        }
    }

    /// What the linker needs beside the object. Files for it go in `folder`.
    fn libraries(self, folder: &Path) -> Result<Vec<String>> {
        let mut words = vec!["-pthread".to_owned(), "-lm".to_owned()];
        match self {
            Self::Sqlite => {
                fs::write(folder.join("main.c"), sqlite::MAIN)?;
                words.extend(["main.c".into(), "-ldl".into()]);
            }
            Self::Cxx => words.push("-lstdc++".into()),
            Self::Rust => {
                let libraries = Command::new("rustc").arg("--print=target-libdir").text()?;
                for entry in fs::read_dir(libraries.trim())? {
                    let path = entry?.path().display().to_string();
                    let is_std = path.contains("/libstd-") && path.ends_with(".so");
                    let is_builtins =
                        path.contains("/libcompiler_builtins-") && path.ends_with(".rlib");
                    words.extend((is_std || is_builtins).then_some(path));
                }
                words.push(format!("-Wl,-rpath,{}", libraries.trim()));
            }
        }
        Ok(words)
    }

    fn input(self) -> &'static str {
        match self {
            Self::Sqlite => sqlite::WORKLOAD,
            Self::Cxx | Self::Rust => "",
        }
    }
}
