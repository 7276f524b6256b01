//! Writing a file so that it is either complete or untouched, whenever the process ends.

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;

/// Where a result goes.
#[derive(Clone, Debug)]
pub(crate) enum Output {
    Stdout,
    File(PathBuf),
}

impl Output {
    /// The output that a command-line argument names; `-` is standard output.
    pub(crate) fn named(path: &Path) -> Self {
        if path == "-" {
            Self::Stdout
        } else {
            Self::File(path.to_owned())
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdout => None,
            Self::File(path) => Some(path),
        }
    }

    /// Stores what `write` gives. The writer has no buffer.
    pub(crate) fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.write_from(None, write)
    }

    /// The same for a result that can be made again from `source`, unless it replaces that.
    pub(crate) fn write_from(
        &self,
        source: Option<&Path>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        match self {
            Self::File(path) => write_file(path, source, write),
            Self::Stdout => {
                let mut stdout = io::stdout().lock();
                let written = write(&mut stdout).and_then(|()| stdout.flush());
                conclude(written, "to standard output")
            }
        }
    }
}

impl Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path()
            .unwrap_or(Path::new("<stdout>"))
            .display()
            .fmt(f)
    }
}

/// Replaces the file at `path`, in one step, by all that `write` gives.
///
/// A symbolic link stays, and its target is replaced. A device or a pipe is written in place.
fn write_file(
    path: &Path,
    source: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let written = resolve(path).and_then(|target| match target {
        Target::Stream => write(&mut File::options().append(true).open(path)?),
        Target::File { path, old: None } => replace(&path, Old::Precious, |file| write(file)),
        Target::File {
            path,
            old: Some(old),
        } => replace(&path, Old::judge(&old, source), |file| {
            file.set_permissions(old.permissions())?;
            write(file)
        }),
    });
    conclude(written, path.display())
}

/// A closed pipe is no failure: its reader has all that it wanted, as `head` does.
fn conclude(written: io::Result<()>, target: impl Display) -> Result<()> {
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::failure(
            format_args!("cannot write {target}: {cause}"),
        )),
        _ => Ok(()),
    }
}

/// Creates a folder and those above it, unless they exist.
pub(crate) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::io("create the folder", path, cause))
}

enum Target {
    Stream,
    /// A regular file, with what is known of it if it exists.
    File {
        path: PathBuf,
        old: Option<fs::Metadata>,
    },
}

/// What it would mean to lose a file that is being replaced, if the power failed just after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Old {
    Precious,
    Reproducible,
}

impl Old {
    fn judge(old: &fs::Metadata, source: Option<&Path>) -> Self {
        let is_another = |file: &fs::Metadata| (file.dev(), file.ino()) != (old.dev(), old.ino());
        match source.map(fs::metadata) {
            Some(Ok(source)) if source.is_file() && is_another(&source) => Self::Reproducible,
            _ => Self::Precious,
        }
    }
}

/// Follows links by hand, since the last one may name a file that does not exist yet.
fn resolve(path: &Path) -> io::Result<Target> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        // `/dev/stdout` leads here. Replacing the file behind a descriptor would cut it off.
        if names_descriptor(&path) {
            break;
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => path = folder_of(&path).join(fs::read_link(&path)?),
            Ok(found) if found.is_file() => {
                return Ok(Target::File {
                    path,
                    old: Some(found),
                });
            }
            Ok(_) => break,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                return Ok(Target::File { path, old: None });
            }
            Err(cause) => return Err(cause),
        }
    }
    Ok(Target::Stream)
}

fn names_descriptor(path: &Path) -> bool {
    let folder = folder_of(path);
    let is_of_process = folder.starts_with("/proc") && folder.ends_with("fd");
    is_of_process || folder == "/dev/fd"
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| *parent != "")
        .unwrap_or(Path::new("."))
}

fn replace(
    path: &Path,
    old: Old,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let folder = folder_of(path);
    let mut temporary = tempfile::Builder::new();
    temporary.prefix(".passmill-");

    #[cfg(target_os = "linux")]
    if let Some(mut file) = nameless::create(folder) {
        fill(&mut file)?;
        return match nameless::link(&file, path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
                let named = temporary.make_in(folder, |name| nameless::link(&file, name))?;
                // After an exchange the temporary name is the old file's, and goes with `named`.
                match old == Old::Reproducible && nameless::exchange(named.path(), path) {
                    true => Ok(()),
                    false => Ok(named.persist(path)?),
                }
            }
            linked => linked,
        };
    }

    // `File::create_new` gives the permissions of an ordinary file, unlike `tempfile_in`.
    let mut file = temporary.make_in(folder, |name| File::create_new(name))?;
    fill(file.as_file_mut())?;
    file.persist(path)?;
    Ok(())
}

/// Files that have no name until they are complete, so that even `kill -9` leaves no litter.
#[cfg(target_os = "linux")]
mod nameless {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, RenameFlags};

    /// Gives `None` where the file system cannot do this, or `/proc` is not mounted.
    pub(super) fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        Path::new(&descriptor_path(&file)).exists().then_some(file)
    }

    pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(
            CWD,
            descriptor_path(file),
            CWD,
            path,
            AtFlags::SYMLINK_FOLLOW,
        )?)
    }

    /// Swaps two names, if the file system can. Unlike a rename over a file, this does not have
    /// ext4 write the new one to disk at once, which takes a tenth of a run.
    pub(super) fn exchange(first: &Path, second: &Path) -> bool {
        rustix::fs::renameat_with(CWD, first, CWD, second, RenameFlags::EXCHANGE).is_ok()
    }

    fn descriptor_path(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.ll");
        fs::write(&path, "old").unwrap();
        let result = write_file(&path, None, |file| {
            file.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(result.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn only_another_regular_file_makes_an_output_reproducible() {
        let folder = tempfile::tempdir().unwrap();
        let [input, link, output] = ["in", "link", "out"].map(|name| folder.path().join(name));
        fs::write(&input, "input").unwrap();
        fs::write(&output, "old").unwrap();
        std::os::unix::fs::symlink(&output, &link).unwrap();
        let old = fs::metadata(&output).unwrap();
        for source in [None, Some(&*link), Some(Path::new("/dev/null"))] {
            assert_eq!(Old::judge(&old, source), Old::Precious);
        }
        assert_eq!(Old::judge(&old, Some(&input)), Old::Reproducible);

        write_file(&output, Some(&input), |file| file.write_all(b"new")).unwrap();
        assert_eq!(fs::read_to_string(&output).unwrap(), "new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}
