//! Shrinking a module while a command says that it shows a fault.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering};

use passmill_reduce::{Candidate, Test};

use super::failure::{Failure, first_error};
use super::tester::{Attempt, Tester};
use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result};
use crate::pipeline::{Format, to_bytes};

/// What a run of the tester does on a module that shows the fault.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// It exits with 0.
    Success,
    /// It is passmill, and fails as it does on the input.
    SameFailure,
}

/// Hears how a reduction goes, on any thread.
pub(crate) trait Watcher: Sync {
    /// Whether to give up now.
    fn is_interrupted(&self) -> bool;

    /// Hears which failure is being kept.
    fn note_failure(&self, message: &str);

    /// Hears what is being reduced, and how often the test has run.
    fn note_step(&self, step: &str, tests: usize);

    /// Takes the best module so far. The first is the input.
    fn keep(&self, best: &Candidate) -> Result<()>;
}

/// The reduction of one input.
pub(crate) struct Reduction<'a> {
    tester: &'a Tester,
    watcher: &'a dyn Watcher,
    input: &'a str,
    format: Format,
    failure: Option<Failure>,
    tests: AtomicUsize,
}

/// Why a search has ended early.
pub(crate) enum Halt {
    Interrupted,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl<'a> Reduction<'a> {
    /// `format` is that of the input.
    pub(crate) fn new(
        tester: &'a Tester,
        watcher: &'a dyn Watcher,
        input: &'a str,
        format: Format,
    ) -> Self {
        Self {
            tester,
            watcher,
            input,
            format,
            failure: None,
            tests: AtomicUsize::new(0),
        }
    }

    /// Gives the watcher ever smaller modules until none is found or it interrupts, and says how
    /// often the test has run. The test gets them in the `output`'s format, if it holds for that.
    pub(crate) fn run(mut self, first: Candidate, goal: Goal, output: Format) -> Result<usize> {
        let start = self.start(&first, goal, output);
        match start.and_then(|()| passmill_reduce::reduce(first, &self)) {
            Ok(_) | Err(Halt::Interrupted) => Ok(self.tests.into_inner()),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    fn start(&mut self, first: &Candidate, goal: Goal, output: Format) -> Result<(), Halt> {
        let run =
            |this: &Self, format| this.attempt(&this.encode(first, format)?, format, &|| false);
        let attempt = run(self, self.format)?;
        if goal == Goal::SameFailure {
            self.failure = Failure::of(&attempt);
            if self.failure.is_none() {
                let error = self.complaint("the pipeline does not fail on this input", &attempt);
                let help = "for a wrong result, give `--check-meaning` or `--test COMMAND`";
                return Err(error.help(help).into());
            }
            self.watcher.note_failure(&first_error(&attempt.output));
        }
        if output != self.format && self.shows_fault(&run(self, output)?) {
            self.format = output;
        } else if !self.shows_fault(&attempt) {
            let error = self.complaint("the test does not show the fault in this input", &attempt);
            let help = "it must exit with 0 for the input as passmill writes it: \
                        without comments and unused metadata, and in another folder";
            return Err(error.help(help).into());
        }
        self.keep(first)
    }

    fn complaint(&self, message: &str, attempt: &Attempt) -> Error {
        let error = Diagnostic::error(message).at(Place::file(self.input));
        error.note(attempt.summary()).into_failure()
    }

    fn encode<'c>(&self, candidate: &'c Candidate, format: Format) -> Result<Cow<'c, [u8]>> {
        Ok(match format {
            Format::Ll => Cow::Borrowed(&candidate.text),
            Format::Bc => Cow::Owned(to_bytes(&candidate.module, format, self.input)?),
        })
    }

    fn attempt(
        &self,
        file: &[u8],
        format: Format,
        is_moot: &dyn Fn() -> bool,
    ) -> Result<Attempt, Halt> {
        self.tests.fetch_add(1, Ordering::Relaxed);
        let is_unwanted = || is_moot() || self.watcher.is_interrupted();
        let attempt = self.tester.run(file, format, &is_unwanted)?;
        self.check_interrupt().map(|()| attempt)
    }

    fn check_interrupt(&self) -> Result<(), Halt> {
        match self.watcher.is_interrupted() {
            true => Err(Halt::Interrupted),
            false => Ok(()),
        }
    }

    fn shows_fault(&self, attempt: &Attempt) -> bool {
        match &self.failure {
            None => attempt.has_succeeded(),
            failure => *failure == Failure::of(attempt),
        }
    }
}

impl Test for Reduction<'_> {
    type Error = Halt;

    fn proceed(&self, step: &'static str) -> Result<(), Halt> {
        (self.watcher).note_step(step, self.tests.load(Ordering::Relaxed));
        self.check_interrupt()
    }

    fn holds(&self, candidate: &Candidate, is_moot: &dyn Fn() -> bool) -> Result<bool, Halt> {
        match self.encode(candidate, self.format) {
            Ok(file) => Ok(self.shows_fault(&self.attempt(&file, self.format, is_moot)?)),
            // Bitcode cannot say all that text can.
            Err(_) => Ok(false),
        }
    }

    fn keep(&self, best: &Candidate) -> Result<(), Halt> {
        Ok(self.watcher.keep(best)?)
    }
}
