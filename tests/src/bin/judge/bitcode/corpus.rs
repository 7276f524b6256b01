//! Judges folders of text IR under each LLVM that assembles it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, ensure};
use passmill_tests::corpus;
use rayon::prelude::*;

use super::oracle::Oracle;
use super::tally::Tally;
use super::trial::{Case, Direction, Trial};

/// How many files one run of passmill converts.
const BATCH: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Folders of .ll files, or single files; the whole corpus by default
    paths: Vec<PathBuf>,

    /// The versions of LLVM that judge
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "7,11,13,14,15,16,19,22,23"
    )]
    llvm: Vec<u32>,

    /// Take only this many files, evenly spread, and others for each version
    #[arg(long, value_name = "N")]
    sample: Option<usize>,

    /// The percentage that must be right. A change or a crash always fails
    #[arg(long, value_name = "PERCENT", default_value_t = 99.9)]
    at_least: f64,
}

impl Args {
    pub(super) fn execute(self, driver: &Path, directions: &[Direction]) -> Result<()> {
        let files = self.files()?;
        let mut shortfalls = 0;
        for &version in &self.llvm {
            let count = self.sample.unwrap_or(usize::MAX).min(files.len());
            let shift = version as usize % (files.len() / count);
            let sample: Vec<_> = (0..count)
                .map(|index| &files[index * files.len() / count + shift])
                .collect();
            for (direction, tally) in judge(&Oracle::new(version)?, driver, directions, &sample)? {
                println!("LLVM {version}, {direction:?}: {tally}");
                shortfalls += u32::from(!tally.holds(self.at_least));
            }
        }
        ensure!(shortfalls == 0, "{shortfalls} rows fall short");
        Ok(())
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let paths = match &self.paths[..] {
            [] => {
                (corpus::VALID.iter().map(|(name, _)| corpus::path(name))).collect::<Result<_>>()?
            }
            paths => paths.to_vec(),
        };
        let files: Result<Vec<_>> = paths.iter().map(|path| corpus::ll_files(path)).collect();
        Ok(files?.concat())
    }
}

fn judge(
    oracle: &Oracle,
    driver: &Path,
    directions: &[Direction],
    files: &[&PathBuf],
) -> Result<BTreeMap<Direction, Tally>> {
    let tallies = Mutex::new(BTreeMap::<Direction, Tally>::new());
    files.par_chunks(BATCH).try_for_each(|files| {
        let mut cases = Vec::new();
        for file in files {
            cases.extend(Case::of_text(
                oracle,
                file.display().to_string(),
                fs::read(file)?,
            )?);
        }
        for &direction in directions {
            let trial = Trial {
                oracle,
                driver,
                direction,
            };
            let verdicts = trial.judge(&cases)?;
            let mut tallies = tallies.lock().expect("no thread has panicked");
            let tally = tallies.entry(direction).or_default();
            for (case, verdict) in cases.iter().zip(&verdicts) {
                let (version, name) = (oracle.version, &case.name);
                tally.add(format_args!("{version} {direction:?} {name}"), verdict);
            }
        }
        anyhow::Ok(())
    })?;
    Ok(tallies.into_inner()?)
}
