//! `passmill translate`: a run with no configuration, no plugins and no passes.

use super::targets::TargetArgs;
use crate::cli::choice::PassArgs;
use crate::error::Result;
use crate::llvm;
use crate::observe::ObserveArgs;
use crate::pipeline::{StopArgs, Threads};

#[derive(clap::Args)]
#[group(id = "translate")]
pub(in crate::cli) struct Args {
    /// The major version of the LLVM that is to read the output
    #[arg(long, value_name = "N", value_parser = llvm::parse_target)]
    to: u32,

    /// The major version of the LLVM that the input is for [default: inferred]
    #[arg(long, value_name = "N", value_parser = llvm::parse_version)]
    llvm: Option<u32>,

    #[command(flatten)]
    targets: TargetArgs,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    observe: ObserveArgs,

    /// Do jobs of a batch for the passmill that started this one
    #[arg(long, hide = true)]
    worker: bool,
}

impl Args {
    pub(in crate::cli) fn execute(self) -> Result<()> {
        let run = super::Args {
            targets: self.targets,
            translate_to: Some(self.to),
            threads: self.threads,
            choice: PassArgs::none(self.llvm),
            stop: StopArgs::default(),
            observe: self.observe,
            worker: self.worker,
            bridge: super::BridgeArgs::default(),
        };
        run.execute()
    }
}
