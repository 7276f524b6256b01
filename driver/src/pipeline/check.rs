//! Where the verifier is called, once there is one.

use passmill_ir::Module;

use super::read::Source;
use crate::error::Result;
use crate::host::Outcome;
use crate::plugin::Pass;

#[derive(Clone, Copy)]
pub(super) struct DebugInfo;

pub(super) fn input(_: &Module, _: &Source) -> Result<DebugInfo> {
    Ok(DebugInfo)
}

pub(super) fn after_pass(_: &Module, _: &Outcome, _: DebugInfo, _: &Pass, _: &str) -> Result<()> {
    Ok(())
}
