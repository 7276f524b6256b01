//! Holds a module. It cannot run passes yet.

use std::time::Duration;

use passmill_ir::Module;
use passmill_ir::data_layout::DataLayout;

use super::Outcome;
use crate::error::{Error, Result};
use crate::plugin::Instance;

/// What passes are told, and how they are run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// The LLVM that will read the output, if it is configured.
    pub(crate) llvm: Option<u32>,
    pub(crate) whole_program: bool,
    /// How long one pass may take.
    pub(crate) timeout: Option<Duration>,
    /// The layout to go by if the module states none.
    pub(crate) data_layout: Option<DataLayout>,
    /// Whether to keep remarks that are no warnings.
    pub(crate) remarks_wanted: bool,
    /// Whether the thread pool may be used.
    pub(crate) parallel: bool,
}

pub(crate) struct Session(Module);
impl Session {
    pub(crate) fn new(module: Module, _: Settings) -> Self {
        Self(module)
    }
    pub(crate) fn module(&self) -> &Module {
        &self.0
    }
    pub(crate) fn module_mut(&mut self) -> &mut Module {
        &mut self.0
    }
    pub(crate) fn run(
        &mut self,
        _: &Instance,
        _: &(dyn Fn(&[u8]) -> bool + Sync),
    ) -> Result<Outcome> {
        Err(Error::failure("the host cannot run passes yet"))
    }
}
