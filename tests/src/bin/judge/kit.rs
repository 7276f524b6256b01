//! Runs the example plugins, the SDK's helpers and the rebuilding plugin on real programs.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use passmill_tests::artifacts::{Profile, project_plugin, test_plugin};
use passmill_tests::csmith::Program;
use passmill_tests::ir_text::ensure_same_lines;
use passmill_tests::{Input, Llvm, Run, cpu_limited, passmill, sqlite};
use rayon::prelude::*;

/// Together these use every helper that rewrites a function.
const HELPERS: &str = "promote,branch,split-critical,expand,demote,promote,unreachable,dead-code";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many seeds to make programs from with csmith
    #[arg(long, value_name = "N", default_value_t = 0)]
    programs: u64,

    /// Pipelines after each of which SQLite must answer its workload, such as `flatten`
    #[arg(long, value_name = "PASSES", num_args = 1..)]
    sqlite: Vec<String>,

    /// Rebuild SQLite with debug information, and compare
    #[arg(long)]
    rebuild: bool,
}

struct Plugins([PathBuf; 6]);

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let has_work = self.programs > 0 || self.rebuild || !self.sqlite.is_empty();
        ensure!(has_work, "give --programs, --sqlite or --rebuild");
        let plugins = Plugins([
            project_plugin(Profile::CURRENT, "examples", "coverage")?,
            project_plugin(Profile::CURRENT, "examples", "flatten")?,
            project_plugin(Profile::CURRENT, "examples", "legalize")?,
            project_plugin(Profile::CURRENT, "examples", "memcheck")?,
            test_plugin("helpers")?,
            test_plugin("rebuild")?,
        ]);
        if self.programs > 0 {
            let judge = |seed| plugins.judge_program(seed).context(format!("seed {seed}"));
            let seeds = (1..=self.programs).into_par_iter();
            let runs: usize = seeds.map(judge).sum::<Result<_>>()?;
            ensure!(runs > 0, "no program could be judged");
            println!("csmith: {runs} transformed programs print the same");
        }
        for passes in &self.sqlite {
            let output = plugins.run(&Input::Sqlite.read()?, passes)?;
            sqlite::ensure_same_answers_with(Llvm::find(22)?, output, runtime_of(passes))?;
            println!("sqlite: the same answers after {passes}");
        }
        if self.rebuild {
            let (llvm, ir) = (Llvm::find(22)?, Input::SqliteDebug.read()?);
            let rebuilt = plugins.run(&ir, "rebuild")?;
            if ensure_same_lines(&ir, &rebuilt).is_err() {
                ensure_same_lines(llvm.opt(ir, &[])?, llvm.opt(rebuilt, &[])?)?;
            }
            println!("sqlite-g: rebuilt right");
        }
        Ok(())
    }
}

/// The C files that the output of `passes` must be linked with.
fn runtime_of(passes: &str) -> &'static [&'static str] {
    match passes.contains("memcheck") {
        true => &[concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../examples/memcheck/runtime.c"
        )],
        false => &[],
    }
}

fn run(llvm: Llvm, ir: &str, runtime: &[&str]) -> Result<String> {
    if runtime.is_empty() {
        return llvm.run(ir);
    }
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("program");
    llvm.build(ir, runtime, &program)?;
    cpu_limited(program, 20).text()
}

impl Plugins {
    fn run(&self, ir: &str, passes: &str) -> Result<String> {
        let mut command = passmill();
        command.args(["run", "-", "--passes", passes]);
        for plugin in &self.0 {
            command.arg("--plugin").arg(plugin);
        }
        command.pipe(ir)
    }

    /// The seed also picks the version of clang and the level. Returns how many runs agreed.
    fn judge_program(&self, seed: u64) -> Result<usize> {
        let Some(program) = Program::generate(seed, &[])? else {
            return Ok(0);
        };
        let llvm = Llvm::find([13, 16, 22][seed as usize % 3])?;
        let ir = program.ir(llvm, &[["-O0", "-O2"][seed as usize % 2]])?;
        let pipelines = [
            "coverage",
            "flatten",
            HELPERS,
            "split-vectors,expand-memcpy,memcheck",
        ];
        for passes in pipelines {
            let output = self.run(&ir, passes)?;
            llvm.accepts(&output).context(passes)?;
            let printed = run(llvm, &output, runtime_of(passes)).context(passes)?;
            ensure!(printed == program.expected, "after {passes}: {printed}");
        }
        Ok(pipelines.len())
    }
}
