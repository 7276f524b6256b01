//! An input that is mapped into memory, and the signal that comes if it is cut short meanwhile.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::ops::{Deref, Range};
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use memmap2::{Mmap, UncheckedAdvice};

use super::death;
use super::terminal::one_line;

/// What `SIGBUS` did before [`allow_mapping`].
static FORMER_ACTION: OnceLock<libc::sigaction> = OnceLock::new();

/// The addresses and the name of the one file that is mapped.
static MAPPED: Mutex<Option<(Range<usize>, String)>> = Mutex::new(None);

/// Lets inputs be mapped. One that is then cut short ends the process with an error, so this is
/// for a process that has one input at a time.
pub(crate) fn allow_mapping() {
    // SAFETY: the handler is async-signal-safe.
    FORMER_ACTION.get_or_init(|| unsafe { death::handle(libc::SIGBUS, on_bus_error) });
}

/// All that a file holds.
pub(crate) struct Mapping {
    bytes: Mmap,
    /// Up to where its pages have been given back.
    released: AtomicUsize,
}

impl Mapping {
    /// Gives `None` if the file must be read in the ordinary way.
    pub(crate) fn new(file: &File, name: &str) -> Option<Self> {
        FORMER_ACTION.get()?;
        let mut mapped = MAPPED.lock().ok().filter(|mapped| mapped.is_none())?;
        // SAFETY: as with any compiler, nobody may rewrite an input while it is being read. If
        // someone does, the handler or the check after the reading makes that an error.
        let bytes = unsafe { Mmap::map(file) }.ok()?;
        let Range { start, end } = bytes.as_ptr_range();
        *mapped = Some((start.addr()..end.addr(), one_line(name)));
        let released = AtomicUsize::new(0);
        Some(Self { bytes, released })
    }

    /// Gives back the pages well before `offset`. They can still be read, more slowly. This takes up
    /// to a fifth off the peak memory of a run on text.
    pub(crate) fn release_before(&self, offset: usize) {
        /// The system may map this much as one page. Other threads are seldom further behind.
        const STEP: usize = 2 << 20;
        let end = (offset.min(self.len()) / STEP).saturating_sub(1) * STEP;
        let start = self.released.fetch_max(end, Ordering::Relaxed);
        if start < end {
            let advice = UncheckedAdvice::DontNeed;
            // SAFETY: the range is in the mapping, which is shared and read-only, so each page
            // comes back from the file as it was.
            let _ = unsafe { (self.bytes).unchecked_advise_range(advice, start, end - start) };
        }
    }
}

impl Deref for Mapping {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if let Ok(mut mapped) = MAPPED.lock() {
            *mapped = None;
        }
    }
}

/// # Safety
///
/// `info` must be the `siginfo_t` of a signal.
unsafe extern "C" fn on_bus_error(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the caller vouches for the pointer.
    let address = unsafe { (*info).si_addr() }.addr();
    match MAPPED.try_lock().as_deref() {
        Ok(Some((addresses, name))) if addresses.contains(&address) => {
            death::die(&["cannot read ", name, ": it changed while it was being read"])
        }
        // Another thread is in this handler. The access happens again when we return.
        Err(std::sync::TryLockError::WouldBlock) => {}
        _ => {
            let former = FORMER_ACTION.get().map_or(ptr::null(), ptr::from_ref);
            // SAFETY: it is async-signal-safe, and gets null or what it has given us.
            unsafe { libc::sigaction(signal, former, ptr::null_mut()) };
        }
    }
}
