//! `--stop-after`, and the limits of the run that it names.

use std::num::NonZeroUsize;
use std::str::FromStr;

use passmill_host::Limit;

use super::actor::OPT;
use super::{Actor, Plan, find_pass};
use crate::config::Name;
use crate::diagnostic::{Diagnostic, Place, suggest};
use crate::error::{Error, Result};
use crate::plugin::{Registry, Scope};

#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Stopping early"))]
pub(crate) struct StopArgs {
    /// Write the module as it is after this pass, or after its Nth run
    #[cfg_attr(feature = "cli", arg(long, value_name = "PASS[:N]"))]
    stop_after: Option<StopAfter>,

    /// Let that run select only the module's first N defined functions
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", requires = "stop_after"))]
    function_limit: Option<usize>,

    /// Let that run make only N rewrites; a function pass, in the last of those functions
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", requires = "stop_after"))]
    rewrite_limit: Option<u64>,
}

/// The value of the flag: `PASS`, or `PASS:N` for its Nth run.
#[derive(Clone, Debug)]
struct StopAfter {
    name: String,
    run: NonZeroUsize,
}

/// The run of a pass after which a plan ends.
#[derive(Clone, Debug)]
pub(crate) struct Stop {
    flag: StopAfter,
    actor: Actor,
    limit: Limit,
}

impl FromStr for StopAfter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, run) = text
            .rsplit_once(':')
            .filter(|(_, run)| !run.contains('/'))
            .unwrap_or((text, "1"));
        let run = run
            .parse()
            .map_err(|_| "expected PASS, or PASS:N with N from 1")?;
        Ok(Self {
            name: name.to_owned(),
            run,
        })
    }
}

impl StopArgs {
    /// Finds the pass, which must be part of `plan`.
    pub(crate) fn find(&self, plan: &Plan, registry: &Registry) -> Result<Option<Stop>> {
        let Some(flag) = self.stop_after.clone() else {
            return Ok(None);
        };
        let is_planned = |actor: Actor| plan.actors().any(|it| it.id() == actor.id());
        let actor = match flag.name == OPT && is_planned(Actor::Opt) {
            true => Actor::Opt,
            false => Actor::Pass(find_pass(registry, &Name::argument(&flag.name))?),
        };
        if !is_planned(actor) {
            let error = Error::usage(format_args!(
                "`--stop-after` names `{}`, which is not in the pipeline",
                flag.name
            ));
            let planned = plan.actors().map(|actor| actor.exact_name(registry));
            return Err(error.help(suggest(&flag.name, planned)));
        }
        let limit = Limit {
            functions: self.function_limit,
            rewrites: self.rewrite_limit,
        };
        Ok(Some(Stop { flag, actor, limit }))
    }
}

impl Stop {
    /// The stop after a `run` of a pass, counted from 1.
    pub(crate) fn after(actor: Actor, run: usize, registry: &Registry) -> Option<Self> {
        let (name, run) = (actor.exact_name(registry), NonZeroUsize::new(run)?);
        let (flag, limit) = (StopAfter { name, run }, Limit::default());
        Some(Self { flag, actor, limit })
    }

    /// The same stop with another limit.
    pub(crate) fn limited(&self, limit: Limit) -> Self {
        Self {
            limit,
            ..self.clone()
        }
    }

    pub(crate) fn limit(&self) -> Limit {
        self.limit
    }

    /// What one call of the pass is given.
    pub(crate) fn scope(&self) -> Scope {
        self.actor.scope()
    }

    /// Such as "run 2 of pass `dce`".
    pub(crate) fn describe_run(&self) -> String {
        format!("run {} of pass `{}`", self.flag.run, self.flag.name)
    }

    /// The arguments that ask for it.
    pub(crate) fn words(&self) -> Vec<String> {
        let (
            StopAfter { name, run },
            Limit {
                functions,
                rewrites,
            },
        ) = (&self.flag, self.limit);
        let flags = [
            ("--stop-after", Some(format!("{name}:{run}"))),
            ("--function-limit", functions.map(|it| it.to_string())),
            ("--rewrite-limit", rewrites.map(|it| it.to_string())),
        ];
        let given = flags
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        given.flatten().collect()
    }

    /// Whether runs of this pass count.
    pub(super) fn counts(&self, actor: Actor) -> bool {
        self.actor.id() == actor.id()
    }

    pub(super) fn is_reached(&self, runs: usize) -> bool {
        runs >= self.flag.run.get()
    }

    /// The limit of the run that has brought the count to `runs`.
    pub(super) fn limit_of(&self, runs: usize) -> Limit {
        match self.is_reached(runs) {
            true => self.limit,
            false => Limit::default(),
        }
    }

    /// Warns if the pipeline has come to its end on `input` with too few `runs`.
    pub(super) fn warn_if_missed(&self, runs: usize, input: &str) {
        if self.is_reached(runs) {
            return;
        }
        let StopAfter { name, run } = &self.flag;
        let how_often = match runs {
            0 => "never ran".to_owned(),
            1 => "ran only once".to_owned(),
            _ => format!("ran only {runs} times"),
        };
        Diagnostic::warning(format_args!(
            "`--stop-after {name}:{run}` stopped nothing, as the pass {how_often}"
        ))
        .at(Place::file(input))
        .note("the output is that of the whole pipeline")
        .emit();
    }
}
