//! `passmill compare`.

use std::num::NonZeroU32;
use std::path::PathBuf;

use passmill_interpret::{Options, Scope, compare};
use passmill_ir::Module;
use passmill_ir::data_layout::DataLayout;

use crate::diagnostic::one_line;
use crate::error::{Error, Result};
use crate::files::Input;
use crate::observe::Timings;
use crate::pipeline::{Reading, Threads, meaning};
use crate::process;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The original, as IR or bitcode of any LLVM
    before: PathBuf,

    /// What was made of it, which may do only what the original can
    after: PathBuf,

    /// Judge only this function; may be repeated
    #[arg(long = "function", value_name = "NAME")]
    functions: Vec<String>,

    /// Each function was changed by itself, as a function pass does: take all others for unknown
    #[arg(long)]
    per_function: bool,

    /// A call of a function that only AFTER declares was added on purpose
    #[arg(long)]
    added_calls: bool,

    /// No other module calls into this one
    #[arg(long)]
    whole_program: bool,

    /// The layout to assume if neither module states one
    #[arg(long, value_name = "LAYOUT", value_parser = |text: &str| DataLayout::parse(text))]
    data_layout: Option<DataLayout>,

    /// Search N times as long
    #[arg(long, value_name = "N", default_value = "1")]
    effort: NonZeroU32,

    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let inputs = [&self.before, &self.after].map(|path| Input::named(path));
        self.threads.share_all();
        let (before, after) = (self.read(&inputs[0])?, self.read(&inputs[1])?);
        for name in &self.functions {
            let defines = |module: &Module| {
                let symbol = module.tables.find_symbol(name);
                symbol.is_some_and(|symbol| module.bodies.get(symbol).is_some())
            };
            if !defines(&before) || !defines(&after) {
                let name = one_line(name);
                return Err(Error::usage(format_args!(
                    "the two modules do not both define @{name}"
                )));
            }
        }
        let options = Options {
            scope: if self.per_function {
                Scope::Functions
            } else {
                Scope::Module
            },
            layout: self.data_layout,
            may_add_calls: self.added_calls,
            is_whole_program: self.whole_program,
            functions: self.functions,
            effort: self.effort,
        };
        let comparison = compare(&before, &after, &options);
        // The process is about to end, which frees the modules faster.
        std::mem::forget((before, after));
        let verdict = meaning::Verdict {
            comparison: &comparison,
            input: &inputs[1].name,
            pass: None,
        };
        verdict.tell();
        verdict.failure().map_or(Ok(()), Err)
    }

    fn read(&self, input: &Input) -> Result<Module> {
        let reading = Reading {
            input,
            llvm: None,
            writes_text: false,
            is_translated: false,
            threads: &self.threads,
            timings: &mut Timings::default(),
        };
        process::work_on(&input.name, || reading.one_module()).map(|read| read.into_module())
    }
}
