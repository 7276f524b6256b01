//! One input's way to its output: read, verify, each pass, write.

use std::fmt::{self, Display};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use passmill_host::{Session, Settings};
use passmill_ir::Module;

use super::encode::{drop_invalid_debug_info, encode, warn_of_lost_summary};
use super::read::Read;
use super::runner::Runner;
use super::selection::Selection;
use super::translation::{self, Translation};
use super::{Actor, Plan, Ran, Reading, Stop, Threads};
use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result};
use crate::files::{Care, Input, Output, create_folder};
use crate::observe::{DumpFolder, Journal, ObserveArgs, Observer};
use crate::process::stdout;

/// How the names end of files that no tool expects to be text.
const BINARY_EXTENSIONS: [&str; 7] = ["o", "obj", "a", "lib", "rlib", "so", "spv"];

/// The form of an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Format {
    /// Text
    Ll,
    /// Bitcode
    Bc,
}

impl Format {
    /// How the names of such files end.
    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Ll => "ll",
            Self::Bc => "bc",
        }
    }
}

/// An input, and where its result goes.
pub(crate) struct Job {
    pub(crate) input: Input,
    pub(crate) output: Output,
    pub(crate) format: Format,
    /// Its path below `--out-dir` and `--dump-dir`, if it is part of a batch.
    pub(crate) relative_path: Option<PathBuf>,
    /// What was seen, once the job has run.
    pub(crate) journal: OnceLock<Journal>,
}

impl Job {
    /// Without `emit`, the name of the output decides its form.
    pub(crate) fn new(
        input: Input,
        output: Output,
        emit: Option<Format>,
        relative_path: Option<PathBuf>,
    ) -> Self {
        let extension = output.path().and_then(Path::extension).unwrap_or_default();
        let format = emit.unwrap_or_else(|| {
            if BINARY_EXTENSIONS.iter().any(|known| extension == *known) {
                Diagnostic::warning("this output is written as text IR, whatever its name")
                    .at(Place::file(&output))
                    .help("give `--emit bc` for bitcode, as in an LTO object, or `--emit ll`")
                    .emit();
            }
            if extension == "bc" {
                Format::Bc
            } else {
                Format::Ll
            }
        });
        Self {
            input,
            output,
            format,
            relative_path,
            journal: OnceLock::new(),
        }
    }

    /// Fails if bitcode would go to a terminal.
    pub(crate) fn refuse_terminal(&self) -> Result<()> {
        let is_shown =
            self.output.path().is_none() && stdout::open().is_ok_and(|it| it.is_terminal());
        match self.format == Format::Bc && is_shown {
            true => Err(Error::usage("bitcode is not written to a terminal").help("add `-o FILE`")),
            false => Ok(()),
        }
    }

    /// Stores the result.
    pub(crate) fn write(&self, module: &Module) -> Result<()> {
        if let (Some(_), Some(folder)) = (
            &self.relative_path,
            self.output.path().and_then(|path| path.parent()),
        ) {
            create_folder(folder)?;
        }
        let write_text =
            |to: &mut (dyn std::io::Write + Send)| passmill_ir::text::write(module, to);
        let care = Care {
            is_precious: self.input.may_be_lost_to(&self.output),
            ..Care::default()
        };
        if self.format == Format::Ll {
            warn_of_lost_summary(module, &self.input.name);
            return self.output.write_with(care, write_text);
        }
        let bitcode = encode(module, &self.output.to_string())?;
        self.output.write_with(care, |file| bitcode.write_to(file))
    }
}

impl Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.input.fmt(f)
    }
}

