//! Where a write to a path really goes.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// As many symbolic links as Linux follows.
pub(super) const MAX_LINKS: usize = 40;

pub(super) enum Destination {
    Stdout,
    /// A device, a pipe or an open descriptor, which is appended to.
    Stream,
    /// A regular file or a free name, which is no symbolic link.
    File(PathBuf),
}

impl Destination {
    /// Follows links by hand, since the last one may name a file that does not exist yet.
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            // `/dev/stdout` leads here. Replacing the file behind a descriptor would cut it off.
            let folder = folder_of(&path);
            if folder == Path::new("/dev/fd")
                || folder.starts_with("/proc") && folder.ends_with("fd")
            {
                let is_ours = || folder.canonicalize().ok() == fs::canonicalize("/dev/fd").ok();
                return Ok(match path.ends_with("1") && is_ours() {
                    true => Self::Stdout,
                    false => Self::Stream,
                });
            }
            match fs::symlink_metadata(&path) {
                Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&path)?),
                Ok(found) if !found.is_file() => break,
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
                _ => return Ok(Self::File(path)),
            }
        }
        Ok(Self::Stream)
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
