//! `passmill link`.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::files::{Claims, Input, Output, find_inputs, write_depfile};
use crate::pipeline::{Format, Job, Linking, Threads};
use crate::{llvm, process};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files of IR or bitcode, archives or objects with bitcode, folders, or `-` for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Take from the later inputs only what the first needs
    #[arg(long)]
    only_needed: bool,

    /// Write to FILE, as bitcode if it ends in .bc [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write this form, whatever the output's name
    #[arg(long, value_name = "FORM")]
    emit: Option<Format>,

    /// Write a make rule that lists the inputs
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,

    /// The major version of the LLVM that the first input and the output are for [default: that input's]
    #[arg(long, value_name = "N", value_parser = llvm::parse_version)]
    llvm: Option<u32>,

    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let inputs = find_inputs(&self.inputs, &[])?;
        let output = self.output.as_deref().map_or(Output::Stdout, Output::named);
        let job = Job::new(inputs[0].clone(), output, self.emit, None);
        job.refuse_terminal()?;
        self.prepare_files(&job, &inputs)?;
        process::allow_mapping();
        let linking = Linking {
            llvm: self.llvm,
            only_needed: self.only_needed,
            threads: &self.threads,
        };
        process::work_on(&job.input.name, || {
            let module = linking.run(&inputs, &job)?;
            // The process is about to end, which frees the module faster.
            job.write(&module).map(|()| std::mem::forget(module))
        })
    }

    /// Makes sure that no input but the first is overwritten, and writes the depfile.
    fn prepare_files(&self, job: &Job, inputs: &[Input]) -> Result<()> {
        let mut claims = Claims::default();
        claims.job(&job.input, &job.output)?;
        let files = inputs[1..].iter().filter_map(Input::path);
        let files: Vec<PathBuf> = files.map(PathBuf::from).collect();
        (files.iter()).try_for_each(|file| claims.read(file, "the input"))?;
        let Some(depfile) = self.depfile.as_deref().map(Output::named) else {
            return Ok(());
        };
        let output = job.output.path();
        let output = output.ok_or_else(|| Error::usage("`--depfile` needs `-o FILE`"))?;
        claims.side_output(&depfile, "--depfile")?;
        write_depfile(&depfile, [(job.input.path(), output)], &files)
    }
}
