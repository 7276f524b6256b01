//! Starting to write a file to disk while the rest of it is still being made.
//!
//! When a file takes the name of another, ext4 and btrfs write it out, and freeing the old one then
//! waits in line behind that. Nothing else is left to do by that time.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;

const STEP: u64 = 1 << 20;

/// Writes a file from its start.
pub(super) struct EarlyWriteback<'a> {
    file: &'a File,
    /// What has been written, and is not yet on its way.
    waiting: Range<u64>,
}

impl<'a> EarlyWriteback<'a> {
    pub(super) fn new(file: &'a File) -> Self {
        Self {
            file,
            waiting: 0..0,
        }
    }
}

impl Write for EarlyWriteback<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.file.write(bytes)?;
        self.waiting.end += len as u64;
        let due = self.waiting.start..self.waiting.end / STEP * STEP;
        if !due.is_empty() {
            self.waiting.start = due.end;
            start_writing(self.file, due);
        }
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// It is only a hint, so it cannot fail.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "it saves a twelfth of a run that replaces text")]
fn start_writing(file: &File, range: Range<u64>) {
    let (file, len) = (
        std::os::fd::AsRawFd::as_raw_fd(file),
        range.end - range.start,
    );
    // SAFETY: the file is open, and the call takes no pointer.
    unsafe {
        libc::sync_file_range(
            file,
            range.start as _,
            len as _,
            libc::SYNC_FILE_RANGE_WRITE,
        )
    };
}

#[cfg(not(target_os = "linux"))]
fn start_writing(_: &File, _: Range<u64>) {}
