//! A new file that gets its name when it is complete.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use tempfile::{NamedTempFile, TempPath};

use crate::files::destination::folder_of;

/// It vanishes if it is dropped before it is published.
pub(super) struct Draft {
    pub(super) file: File,
    /// On Linux there is mostly none, so that even `kill -9` leaves no litter.
    name: Option<TempPath>,
}

impl Draft {
    pub(super) fn new(folder: &Path, mode: u32) -> io::Result<Self> {
        if let Some(file) = nameless::create(folder, mode) {
            return Ok(Self { file, name: None });
        }
        let mut options = File::options();
        options.read(true).write(true).create_new(true).mode(mode);
        let (file, name) = under_temporary_name(folder, |name| options.open(name))?.into_parts();
        let name = Some(name);
        Ok(Self { file, name })
    }

    /// Makes it the file at `path`, in one step.
    pub(super) fn publish(&mut self, path: &Path) -> io::Result<()> {
        let link = |name: &Path| nameless::link(&self.file, name);
        let name = match self.name.take() {
            // NFS has no nameless files, and tells of a full disk only when one is flushed.
            Some(name) if cfg!(target_os = "linux") => self.file.sync_data().map(|()| name)?,
            Some(name) => name,
            None => match link(path) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
                    under_temporary_name(folder_of(path), link)?.into_temp_path()
                }
                linked => return linked,
            },
        };
        Ok(name.persist(path)?)
    }

    pub(super) fn contents(mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file.rewind()?;
        self.file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn under_temporary_name<T>(
    folder: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new()
        .prefix(".passmill-")
        .make_in(folder, make)
}

mod nameless {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, linkat};

    /// Gives `None` where the file system cannot do this, or `/proc` is not mounted.
    #[cfg(target_os = "linux")]
    pub(super) fn create(folder: &Path, mode: u32) -> Option<File> {
        use rustix::fs::{Mode, OFlags, open};

        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::from_raw_mode(mode)).ok()?);
        Path::new(&descriptor_path(&file)).exists().then_some(file)
    }

    #[cfg(not(target_os = "linux"))]
    pub(super) fn create(_: &Path, _: u32) -> Option<File> {
        None
    }

    pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
        let flags = AtFlags::SYMLINK_FOLLOW;
        Ok(linkat(CWD, descriptor_path(file), CWD, path, flags)?)
    }

    fn descriptor_path(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}
