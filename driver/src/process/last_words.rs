//! What the running pass has said, in case it does not live to return its outcome.
//!
//! The command runs one pass at a time. The library outlives no crash, and keeps nothing.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::is_ours;

/// In the order in which it was said, which depends on the threads.
static WORDS: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Adds text for standard error.
pub(crate) fn keep(text: &[u8]) {
    if is_ours() {
        lock().extend_from_slice(text);
    }
}

/// The pass has returned, and its outcome has it all.
pub(crate) fn forget() {
    if is_ours() {
        *lock() = Vec::new();
    }
}

/// Gives the words to `write` in whole lines. It neither allocates nor waits for long.
pub(super) fn recite(write: impl Fn(&[u8])) {
    if let Some(words) = lock_before_dying(&WORDS).filter(|words| !words.is_empty()) {
        write(&words);
        if !words.ends_with(b"\n") {
            write(b"\n");
        }
    }
}

/// Gives up after a while, since the very thread that has failed may hold the lock.
pub(super) fn lock_before_dying<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    (0..10_000).find_map(|_| {
        std::thread::yield_now();
        mutex.try_lock().ok()
    })
}

fn lock() -> MutexGuard<'static, Vec<u8>> {
    WORDS.lock().unwrap_or_else(PoisonError::into_inner)
}
