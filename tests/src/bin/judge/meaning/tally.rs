//! What passmill says of how much it has judged.

use std::fmt::{self, Display};
use std::iter::Sum;
use std::process::Command;
use std::{array, fs};

use anyhow::{Result, ensure};
use passmill_tests::{Run, passmill};

/// The sums of the lines that passmill has printed.
#[derive(Default)]
pub(super) struct Tally {
    /// The functions that were judged and changed, and the blocks that ran and changed.
    counts: [u64; 4],
    /// The first line of each difference.
    pub(super) alarms: Vec<String>,
}

impl Tally {
    /// Runs passmill. A crash is an error, and a refusal of some input is not.
    pub(super) fn of(command: &mut Command) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let outcome = command.env("TMPDIR", scratch.path()).outcome()?;
        let has_crashed =
            !matches!(outcome.status.code(), Some(0 | 1)) || outcome.stderr.contains("panicked");
        ensure!(
            !has_crashed,
            "{command:?} ended with {}: {}",
            outcome.status,
            outcome.stderr
        );
        Ok(outcome.stderr.lines().map(Self::of_line).sum())
    }

    /// Compares two modules.
    pub(super) fn of_texts(before: &str, after: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let paths = ["before.ll", "after.ll"].map(|name| folder.path().join(name));
        fs::write(&paths[0], before)?;
        fs::write(&paths[1], after)?;
        Self::of(passmill().arg("compare").args(paths))
    }

    fn of_line(line: &str) -> Self {
        let said = line.split_once("judged ").map_or("", |(_, said)| said);
        let numbers: Vec<u64> = said
            .split(' ')
            .filter_map(|word| word.parse().ok())
            .collect();
        Self {
            counts: numbers.try_into().unwrap_or_default(),
            alarms: Vec::from_iter(line.contains("the meaning of").then(|| line.to_owned())),
        }
    }

    pub(super) fn percent_judged(&self) -> f64 {
        100.0 * self.counts[0] as f64 / self.counts[1] as f64
    }

    pub(super) fn percent_run(&self) -> f64 {
        100.0 * self.counts[2] as f64 / self.counts[3] as f64
    }

    pub(super) fn has_changes(&self) -> bool {
        self.counts[1] > 0
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |mut sum, tally| {
            sum.counts = array::from_fn(|index| sum.counts[index] + tally.counts[index]);
            sum.alarms.extend(tally.alarms);
            sum
        })
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [judged, changed, run, blocks] = self.counts;
        write!(
            f,
            "{} alarms; judged {judged} of {changed} functions",
            self.alarms.len()
        )?;
        if self.has_changes() {
            write!(f, " ({:.1}%)", self.percent_judged())?;
        }
        write!(f, ", ran {run} of {blocks} blocks")?;
        self.alarms
            .iter()
            .try_for_each(|alarm| write!(f, "\n  {alarm}"))
    }
}
