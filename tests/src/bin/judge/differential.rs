//! Runs generated programs before and after `scev-i8-gep`, and again after a further `opt -O2`,
//! which turns a wrong flag into a wrong result. A second run of the pass must change nothing.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use passmill_tests::artifacts::target_dir;
use passmill_tests::ir_text::ensure_same_lines;
use passmill_tests::{Input, Llvm, Run, csmith, loops, passmill, sqlite};
use rayon::prelude::*;

/// Small programs, with arrays for their loops to walk.
const CSMITH_OPTIONS: &[&str] = &[
    "--max-funcs",
    "3",
    "--max-block-depth",
    "4",
    "--max-expr-complexity",
    "4",
    "--no-argc",
];

/// The pass is told each of these in turn, so that every cost model runs on this machine.
const TRIPLES: [Option<&str>; 5] = [
    Some("riscv64"),
    Some("x86_64"),
    None,
    Some("riscv64"),
    Some("aarch64"),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many programs to take from the loop generator
    #[arg(long, default_value_t = 1800)]
    loops: u64,
    /// How many seeds to give csmith; a program that runs for over a second is left out
    #[arg(long, default_value_t = 250)]
    csmith: u64,
    /// Also check SQLite's answers, with typed and opaque pointers, for RISC-V and x86-64
    #[arg(long)]
    sqlite: bool,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The versions of clang, which take turns
    #[arg(long, value_delimiter = ',', default_value = "14,22")]
    llvm: Vec<u32>,
    /// A library to load, such as another build of the pass
    #[arg(long, value_name = "LIBRARY")]
    plugin: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Generator {
    Loops,
    Csmith,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let versions = self.llvm.iter().map(|&version| Llvm::find(version));
        let versions: Vec<Llvm> = versions.collect::<Result<_>>()?;
        println!("| Generator | Programs | Changed and run | Loops reduced | Failures |");
        println!("| --- | --- | --- | --- | --- |");
        let (mut failures, mut judged) = (0, 0);
        for (generator, count) in [
            (Generator::Loops, self.loops),
            (Generator::Csmith, self.csmith),
        ] {
            let trial = |seed: u64| {
                let llvm = versions[seed as usize % versions.len()];
                let result = self.trial(generator, seed, llvm);
                if let Err(error) = &result {
                    eprintln!(
                        "{generator:?} seed {seed}, clang {}: {error:#}",
                        llvm.version()
                    );
                }
                result.transpose()
            };
            let seeds = (self.seed..self.seed + count).into_par_iter();
            let results: Vec<Result<u64>> = seeds.filter_map(trial).collect();
            let reduced = || results.iter().flatten();
            let failed = results.len() - reduced().count();
            let changed = reduced().filter(|&&loops| loops > 0).count();
            let (programs, loops) = (results.len(), reduced().sum::<u64>());
            println!("| {generator:?} | {programs} | {changed} | {loops} | {failed} |");
            failures += failed;
            judged += changed;
        }
        ensure!(failures == 0, "{failures} programs failed");
        ensure!(
            judged > 0 || self.sqlite,
            "the pass changed no program, so none was run"
        );
        if self.sqlite {
            self.check_sqlite(Input::Sqlite14, Llvm::find(14)?)?;
            self.check_sqlite(Input::Sqlite, Llvm::find(22)?)?;
        }
        Ok(())
    }

    fn check_sqlite(&self, input: Input, llvm: Llvm) -> Result<()> {
        for triple in ["riscv64", "x86_64"] {
            let (after, reduced) = self.reduce(&input.read()?, Some(triple), llvm)?;
            self.ensure_settled(&after, Some(triple), llvm)?;
            sqlite::ensure_same_answers(llvm, after)?;
            let name = input.file_name();
            println!("{name} as {triple}: {reduced} loops reduced, the same answers");
        }
        Ok(())
    }

    fn ensure_settled(&self, ir: &str, triple: Option<&str>, llvm: Llvm) -> Result<()> {
        let (again, reduced) = self.reduce(ir, triple, llvm)?;
        ensure!(reduced == 0, "a second run reduces {reduced} loops");
        ensure_same_lines(ir, again).context("in a second run")
    }

    /// How many loops were reduced, or `None` if the seed gives no program.
    fn trial(&self, generator: Generator, seed: u64, llvm: Llvm) -> Result<Option<u64>> {
        let before = match generator {
            Generator::Loops => loops::ir(seed, llvm)?,
            Generator::Csmith => match csmith::Program::generate(seed, CSMITH_OPTIONS)? {
                Some(program) => program.ir(llvm, &[["-O1", "-O2", "-Os"][seed as usize % 3]])?,
                None => return Ok(None),
            },
        };
        let before = match seed % 3 {
            0 => loops::with_more_latches(&before)?,
            _ => before,
        };
        let triple = TRIPLES[seed as usize % TRIPLES.len()];
        let (after, reduced) = self.reduce(&before, triple, llvm)?;
        if reduced > 0 {
            let verdict = compare(&before, &after, llvm);
            (verdict.and_then(|()| self.ensure_settled(&after, triple, llvm))).or_else(
                |error| {
                    let folder = target_dir().join(format!("differential/{generator:?}-{seed}"));
                    fs::create_dir_all(&folder)?;
                    fs::write(folder.join("before.ll"), &before)?;
                    fs::write(folder.join("after.ll"), &after)?;
                    Err(error.context(format!("see {}", folder.display())))
                },
            )?;
        }
        Ok(Some(reduced))
    }

    fn reduce(&self, ir: &str, triple: Option<&str>, llvm: Llvm) -> Result<(String, u64)> {
        let own = ir.lines().find(|line| line.starts_with("target triple"));
        let own = own.context("the module has no triple")?;
        let pretended = triple.map_or(String::new(), |name| format!("target triple = \"{name}\""));
        let mut command = passmill();
        command.args([
            "run",
            "-",
            "-j1",
            "--passes",
            "scev-i8-gep",
            "--stats",
            "--llvm",
        ]);
        command.arg(llvm.version().to_string());
        if let Some(library) = &self.plugin {
            command.arg("--plugin").arg(std::path::absolute(library)?);
        }
        let outcome = command.succeed_with(ir.replacen(own, &pretended, 1))?;
        let count = |counter: &str| {
            let line = outcome.stderr.lines().find(|line| line.ends_with(counter));
            line.and_then(|line| line.split_whitespace().next()?.parse().ok())
        };
        let output = match triple {
            Some(_) => outcome.text().replacen(&pretended, own, 1),
            None => format!("{own}\n{}", outcome.text()),
        };
        Ok((output, count("loops reduced").unwrap_or(0)))
    }
}

fn compare(before: &str, after: &str, llvm: Llvm) -> Result<()> {
    let expected = llvm.interpret(before).context("before the pass")?;
    ensure!(!expected.is_empty(), "the program prints nothing");
    let actual = llvm.interpret(after).context("after the pass")?;
    ensure!(actual == expected, "the output differs after the pass");
    // Unrolling and vectorising take most of the time and draw no conclusion from poison.
    let flags = [
        "-O2",
        "-disable-loop-unrolling",
        "-vectorize-loops=false",
        "-vectorize-slp=false",
    ];
    let actual = llvm
        .interpret(llvm.opt(after, &flags)?)
        .context("after opt -O2")?;
    ensure!(actual == expected, "the output differs after opt -O2");
    Ok(())
}
