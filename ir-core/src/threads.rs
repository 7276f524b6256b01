//! Whether work may be shared with rayon's threads.
//!
//! Outside a pool, any use of rayon starts its global one, which a library must not do to its host.
//! So work that goes parallel by its size asks [`count`] first.

use std::cell::Cell;

thread_local! {
    static IS_ALONE: Cell<bool> = const { Cell::new(false) };
}

/// Does `work`, all of which stays on this thread.
pub fn alone<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_ALONE.set(self.0);
        }
    }
    let _restore = Restore(IS_ALONE.replace(true));
    work()
}

/// How many threads may share the work. If it is 1, rayon must not be used.
pub fn count() -> usize {
    match IS_ALONE.get() {
        true => 1,
        false => rayon::current_num_threads(),
    }
}
