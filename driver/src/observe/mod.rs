//! Seeing what passes do: times, counters, remarks, diffs, dumps and the report.
//!
//! Nothing here changes the module, and nothing costs time unless a flag asks for it.

#[cfg(feature = "cli")]
mod apart;
mod args;
mod diff;
mod dump;
mod dump_folder;
mod journal;
mod remarks;
mod report;
mod timings;

use std::mem;
use std::time::Duration;

use anstyle::Style;
use bstr::ByteSlice;
use passmill_host::{self as host, Outcome, Settings};
use passmill_ir::Module;
use serde_json::{Map, Value as Json};

pub(crate) use args::ObserveArgs;
pub(crate) use diff::{Change, changes};
pub(crate) use dump_folder::DumpFolder;
pub(crate) use journal::Journal;
pub(crate) use remarks::{Kind, Remark};
pub(crate) use timings::Timings;

use crate::config::Patterns;
use crate::diagnostic::{eprint_bytes, eprint_styled, one_line};
use crate::error::{Error, Result};
use crate::files::Input;
use crate::plugin::Instance;
use dump::Dump;
use remarks::Format;

/// All that decides what one run of a pass does to a module.
pub(crate) struct PassRun<'a> {
    pub(crate) instance: &'a Instance,
    pub(crate) options: &'a Map<String, Json>,
    /// A function is selected if it matches all of these.
    pub(crate) filters: &'a [&'a Patterns],
    pub(crate) settings: &'a Settings,
    pub(crate) timeout: Option<Duration>,
    pub(crate) assumed_layout: Option<&'a str>,
    pub(crate) checks_meaning: bool,
}

/// Watches the pipeline on one input.
pub(crate) struct Observer<'a> {
    pub(crate) journal: Journal,
    args: &'a ObserveArgs,
    input: &'a str,
    /// The latest pass to start, and how many have.
    pass: &'static str,
    run: usize,
    /// The printed module, if diffs or dumps need it.
    text: Vec<u8>,
    dump: Option<Dump>,
    /// Where the lines of the input start, if remarks need that.
    line_starts: Vec<usize>,
    is_silent: bool,
    /// There is one for a report.
    linker: Option<report::Linker>,
}

impl<'a> Observer<'a> {
    pub(crate) fn new(args: &'a ObserveArgs, input: &'a Input) -> Self {
        Self {
            journal: Journal::new(input),
            args,
            input: &input.name,
            pass: "",
            run: 0,
            text: Vec::new(),
            dump: None,
            line_starts: Vec::new(),
            is_silent: false,
            linker: None,
        }
    }

    /// Leaves out what passes print and warn of, for a run that the user has seen before.
    pub(crate) fn silenced(self) -> Self {
        Self {
            is_silent: true,
            ..self
        }
    }

    pub(crate) fn is_silent(&self) -> bool {
        self.is_silent
    }

    /// Has the dumps go to `folder`, in place of those that are there.
    pub(crate) fn dump_to(&mut self, folder: DumpFolder) -> Result<()> {
        self.dump = Some(Dump::new(folder, self.journal.care())?);
        Ok(())
    }

    /// Takes in the module as it was read from `text`, if it was text.
    pub(crate) fn start(&mut self, module: &Module, text: Option<&[u8]>) -> Result<()> {
        if let Some(text) = text.filter(|_| self.args.wants_remarks()) {
            self.line_starts = [0]
                .into_iter()
                .chain(text.find_iter("\n").map(|at| at + 1))
                .collect();
        }
        self.linker = (self.args.report.as_ref()).map(|_| report::Linker::new(module));
        self.print(module);
        self.save("input")
    }

    /// From now on, what is seen is the work of `name`.
    pub(crate) fn before_step(&mut self, name: &'static str) {
        (self.pass, self.run) = (name, self.run + 1);
    }

    /// Whether anyone will see counters, or remarks other than warnings.
    pub(crate) fn wants_details(&self) -> bool {
        self.args.stats || self.args.wants_remarks()
    }

    /// Adds to a counter of the latest step.
    pub(crate) fn count(&mut self, name: &str, amount: u64) {
        self.journal.count(self.pass, name, amount);
    }

    pub(crate) fn before_pass(&mut self, run: &PassRun<'_>) -> Result<()> {
        self.before_step(&run.instance.pass().name);
        self.dump
            .as_ref()
            .map_or(Ok(()), |dump| dump.prepare_for_failure(run))
    }

