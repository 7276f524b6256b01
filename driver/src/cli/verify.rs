//! `passmill verify`.

use std::path::PathBuf;

use crate::error::Result;
use crate::files::{Input, find_inputs};
use crate::observe::Timings;
use crate::pipeline::{Threads, batch, read_module};
use crate::{llvm, process};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files of IR or bitcode, folders of them, or `-` for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// The major version of the LLVM that reads bitcode [default: the input's]
    #[arg(long, value_name = "N", value_parser = llvm::parse_version)]
    llvm: Option<u32>,

    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let inputs = find_inputs(&self.inputs, &[])?;
        let verify = |input: &Input| {
            process::work_on(&input.name, || {
                read_module(input, self.llvm, &self.threads, &mut Timings::default())
            })
        };
        if let [input] = &inputs[..] {
            process::allow_mapping();
            // The process is about to end, which frees the module faster.
            return verify(input).map(std::mem::forget);
        }
        let threads = self.threads.share_batch();
        let succeeded = batch::run(&inputs, &threads, |(), input| verify(input).map(drop));
        batch::summarise(&inputs, &succeeded)
    }
}
