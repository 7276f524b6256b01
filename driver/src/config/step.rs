//! Pipelines as the configuration writes them.

use rustc_hash::FxHashMap;

use super::options::Options;
use super::pattern::Patterns;
use super::tree::{Node, Value};
use super::{LlvmRange, Name};
use crate::error::Result;

/// The largest `repeat`.
const MAX_REPEAT: u32 = 1_000_000;

/// How deeply pipelines may include each other.
const MAX_DEPTH: usize = 64;

/// Why a step of `opt` goes with no `functions`.
pub(crate) const OPT_TAKES_ALL: &str =
    "`opt` runs on the whole module, and cannot select functions";

/// A `[pipeline.NAME]` table.
#[derive(Debug)]
pub(crate) struct Pipeline {
    pub(crate) name: Name,
    pub(crate) steps: Vec<Step>,
}

/// One entry of `passes`.
#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) action: Action,
    pub(crate) conditions: Conditions,
}

/// What a step runs.
#[derive(Debug)]
pub(crate) enum Action {
    Pass {
        name: Name,
        options: Options,
    },
    /// The pipeline at `index` in the configuration.
    Pipeline {
        name: Name,
        index: usize,
    },
    /// LLVM's own passes, in the syntax of `opt -passes`.
    Opt(Name),
}

/// Where a step applies, and how often.
#[derive(Clone, Debug)]
pub(crate) struct Conditions {
    pub(crate) triple: Option<Patterns>,
    pub(crate) llvm: Option<LlvmRange>,
    pub(crate) functions: Option<Patterns>,
    /// The step runs until it changes nothing, at most this many times.
    pub(crate) repeat: u32,
    /// Whether `--check-meaning` judges the step.
    pub(crate) keeps_meaning: bool,
}

impl Step {
    /// A pass that runs once, on everything.
    pub(crate) fn plain(name: Name) -> Self {
        Self::once(Action::Pass {
            name,
            options: Options::default(),
        })
    }

    /// The configuration's pipeline at `index`, run once on everything.
    pub(crate) fn including(name: Name, index: usize) -> Self {
        Self::once(Action::Pipeline { name, index })
    }

    fn once(action: Action) -> Self {
        Self {
            action,
            conditions: Conditions {
                triple: None,
                llvm: None,
                functions: None,
                repeat: 1,
                keeps_meaning: true,
            },
        }
    }

    fn read(node: &Node, pipelines: &FxHashMap<&str, usize>) -> Result<Self> {
        let table = match &node.value {
            Value::String(_) => return node.string().map(Self::plain),
            Value::Table(table) => table,
            _ => return Err(node.mismatch("the name of a pass, or a table")),
        };
        let [
            pass,
            pipeline,
            opt,
            options,
            triple,
            llvm,
            functions,
            repeat,
            check,
        ] = table.fields([
            "pass",
            "pipeline",
            "opt",
            "options",
            "triple",
            "llvm",
            "functions",
            "repeat",
            "check-meaning",
        ])?;
        let action = match (pass, pipeline, opt, options) {
            (Some(pass), None, None, _) => {
                let options = options
                    .map(Node::table)
                    .transpose()?
                    .cloned()
                    .unwrap_or_default();
                Action::Pass {
                    name: pass.string()?,
                    options: Options(options),
                }
            }
            (None, Some(pipeline), None, None) => {
                let name = pipeline.string()?;
                let Some(&index) = pipelines.get(name.text.as_str()) else {
                    let mut names: Vec<_> = pipelines.keys().collect();
                    names.sort();
                    return Err(name.unknown("pipeline", names));
                };
                Action::Pipeline { name, index }
            }
            (None, None, Some(opt), None) => {
                let passes = opt.string()?;
                if passes.text.trim().is_empty() || passes.text.contains('\0') {
                    return Err(opt
                        .span
                        .error("expected passes of LLVM, such as \"sroa,gvn\""));
                }
                if let Some(functions) = functions {
                    return Err(functions.span.error(OPT_TAKES_ALL));
                }
                Action::Opt(passes)
            }
            (None, None, Some(_), Some(options)) => {
                let error = options
                    .span
                    .error("`options` belong to a pass, not to `opt`");
                return Err(error.help("LLVM's passes take theirs as in \"gvn<no-pre>\""));
            }
            (None, Some(_), None, Some(options)) => {
                return Err(options
                    .span
                    .error("`options` belong to a pass, not to a pipeline"));
            }
            _ => {
                return Err(node
                    .span
                    .error("a step needs exactly one of `pass`, `pipeline` and `opt`"));
            }
        };
        let conditions = Conditions {
            triple: triple.map(Patterns::read).transpose()?,
            llvm: llvm.map(LlvmRange::read).transpose()?,
            functions: functions.map(Patterns::read_functions).transpose()?,
            repeat: repeat.map_or(Ok(1), |repeat| repeat.integer_in(1..=MAX_REPEAT))?,
            keeps_meaning: check.map_or(Ok(true), Node::boolean)?,
        };
        Ok(Self { action, conditions })
    }
}

/// Reads the `pipeline` table, and checks that no pipeline includes itself.
pub(super) fn read_pipelines(node: &Node) -> Result<Vec<Pipeline>> {
    let entries = &node.table()?.0;
    let indices = entries
        .iter()
        .map(|(name, _)| name.text.as_str())
        .zip(0..)
        .collect();
    let read = |(name, node): &(Name, Node)| {
        let [passes] = node.table()?.fields(["passes"])?;
        let missing = || {
            name.span
                .error(format_args!("pipeline `{}` needs `passes`", name.text))
        };
        let steps = passes.ok_or_else(missing)?.array()?.iter();
        let steps = steps
            .map(|step| Step::read(step, &indices))
            .collect::<Result<_>>()?;
        Ok(Pipeline {
            name: name.clone(),
            steps,
        })
    };
    let pipelines: Vec<_> = entries.iter().map(read).collect::<Result<_>>()?;

    let mut depths = vec![None; pipelines.len()];
    for index in 0..pipelines.len() {
        check_nesting(&pipelines, index, &mut Vec::new(), &mut depths)?;
    }
    Ok(pipelines)
}

/// Gives the depth of the pipeline at `index`, which the pipelines on `path` include.
fn check_nesting(
    pipelines: &[Pipeline],
    index: usize,
    path: &mut Vec<usize>,
    depths: &mut [Option<usize>],
) -> Result<usize> {
    if let Some(depth) = depths[index] {
        return Ok(depth);
    }
    path.push(index);
    let mut depth = 1;
    for step in &pipelines[index].steps {
        let Action::Pipeline { name, index: inner } = &step.action else {
            continue;
        };
        if let Some(start) = path.iter().position(|outer| outer == inner) {
            let cycle = path[start..].iter().chain([inner]);
            let cycle: Vec<_> = cycle
                .map(|&index| pipelines[index].name.text.as_str())
                .collect();
            return Err(name.span.error(format_args!(
                "pipelines form a cycle: {}",
                cycle.join(" -> ")
            )));
        }
        if path.len() < MAX_DEPTH {
            depth = depth.max(1 + check_nesting(pipelines, *inner, path, depths)?);
        }
        if path.len().max(depth - 1) >= MAX_DEPTH {
            return Err(name
                .span
                .error(format_args!("pipelines nest more than {MAX_DEPTH} deep")));
        }
    }
    path.pop();
    depths[index] = Some(depth);
    Ok(depth)
}