    /// The same for a step of LLVM's passes, which the last pass's script would not reproduce.
    pub(crate) fn before_opt(&mut self, name: &'static str) -> Result<()> {
        self.before_step(name);
        self.dump.as_ref().map_or(Ok(()), Dump::remove_script)
    }

    /// Takes what the pass had to say out of its `outcome`.
    pub(crate) fn hear(&mut self, outcome: &mut Outcome) {
        if !self.is_silent {
            eprint_bytes(&outcome.printed);
        }
        for (name, amount) in mem::take(&mut outcome.counters) {
            self.journal.count(self.pass, &name, amount);
        }
        // Each pass skips much the same functions.
        self.journal.optnone_skipped = self.journal.optnone_skipped.max(outcome.optnone_skipped);
        outcome
            .remarks
            .drain(..)
            .for_each(|remark| self.remark(remark));
    }

    /// Shows and keeps a remark on the latest pass, as far as the flags ask.
    pub(crate) fn remark(&mut self, remark: host::Remark) {
        self.linker
            .iter_mut()
            .for_each(|linker| linker.note(&remark));
        let line_of = |offset| {
            self.line_starts
                .partition_point(|&start| start <= offset as usize)
        };
        let line = remark.offset.map(line_of).filter(|&line| line > 0);
        let remark = Remark::new(self.input, line, self.pass, self.run, remark);
        match self
            .args
            .remarks
            .filter(|_| self.args.remarks_file.is_none())
        {
            Some(Format::Json) => eprint_bytes(remark.line(Format::Json).as_bytes()),
            None if remark.kind != Kind::Warning || self.is_silent => {}
            Some(Format::Text) | None => remark.diagnostic().emit(),
        }
        if self.args.keeps_remarks() {
            self.journal.remarks.push(remark);
        }
    }

    /// Takes in the module after a pass, valid or not.
    pub(crate) fn after_pass(&mut self, module: &Module, has_changed: bool) -> Result<()> {
        let mut changes = Vec::new();
        if has_changed {
            let before = self.print(module);
            if self.args.wants_changes() {
                changes = self.compare(&before);
            }
        }
        self.add_to_report(has_changed.then_some(module), changes);
        self.save(self.pass)
    }

    /// Adds to the error of a pass how to get it again.
    pub(crate) fn explain_failure(&self, error: Error) -> Error {
        match &self.dump {
            Some(dump) => error.help(format_args!("to reproduce this: {}", dump.command())),
            None => error,
        }
    }

    /// Ends the work on this input.
    pub(crate) fn finish(mut self, error: Option<&Error>) -> Journal {
        // A pass that has failed may have made remarks.
        self.add_to_report(None, Vec::new());
        match (error, &self.dump) {
            (Some(error), _) => self.journal.failures.push(error.to_string()),
            (None, Some(dump)) => dump.succeed(),
            (None, None) => {}
        }
        self.journal
    }

    /// Brings the printed module up to date, and gives the old one.
    fn print(&mut self, module: &Module) -> Vec<u8> {
        let before = mem::take(&mut self.text);
        if self.args.wants_changes() || self.dump.is_some() {
            self.text = passmill_ir::text::to_bytes(module);
        }
        before
    }

    fn save(&mut self, name: &str) -> Result<()> {
        self.dump
            .as_mut()
            .map_or(Ok(()), |dump| dump.save(self.run, name, &self.text))
    }

    fn compare(&self, before: &[u8]) -> Vec<Change> {
        const BOLD: Style = Style::new().bold();
        let changes = diff::changes(
            &String::from_utf8_lossy(before),
            &String::from_utf8_lossy(&self.text),
        );
        if self.args.print_changed && !changes.is_empty() {
            let (input, pass) = (one_line(self.input), self.pass);
            let heading = format!(
                "{BOLD}--- {input} before {pass}{BOLD:#}\n{BOLD}+++ {input} after {pass}{BOLD:#}\n"
            );
            eprint_styled(
                &changes
                    .iter()
                    .fold(heading, |text, change| text + &change.styled()),
            );
        }
        changes
    }

    /// Keeps the `changes` that have led to `after`, and the places of the latest remarks.
    fn add_to_report(&mut self, after: Option<&Module>, mut changes: Vec<Change>) {
        if let Some(linker) = &mut self.linker {
            self.journal.links.extend(linker.link(after, &mut changes));
            let entries = changes
                .iter()
                .map(|change| report::Entry::new(self.input, self.pass, self.run, change));
            self.journal.changes.extend(entries);
        }
    }
}
