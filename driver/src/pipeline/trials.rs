//! Running a plan on one input many times, each time as far as a stop.

use passmill_host::Rewrites;
use passmill_ir::Module;

use super::read::Read;
use super::{Actor, Format, Mill, Reading, Stop};
use crate::error::Result;
use crate::files::Input;
use crate::observe::{Observer, Timings};

/// One run of a pass.
pub(crate) struct Ran {
    pub(crate) actor: Actor,
    pub(crate) has_changed: bool,
    pub(crate) rewrites: Rewrites,
}

/// A module, and the runs that have made it of the input.
pub(crate) struct Trial {
    pub(crate) module: Module,
    pub(crate) runs: Vec<Ran>,
}

/// A plan, and an input that has been read.
pub(crate) struct Trials<'a> {
    mill: &'a Mill<'a>,
    input: &'a Input,
    read: Read,
}

impl<'a> Trials<'a> {
    pub(crate) fn new(mill: &'a Mill<'a>, input: &'a Input) -> Result<Self> {
        let reading = Reading {
            input,
            llvm: mill.settings.llvm,
            writes_text: false,
            is_translated: false,
            threads: mill.threads,
            timings: &mut Timings::default(),
        };
        let read = reading.one_module()?.copy();
        Ok(Self { mill, input, read })
    }

    /// The format of the input.
    pub(crate) fn format(&self) -> Format {
        self.read.format()
    }

    /// The input itself.
    pub(crate) fn start(&self) -> Trial {
        Trial {
            module: self.read.module.clone(),
            runs: Vec::new(),
        }
    }

    /// Runs the whole plan. Only here is the user told what the passes say.
    pub(crate) fn whole(&self) -> Result<Trial> {
        self.run(None, Observer::new(self.mill.observe, self.input))
    }

    pub(crate) fn until(&self, stop: &Stop) -> Result<Trial> {
        let observer = Observer::new(self.mill.observe, self.input).silenced();
        let place = stop.words().join(" ");
        let help = format!("this came of `{place}`, so the pass cannot stop at just any point");
        (self.run(Some(stop), observer)).map_err(|error| error.help(help))
    }

    fn run(&self, stop: Option<&Stop>, mut observer: Observer<'_>) -> Result<Trial> {
        let (session, runs) =
            (self.mill).run_plan(self.read.copy(), self.input, stop, &mut observer)?;
        let module = session.into_module();
        Ok(Trial { module, runs })
    }
}
