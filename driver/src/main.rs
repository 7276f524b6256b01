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
mod isolate;
mod llvm;
mod observe;
mod pipeline;
mod plugin;
mod process;
mod scaffold;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: process::Allocator = process::Allocator;

fn main() -> ExitCode {
    let cli = cli::Cli::parse();
    match plugin::fault::guard_process(|| cli.execute()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            error.emit();
            ExitCode::from(error.status().code())
        }
    }
}
