//! The arguments of `passmill run` that name inputs and outputs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::files::{Base, FileId, Input, Output, find_inputs, write_depfile};
use crate::pipeline::{Format, Job};

#[derive(clap::Args)]
pub(super) struct TargetArgs {
    /// Files of IR or bitcode, folders of them, or `-` for standard input
    #[arg(required = true, value_name = "INPUT")]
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
    input_name: Option<OsString>,
}

impl TargetArgs {
    /// The output of a run that is no batch.
    pub(super) fn only_output(&self) -> Option<Output> {
        let output = self.output.as_deref().map_or(Output::Stdout, Output::named);
        self.out_dir.is_none().then_some(output)
    }

    /// The value of `--input-name`.
    pub(super) fn input_name(&self) -> String {
        self.input_name
            .as_deref()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    pub(super) fn depfile(&self) -> Option<Output> {
        self.depfile.as_deref().map(Output::named)
    }

    /// Folders are searched for inputs, but for the run's own.
    pub(super) fn jobs(&self, dump_dir: Option<&Path>) -> Result<Vec<Job>> {
        let own: Vec<_> = self
            .out_dir
            .as_deref()
            .into_iter()
            .chain(dump_dir)
            .collect();
        let inputs = find_inputs(&self.inputs, &own)?;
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
        if let Some(name) = &self.input_name {
            input.name = name.to_string_lossy().into_owned();
        }
        let job = Job::new(
            input,
            self.only_output().unwrap_or(Output::Stdout),
            self.emit,
            None,
        );
        if job.output.path().is_none() && self.depfile.is_some() {
            return Err(Error::usage(
                "`--depfile` needs `-o FILE` or `--out-dir DIR`",
            ));
        }
        job.refuse_terminal().map(|()| job)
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
            let written = FileId::of(&path);
            let Some(&earlier) = writers.get(&written).filter(|_| written.is_some()) else {
                writers.insert(written, jobs.len());
                jobs.push(Job::new(
                    input,
                    Output::File(path),
                    self.emit,
                    Some(relative),
                ));
                continue;
            };
            // An input that is named twice, perhaps through a link, is done once.
            let earlier: &Job = &jobs[earlier];
            let file = |input: &Input| input.path().and_then(FileId::of);
            if file(&earlier.input) != file(&input) {
                return Err(Error::usage(format_args!(
                    "{earlier} and {input} would both be written to {}",
                    path.display()
                )));
            }
        }
        Ok(jobs)
    }

    /// Writes the depfile, if one is asked for. Every output depends on `shared`.
    pub(super) fn write_depfile(&self, jobs: &[Job], shared: &[PathBuf]) -> Result<()> {
        let Some(depfile) = self.depfile() else {
            return Ok(());
        };
        let rules = jobs
            .iter()
            .filter_map(|job| Some((job.input.path(), job.output.path()?)));
        write_depfile(&depfile, rules, shared)
    }
}
