//! Ends the process when a plugin runs past `--timeout`. Native code cannot be stopped otherwise.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::fault;

/// Knows what a pass is working on, if there is a limit to its time.
pub(crate) struct Watchdog {
    /// The occasion of each call that has not returned, the oldest first.
    calls: Option<Mutex<Vec<String>>>,
}

impl Watchdog {
    /// Runs `pass`, and blames `label` if that takes longer than `limit`.
    pub(crate) fn watch<T>(
        label: &str,
        limit: Option<Duration>,
        pass: impl FnOnce(&Self) -> T,
    ) -> T {
        let watchdog = &Self {
            calls: limit.map(|_| Mutex::default()),
        };
        let Some(limit) = limit else {
            return pass(watchdog);
        };
        std::thread::scope(|scope| {
            let (_hang_up, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                if ended.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                    let oldest = watchdog.calls().and_then(|calls| calls.first().cloned());
                    let cause = format!(" ran past the timeout of {limit:?}");
                    fault::die(&[label, &cause, &oldest.unwrap_or_default()]);
                }
            });
            pass(watchdog)
        })
    }

    /// Runs a call into a plugin that is no part of a pass's run, with every guard.
    pub(super) fn guard_one<T>(
        label: &str,
        occasion: &str,
        limit: Option<Duration>,
        foreign: impl FnOnce() -> T,
    ) -> T {
        Self::watch(label, limit, |watchdog| {
            watchdog.guard(label, occasion, foreign)
        })
    }

    /// Runs one call into the plugin, with every guard.
    pub(crate) fn guard<T>(&self, label: &str, occasion: &str, foreign: impl FnOnce() -> T) -> T {
        if let Some(mut calls) = self.calls() {
            calls.push(occasion.to_owned());
        }
        let result = fault::guard(label, occasion, foreign);
        if let Some(mut calls) = self.calls() {
            calls.retain(|call| call != occasion);
        }
        result
    }

    fn calls(&self) -> Option<MutexGuard<'_, Vec<String>>> {
        let calls = self.calls.as_ref()?;
        Some(calls.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
