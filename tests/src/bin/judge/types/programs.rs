//! Programs from clang 14 must do the same after the type passes.

use anyhow::{Context, Result, ensure};
use passmill_tests::csmith::Program;
use passmill_tests::ir_text::without_comments;
use passmill_tests::{Input, Llvm, sqlite};
use rayon::prelude::*;

use super::run_passes;

const FOLD: &str = "fold-gep-casts";
const LOWER: &str = "opaque-pointers,gep-to-i8";

/// Small programs, in which structs and arrays of pointers are as common as in large ones.
const CSMITH: [&str; 4] = ["--max-funcs", "4", "--max-block-depth", "3"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many programs to run
    #[arg(long, default_value_t = 300)]
    count: usize,
}

/// What happened to one program, which has given the right answers.
struct Trial {
    was_folded: bool,
    has_geps: bool,
    is_too_old: bool,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let (mut trials, mut next) = (Vec::new(), 0);
        // Some programs do not end, so there are more seeds than programs.
        while trials.len() < self.count {
            let seeds = next..next + (self.count - trials.len()) as u64;
            next = seeds.end;
            let judge = |seed| judge(seed).with_context(|| format!("seed {seed}"));
            let batch: Vec<_> = seeds.into_par_iter().map(judge).collect::<Result<_>>()?;
            trials.extend(batch.into_iter().flatten());
        }
        let count = |holds: fn(&Trial) -> bool| trials.iter().filter(|trial| holds(trial)).count();
        println!(
            "{} programs gave the same output; `{FOLD}` changed {}, {} had GEPs to lower, and LLVM 15 built the {} whose input LLVM 22 refuses",
            trials.len(),
            count(|trial| trial.was_folded),
            count(|trial| trial.has_geps),
            count(|trial| trial.is_too_old),
        );
        // `fold-gep-casts` seldom finds a cast in these programs. SQLite is its judge.
        ensure!(
            count(|trial| trial.has_geps) > 0,
            "`gep-to-i8` had nothing to change, so it was not judged"
        );
        Ok(())
    }
}

fn judge(seed: u64) -> Result<Option<Trial>> {
    let Some(program) = Program::generate(seed, &CSMITH)? else {
        return Ok(None);
    };
    let (old, newest) = (Llvm::find(14)?, Llvm::find(22)?);
    let input = program.ir(old, &["-O2"])?;
    let check = |llvm: Llvm, passes: &str| {
        let output = run_passes(&input, passes)?;
        let printed = llvm
            .run(&output)
            .with_context(|| format!("after `{passes}`"))?;
        ensure!(
            printed == program.expected,
            "after `{passes}` it prints {printed}"
        );
        Ok(output)
    };
    let is_too_old = newest.accepts(&input).is_err();
    let folded = check(old, FOLD)?;
    let lowered = check(if is_too_old { Llvm::find(15)? } else { newest }, LOWER)?;
    ensure_lowered(&lowered)?;
    Ok(Some(Trial {
        was_folded: without_comments(&folded) != without_comments(&input),
        has_geps: input.contains("getelementptr"),
        is_too_old,
    }))
}

/// Fails if a GEP instruction has another source element type than `i8`.
fn ensure_lowered(ir: &str) -> Result<()> {
    for line in ir.lines() {
        let rest = line
            .split_once("= getelementptr ")
            .map(|(_, rest)| rest.trim_start_matches("inbounds "));
        ensure!(
            rest.is_none_or(|rest| rest.starts_with("i8, ")),
            "not lowered: {line}"
        );
    }
    Ok(())
}

pub(super) fn sqlite() -> Result<()> {
    let input = Input::Sqlite14.read()?;
    for (passes, version) in [(FOLD, 14), (LOWER, 22)] {
        let output = run_passes(&input, passes)?;
        if passes == LOWER {
            ensure_lowered(&output)?;
        }
        sqlite::ensure_same_answers(Llvm::find(version)?, output)?;
        println!("`{passes}`, built by LLVM {version}: the same answers");
    }
    Ok(())
}
