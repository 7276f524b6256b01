//! The `passmill` command.
//!
//! Data flows one way: configuration, plugins, the checked pipeline, then for each input read,
//! verify, each pass, write.

mod bridge;
mod cli;
mod config;
mod diagnostic;
mod error;
mod files;
mod filetest;
mod llvm;
mod observe;
mod pipeline;
mod plugin;
mod scaffold;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match cli::Cli::parse().execute() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            error.emit();
            ExitCode::from(error.status().code())
        }
    }
}
