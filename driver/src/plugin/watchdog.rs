//! Ends the process when a plugin runs past `--timeout`. Native code cannot be stopped otherwise.

use std::sync::{Barrier, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::fault;
use crate::process::death;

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
        // A thread takes the dynamic linker's lock as it starts, and a channel does on its first
        // use. A plugin's constructor holds that lock, so the watch must have begun by then.
        let (has_begun, end) = (Barrier::new(2), End::default());
        let watch = || {
            has_begun.wait();
            if !end.comes_within(limit) {
                let oldest = watchdog.calls().and_then(|calls| calls.first().cloned());
                let cause = format!(" ran past the timeout of {limit:?}");
                death::die(&[label, &cause, &oldest.unwrap_or_default()]);
            }
        };
        thread::scope(|scope| {
            if let Err(cause) = thread::Builder::new().spawn_scoped(scope, watch) {
                death::die(&[
                    "cannot start a thread for `--timeout`: ",
                    &cause.to_string(),
                ]);
            }
            has_begun.wait();
            let _ending = Ending(&end);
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

/// The end of what is watched.
#[derive(Default)]
struct End {
    has_come: Mutex<bool>,
    signal: Condvar,
}

impl End {
    fn comes_within(&self, limit: Duration) -> bool {
        let has_come = self.has_come.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.signal.wait_timeout_while(has_come, limit, |it| !*it);
        *waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

/// Brings the [`End`] when it is dropped, so also after a panic.
struct Ending<'a>(&'a End);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        let Self(end) = self;
        *end.has_come.lock().unwrap_or_else(PoisonError::into_inner) = true;
        end.signal.notify_one();
    }
}