/// What all jobs of a run share.
pub(crate) struct Mill<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) settings: Settings,
    /// How long one pass may take.
    pub(crate) timeout: Option<Duration>,
    /// The text of the layout in `settings`.
    pub(crate) assumed_layout: Option<&'a str>,
    pub(crate) stop: Option<&'a Stop>,
    pub(crate) threads: &'a Threads,
    pub(crate) observe: &'a ObserveArgs,
    /// The bridge has no use for a module that no pass has changed.
    pub(crate) empty_if_unchanged: bool,
    /// The LLVM that the module is translated for after the passes.
    pub(crate) translate_to: Option<u32>,
}

impl Mill<'_> {
    /// Does a job. The session is given back because freeing it takes time that the last job of a
    /// process can save.
    pub(crate) fn process(&self, job: &Job) -> Result<Session> {
        let _span = tracing::info_span!("module", input = job.input.name).entered();
        let mut observer = Observer::new(self.observe, &job.input);
        let result = self.transform(job, &mut observer);
        job.journal
            .get_or_init(|| observer.finish(result.as_ref().err()));
        result
    }

    /// Where the dumps of a job go, if they are asked for.
    pub(crate) fn dump_folder(&self, job: &Job) -> Option<DumpFolder> {
        let passes = self.plan.actors().map(Actor::name);
        let passes = passes.chain(self.translate_to.map(|_| translation::NAME));
        self.observe
            .dump_folder(job.relative_path.as_deref(), passes)
    }

    fn transform(&self, job: &Job, observer: &mut Observer<'_>) -> Result<Session> {
        if let Some(folder) = self.dump_folder(job) {
            observer.dump_to(folder)?;
        }
        let mut read = Reading {
            input: &job.input,
            llvm: self.settings.llvm,
            writes_text: job.format == Format::Ll && self.translate_to.is_none(),
            is_translated: self.translate_to.is_some(),
            threads: self.threads,
            timings: &mut observer.journal.timings,
        }
        .one_module()?;
        if self.empty_if_unchanged {
            // The compiler that reads the result makes a new summary.
            read.module.drop_stale_records();
        }
        observer.start(&read.module, read.text.as_deref())?;
        // Only a refusal to translate has more use for it.
        let text = read.text.take().filter(|_| self.translate_to.is_some());
        let is_parallel = read.is_parallel;
        let had_invalid_debug_info = read.excuses.covers_debug_info();

        let (mut session, runs) = self.run_plan(read, &job.input, self.stop, observer)?;
        if !runs.iter().any(|ran| ran.has_changed) && self.empty_if_unchanged {
            return job.output.write(|_| Ok(())).map(|()| session);
        }
        if let Some(target) = self.translate_to {
            let translation = Translation {
                input: &job.input.name,
                text: text.as_deref(),
                target,
                is_parallel,
            };
            translation.run(session.module_mut(), observer)?;
        }
        if had_invalid_debug_info && job.format == Format::Bc {
            drop_invalid_debug_info(session.module_mut());
        }

        let write = || job.write(session.module());
        observer.journal.timings.time("write output", write)?;
        Ok(session)
    }

    /// Runs the plan on what was read of `input`.
    pub(super) fn run_plan(
        &self,
        read: Read,
        input: &Input,
        stop: Option<&Stop>,
        observer: &mut Observer<'_>,
    ) -> Result<(Session, Vec<Ran>)> {
        let settings = Settings {
            llvm: self.settings.llvm.or(read.bitcode_llvm),
            // A translation keeps to the layout that the module states.
            reader: self.settings.reader.filter(|_| self.translate_to.is_none()),
            parallel: read.is_parallel,
            ..self.settings.clone()
        };
        let mut session = Session::new(read.module, settings.clone());
        let runner = Runner {
            plan: self.plan,
            input: &input.name,
            settings,
            timeout: self.timeout,
            assumed_layout: self.assumed_layout,
            excuses: read.excuses,
            selection: Selection::new(&input.name, observer.is_silent()),
            stop,
            observer,
            runs_towards_stop: 0,
            runs: Vec::new(),
        };
        let runs = runner.run(&mut session)?;
        Ok((session, runs))
    }
}
