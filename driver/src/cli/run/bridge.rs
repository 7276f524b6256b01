//! The hidden flags by which the bridge and the launchers run a pipeline inside a build.
//!
//! A bridge that has been built goes on using them with later releases.

use std::env;

use clap::Parser;

use crate::cli::choice::parse_seconds;
use crate::config::{Config, Position};
use crate::error::{Error, Result};
use crate::files::Output;
use crate::launch::{FLAGS_VARIABLE, LAUNCHED_VARIABLE, require_config, warn_of_no_link};
use crate::observe::ObserveArgs;

#[derive(clap::Args, Default)]
pub(super) struct BridgeArgs {
    /// Run inside a build, on one source file
    #[arg(id = "bridge", long = "bridge", hide = true)]
    pub(super) is_on: bool,

    /// Run the pipeline that the configuration has for this position
    #[arg(long, hide = true, requires = "bridge", conflicts_with = "pipeline")]
    position: Option<Position>,

    /// Only print the positions that have a pipeline
    #[arg(long, hide = true)]
    bridge_positions: bool,

    /// No link will see the IR of this input
    #[arg(long, hide = true, requires = "bridge_positions")]
    without_lto: bool,

    /// Only print the one position, for a bridge of the first release
    #[arg(long, hide = true)]
    bridge_position: bool,

    /// Write an empty output if no pass has changed the module
    #[arg(long, hide = true, requires = "bridge")]
    pub(super) empty_if_unchanged: bool,
}

/// What the environment may add to each run in a build.
#[derive(Parser)]
#[command(name = FLAGS_VARIABLE, no_binary_name = true, disable_help_flag = true)]
pub(in crate::cli) struct BuildFlags {
    #[command(flatten)]
    pub(super) observe: ObserveArgs,

    #[arg(long)]
    pub(super) check_meaning: bool,

    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub(super) timeout: Option<std::time::Duration>,
}

impl BuildFlags {
    pub(in crate::cli) fn of_environment() -> Result<Self> {
        let wrong = |why: &str| Error::usage(format_args!("{FLAGS_VARIABLE}: {why}"));
        let text = env::var_os(FLAGS_VARIABLE).unwrap_or_default();
        let words = text.to_str().and_then(shlex::split);
        let words = words.ok_or_else(|| wrong("expected UTF-8, with each quote closed"))?;
        Self::try_parse_from(words).map_err(|error| {
            let text = error.to_string();
            let first_line = text.lines().next().unwrap_or_default();
            wrong(first_line.trim_start_matches("error: ")).help(
                "it takes `--check-meaning`, `--timeout`, and the flags of `passmill run` for \
                 seeing what passes do",
            )
        })
    }
}

impl BridgeArgs {
    /// The flags that need no input.
    pub(super) const QUESTIONS: [&str; 2] = ["bridge_position", "bridge_positions"];

    /// Answers a question of the bridge, and says whether there was one.
    pub(super) fn answer(&self, config: &Config, input: &str, output: &Output) -> Result<bool> {
        let is_asked = self.bridge_position || self.bridge_positions;
        if self.is_on || is_asked {
            require_config(config)?;
        }
        if !is_asked {
            return Ok(false);
        }
        let positions: Vec<_> = if env::var_os(LAUNCHED_VARIABLE).is_some() {
            Vec::new()
        } else if self.bridge_positions {
            config.bridge.positions().collect()
        } else {
            let too_old = || {
                Error::usage("this bridge knows only `position = \"start\"` and `\"end\"`")
                    .help("run `passmill bridge` again")
            };
            vec![config.bridge.plain_position().ok_or_else(too_old)?]
        };
        if self.without_lto && positions.contains(&Position::Link) {
            warn_of_no_link(input, "compile and link with `-flto` or `-flto=thin`");
        }
        let names: Vec<_> = positions.into_iter().map(Position::name).collect();
        // To the first release's bridge, an empty answer is none.
        let line = if names.is_empty() {
            "nowhere".to_owned()
        } else {
            names.join(" ")
        };
        output.write(|file| writeln!(file, "{line}")).map(|()| true)
    }

    /// The pipeline that runs unless `--pipeline` names one.
    pub(super) fn pipeline<'a>(&self, config: &'a Config) -> Option<&'a str> {
        match self.position {
            Some(position) => config.bridge.pipeline_at(position),
            None => config.bridge.pipeline.as_deref().filter(|_| self.is_on),
        }
    }

    /// What the names of dumps call this run's place in the build.
    pub(super) fn place(&self) -> &'static str {
        self.position.map_or("passmill", Position::name)
    }
}
