//! Which passes run and what they are told: the user's word over the configuration's.

use passmill_host::Settings;
use passmill_ir::data_layout::DataLayout;

use super::Plan;
use super::meaning::Check;
use crate::config::{self, Config, Name, Override, Patterns, Step};
use crate::error::{Error, Result};
use crate::plugin::Registry;

/// What the command's flags of these names, or the library's options, say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Choice {
    pub(crate) pipeline: Option<String>,
    /// They run in place of any pipeline.
    pub(crate) passes: Option<Vec<String>>,
    pub(crate) functions: Vec<String>,
    pub(crate) set: Vec<String>,
    pub(crate) llvm: Option<u32>,
    pub(crate) whole_program: Option<bool>,
    pub(crate) data_layout: Option<String>,
    pub(crate) check: Check,
}

/// What a choice and a configuration come to.
pub(crate) struct Prepared {
    pub(crate) plan: Plan,
    pub(crate) settings: Settings,
    /// The text of the layout in `settings`.
    pub(crate) layout: Option<Name>,
}

impl Choice {
    /// Checks the pipeline, and has its passes read their options.
    pub(crate) fn prepare(&self, config: &Config, registry: &Registry) -> Result<Prepared> {
        let overrides = self.set.iter().map(|set| Override::parse(set));
        let overrides: Vec<_> = overrides.collect::<Result<_>>()?;
        let steps = self.selected_steps(config)?;
        let layout = self.data_layout.as_deref().map(Name::argument);
        let layout = layout.or(config.data_layout.clone());
        let mut plan = Plan::new(&steps, config, &overrides, registry)?;
        plan.check = self.check;
        Ok(Prepared {
            plan,
            settings: self.settings(config, layout.as_ref())?,
            layout,
        })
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
            let step = |name: &String| Step::plain(Name::argument(name));
            return Ok(passes.iter().map(step).collect());
        }
        let Some(path) = &config.path else {
            if !crate::process::is_ours() {
                let error = Error::usage("there is no configuration to say which passes to run");
                return Err(error.help("name the passes in the options of the run"));
            }
            let error = Error::usage(format_args!(
                "there is no {} here to say which passes to run",
                config::FILE_NAME
            ));
            return Err(error.help(
                "name them with `--passes A,B` (see `passmill list`), or give `--config FILE`",
            ));
        };
        let named = self.pipeline.as_deref();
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
