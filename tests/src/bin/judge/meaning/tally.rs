//! What passmill says of how much it has judged.

use std::fmt::{self, Display};
use std::iter::Sum;
use std::process::Command;
use std::{array, fs, iter};

use anyhow::{Result, ensure};
use passmill_tests::{Run, passmill};

/// The sums of the lines that passmill has printed.
#[derive(Default)]
pub(crate) struct Tally {
    /// The functions that were judged and changed, and the blocks that ran and changed.
    counts: [u64; 4],
    /// The message of each difference.
    pub(crate) alarms: Vec<String>,
}

impl Tally {
    /// Runs passmill. A crash is an error, and a refusal of some input is not.
    pub(crate) fn of(command: &mut Command) -> Result<Self> {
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
        Ok(Self::of_messages(&outcome.stderr))
    }

    /// From what passmill has written to standard error.
    pub(crate) fn of_messages(messages: &str) -> Self {
        let mut tally = Self::default();
        let mut lines = messages.lines().peekable();
        while let Some(line) = lines.next() {
            let notes = iter::from_fn(|| lines.next_if(|it| it.starts_with(' ')));
            let message: Vec<_> = [line].into_iter().chain(notes).collect();
            if line.contains("the meaning of") {
                tally.alarms.push(message.join("\n  "));
            }
            tally.add(counts_in(line));
        }
        tally
    }

    fn add(&mut self, counts: [u64; 4]) {
        self.counts = array::from_fn(|index| self.counts[index] + counts[index]);
    }

    /// Compares two modules.
    pub(crate) fn of_texts(before: &str, after: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let paths = ["before.ll", "after.ll"].map(|name| folder.path().join(name));
        fs::write(&paths[0], before)?;
        fs::write(&paths[1], after)?;
        Self::of(passmill().arg("compare").args(paths))
    }

    pub(crate) fn percent_judged(&self) -> f64 {
        100.0 * self.counts[0] as f64 / self.counts[1] as f64
    }

    pub(crate) fn percent_run(&self) -> f64 {
        100.0 * self.counts[2] as f64 / self.counts[3] as f64
    }

    pub(crate) fn has_changes(&self) -> bool {
        self.counts[1] > 0
    }
}

fn counts_in(line: &str) -> [u64; 4] {
    let said = line.split_once("judged ").map_or("", |(_, said)| said);
    let numbers = said.split(' ').filter_map(|word| word.parse().ok());
    Vec::from_iter(numbers).try_into().unwrap_or_default()
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |mut sum, tally| {
            sum.add(tally.counts);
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
