//! `passmill reduce`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use passmill_ir::Module;
use passmill_reduce::Candidate;

use super::choice::{PassArgs, parse_command, parse_seconds};
use super::interrupt::Interrupt;
use crate::config::Config;
use crate::diagnostic::{eprint_bytes, indented};
use crate::error::{Error, Result};
use crate::files::{Claims, Input, Output};
use crate::isolate::{Goal, Reduction, Tester, Watcher};
use crate::observe::Timings;
use crate::pipeline::{Format, Job, Reading, Threads};

/// The least time between two lines of progress, with and without a smaller module to tell of.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(10)];

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file of IR or bitcode, or `-` for standard input
    input: PathBuf,

    /// Gets a file's path as its last argument, and exits with 0 if the file shows the fault
    /// [default: the pipeline fails as it does on the input]
    #[arg(long, value_name = "COMMAND", value_parser = parse_command, conflicts_with_all = PassArgs::FOR_PASSES_ONLY)]
    test: Option<String>,

    /// Give up on a candidate whose test takes longer [default: 10 times the first, or 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    test_timeout: Option<Duration>,

    /// Write to FILE, as bitcode if it ends in .bc [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write this form, whatever the output's name
    #[arg(long, value_name = "FORM")]
    emit: Option<Format>,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    choice: PassArgs,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let output = self.output.as_deref().map_or(Output::Stdout, Output::named);
        let job = Job::new(Input::named(&self.input), output, self.emit, None);
        job.refuse_terminal()?;
        let mut claims = Claims::default();
        claims.job(&job.input, &job.output)?;
        let (tester, goal, llvm) = self.tester(&job.input, &mut claims)?;

        self.threads.share_all();
        let reading = Reading {
            input: &job.input,
            llvm,
            writes_text: false,
            is_translated: false,
            threads: &self.threads,
            timings: &mut Timings::default(),
        };
        let read = reading.one_module()?;
        let console = Console {
            interrupt: Interrupt::catch()?,
            job: &job,
            start: Instant::now(),
            state: Mutex::default(),
        };
        let reduction = Reduction::new(&tester, &console, &job.input.name, read.format());
        let tests = reduction.run(Candidate::first(read.into_module()), goal, job.format);
        let finished = tests.and_then(|tests| console.finish(tests));
        finished.inspect(|()| console.interrupt.deliver())
    }

    /// What to run on each candidate, what that must do, and the LLVM that is asked for.
    fn tester(&self, input: &Input, claims: &mut Claims) -> Result<(Tester, Goal, Option<u32>)> {
        if let Some(test) = &self.test {
            claims.read(test.as_ref(), "the test")?;
            let limit = self.test_timeout.or(self.choice.timeout);
            return Ok((
                Tester::of_user(test, input, limit),
                Goal::Success,
                self.choice.llvm,
            ));
        }
        let config_file = self.choice.config_file()?;
        let config = Config::parse(config_file.as_ref())?;
        let chosen = self.choice.choose(&config, None)?;
        let program = std::env::current_exe()
            .map_err(|cause| Error::failure(format_args!("cannot find this program: {cause}")))?;
        let files = (config.path.iter().chain(&chosen.plugins.libraries)).chain([&program]);
        let mut files = files.map(PathBuf::as_path).chain(chosen.plan.files());
        files.try_for_each(|file| claims.read(file, "the pipeline's file"))?;
        // Each run is a process of its own, since a crash ends it.
        let start = ["run", "-j1", "-o", "/dev/null"].map(OsString::from);
        let arguments = start.into_iter().chain(self.choice.words()).collect();
        let tester = Tester::new(program.clone().into(), arguments, input, self.test_timeout);
        Ok((tester, Goal::SameFailure, chosen.settings.llvm))
    }
}

/// Shows the progress, and keeps the output up to date.
struct Console<'a> {
    interrupt: Interrupt,
    job: &'a Job,
    start: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The lines of the input, and of the best module.
    lines: Option<(usize, usize)>,
    /// When the last line of progress came, and the size in it.
    shown: (Duration, usize),
    /// The best module, for an output that can be written only once.
    pending: Option<Module>,
}

impl Console<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn finish(&self, tests: usize) -> Result<()> {
        let State { lines, pending, .. } = &*self.state();
        pending.iter().try_for_each(|best| self.job.write(best))?;
        if let Some((first, best)) = lines {
            let seconds = self.start.elapsed().as_secs_f64();
            let how = if self.is_interrupted() {
                "interrupted, with the best so far "
            } else {
                ""
            };
            let summary = format!(
                "{how}reduced from {first} lines to {best}, by {tests} tests in {seconds:.1} s\n"
            );
            eprint_bytes(summary.as_bytes());
        }
        Ok(())
    }
}

impl Watcher for Console<'_> {
    fn is_interrupted(&self) -> bool {
        self.interrupt.has_come()
    }

    fn note_failure(&self, message: &str) {
        eprint_bytes(format!("keeping this failure: {}\n", indented(message)).as_bytes());
    }

    fn note_step(&self, step: &str, tests: usize) {
        let (mut state, now) = (self.state(), self.start.elapsed());
        let (_, lines) = state.lines.unwrap_or_default();
        if now >= state.shown.0 + PAUSES[usize::from(lines == state.shown.1)] {
            state.shown = (now, lines);
            let seconds = now.as_secs();
            eprint_bytes(
                format!("{seconds:5} s {tests:6} tests {lines:8} lines  {step}\n").as_bytes(),
            );
        }
    }

    fn keep(&self, best: &Candidate) -> Result<()> {
        let (mut state, lines) = (self.state(), best.text.lines().count());
        state.lines = Some((state.lines.map_or(lines, |(first, _)| first), lines));
        if self.job.output.is_replaceable() {
            return self.job.write(&best.module);
        }
        state.pending = Some(best.module.clone());
        Ok(())
    }
}
