//! `passmill run`.

mod bridge;
mod paths;
mod targets;
pub(super) mod translate;

use super::choice::{Chosen, PassArgs};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::files::Output;
use crate::observe::{Journal, ObserveArgs};
use crate::pipeline::worker::{self, Parent};
use crate::pipeline::{Job, Mill, StopArgs, Threads};
use crate::process::{self, stdout};
use bridge::BridgeArgs;
pub(super) use bridge::BuildFlags;
use targets::TargetArgs;

#[derive(clap::Args)]
#[command(mut_arg("inputs", |it| it.required(false).required_unless_present_any(BridgeArgs::QUESTIONS)))]
pub(super) struct Args {
    #[command(flatten)]
    targets: TargetArgs,

    /// After the passes, translate the module for this major version of LLVM
    #[arg(long, value_name = "N", value_parser = crate::llvm::parse_target)]
    translate_to: Option<u32>,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    choice: PassArgs,

    #[command(flatten)]
    stop: StopArgs,

    #[command(flatten)]
    observe: ObserveArgs,

    #[command(flatten)]
    bridge: BridgeArgs,

    /// Do jobs of a batch for the passmill that started this one
    #[arg(long, hide = true)]
    worker: bool,
}

impl Args {
    pub(super) fn execute(mut self) -> Result<()> {
        let (parent, config_file) = if self.worker {
            let (parent, briefing) = Parent::connect()?;
            self.threads = briefing.threads;
            (Some(parent), briefing.config)
        } else {
            (None, self.choice.config_file()?)
        };
        let config = Config::parse(config_file.as_ref())?;
        let output = self.targets.only_output().unwrap_or(Output::Stdout);
        if self
            .bridge
            .answer(&config, &self.targets.input_name(), &output)?
        {
            return Ok(());
        }
        if self.bridge.is_on {
            self.take_build_flags()?;
        }
        self.prepare_process()?;
        let pipeline = self.bridge.pipeline(&config);
        let Chosen {
            plugins,
            plan,
            mut settings,
            layout,
        } = self.choice.choose(&config, pipeline)?;
        settings.remarks_wanted = self.observe.wants_remarks();
        // A compiler reads back what the bridge writes.
        let translate_to =
            (self.translate_to.or(config.translate_to)).filter(|_| !self.bridge.is_on);
        let stop = self.stop.find(&plan, &plugins.registry)?;
        let mill = Mill {
            plan: &plan,
            timeout: self.choice.timeout,
            settings,
            assumed_layout: layout.as_ref().map(|layout| layout.text.as_str()),
            stop: stop.as_ref(),
            threads: &self.threads,
            observe: &self.observe,
            empty_if_unchanged: self.bridge.empty_if_unchanged,
            translate_to,
        };
        if let Some(parent) = parent {
            return parent.serve(&mill);
        }
        let jobs = self.targets.jobs(self.observe.dump_dir.as_deref())?;
        let config_path = config.path.into_iter().map(|it| ("the configuration", it));
        let libraries = plugins.libraries.into_iter().map(|it| ("the plugin", it));
        // The program counts too: it holds the built-in passes.
        let program = std::env::current_exe().map(|it| ("the program", it));
        let files = plan.files().map(|it| ("a pass's file", it.to_owned()));
        let read = config_path.chain(libraries).chain(files).chain(program);
        let (roles, shared): (Vec<_>, Vec<_>) = read.unzip();
        paths::check(
            &mill,
            &jobs,
            roles.into_iter().zip(&shared),
            &self.side_outputs(),
        )?;
        self.targets.write_depfile(&jobs, &shared)?;
        let result = match &jobs[..] {
            // The process is about to end, which frees the module faster.
            [job] => process::work_on(&job.input.name, || mill.process(job)).map(std::mem::forget),
            _ => worker::delegate(&jobs, &self.threads, config_file),
        };
        self.conclude(jobs, result)
    }

    /// Does as the environment asks for the whole of a build.
    fn take_build_flags(&mut self) -> Result<()> {
        let flags = BuildFlags::of_environment()?;
        (self.choice.check_meaning, self.choice.timeout) = (flags.check_meaning, flags.timeout);
        self.observe = flags.observe;
        (self.observe).set_apart(&self.targets.input_name(), self.bridge.place())
    }

    /// What must be done before any plugin is loaded.
    fn prepare_process(&self) -> Result<()> {
        process::allow_mapping();
        stdout::flush_each_line();
        let side_outputs = self.side_outputs().into_iter().map(|(_, output)| output);
        let mut outputs = side_outputs.chain(self.targets.only_output());
        // Under the bridge, standard output is the compiler's.
        if self.bridge.is_on || outputs.any(|output| output.is_stdout()) {
            stdout::reserve().map_err(Error::stdout)?;
        }
        Ok(())
    }

    /// The files that are written besides IR, each with its flag.
    fn side_outputs(&self) -> Vec<(&'static str, Output)> {
        let depfile = self.targets.depfile().map(|output| ("--depfile", output));
        self.observe.outputs().chain(depfile).collect()
    }

    /// Shows what was seen of the `jobs`, whatever their `result`.
    fn conclude(&self, jobs: Vec<Job>, result: Result<()>) -> Result<()> {
        let mut journal = Journal::default();
        jobs.into_iter()
            .filter_map(|job| job.journal.into_inner())
            .for_each(|one| journal.append(one));
        // Under the bridge it would be said of every file of a debug build.
        if !self.bridge.is_on || tracing::enabled!(tracing::Level::INFO) {
            journal.mention_optnone();
        }
        match (journal.show(&self.observe), result) {
            (Err(unshown), Err(failure)) => {
                unshown.emit();
                Err(failure)
            }
            (shown, result) => result.and(shown),
        }
    }
}
