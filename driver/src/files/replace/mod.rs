//! Giving a regular file new contents, so that it is either complete or untouched.
//!
//! A [`Draft`] takes the file's name in one step, if it can be like the old file in all else. If it
//! cannot, the old file is written into, as `opt` always does, but only once the result is complete.

mod draft;
mod overwrite;
mod writeback;

use std::fs::{File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use xattr::FileExt;

use super::destination::folder_of;
use draft::Draft;
use overwrite::overwrite;
use writeback::EarlyWriteback;

/// The permissions of a new file, before the umask.
const ORDINARY: u32 = 0o666;
const PRIVATE: u32 = 0o600;

/// What a file needs beyond being whole.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Care {
    /// Its old contents cannot be made again, so even a power cut must leave them or the new ones.
    pub(crate) is_precious: bool,
    /// Only its owner may read it.
    pub(crate) is_private: bool,
}

/// Makes all that `write` gives the contents of `path`, which is no symbolic link.
pub(super) fn replace(
    path: &Path,
    care: Care,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> io::Result<()> {
    // A rename would not ask whether the file may be written.
    let old = match File::options().write(true).open(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            let mode = if care.is_private { PRIVATE } else { ORDINARY };
            let mut draft = Draft::new(folder_of(path), mode)?;
            write(&mut draft.file)?;
            return draft.publish(path);
        }
        old => old?,
    };
    let mode = old.metadata()?.mode();
    if care.is_private && mode & 0o077 != 0 {
        old.set_permissions(Permissions::from_mode(mode & 0o700))?;
    }
    let Some(mut draft) = twin(&old, folder_of(path)) else {
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        return overwrite(&old, path, care, &bytes);
    };
    write(&mut EarlyWriteback::new(&draft.file))?;
    if care.is_precious {
        draft.file.sync_all()?;
    }
    match draft.publish(path) {
        // The file is a mount point, as one that is given to a container is.
        Err(cause) if cause.kind() == ErrorKind::ResourceBusy => {
            overwrite(&old, path, care, &draft.contents()?)
        }
        published => published,
    }
}

/// An empty draft that has all that `old` has besides its contents, if there can be one.
fn twin(old: &File, folder: &Path) -> Option<Draft> {
    let wanted = old.metadata().ok().filter(|old| old.nlink() == 1)?;
    let draft = Draft::new(folder, PRIVATE).ok()?;
    let made = draft.file.metadata().ok()?;
    if (made.uid(), made.gid()) != (wanted.uid(), wanted.gid()) {
        fchown(&draft.file, Some(wanted.uid()), Some(wanted.gid())).ok()?;
    }
    copy_attributes(old, &draft.file).ok()?;
    draft.file.set_permissions(wanted.permissions()).ok()?;
    Some(draft)
}

/// Linux keeps access control lists and security labels in extended attributes.
fn copy_attributes(old: &File, new: &File) -> io::Result<()> {
    let wanted: Vec<_> = match old.list_xattr() {
        Err(cause) if cause.kind() == ErrorKind::Unsupported => return Ok(()),
        names => names?.collect(),
    };
    // A new file inherits its folder's list, which may let more people read it.
    for name in new.list_xattr()?.filter(|name| !wanted.contains(name)) {
        new.remove_xattr(name)?;
    }
    for name in wanted {
        let value = old.get_xattr(&name)?;
        if new.get_xattr(&name)? != value {
            new.set_xattr(&name, &value.unwrap_or_default())?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_long_file_is_replaced_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.ll");
        fs::write(&path, "old").unwrap();
        let new: Vec<u8> = (0..3 << 20).map(|it| (it % 251) as u8).collect();
        let write = |file: &mut (dyn Write + Send)| {
            new.chunks(99_999).try_for_each(|it| file.write_all(it))
        };
        replace(&path, Care::default(), write).unwrap();
        assert!(fs::read(&path).unwrap() == new);
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        for links in [1, 2] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("out.ll");
            fs::write(&path, "old").unwrap();
            if links == 2 {
                fs::hard_link(&path, folder.path().join("link")).unwrap();
            }
            let result = replace(&path, Care::default(), |file| {
                file.write_all(b"half")?;
                Err(ErrorKind::StorageFull.into())
            });
            assert!(result.is_err());
            assert_eq!(fs::read_to_string(&path).unwrap(), "old");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), links);
        }
    }
}
