//! Inlining, outlining and changing signatures wherever that can be done.

use anyhow::{Context, Result, ensure};
use passmill_tests::artifacts::test_plugin;
use passmill_tests::csmith::Program;
use passmill_tests::{Input, Llvm, Run, passmill, sqlite};
use rayon::prelude::*;

const PIPELINES: [&str; 2] = [
    "internalize,inline,global-dce",
    "internalize,by-reference,result-in-memory,outline,inline,global-dce",
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many seeds to make programs from with csmith
    #[arg(long, value_name = "N", default_value_t = 100)]
    programs: u64,

    /// Also have SQLite, with debug information, answer its workload after all the changes
    #[arg(long)]
    sqlite: bool,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let judge = |seed| judge_program(seed).context(format!("seed {seed}"));
        let runs: usize = (1..=self.programs)
            .into_par_iter()
            .map(judge)
            .sum::<Result<_>>()?;
        ensure!(runs > 0 || self.sqlite, "no program could be judged");
        println!("csmith: {runs} transformed programs print the same");
        if self.sqlite {
            let output = transform(&Input::SqliteDebug.read()?, PIPELINES[1], 60)?;
            sqlite::ensure_same_answers(Llvm::find(22)?, output)?;
            println!("sqlite-g: the same answers after {}", PIPELINES[1]);
        }
        Ok(())
    }
}

fn transform(ir: &str, passes: &str, threshold: u32) -> Result<String> {
    let mut command = passmill();
    command.args([
        "run",
        "-",
        "--passes",
        passes,
        "--set=internalize.keep=['sqlite3_*']",
    ]);
    command.arg(format!("--set=inline.threshold={threshold}"));
    command
        .arg("--plugin")
        .arg(test_plugin("interprocedural")?)
        .pipe(ir)
}

/// The seed also picks the version of clang and the pipeline. Returns how many runs agreed.
fn judge_program(seed: u64) -> Result<usize> {
    let Some(program) = Program::generate(seed, &[])? else {
        return Ok(0);
    };
    let llvm = Llvm::find([11, 14, 22][seed as usize % 3])?;
    let ir = program.ir(
        llvm,
        &["-O1", "-g", "-fPIC", "-Xclang", "-disable-llvm-passes"],
    )?;
    let output = transform(&ir, PIPELINES[seed as usize % 2], 100)?;
    llvm.accepts(&output)?;
    let printed = llvm.run(output)?;
    ensure!(printed == program.expected, "it prints {printed}");
    Ok(1)
}
