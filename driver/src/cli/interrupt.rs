//! Putting off Ctrl-C until a command has ended the tests that it started, and tidied up.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::error::{Error, Result};

/// The signal that has come, or 0.
pub(super) struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    /// From now on, the first `SIGINT` or `SIGTERM` is only noted. A second ends a pass that hangs.
    pub(super) fn catch() -> Result<Self> {
        let (noted, is_second) = (Arc::default(), Arc::default());
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, Arc::clone(&is_second))
                .and_then(|_| flag::register(signal, Arc::clone(&is_second)))
                .and_then(|_| flag::register_usize(signal, Arc::clone(&noted), signal as usize))
                .map_err(|cause| Error::failure(format_args!("cannot catch signals: {cause}")))?;
        }
        Ok(Self(noted))
    }

    pub(super) fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed) != 0
    }

    /// If a signal has come, ends the process by it, so that a shell's loop ends too.
    pub(super) fn deliver(&self) {
        if let signal @ 1.. = self.0.load(Ordering::Relaxed) {
            // It fails only for a signal that it does not know.
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
    }
}
