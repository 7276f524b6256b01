//! Runs passmill on a folder of IR and counts LLVM's verdicts.

mod oracle;
mod trial;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use passmill_tests::artifacts::{Profile, driver_with};
use passmill_tests::{Llvm, corpus};
use rayon::prelude::*;

use trial::{Trial, Verdict};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder of .ll files, or one file
    folder: PathBuf,

    /// The version of LLVM that judges. Several take turns
    #[arg(long, value_name = "N", value_delimiter = ',', required = true)]
    llvm: Vec<u32>,

    /// What makes a file right
    #[arg(long, value_enum, default_value = "round-trip")]
    expect: Expectation,

    /// The passes to run
    #[arg(long, default_value = "")]
    passes: String,

    /// A plugin to load
    #[arg(long = "plugin", value_name = "LIBRARY")]
    plugins: Vec<PathBuf>,

    /// First turn each file into this LLVM's dialect with its `opt -S`
    #[arg(long)]
    convert: bool,

    /// Give passmill this LLVM's version, which it otherwise infers
    #[arg(long)]
    stated: bool,

    /// Take only this many files, evenly spread
    #[arg(long, value_name = "N")]
    sample: Option<usize>,

    /// The percentage that must be right. A wrong result or a crash always fails
    #[arg(long, value_name = "PERCENT", default_value_t = 99.8)]
    at_least: f64,

    /// Build the driver with optimisation
    #[arg(long)]
    release: bool,

    /// More arguments for `passmill run`
    #[arg(last = true)]
    arguments: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Expectation {
    /// `opt -S` prints the same for the output as for the input
    RoundTrip,
    /// LLVM accepts the output and keeps its debug information
    Accepted,
    /// The same, and a second run changes nothing more
    Idempotent,
    /// The input is invalid, and passmill refuses it and gives the line
    Refused,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let mut failures = Vec::new();
        for &version in &self.llvm {
            if let Err(error) = self.judge_by(Llvm::find(version)?) {
                failures.push(format!("LLVM {version}: {error:#}"));
            }
        }
        ensure!(failures.is_empty(), "{}", failures.join("; "));
        Ok(())
    }

    fn judge_by(&self, llvm: Llvm) -> Result<()> {
        let files = self.files()?;
        let profile = if self.release {
            Profile::Release
        } else {
            Profile::CURRENT
        };
        let trial = Trial {
            args: self,
            driver: driver_with(profile)?,
            llvm,
        };
        let judge = |file: &PathBuf| {
            let judged = trial.judge(file);
            let (verdict, why) = judged.with_context(|| file.display().to_string())?;
            if !why.is_empty() {
                println!("{}: {}: {why}", verdict.name(self.expect), file.display());
            }
            Ok(verdict)
        };
        let verdicts: Vec<_> = files.par_iter().map(judge).collect::<Result<_>>()?;
        self.summarise(llvm, &verdicts)
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let files = corpus::ll_files(&self.folder)?;
        let count = self.sample.unwrap_or(usize::MAX).min(files.len());
        let sample = (0..count).map(|index| files[index * files.len() / count].clone());
        Ok(sample.collect())
    }

    fn summarise(&self, llvm: Llvm, verdicts: &[Verdict]) -> Result<()> {
        let shown = [
            Verdict::Right,
            Verdict::Declined,
            Verdict::Wrong,
            Verdict::Crashed,
        ];
        let mut counts = BTreeMap::from(shown.map(|verdict| (verdict, 0)));
        for &verdict in verdicts {
            *counts.entry(verdict).or_default() += 1;
        }
        let judged: u32 = shown.iter().map(|verdict| counts[verdict]).sum();
        ensure!(judged > 0, "no file could be judged");
        let percent = 100.0 * f64::from(counts[&Verdict::Right]) / f64::from(judged);
        let parts = counts
            .iter()
            .map(|(verdict, n)| format!("{n} {}", verdict.name(self.expect)));
        let parts = parts.collect::<Vec<_>>().join(", ");
        let (folder, version) = (self.folder.display(), llvm.version());
        println!("{folder}, LLVM {version}: {parts} ({percent:.2}% right)");

        let faults = counts[&Verdict::Wrong] + counts[&Verdict::Crashed];
        ensure!(faults == 0, "{faults} files gave a wrong result or a crash");
        ensure!(
            percent >= self.at_least,
            "under {}% are right",
            self.at_least
        );
        Ok(())
    }
}
