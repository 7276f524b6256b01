//! The interpreter, `compare` and `--check-meaning`.

mod alarms;
mod faults;
pub(crate) mod tally;

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use passmill_tests::artifacts::{self, Profile};
use passmill_tests::csmith::Program;
use passmill_tests::{Llvm, Run};
use rayon::prelude::*;

const CSMITH: [&str; 4] = ["--max-funcs", "4", "--max-block-depth", "3"];
/// What a middle end starts from.
const RAW: [&str; 3] = ["-O2", "-Xclang", "-disable-llvm-passes"];

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// The interpreter must print what the compiled program prints
    Execute(Programs),
    /// `compare` must find 90% of the planted faults that change what a program prints
    Faults(Programs),
    /// `compare` must find nothing wrong with `opt -O2` on generated programs
    Optimised(Programs),
    /// The same on SQLite
    OptimisedSqlite,
    /// `--check-meaning` must find nothing wrong with the bundled passes
    Passes(alarms::Passes),
    /// Time `--check-meaning` on SQLite beside `opt -S`
    Speed,
}

#[derive(clap::Args)]
pub(crate) struct Programs {
    /// How many programs to generate
    #[arg(long, default_value_t = 300)]
    count: usize,

    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Command {
    pub(crate) fn execute(self) -> Result<()> {
        match self {
            Self::Execute(programs) => execute(&programs),
            Self::Faults(programs) => faults::execute(&programs),
            Self::Optimised(programs) => alarms::optimised(&programs),
            Self::OptimisedSqlite => alarms::optimised_sqlite(),
            Self::Passes(passes) => passes.execute(),
            Self::Speed => alarms::speed(),
        }
    }
}

impl Programs {
    /// What `judge` makes of each program. Some do not end, so there are more seeds than programs.
    fn map<T: Send>(&self, judge: impl Fn(&Program) -> Result<T> + Sync) -> Result<Vec<T>> {
        let one = |seed| {
            let program = Program::generate(seed, &CSMITH)?;
            let judged = program.map(|it| judge(&it).with_context(|| format!("seed {seed}")));
            judged.transpose()
        };
        let (mut results, mut seeds): (_, Range<u64>) = (Vec::new(), self.seed..self.seed);
        while results.len() < self.count {
            seeds = seeds.end..seeds.end + (self.count - results.len()) as u64;
            let batch: Vec<_> = seeds
                .clone()
                .into_par_iter()
                .map(one)
                .collect::<Result<_>>()?;
            results.extend(batch.into_iter().flatten());
        }
        println!("seeds {} to {}", self.seed, seeds.end.saturating_sub(1));
        Ok(results)
    }
}

/// A program's IR from LLVM 22: as clang writes it for an even seed, and after `-O2` for an odd one.
fn ir_of(program: &Program) -> Result<String> {
    let llvm = Llvm::find(22)?;
    let raw = program.ir(llvm, &RAW)?;
    match program.seed % 2 {
        0 => Ok(raw),
        _ => llvm.opt(raw, &["-O2"]),
    }
}

fn execute(programs: &Programs) -> Result<()> {
    let interpreter = artifacts::build(
        Profile::CURRENT,
        &["--workspace", "--example", "execute"],
        "execute",
    )?;
    let run =
        |program: &Program| std::process::Command::new(&interpreter).outcome_with(ir_of(program)?);
    let is_right = programs.map(|program| {
        let (mut program, mut outcome) = (program.clone(), run(program)?);
        // csmith points into packed structs, which is undefined though x86 allows it.
        if outcome.stderr.contains("less aligned") {
            println!(
                "seed {}: misaligned, so it is made again without packed structs",
                program.seed
            );
            let options = [&CSMITH[..], &["--no-packed-struct"]].concat();
            let Some(unpacked) = Program::generate(program.seed, &options)? else {
                return Ok(None);
            };
            (outcome, program) = (run(&unpacked)?, unpacked);
        }
        let is_right = outcome.status.success() && outcome.text() == program.expected;
        if !is_right {
            println!(
                "seed {}: {}{}",
                program.seed,
                outcome.text(),
                outcome.stderr
            );
        }
        Ok(Some(is_right))
    })?;
    let is_right: Vec<bool> = is_right.into_iter().flatten().collect();
    let right = is_right.iter().filter(|&&it| it).count();
    println!(
        "{right} of {} programs printed what the compiled program prints",
        is_right.len()
    );
    ensure!(right == is_right.len(), "the interpreter is wrong");
    Ok(())
}
