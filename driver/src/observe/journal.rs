//! What is gathered during a run, over all its inputs, and shown at its end.

use std::collections::BTreeMap;

use super::remarks::{Format, Remark};
use super::{ObserveArgs, Timings, report};
use crate::diagnostic::{Diagnostic, Severity, eprint_bytes, one_line};
use crate::error::{Error, Result};
use crate::files::{Care, Input, Output};

/// What was seen of any number of inputs.
#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Journal {
    pub(crate) timings: Timings,
    pub(super) inputs: Vec<String>,
    pub(super) failures: Vec<String>,
    /// By the names of the pass and the counter.
    counters: BTreeMap<String, BTreeMap<String, u64>>,
    pub(crate) remarks: Vec<Remark>,
    /// For the report, where each of the remarks leads.
    pub(super) links: Vec<Option<report::Link>>,
    pub(super) changes: Vec<report::Entry>,
    pub(super) optnone_skipped: usize,
    /// Whether some users may not read one of the inputs.
    is_private: bool,
}

impl Journal {
    /// An empty journal for one input.
    pub(super) fn new(input: &Input) -> Self {
        Self {
            inputs: vec![input.name.clone()],
            is_private: input.is_private(),
            ..Self::default()
        }
    }

    /// The journal of an input of which only the `error` is known.
    pub(crate) fn of_failure(input: &Input, error: &Error) -> Self {
        Self {
            failures: vec![error.to_string()],
            ..Self::new(input)
        }
    }

    /// Adds the journal of the next input.
    pub(crate) fn append(&mut self, other: Self) {
        for (pass, name, amount) in other.counters() {
            self.count(pass, name, amount);
        }
        for timing in other.timings.0 {
            self.timings.add(timing);
        }
        self.inputs.extend(other.inputs);
        self.failures.extend(other.failures);
        self.remarks.extend(other.remarks);
        self.links.extend(other.links);
        self.changes.extend(other.changes);
        self.optnone_skipped += other.optnone_skipped;
        self.is_private |= other.is_private;
    }

    /// What shows a part of the inputs is no more readable than they are.
    pub(super) fn care(&self) -> Care {
        Care {
            is_private: self.is_private,
            ..Care::default()
        }
    }

    pub(super) fn count(&mut self, pass: &str, name: &str, amount: u64) {
        let of_pass = self.counters.entry(pass.to_owned()).or_default();
        let counter = of_pass.entry(name.to_owned()).or_default();
        *counter = counter.saturating_add(amount);
    }

    /// The pass, name and value of each counter.
    pub(crate) fn counters(&self) -> impl Iterator<Item = (&str, &str, u64)> {
        self.counters.iter().flat_map(|(pass, counters)| {
            counters
                .iter()
                .map(move |(name, count)| (pass.as_str(), name.as_str(), *count))
        })
    }

    /// Says that `optnone` has kept passes from functions, if it has.
    pub(crate) fn mention_optnone(&self) {
        if self.optnone_skipped > 0 {
            let plural = if self.optnone_skipped == 1 { "" } else { "s" };
            let skipped = format!(
                "skipped {} function{plural} marked `optnone`, as clang marks all at -O0",
                self.optnone_skipped
            );
            Diagnostic::new(Severity::Note, skipped)
                .help("compile with `-Xclang -disable-O0-optnone`, or with -O1")
                .emit();
        }
    }

    /// Prints and writes what `args` ask for.
    pub(crate) fn show(&self, args: &ObserveArgs) -> Result<()> {
        let heading = args
            .heading
            .as_ref()
            .map(|it| format!("{}:\n", one_line(it)));
        let heading = heading.unwrap_or_default();
        // Most files of a build have nothing to count.
        if args.stats && (args.heading.is_none() || !self.counters.is_empty()) {
            let mut table = format!("{heading}{:>10}  pass: counter\n", "count");
            for (pass, name, count) in self.counters() {
                table += &format!("{count:10}  {pass}: {}\n", one_line(name));
            }
            eprint_bytes(table.as_bytes());
        }
        if args.time_passes {
            eprint_bytes((heading + &self.timings.table()).as_bytes());
        }
        if let Some(path) = &args.remarks_file {
            let lines = self
                .remarks
                .iter()
                .map(|remark| remark.line(args.remarks.unwrap_or(Format::Json)));
            Output::named(path).write_with(self.care(), |file| {
                file.write_all(lines.collect::<String>().as_bytes())
            })?;
        }
        if let Some(path) = &args.report {
            Output::named(path).write_with(self.care(), |file| report::write(self, file))?;
        }
        Ok(())
    }
}
