//! The arguments of `passmill run` that name inputs and outputs.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::files::{Base, Input, Output, find_inputs, write_depfile};
use crate::pipeline::{Format, Job};

#[derive(clap::Args)]
pub(super) struct TargetArgs {
    /// Files of IR or bitcode, folders of them, or `-` for standard input
    #[arg(required_unless_present = "bridge_position", value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Write to FILE, as bitcode if it ends in .bc [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write each result below DIR, under its path below --base-dir
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "input_name"])]
    out_dir: Option<PathBuf>,

    /// The folder whose tree --out-dir repeats [default: the deepest that holds all inputs]
    #[arg(
        long,
        value_name = "DIR",
        requires = "out_dir",
        conflicts_with = "output"
    )]
    base_dir: Option<PathBuf>,

    /// Write this form, whatever the output's name
    #[arg(long, value_name = "FORM")]
    emit: Option<Format>,

    /// Write a make rule that lists the input, the configuration and the plugins
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,

    /// What messages call the input
    #[arg(long, value_name = "NAME")]
    input_name: Option<String>,
}

impl TargetArgs {
    pub(super) fn jobs(&self) -> Result<Vec<Job>> {
        let inputs = find_inputs(&self.inputs, self.out_dir.as_deref())?;
        match &self.out_dir {
            Some(folder) => self.batch_jobs(inputs, folder),
            None => Ok(vec![self.only_job(inputs)?]),
        }
    }

    fn only_job(&self, inputs: Vec<Input>) -> Result<Job> {
        let Ok([mut input]) = <[Input; 1]>::try_from(inputs) else {
            let error = Error::usage("several inputs need `--out-dir DIR`");
            // These flags take their value only after `=`, so a separate word counts as an input.
            let flag = self.inputs.iter().find_map(|input| match input.to_str()? {
                value @ ("text" | "json") => Some(format!("--remarks={value}")),
                value @ ("true" | "false") => Some(format!("--whole-program={value}")),
                _ => None,
            });
            return Err(match flag {
                Some(flag) => error.help(format_args!("did you mean `{flag}`?")),
                None => error,
            });
        };
        input.name = self.input_name.clone().unwrap_or(input.name);
        let job = self.job(
            input,
            self.output.as_deref().map_or(Output::Stdout, Output::named),
            None,
        );
        if job.output.path().is_none() {
            if self.depfile.is_some() {
                return Err(Error::usage(
                    "`--depfile` needs `-o FILE` or `--out-dir DIR`",
                ));
            }
            if job.format == Format::Bc && std::io::stdout().is_terminal() {
                return Err(
                    Error::usage("bitcode is not written to a terminal").help("add `-o FILE`")
                );
            }
        }
        Ok(job)
    }

    fn batch_jobs(&self, inputs: Vec<Input>, folder: &Path) -> Result<Vec<Job>> {
        let base = match &self.base_dir {
            Some(base) => Base::named(base)?,
            None => Base::common_to(&self.inputs)?,
        };
        let mut jobs: Vec<Job> = Vec::new();
        let mut writers = FxHashMap::default();
        for input in inputs {
            let relative = base.path_to(&input)?;
            let path = folder.join(match self.emit {
                Some(Format::Ll) => relative.with_extension("ll"),
                Some(Format::Bc) => relative.with_extension("bc"),
                None => relative.clone(),
            });
            let Some(&earlier) = writers.get(&path) else {
                writers.insert(path.clone(), jobs.len());
                jobs.push(self.job(input, Output::File(path), Some(relative)));
                continue;
            };
            let earlier: &Job = &jobs[earlier];
            let file = |input: &Input| input.path().and_then(|path| path.canonicalize().ok());
            if file(&earlier.input) != file(&input) {
                return Err(Error::usage(format_args!(
                    "{earlier} and {input} would both be written to {}",
                    path.display()
                )));
            }
        }
        Ok(jobs)
    }

    fn job(&self, input: Input, output: Output, relative_path: Option<PathBuf>) -> Job {
        let is_named_bc = output
            .path()
            .and_then(Path::extension)
            .is_some_and(|found| found == "bc");
        let format = self
            .emit
            .unwrap_or(if is_named_bc { Format::Bc } else { Format::Ll });
        Job {
            input,
            output,
            format,
            relative_path,
            journal: OnceLock::new(),
        }
    }

    /// Writes the depfile, if one is asked for. Every output depends on `shared`.
    pub(super) fn write_depfile(
        &self,
        jobs: &[Job],
        shared: impl Iterator<Item = PathBuf>,
    ) -> Result<()> {
        let Some(path) = &self.depfile else {
            return Ok(());
        };
        // The program counts too: it holds the built-in passes.
        let shared: Vec<_> = shared.chain(std::env::current_exe()).collect();
        let rules = jobs
            .iter()
            .filter_map(|job| Some((job.input.path(), job.output.path()?)));
        write_depfile(path, rules, &shared)
    }
}
