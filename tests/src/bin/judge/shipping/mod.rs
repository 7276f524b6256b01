//! passmill and its plugins as users get them: built apart, and away from the checkout.

pub(crate) mod install;
pub(crate) mod separate;

use std::process::Command;

use anyhow::{Result, ensure};
use passmill_tests::Run;
use passmill_tests::embedding::{KERNEL, is_folded};

/// Feeds [`KERNEL`] to a command that should fold its call, and returns the command's messages.
fn ensure_folds(command: &mut Command) -> Result<String> {
    let outcome = command.succeed_with(KERNEL)?;
    let ir = outcome.text();
    ensure!(is_folded(&ir), "{command:?} left the call:\n{ir}");
    Ok(outcome.stderr)
}
