//! The calls of the library.

use std::sync::Arc;
use std::{fmt, mem};

use passmill_host::Settings;

use super::error::reporting;
use super::plans::Plans;
use super::workers::Workers;
use super::{Builder, Error, Input, Options, Report};
use crate::config::Config;
use crate::error;
use crate::files::Output;
use crate::observe::{ObserveArgs, Timings};
use crate::pipeline::{self, Choice, Job, Linking, Prepared, Reading, Threads};
use crate::plugin::Registry;

/// A configuration and its plugins, ready to work on any number of modules at once.
pub struct Mill {
    loaded: Loaded,
    plans: Plans,
    workers: Workers,
}

#[derive(Default)]
pub(super) struct Loaded {
    pub(super) config: Config,
    pub(super) registry: Registry,
}

impl Mill {
    /// Starts with the built-in passes and no configuration.
    pub fn builder() -> Builder {
        Builder::default()
    }

    pub(super) fn new(loaded: Loaded, workers: Workers) -> Self {
        Self {
            loaded,
            plans: Plans::default(),
            workers,
        }
    }

    /// Reads and verifies a module, runs passes on it, translates it if asked, and writes it.
    ///
    /// Passes read their options, and files that those name, on the first run that has them. Later
    /// runs with equal options share those instances.
    pub fn run<'a>(&self, input: impl Into<Input<'a>>, options: &Options) -> Result<Report, Error> {
        let (input, Loaded { config, registry }) = (input.into(), &self.loaded);
        self.call(&[input], options, |report| {
            let prepare = || options.choice.prepare(config, registry);
            let prepared = self.plans.get_or_prepare(&options.choice, prepare)?;
            let translate_to = options.translate_to.or(config.translate_to);
            process(input, &prepared, translate_to, options, report)
        })
    }

    /// Translates a module for the major version `to` of LLVM. The configuration does not count,
    /// and of the options only `llvm`, `format` and `remarks`.
    pub fn translate<'a>(
        &self,
        input: impl Into<Input<'a>>,
        to: u32,
        options: &Options,
    ) -> Result<Report, Error> {
        let (input, options) = (input.into(), &options.clone().translate_to(to));
        self.call(&[input], options, |report| {
            let no_passes = Choice {
                passes: Some(Vec::new()),
                llvm: options.choice.llvm,
                ..Choice::default()
            };
            let prepared = no_passes.prepare(&Config::default(), &self.loaded.registry)?;
            process(input, &prepared, Some(to), options, report)
        })
    }

    /// Checks each module of an input, which may be an archive or an object with bitcode. The
    /// configuration does not count, and of the options only `llvm`.
    pub fn verify<'a>(
        &self,
        input: impl Into<Input<'a>>,
        options: &Options,
    ) -> Result<Report, Error> {
        let input = input.into();
        self.call(&[input], options, |_| {
            let reading = Reading {
                input: &input.lower(),
                llvm: options.choice.llvm,
                writes_text: false,
                is_translated: false,
                threads: &Threads::default(),
                timings: &mut Timings::default(),
            };
            reading.each_module().map(drop)
        })
    }

    /// Links the other inputs into the first, whose LLVM and format the output has. The
    /// configuration does not count, and of the options only `llvm`, `format` and `only_needed`.
    pub fn link<'a>(
        &self,
        inputs: impl IntoIterator<Item = impl Into<Input<'a>>>,
        options: &Options,
    ) -> Result<Report, Error> {
        let inputs: Vec<Input<'_>> = inputs.into_iter().map(Into::into).collect();
        self.call(&inputs, options, |report| {
            let (&first, rest) = (inputs.split_first())
                .ok_or_else(|| error::Error::usage("there is no input to link"))?;
            let job = job(first, options);
            let rest = rest.iter().map(|input| input.lower());
            let all: Vec<_> = [job.input.clone()].into_iter().chain(rest).collect();
            let linking = Linking {
                llvm: options.choice.llvm,
                only_needed: options.only_needed,
                threads: &Threads::default(),
            };
            job.write(&linking.run(&all, &job)?)?;
            conclude(job, report);
            Ok(())
        })
    }

    fn call(
        &self,
        inputs: &[Input<'_>],
        options: &Options,
        work: impl FnOnce(&mut Report) -> error::Result<()> + Send,
    ) -> Result<Report, Error> {
        options.check_versions().map_err(Error::early)?;
        let size = inputs.iter().map(|input| input.bytes.len()).sum();
        let result = self.workers.run(size, || reporting(work));
        result.map_err(Error::early)?.map(|((), report)| report)
    }
}

fn process(
    input: Input<'_>,
    prepared: &Prepared,
    translate_to: Option<u32>,
    options: &Options,
    report: &mut Report,
) -> error::Result<()> {
    let mill = pipeline::Mill {
        plan: &prepared.plan,
        settings: Settings {
            remarks_wanted: options.remarks,
            ..prepared.settings.clone()
        },
        timeout: None,
        assumed_layout: prepared.layout.as_ref().map(|layout| layout.text.as_str()),
        stop: None,
        threads: &Threads::default(),
        observe: &ObserveArgs::gathering(options.remarks),
        empty_if_unchanged: false,
        translate_to,
    };
    let job = job(input, options);
    let result = mill.process(&job).map(drop);
    conclude(job, report);
    result
}

fn job(input: Input<'_>, options: &Options) -> Job {
    let (output, format) = (Output::Memory(Arc::default()), options.format_for(input));
    Job::new(input.lower(), output, Some(format), None)
}

/// Moves what a job has made and seen to the report.
fn conclude(job: Job, report: &mut Report) {
    if let Output::Memory(place) = job.output {
        let output = Arc::into_inner(place).and_then(|place| place.into_inner());
        report.output = output.unwrap_or_default();
    }
    if let Some(journal) = job.journal.into_inner() {
        journal.mention_optnone();
        report.add_journal(journal);
    }
}

impl Drop for Mill {
    fn drop(&mut self) {
        // Plugins free their instances. If no stack can be had, they do it on the caller's.
        let parts = (mem::take(&mut self.plans), mem::take(&mut self.loaded));
        let _ = self.workers.run_alone(|| drop(parts));
    }
}

impl fmt::Debug for Mill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mill")
            .field("config", &self.loaded.config.path)
            .finish_non_exhaustive()
    }
}
