//! `cargo judge`: the judgements that take too long for `cargo test`.

mod bench;
mod bisect;
mod bitcode;
mod compilers;
mod conformance;
mod differential;
mod foreach;
mod kernels;
mod kit;
mod launcher;
mod library;
mod link;
mod meaning;
mod pointers;
mod reduce;
mod releases;
mod shipping;
mod standard;
mod translate;
mod types;

use std::process::ExitCode;

use clap::Parser;

/// Judges passmill against the real LLVM. The exit status is 1 if it falls short.
#[derive(Parser)]
#[command(name = "cargo judge", bin_name = "cargo judge")]
enum Command {
    /// Run passmill on each .ll file in a folder, and have LLVM judge the outputs
    Conformance(conformance::Args),
    /// Check that what real compilers write comes back line for line, and survives each pass
    Compilers(compilers::Args),
    /// Have each LLVM judge the bitcode that passmill reads and writes
    Bitcode(bitcode::Args),
    /// Run the example plugins and the SDK's helpers on real programs
    Kit(kit::Args),
    /// Judge the interpreter, `compare` and `--check-meaning`
    #[command(subcommand)]
    Meaning(meaning::Command),
    /// Have `bisect` find a rewrite that was planted in SQLite
    Bisect(bisect::Args),
    /// Judge `reduce`
    #[command(subcommand)]
    Reduce(reduce::Command),
    /// Measure time and peak memory beside opt
    Bench(bench::Args),
    /// Time expanded kernels against loops written by hand
    Foreach(foreach::Args),
    /// Judge the clean-up passes and alias analysis
    #[command(subcommand)]
    Standard(standard::Judgement),
    /// Judge the type passes and the value mapper
    #[command(subcommand)]
    Types(types::Command),
    /// Judge translations between versions of LLVM
    #[command(subcommand)]
    Translate(translate::Command),
    /// Judge translated pointers: the share of casts, and what GPU compilers make of them
    #[command(subcommand)]
    Pointers(pointers::Command),
    /// Judge linking, inlining and the other changes across functions
    #[command(subcommand)]
    Link(link::Command),
    /// Run separately built plugins in a driver that has no bundled pass
    SeparateBuilds,
    /// Judge `passmill cc`
    #[command(subcommand)]
    Launcher(launcher::Judgement),
    /// Run a released plugin through the library in Rust, C and Python, and measure that
    Library(library::Args),
    /// Check that what worked with each release still works
    Releases,
    /// Install the committed tree outside the checkout, and use the installed passmill
    Install(shipping::install::Args),
    /// Compare what generated programs print before and after strength reduction
    Differential(differential::Args),
    /// Count the instructions in loop kernels, beside LLVM's strength reduction
    Kernels(kernels::Args),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Conformance(args) => args.execute(),
        Command::Compilers(args) => args.execute(),
        Command::Bitcode(args) => args.execute(),
        Command::Kit(args) => args.execute(),
        Command::Meaning(command) => command.execute(),
        Command::Bisect(args) => args.execute(),
        Command::Reduce(command) => command.execute(),
        Command::Bench(args) => args.execute(),
        Command::Foreach(args) => args.execute(),
        Command::Standard(judgement) => judgement.execute(),
        Command::Types(command) => command.execute(),
        Command::Translate(command) => command.execute(),
        Command::Pointers(command) => command.execute(),
        Command::Link(command) => command.execute(),
        Command::SeparateBuilds => shipping::separate::execute(),
        Command::Launcher(judgement) => judgement.execute(),
        Command::Library(args) => args.execute(),
        Command::Releases => releases::execute(),
        Command::Install(args) => args.execute(),
        Command::Differential(args) => args.execute(),
        Command::Kernels(args) => args.execute(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
