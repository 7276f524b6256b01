//! passmill and its plugins as users get them: built apart, and away from the checkout.

pub(crate) mod install;
pub(crate) mod separate;

use std::process::Command;

use anyhow::{Result, ensure};
use passmill_tests::Run;

/// A kernel whose call `generic-cast-to-ptr` folds.
const KERNEL: &str = include_str!("kernel.ll");

/// Feeds [`KERNEL`] to a command that should fold its call, and returns the command's messages.
fn ensure_folds(command: &mut Command) -> Result<String> {
    let outcome = command.succeed_with(KERNEL)?;
    let ir = outcome.text();
    let is_folded = ir.contains("%generic_cast_to_ptr = ") && !ir.contains(" call ");
    ensure!(is_folded, "{command:?} left the call:\n{ir}");
    Ok(outcome.stderr)
}
