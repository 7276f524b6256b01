//! The arguments that choose the passes and say what they are told, for each command that runs any.

use std::ffi::OsString;
use std::time::Duration;

use passmill_host::Settings;
use passmill_ir::data_layout::DataLayout;

use super::setup::{PluginArgs, Plugins};
use crate::config::{self, Config, ConfigFile, Name, Override, Patterns, Step};
use crate::error::{Error, Result};
use crate::llvm;
use crate::pipeline::Plan;

#[derive(clap::Args, Default)]
pub(super) struct PassArgs {
    #[command(flatten, next_help_heading = "Choosing passes")]
    pub(super) plugins: PluginArgs,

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

    /// Fail if one run of a pass, or loading a plugin, takes longer
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub(super) timeout: Option<Duration>,

    /// The major version of the LLVM that reads what the passes leave [default: the input's]
    #[arg(long, value_name = "N", value_parser = llvm::parse_version, help_heading = "Facts about the input")]
    pub(super) llvm: Option<u32>,

    /// Whether no other module calls into this one [default: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = "Facts about the input")]
    whole_program: Option<bool>,

    /// The layout to assume for a module that states none
    #[arg(long, value_name = "LAYOUT", help_heading = "Facts about the input")]
    data_layout: Option<String>,

    /// Neither a configuration nor the environment is to be heeded.
    #[arg(skip)]
    is_bare: bool,
}

/// What the arguments and the configuration come to.
pub(super) struct Chosen {
    pub(super) plugins: Plugins,
    pub(super) plan: Plan,
    pub(super) settings: Settings,
    /// The text of the layout in `settings`.
    pub(super) layout: Option<Name>,
}

impl PassArgs {
    /// No passes, for the input of this LLVM.
    pub(super) fn none(llvm: Option<u32>) -> Self {
        Self {
            passes: Some(String::new()),
            llvm,
            is_bare: true,
            ..Self::default()
        }
    }

    pub(super) fn config_file(&self) -> Result<Option<ConfigFile>> {
        match self.is_bare {
            true => Ok(None),
            false => ConfigFile::find(self.plugins.config.as_deref()),
        }
    }

    /// The arguments that mean nothing where no pass runs.
    pub(super) const FOR_PASSES_ONLY: &[&str] = &[
        "config",
        "plugins",
        "pipeline",
        "passes",
        "functions",
        "set",
        "whole_program",
        "data_layout",
    ];

    /// The arguments again, for `passmill run`.
    pub(super) fn words(&self) -> Vec<OsString> {
        let Self {
            plugins: PluginArgs { config, plugins },
            pipeline,
            passes,
            functions,
            set,
            timeout,
            llvm,
            whole_program,
            data_layout,
            is_bare: _,
        } = self;
        let mut words = Vec::new();
        let mut add = |flag: &str, value: OsString| {
            // Only so can a value start with a hyphen.
            match value.as_encoded_bytes().starts_with(b"-") {
                true => words.push([flag.as_ref(), &*value].join("=".as_ref())),
                false => words.extend([flag.into(), value]),
            }
        };
        config.iter().for_each(|it| add("--config", it.into()));
        plugins.iter().for_each(|it| add("--plugin", it.into()));
        pipeline.iter().for_each(|it| add("--pipeline", it.into()));
        passes.iter().for_each(|it| add("--passes", it.into()));
        functions
            .iter()
            .for_each(|it| add("--functions", it.into()));
        set.iter().for_each(|it| add("--set", it.into()));
        (timeout.iter()).for_each(|it| add("--timeout", it.as_secs_f64().to_string().into()));
        llvm.iter()
            .for_each(|it| add("--llvm", it.to_string().into()));
        data_layout
            .iter()
            .for_each(|it| add("--data-layout", it.into()));
        words.extend(whole_program.map(|it| format!("--whole-program={it}").into()));
        words
    }

    /// Loads the plugins and checks the pipeline. `preferred` runs if the arguments name none.
    pub(super) fn choose(&self, config: &Config, preferred: Option<&str>) -> Result<Chosen> {
        let overrides = self.set.iter().map(|set| Override::parse(set));
        let overrides: Vec<_> = overrides.collect::<Result<_>>()?;
        let plugins = match self.is_bare {
            true => Plugins::built_in(None)?,
            false => self.plugins.load(config, self.timeout)?,
        };
        let steps = self.selected_steps(config, preferred)?;
        let layout = self.data_layout.as_deref().map(Name::argument);
        let layout = layout.or(config.data_layout.clone());
        Ok(Chosen {
            plan: Plan::new(&steps, config, &overrides, &plugins.registry)?,
            settings: self.settings(config, layout.as_ref())?,
            plugins,
            layout,
        })
    }

    /// The steps to run, limited to `--functions`.
    fn selected_steps(&self, config: &Config, preferred: Option<&str>) -> Result<Vec<Step>> {
        let mut steps = self.steps(config, preferred)?;
        if !self.functions.is_empty() {
            let patterns = Patterns::from_arguments(&self.functions)?;
            for step in &mut steps {
                step.conditions.functions = Some(patterns.clone());
            }
        }
        Ok(steps)
    }

    /// What `--passes`, `--pipeline` or the configuration says to run.
    fn steps(&self, config: &Config, preferred: Option<&str>) -> Result<Vec<Step>> {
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
        let named = self.pipeline.as_deref().or(preferred);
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
            remarks_wanted: false,
            parallel: false,
        })
    }
}

pub(super) fn parse_command(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("expected a command"),
        _ => Ok(text.to_owned()),
    }
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds: &f64| *seconds > 0.0 && *seconds <= 1e9);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a positive number of seconds")
}
