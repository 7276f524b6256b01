//! The pipeline that will run, checked against the plugins before any IR is read.

use std::path::Path;
use std::ptr;

use indexmap::IndexSet;
use serde_json::{Map, Value as Json};

use super::Actor;
use super::meaning::Check;
use crate::config::{Action, Conditions, Config, Name, Options, Override, Step};
use crate::diagnostic::{Diagnostic, suggest};
use crate::error::{Error, Result};
use crate::plugin::{Instance, OptionError, Pass, Registry};

/// Pipelines whose passes exist and have accepted their options.
pub(crate) struct Plan {
    pub(super) root: Vec<Stage>,
    /// The configuration's pipelines, in its order. Those that `root` does not reach are absent.
    pub(super) pipelines: Vec<Option<Vec<Stage>>>,
    /// What `--check-meaning` asks for.
    pub(crate) check: Check,
}

/// A [`Step`] that is ready to run.
pub(super) struct Stage {
    pub(super) work: Work,
    pub(super) conditions: Conditions,
}

pub(super) enum Work {
    Pass {
        instance: Instance,
        options: Map<String, Json>,
    },
    Pipeline(usize),
    /// LLVM's own passes.
    Opt(Name),
}

impl Plan {
    /// Prepares `steps`, and checks the rest of the configuration too, so that a fault in it shows
    /// now and not on the day that it is first used.
    pub(crate) fn new(
        steps: &[Step],
        config: &Config,
        overrides: &[Override],
        registry: &Registry,
    ) -> Result<Self> {
        let pipelines = config.pipelines.iter().map(|_| None).collect();
        let mut planner = Planner {
            config,
            overrides,
            registry,
            pipelines,
        };
        let root = planner.prepare(steps)?;

        let unused = config
            .pipelines
            .iter()
            .zip(&planner.pipelines)
            .filter(|(_, stages)| stages.is_none());
        for step in unused.flat_map(|(pipeline, _)| &pipeline.steps) {
            if let Action::Pass { name, options } = &step.action {
                planner.check(name, options)?;
            }
        }
        let tables = config.pass_options.iter().map(|(name, _)| name);
        for name in tables.chain(overrides.iter().map(|set| &set.pass)) {
            planner.check(name, &Options::default())?;
        }
        Ok(Self {
            root,
            pipelines: planner.pipelines,
            check: Check::Off,
        })
    }

    /// What may run, some perhaps more than once.
    pub(super) fn actors(&self) -> impl Iterator<Item = Actor> {
        self.works().filter_map(|work| match work {
            Work::Pass { instance, .. } => Some(Actor::Pass(instance.pass())),
            Work::Opt(_) => Some(Actor::Opt),
            Work::Pipeline(_) => None,
        })
    }

    /// The files that those passes read, each once.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let files = self.instances().flat_map(Instance::files);
        let paths: IndexSet<_> = files.map(|file| file.path.as_path()).collect();
        paths.into_iter()
    }

    fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.works().filter_map(|work| match work {
            Work::Pass { instance, .. } => Some(instance),
            Work::Pipeline(_) | Work::Opt(_) => None,
        })
    }

    fn works(&self) -> impl Iterator<Item = &Work> {
        let nested = self.pipelines.iter().flatten().flatten();
        self.root.iter().chain(nested).map(|stage| &stage.work)
    }
}

/// The one pass that `PASS` or `PLUGIN/PASS` means, or an error that says what to write.
pub(crate) fn find_pass(registry: &Registry, name: &Name) -> Result<&'static Pass> {
    match registry.named(&name.text)[..] {
        [pass] => Ok(pass),
        [] => {
            let spell = |pass: &Pass| match name.text.contains('/') {
                true => pass.full_name(),
                false => registry.shortest_name(pass),
            };
            Err(name.unknown("pass", registry.passes().map(spell)))
        }
        ref several => {
            let names: Vec<_> = several.iter().map(|pass| pass.full_name()).collect();
            let error = name.span.error(format_args!(
                "{} plugins have a pass `{}`",
                names.len(),
                name.text
            ));
            Err(error.help(format_args!("write `{}`", names.join("` or `"))))
        }
    }
}

struct Planner<'a> {
    config: &'a Config,
    overrides: &'a [Override],
    registry: &'a Registry,
    pipelines: Vec<Option<Vec<Stage>>>,
}

impl Planner<'_> {
    // The configuration limits the depth, and has no cycle.
    fn prepare(&mut self, steps: &[Step]) -> Result<Vec<Stage>> {
        let mut stages = Vec::new();
        for step in steps {
            let work = match &step.action {
                Action::Pass { name, options } => {
                    let pass = find_pass(self.registry, name)?;
                    let options = self.layered(pass, options);
                    let json = options.to_json();
                    let instance = pass.instantiate(&json, &|keys| options.folder_of(keys));
                    Work::Pass {
                        instance: instance.map_err(|error| refusal(name, &options, error))?,
                        options: json,
                    }
                }
                &Action::Pipeline { index, .. } => {
                    if self.pipelines[index].is_none() {
                        self.pipelines[index] =
                            Some(self.prepare(&self.config.pipelines[index].steps)?);
                    }
                    Work::Pipeline(index)
                }
                Action::Opt(passes) => Work::Opt(passes.clone()),
            };
            stages.push(Stage {
                work,
                conditions: step.conditions.clone(),
            });
        }
        Ok(stages)
    }

    /// `[pass.NAME]`, under the options of a step, under each `--set`.
    fn layered(&self, pass: &Pass, of_step: &Options) -> Options {
        let means_pass = |name: &Name| matches!(self.registry.named(&name.text)[..], [only] if ptr::eq(only, pass));
        let table = self
            .config
            .pass_options
            .iter()
            .filter(|(name, _)| means_pass(name));
        let sets = self.overrides.iter().filter(|set| means_pass(&set.pass));
        let layers = table
            .map(|(_, options)| options)
            .chain([of_step])
            .chain(sets.map(|set| &set.options));
        let mut options = Options::default();
        layers.for_each(|layer| options.overlay(layer));
        options
    }

    /// Checks options that will not run as they are. A refusal that points at none of them, such
    /// as a missing option, is let pass: a step or `--set` may still mend it.
    fn check(&self, name: &Name, of_step: &Options) -> Result<()> {
        let pass = find_pass(self.registry, name)?;
        let options = self.layered(pass, of_step);
        match pass.instantiate(&options.to_json(), &|keys| options.folder_of(keys)) {
            Err(error) if !error.path.is_empty() => Err(refusal(name, &options, error)),
            _ => Ok(()),
        }
    }
}

/// Points at the option that `pass` refused, or else at the pass.
fn refusal(pass: &Name, options: &Options, error: OptionError) -> Error {
    if error.is_fault {
        return Error::failure(error.message);
    }
    let found = error.unknown.as_ref().map(|(found, _)| found);
    let (span, subject) = match options.locate(&error.path) {
        Some((key, _)) if found == Some(&key.text) => (&key.span, String::new()),
        Some((_, value)) => (value, format!("option `{}` of ", error.path.join("."))),
        None => (&pass.span, String::new()),
    };
    let diagnostic = Diagnostic::error(format_args!(
        "{subject}pass `{}`: {}",
        pass.text, error.message
    ))
    .at(span.place());
    match &error.unknown {
        Some((found, valid)) => diagnostic.help(suggest(found, valid)).into_usage(),
        None => diagnostic.into_usage(),
    }
}
