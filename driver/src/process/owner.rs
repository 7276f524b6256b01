//! Whose process this is.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_OURS: AtomicBool = AtomicBool::new(false);

/// Says that this process is the command.
pub(crate) fn take_over() {
    IS_OURS.store(true, Ordering::Relaxed);
}

/// Whether we may print, exit, handle signals and set what is one for the process. The library is
/// a guest in another program, and may not.
pub(crate) fn is_ours() -> bool {
    cfg!(feature = "cli") && IS_OURS.load(Ordering::Relaxed)
}
