//! Many inputs at once. One that fails does not stop the rest.

use std::fmt::Display;
use std::io::IsTerminal;
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::threads::{STACK_SIZE, Threads};
use crate::diagnostic::{Diagnostic, Place, Progress, Severity, one_line};
use crate::error::{Error, Result};

/// The summary names this many of the inputs that failed.
const NAMED: usize = 20;

/// Does `work` for each input, shows errors as they arise, and says which inputs succeeded. Each
/// thread keeps a state `S` from one input to the next.
///
/// These are threads of their own. A thread of the pool that waits within one module would start
/// on another, and then the number of modules in memory, and a pass's time, would have no bound.
pub(crate) fn run<T: Display + Sync, S: Default>(
    inputs: &[T],
    threads: &Threads,
    work: impl Fn(&mut S, &T) -> Result<()> + Sync,
) -> Vec<bool> {
    let progress = Progress::start(inputs.len());
    let succeeded: Vec<_> = inputs.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let take = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        inputs.get(index).zip(succeeded.get(index))
    };
    let worker = || {
        let mut state = S::default();
        while let Some((input, succeeded)) = take() {
            let result = panic::catch_unwind(AssertUnwindSafe(|| work(&mut state, input)))
                .unwrap_or_else(|_| {
                    Err(Diagnostic::error("passmill panicked, which is a bug")
                        .at(Place::file(input))
                        .into_failure())
                });
            succeeded.get_or_init(|| result.inspect_err(Error::emit).is_ok());
            progress.advance();
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads.count().min(inputs.len()) {
            // With fewer threads than were asked for, the work still gets done.
            let _ = thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, worker);
        }
        worker();
    });
    succeeded
        .iter()
        .map(|result| result.get() == Some(&true))
        .collect()
}

/// Ends a batch with the names of the inputs that failed, if any did.
pub(crate) fn summarise(inputs: &[impl Display], succeeded: &[bool]) -> Result<()> {
    let failed: Vec<_> = inputs
        .iter()
        .zip(succeeded)
        .filter(|(_, succeeded)| !**succeeded)
        .collect();
    if failed.is_empty() {
        if std::io::stderr().is_terminal() {
            Diagnostic::new(
                Severity::Note,
                format_args!("all {} inputs succeeded", inputs.len()),
            )
            .emit();
        }
        return Ok(());
    }
    let mut summary = Diagnostic::error(format_args!(
        "{} of {} inputs failed",
        failed.len(),
        inputs.len()
    ));
    for (input, _) in failed.iter().take(NAMED) {
        summary = summary.note(format_args!("failed: {}", one_line(&input.to_string())));
    }
    if failed.len() > NAMED {
        summary = summary.note(format_args!("and {} more", failed.len() - NAMED));
    }
    Err(summary.into_failure())
}
