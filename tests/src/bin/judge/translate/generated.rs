//! csmith's programs, between random pairs of versions.

use anyhow::{Context, Result, ensure};
use passmill_tests::Llvm;
use passmill_tests::csmith::Program;
use rayon::prelude::*;

use super::translate;

/// Small programs, which nearly all end.
const CSMITH: [&str; 4] = ["--max-funcs", "4", "--max-block-depth", "3"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    first: u64,

    /// How many seeds
    #[arg(long, default_value_t = 1120)]
    count: u64,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let seeds = (self.first..self.first + self.count).into_par_iter();
        let results: Vec<_> = seeds.map(trial).collect();
        let agreed = results.iter().filter(|it| matches!(it, Ok(true))).count();
        let errors: Vec<_> = results.into_iter().filter_map(Result::err).collect();
        errors.iter().for_each(|error| println!("{error:#}"));
        println!(
            "{agreed} programs print the same, and {} do not",
            errors.len()
        );
        ensure!(errors.is_empty() && agreed > 0, "not all agree");
        Ok(())
    }
}

/// The seed also picks the versions, clang's flags and the form. Tells whether the program ends.
fn trial(seed: u64) -> Result<bool> {
    let Some(program) = Program::generate(seed, &CSMITH)? else {
        return Ok(false);
    };
    let mut random = fastrand::Rng::with_seed(seed);
    let from = Llvm::WITH_CLANG[random.usize(..Llvm::WITH_CLANG.len())];
    let targets: Vec<u32> = Llvm::ALL.filter(|&to| to != from).collect();
    let to = targets[random.usize(..targets.len())];
    let flags = [&["-O0"][..], &["-O1"], &["-O2"], &["-O2", "-g"]][random.usize(..4)];
    let form = ["ll", "bc"][random.usize(..2)];
    let judge = || {
        let ir = program.ir(Llvm::find(from)?, flags)?;
        let printed = Llvm::find(to)?.run(translate(&ir, from, to, form)?)?;
        // An old clang may itself be wrong.
        ensure!(
            printed == program.expected || printed == Llvm::find(from)?.run(&ir)?,
            "it prints {printed}"
        );
        Ok(true)
    };
    judge().with_context(|| format!("seed {seed}, {flags:?}, from {from} to {to} as {form}"))
}
