//! Writing into a file that another cannot stand in for. No system does that in one step.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use tempfile::NamedTempFile;

use super::Care;
use crate::files::destination::folder_of;

/// Makes `bytes` the contents of `file`, which is at `path`.
pub(super) fn overwrite(file: &File, path: &Path, care: Care, bytes: &[u8]) -> io::Result<()> {
    let spare = care.is_precious.then(|| spare_copy(path, bytes));
    let spare = spare.transpose()?;

    // The end comes first, so a full disk or a limit on size shows before an old byte is lost.
    let old = file.metadata()?;
    let length = bytes.len() as u64;
    let (start, end) = bytes.split_at(old.len().min(length.saturating_sub(1)) as usize);
    if length > old.len() {
        file.set_len(length)?;
    }
    if let Err(cause) = file.write_all_at(end, start.len() as u64) {
        // make must not take the old file for a new one. The cause matters more than these.
        let _ = file.set_len(old.len());
        let _ = old.modified().and_then(|time| file.set_modified(time));
        return Err(cause);
    }

    let written = file
        .write_all_at(start, 0)
        .and_then(|()| file.set_len(length));
    let Some(spare) = spare else {
        return written;
    };
    written.and_then(|()| file.sync_all()).or_else(|cause| {
        let (_, kept) = spare.keep()?;
        let message = format!("{cause}; its new contents are in {}", kept.display());
        Err(io::Error::new(cause.kind(), message))
    })
}

/// What a crash leaves if it comes while the file is half written: the new contents, on disk,
/// beside the file or else in the folder for temporary files.
fn spare_copy(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let create_in = |folder: &Path| {
        let mut spare = tempfile::Builder::new()
            .prefix(".passmill-")
            .tempfile_in(folder)?;
        spare.write_all(bytes)?;
        spare.as_file().sync_all()?;
        // Not every folder can be opened, or synced.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(spare)
    };
    create_in(folder_of(path)).or_else(|_: io::Error| {
        create_in(&std::env::temp_dir()).map_err(|cause| {
            let message = format!("no spare copy can be kept beside it or in TMPDIR: {cause}");
            io::Error::new(cause.kind(), message)
        })
    })
}
