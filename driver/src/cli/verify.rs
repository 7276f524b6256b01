//! `passmill verify`.

use std::path::PathBuf;

use crate::error::Result;
use crate::files::{Input, find_inputs};
use crate::observe::Timings;
use crate::pipeline::{Reading, Threads, batch};
use crate::{llvm, process};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files of IR or bitcode, archives or objects with bitcode, folders, or `-` for standard input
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
                Reading {
                    input,
                    llvm: self.llvm,
                    writes_text: false,
                    is_translated: false,
                    threads: &self.threads,
                    timings: &mut Timings::default(),
                }
                .each_module()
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
