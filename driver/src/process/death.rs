//! Ending the process from a signal handler, or when memory has run out.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use super::last_words;
use super::terminal::INDENT;

/// Prints what the running pass has said and an error, and ends the process at once. It neither
/// allocates nor waits for a lock.
pub(crate) fn die(parts: &[&str]) -> ! {
    static IS_DYING: AtomicBool = AtomicBool::new(false);
    // Another thread is saying why, and then ends us all. Its reader may be slow.
    if IS_DYING.swap(true, Ordering::AcqRel) {
        thread::sleep(Duration::from_secs(60));
        end_process(1);
    }
    last_words::recite(write_error);
    write_error(b"error: ");
    for line in parts.iter().flat_map(|part| part.split_inclusive('\n')) {
        write_error(line.as_bytes());
        if line.ends_with('\n') {
            write_error(INDENT.as_bytes());
        }
    }
    write_error(b"\n");
    end_process(1)
}

/// The standard library's stream has a lock, which any thread may hold.
fn write_error(mut bytes: &[u8]) {
    let stderr = rustix::stdio::stderr();
    while let Ok(written @ 1..) = rustix::io::retry_on_intr(|| rustix::io::write(stderr, bytes)) {
        bytes = &bytes[written..];
    }
}

/// What `_exit` does in the C library, for which ours may stand in.
pub(crate) fn end_process(status: c_int) -> ! {
    // SAFETY: neither touches memory, and the first does not return.
    unsafe {
        #[cfg(target_os = "linux")]
        libc::syscall(libc::SYS_exit_group, status);
        libc::_exit(status)
    }
}

/// Has `handler` called for `signal`, and gives the former action.
///
/// # Safety
///
/// `handler` must be async-signal-safe.
pub(crate) unsafe fn handle(
    signal: c_int,
    handler: unsafe extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void),
) -> libc::sigaction {
    // SAFETY: all zeros is a valid `sigaction`, and the handler has the required signature. The
    // standard library gives each of its threads the alternate stack that `SA_ONSTACK` asks for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handler as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        let mut former = std::mem::zeroed();
        libc::sigaction(signal, &action, &mut former);
        former
    }
}
