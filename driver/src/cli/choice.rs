//! The arguments that choose the passes and say what they are told, for each command that runs any.

use std::ffi::OsString;
use std::time::Duration;

use passmill_host::Settings;

use super::setup::{PluginArgs, Plugins};
use crate::config::{Config, ConfigFile, Name};
use crate::error::Result;
use crate::llvm;
use crate::pipeline::meaning::Check;
use crate::pipeline::{Choice, Plan, Prepared};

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

    /// Run each function that a pass changes, before and after, and fail if they differ
    #[arg(long)]
    pub(super) check_meaning: bool,

    /// The same with no line on how much was judged, for `passmill test`
    #[arg(long, hide = true)]
    check_meaning_quietly: bool,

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
        "check_meaning",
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
            check_meaning,
            check_meaning_quietly,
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
        words.extend(check_meaning.then(|| "--check-meaning".into()));
        words.extend(check_meaning_quietly.then(|| "--check-meaning-quietly".into()));
        words
    }

    /// Loads the plugins and checks the pipeline. `preferred` runs if the arguments name none.
    pub(super) fn choose(&self, config: &Config, preferred: Option<&str>) -> Result<Chosen> {
        let plugins = match self.is_bare {
            true => Plugins::built_in(None)?,
            false => self.plugins.load(config, self.timeout)?,
        };
        let names = |list: &String| {
            let names = list.split(',').map(str::trim).filter(|it| !it.is_empty());
            names.map(str::to_owned).collect()
        };
        let choice = Choice {
            pipeline: self.pipeline.as_deref().or(preferred).map(str::to_owned),
            passes: self.passes.as_ref().map(names),
            functions: self.functions.clone(),
            set: self.set.clone(),
            llvm: self.llvm,
            whole_program: self.whole_program,
            data_layout: self.data_layout.clone(),
            check: match (self.check_meaning, self.check_meaning_quietly) {
                (true, _) => Check::Aloud,
                (false, true) => Check::Quietly,
                (false, false) => Check::Off,
            },
        };
        let Prepared {
            plan,
            settings,
            layout,
        } = choice.prepare(config, &plugins.registry)?;
        Ok(Chosen {
            plugins,
            plan,
            settings,
            layout,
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
