//! `passmill run`.

mod paths;
mod targets;

use std::time::Duration;

use passmill_host::Settings;
use passmill_ir::data_layout::DataLayout;

use super::setup::PluginArgs;
use crate::config::{self, Config, ConfigFile, Name, Override, Patterns, Step};
use crate::error::{Error, Result};
use crate::files::Output;
use crate::llvm;
use crate::observe::{Journal, ObserveArgs};
use crate::pipeline::worker::{self, Parent};
use crate::pipeline::{Job, Mill, Plan, StopAfter, Threads};
use crate::process::{self, stdout};
use targets::TargetArgs;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    targets: TargetArgs,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten, next_help_heading = "Choosing passes")]
    plugins: PluginArgs,

    /// Run this pipeline of the configuration [default: default]
    #[arg(long, value_name = "NAME")]
    pipeline: Option<String>,

    /// Run these passes in place of a pipeline; '' runs none
    #[arg(long, value_name = "A,B", conflicts_with = "pipeline")]
    passes: Option<String>,

    /// Select only the functions that match, as in 'main,hot_*,!*.cold'; may be repeated
    #[arg(long, value_name = "PATTERNS")]
    functions: Vec<String>,

    /// Set an option of a pass; may be repeated
    #[arg(long, value_name = "PASS.KEY=VALUE")]
    set: Vec<String>,

    /// Write the module as it is after this pass, or after its Nth run
    #[arg(long, value_name = "PASS[:N]")]
    stop_after: Option<StopAfter>,

    /// Fail if one run of a pass, or loading a plugin, takes longer
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,

    /// The major version of the LLVM that reads the output [default: the input's]
    #[arg(long, value_name = "N", value_parser = llvm::parse_version, help_heading = "Facts about the input")]
    llvm: Option<u32>,

    /// Whether no other module calls into this one [default: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = "Facts about the input")]
    whole_program: Option<bool>,

    /// The layout to assume for a module that states none
    #[arg(long, value_name = "LAYOUT", help_heading = "Facts about the input")]
    data_layout: Option<String>,

    #[command(flatten)]
    observe: ObserveArgs,

    // A bridge that has been built goes on using these three with later releases.
    /// Run for the bridge: inside a compiler, on one source file
    #[arg(long, hide = true)]
    bridge: bool,

    /// Only print where in the optimiser the bridge is to run
    #[arg(long, hide = true)]
    bridge_position: bool,

    /// Write an empty output if no pass has changed the module
    #[arg(long, hide = true, requires = "bridge")]
    empty_if_unchanged: bool,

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
            (None, ConfigFile::find(self.plugins.config.as_deref())?)
        };
        let config = Config::parse(config_file.as_ref())?;
        if (self.bridge || self.bridge_position) && config.path.is_none() {
            let help = format!(
                "set {}, or put {} in the folder where the compiler runs",
                config::VARIABLE,
                config::FILE_NAME
            );
            return Err(Error::usage("the passmill bridge has found no configuration").help(help));
        }
        if self.bridge_position {
            let output = self.targets.only_output().unwrap_or(Output::Stdout);
            return output.write(|file| writeln!(file, "{}", config.bridge.position.name()));
        }
        self.prepare_process()?;
        let overrides: Vec<_> = self
            .set
            .iter()
            .map(|set| Override::parse(set))
            .collect::<Result<_>>()?;
        let plugins = self.plugins.load(&config, self.timeout)?;
        let plan = Plan::new(
            &self.selected_steps(&config)?,
            &config,
            &overrides,
            &plugins.registry,
        )?;
        let stop = self.stop_after.as_ref();
        let stop = stop
            .map(|flag| flag.find(&plan, &plugins.registry))
            .transpose()?;

        let layout = self
            .data_layout
            .as_deref()
            .map(Name::argument)
            .or(config.data_layout.clone());
        let mill = Mill {
            plan: &plan,
            timeout: self.timeout,
            settings: self.settings(&config, layout.as_ref())?,
            assumed_layout: layout.as_ref().map(|layout| layout.text.as_str()),
            stop: stop.as_ref(),
            threads: &self.threads,
            observe: &self.observe,
            empty_if_unchanged: self.empty_if_unchanged,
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

    /// What must be done before any plugin is loaded.
    fn prepare_process(&self) -> Result<()> {
        process::allow_mapping();
        stdout::flush_each_line();
        let side_outputs = self.side_outputs().into_iter().map(|(_, output)| output);
        let mut outputs = side_outputs.chain(self.targets.only_output());
        // Under the bridge, standard output is the compiler's.
        if self.bridge || outputs.any(|output| output.is_stdout()) {
            stdout::reserve().map_err(|cause| {
                Error::failure(format_args!("cannot use standard output: {cause}"))
            })?;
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
        if !self.bridge || tracing::enabled!(tracing::Level::INFO) {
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

    /// The steps to run, limited to `--functions`.
    fn selected_steps(&self, config: &Config) -> Result<Vec<Step>> {
        let mut steps = self.steps(config)?;
        if !self.functions.is_empty() {
            let patterns = Patterns::from_arguments(&self.functions)?;
            for step in &mut steps {
                step.conditions.functions = Some(patterns.clone());
            }
        }
        Ok(steps)
    }

    /// What `--passes`, `--pipeline` or the configuration says to run.
    fn steps(&self, config: &Config) -> Result<Vec<Step>> {
        if let Some(passes) = &self.passes {
            let names = passes
                .split(',')
                .map(str::trim)
                .filter(|name| !name.is_empty());
            return Ok(names
                .map(|name| Step::plain(Name::argument(name)))
                .collect());
        }
        let Some(path) = &config.path else {
            let error = Error::usage(format_args!(
                "there is no {} here to say which passes to run",
                config::FILE_NAME
            ));
            return Err(error.help(
                "name them with `--passes A,B` (see `passmill list`), or give `--config FILE`",
            ));
        };
        let named =
            self.pipeline
                .as_deref()
                .or(config.bridge.pipeline.as_deref().filter(|_| self.bridge));
        let name = named.unwrap_or(config::DEFAULT_PIPELINE);
        let names = config.pipelines.iter().map(|pipeline| &pipeline.name.text);
        match (names.clone().position(|known| known == name), named) {
            (Some(index), _) => Ok(vec![Step::including(Name::argument(name), index)]),
            (None, Some(_)) => Err(Name::argument(name).unknown("pipeline", names)),
            (None, None) => Err(Error::usage(format_args!(
                "{} has no [pipeline.{name}]",
                path.display()
            ))
            .help("add one, or choose with `--pipeline NAME` or `--passes A,B`")),
        }
    }

    fn settings(&self, config: &Config, layout: Option<&Name>) -> Result<Settings> {
        let parse = |layout: &Name| {
            DataLayout::parse(layout.text.as_bytes()).map_err(|cause| layout.span.error(cause))
        };
        Ok(Settings {
            llvm: self.llvm.or(config.llvm),
            reader: self.llvm.or(config.llvm),
            whole_program: self.whole_program.or(config.whole_program).unwrap_or(false),
            data_layout: layout.map(parse).transpose()?,
            remarks_wanted: self.observe.wants_remarks(),
            parallel: false,
        })
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds: &f64| *seconds > 0.0 && *seconds <= 1e9);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a positive number of seconds")
}
