//! Standard output, which a plugin's `printf` must not share with a result.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::sync::OnceLock;

static RESERVED: OnceLock<File> = OnceLock::new();

/// From now on only [`open`] reaches standard output. All else goes to standard error.
pub(crate) fn reserve() -> io::Result<()> {
    let original = open()?;
    RESERVED.get_or_init(|| original);
    Ok(rustix::stdio::dup2_stdout(io::stderr())?)
}

/// The standard output that the process was started with, with no buffer.
pub(crate) fn open() -> io::Result<File> {
    match RESERVED.get() {
        Some(original) => original.try_clone(),
        None => Ok(io::stdout().as_fd().try_clone_to_owned()?.into()),
    }
}

/// Has C write each line at once, so that what a plugin has printed outlives its crash.
pub(crate) fn flush_each_line() {
    unsafe extern "C" {
        #[cfg_attr(
            any(target_vendor = "apple", target_os = "freebsd"),
            link_name = "__stdoutp"
        )]
        static stdout: *mut libc::FILE;
    }
    // SAFETY: the C library has set the stream up before `main`, and locks it for this call.
    unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IOLBF, 0) };
}
