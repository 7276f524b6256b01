//! What is gathered during a run, over all its inputs, and shown at its end.

use std::collections::BTreeMap;

use super::remarks::{Format, Remark};
use super::{ObserveArgs, Timings, report};
use crate::diagnostic::{Diagnostic, Severity, eprint_bytes, printable};
use crate::error::Result;
use crate::files::Output;

#[derive(Debug, Default)]
pub(crate) struct Journal {
    pub(crate) timings: Timings,
    pub(super) inputs: Vec<String>,
    pub(super) failures: Vec<String>,
    /// By the names of the pass and the counter.
    pub(super) counters: BTreeMap<(&'static str, String), u64>,
    pub(super) remarks: Vec<Remark>,
    pub(super) changes: Vec<report::Entry>,
    pub(super) optnone_skipped: usize,
}

impl Journal {
    /// Adds the journal of the next input.
    pub(crate) fn append(&mut self, other: Self) {
        other
            .timings
            .0
            .into_iter()
            .for_each(|timing| self.timings.add(timing));
        other
            .counters
            .into_iter()
            .for_each(|((pass, name), amount)| self.count(pass, name, amount));
        self.inputs.extend(other.inputs);
        self.failures.extend(other.failures);
        self.remarks.extend(other.remarks);
        self.changes.extend(other.changes);
        self.optnone_skipped += other.optnone_skipped;
    }

    pub(super) fn count(&mut self, pass: &'static str, name: String, amount: u64) {
        let counter = self.counters.entry((pass, name)).or_default();
        *counter = counter.saturating_add(amount);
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
        if args.stats {
            let rows = self
                .counters
                .iter()
                .map(|((pass, name), count)| format!("{count:10}  {pass}: {}\n", printable(name)));
            eprint_bytes(
                format!(
                    "{:>10}  pass: counter\n{}",
                    "count",
                    rows.collect::<String>()
                )
                .as_bytes(),
            );
        }
        if args.time_passes {
            eprint_bytes(self.timings.table().as_bytes());
        }
        if let Some(path) = &args.remarks_file {
            let lines = self
                .remarks
                .iter()
                .map(|remark| remark.line(args.remarks.unwrap_or(Format::Json)));
            Output::named(path)
                .write(|file| file.write_all(lines.collect::<String>().as_bytes()))?;
        }
        if let Some(path) = &args.report {
            Output::named(path).write(|file| report::write(self, file))?;
        }
        Ok(())
    }
}
