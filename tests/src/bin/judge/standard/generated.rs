//! Programs from csmith must print the same after all passes.
//!
//! Starting the compilers takes longer than compiling a small program, so twenty go in one module.
//! That is linked, as a library, to a `main` that runs each in a process of its own.

use std::fs;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use passmill_tests::csmith::{self, Program};
use passmill_tests::{Llvm, Run, cpu_limited};
use rayon::prelude::*;

use super::{EVERYTHING, RAW, run};

const IN_A_MODULE: u64 = 20;
const SMALL: [&str; 7] = [
    "--no-argc",
    "--max-funcs",
    "3",
    "--max-block-depth",
    "3",
    "--max-array-dim",
    "2",
];
const VERSIONS: [u32; 4] = [11, 14, 22, 23];

/// Runs the programs that its arguments name, each for at most the microseconds of the first.
const MAIN: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
extern int (*const programs[])(void);
int main(int count, char **arguments) {
  long limit = atol(arguments[1]);
  for (int i = 2, status; i < count; i++) {
    if (!fork()) {
      setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {limit / 1000000, limit % 1000000}}, 0);
      printf("%s ", arguments[i]);
      exit(programs[atoi(arguments[i])]());
    }
    wait(&status);
  }
}"#;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many seeds to make programs from, in whole modules of twenty
    #[arg(long, default_value_t = 2400)]
    count: u64,

    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Also have passmill's interpreter check each pass
    #[arg(long)]
    check_meaning: bool,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let modules = self.seed / IN_A_MODULE..(self.seed + self.count).div_ceil(IN_A_MODULE);
        let judge = |module: u64| {
            let seeds = module * IN_A_MODULE..(module + 1) * IN_A_MODULE;
            self.judge(module, seeds.clone())
                .with_context(|| format!("seeds {seeds:?}"))
        };
        let count: usize = modules.into_par_iter().map(judge).sum::<Result<_>>()?;
        ensure!(count > 0, "no program could be judged");
        println!("{count} programs print the same; the others do not end quickly");
        Ok(())
    }

    /// The module's number picks the LLVM and how far it has optimised. Returns how many ran.
    fn judge(&self, module: u64, seeds: Range<u64>) -> Result<usize> {
        let llvm = Llvm::find(VERSIONS[module as usize % VERSIONS.len()])?;
        let level: &[&str] = match module as usize / VERSIONS.len() % 5 {
            0 => &[&RAW[..], &["-g"]].concat(),
            1 => &["-O1"],
            _ => &RAW,
        };
        let compile =
            |source: &str| llvm.compile_c(source, &[&Program::FLAGS, level, &["-fPIE"]].concat());
        let (source, folder) = (joined(seeds)?, tempfile::tempdir()?);
        let (library, program) = (
            folder.path().join("library.ll"),
            folder.path().join("program"),
        );
        let (main, ir) = (compile(MAIN)?, compile(&source)?);
        fs::write(&library, &ir)?;

        let expected = llvm
            .key("llc", &["generated"])?
            .with(&ir)
            .with(MAIN)
            .text_or(|| {
                let main = folder.path().join("main.c");
                fs::write(&main, MAIN)?;
                llvm.build(&ir, &[&main.to_string_lossy()], &program)?;
                let all = (0..IN_A_MODULE).map(|index| index.to_string());
                cpu_limited(&program, 20).arg("20000").args(all).text()
            })?;
        let quick: Vec<&str> = expected
            .lines()
            .filter_map(|line| line.split(' ').next())
            .collect();

        let mut passes = run(&format!("link,{EVERYTHING}"));
        passes
            .arg("--set")
            .arg(format!("link.libraries=[{library:?}]"));
        let outcome = passes
            .args(self.check_meaning.then_some("--check-meaning"))
            .succeed_with(main)?;
        eprint!("{}", outcome.stderr);
        llvm.accepts(&outcome.stdout)?;
        llvm.build(&outcome.stdout, &[], &program)?;
        let printed = cpu_limited(&program, 20)
            .arg("2000000")
            .args(&quick)
            .text()?;
        ensure!(
            printed == expected,
            "LLVM {}, {level:?}: it prints\n{printed}\nin place of\n{expected}",
            llvm.version()
        );
        Ok(quick.len())
    }
}

/// The programs for some seeds in one file, with names of their own, and a table of them.
fn joined(seeds: Range<u64>) -> Result<String> {
    let is_in_name = |it: char| it.is_ascii_alphanumeric() || it == '_';
    let is_global = |word: &str| {
        let stem = word.trim_end_matches(|it: char| it.is_ascii_digit());
        word == "main" || stem != word && ["g_", "func_", "S", "U"].contains(&stem)
    };
    let mut all = String::new();
    for seed in seeds.clone() {
        for piece in csmith::source(seed, &SMALL)?.split_inclusive(|it| !is_in_name(it)) {
            if is_global(piece.trim_end_matches(|it| !is_in_name(it))) {
                all += &format!("p{seed}_");
            }
            all += piece;
        }
    }
    let mains: Vec<_> = seeds.map(|seed| format!("p{seed}_main")).collect();
    Ok(format!(
        "{all}\nint (*const programs[])(void) = {{{}}};\n",
        mains.join(", ")
    ))
}
