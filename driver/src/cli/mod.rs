//! The command line: one module for each subcommand, with its `Args` and their `execute`.

mod bisect;
mod cargo;
mod cc;
mod choice;
mod compare;
mod completions;
mod explain;
mod interrupt;
mod link;
mod list;
mod logging;
mod reads;
mod reduce;
mod run;
mod setup;
mod verify;

use std::io::Write;
use std::process::ExitCode;

use clap::{ArgAction, Parser, Subcommand};

use crate::error::Result;
use crate::files::Output;

/// Takes over the process, and does what its arguments say.
pub fn main() -> ExitCode {
    crate::process::take_over();
    let result = stand_in_for_rustc().unwrap_or_else(|| {
        let cli = Cli::parse();
        crate::plugin::fault::guard_process(|| cli.execute())
    });
    result.unwrap_or_else(|error| {
        error.emit();
        ExitCode::from(error.status().code())
    })
}

/// Cargo and rustc start a wrapper or a linker with no words of our choice.
fn stand_in_for_rustc() -> Option<Result<ExitCode>> {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let first = words.first()?.to_string_lossy();
    match first == "help" || Command::has_subcommand(&first) {
        true => None,
        false => crate::launch::cargo::stand_in(words),
    }
}

/// Runs LLVM IR passes from plugins with a stable ABI.
#[derive(Parser)]
#[command(name = "passmill", version)]
struct Cli {
    /// Say more about what happens; repeat for more detail (see also RUST_LOG)
    #[arg(short, long, global = true, action = ArgAction::Count, help_heading = "Logging")]
    verbose: u8,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run passes on IR
    Run(Box<run::Args>),
    /// Translate IR for another version of LLVM; loads no plugin
    Translate(Box<run::translate::Args>),
    /// Check that IR is valid; loads no plugin
    Verify(verify::Args),
    /// Link modules of any LLVM into one; loads no plugin
    Link(link::Args),
    /// Find the pass, function and rewrite with which a fault first shows
    Bisect(Box<bisect::Args>),
    /// Shrink IR while it still shows a fault
    Reduce(Box<reduce::Args>),
    /// Look for inputs on which two modules behave differently
    Compare(Box<compare::Args>),
    /// List the passes, and where each comes from
    List(list::Args),
    /// Say what a pass does, and its options
    Explain(explain::Args),
    /// Start a plugin project with a working pass and a test
    New(crate::scaffold::Args),
    /// Run .ll test files that have RUN and CHECK lines
    Test(crate::filetest::Args),
    /// Run clang, with the pipeline between its stages
    Cc(cc::Args),
    /// Run Cargo, with the pipeline on each crate
    Cargo(cargo::Args),
    /// Print the path of a plugin that runs a pipeline inside clang, opt and lld
    Bridge(crate::bridge::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Cli {
    /// Carries out the subcommand.
    fn execute(self) -> Result<ExitCode> {
        logging::start(self.verbose);
        let result = match self.command {
            Command::Run(args) => args.execute(),
            Command::Translate(args) => args.execute(),
            Command::Verify(args) => args.execute(),
            Command::Link(args) => args.execute(),
            Command::Bisect(args) => args.execute(),
            Command::Reduce(args) => args.execute(),
            Command::Compare(args) => args.execute(),
            Command::List(args) => args.execute(),
            Command::Explain(args) => args.execute(),
            Command::New(args) => args.execute(),
            Command::Test(args) => args.execute(),
            Command::Cc(args) => return args.execute(),
            Command::Cargo(args) => args.execute(),
            Command::Bridge(args) => args.execute(),
            Command::Completions(args) => args.execute(),
        };
        result.map(|()| ExitCode::SUCCESS)
    }
}

/// Writes to standard output, in colour only on a terminal and without `NO_COLOR`.
pub(crate) fn print_styled(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout();
    Output::Stdout.write(|_| {
        stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush())
    })
}
