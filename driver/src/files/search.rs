//! The files that a folder on the command line stands for.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use crate::diagnostic::{Diagnostic, Place};

/// What macOS puts beside a file on other systems' disks, and Emacs beside one that is open.
const SIDECAR_PREFIXES: [&[u8]; 2] = [b"._", b".#"];

/// The files below `root` that have one of the `extensions`, in the order of their paths. Links are
/// followed. The `skipped` folders are passed over silently, and all else with a warning.
pub(crate) fn search(
    root: &Path,
    extensions: &[&str],
    skipped: &[&Path],
) -> Result<Vec<PathBuf>, walkdir::Error> {
    let skipped: Vec<_> = skipped
        .iter()
        .flat_map(|path| path.canonicalize())
        .collect();
    let is_skipped = |folder: &Path| {
        !skipped.is_empty() && folder.canonicalize().is_ok_and(|it| skipped.contains(&it))
    };
    let (mut files, mut folders) = (Vec::new(), vec![root.to_owned()]);
    let mut followed = FxHashSet::default();
    while let Some(folder) = folders.pop() {
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
        let walk = walk.into_iter();
        for entry in walk.filter_entry(|it| !(it.file_type().is_dir() && is_skipped(it.path()))) {
            let entry = entry?;
            let (path, kind) = (entry.path(), entry.file_type());
            let warn = |why| {
                Diagnostic::warning(why)
                    .at(Place::file(path.display()))
                    .emit()
            };
            if kind.is_symlink() && path.is_dir() {
                match is_new_link(path, root, &mut followed) {
                    _ if is_skipped(path) => {}
                    Ok(true) => folders.push(path.to_owned()),
                    _ => warn("skipped, as it leads back to what is being searched"),
                }
            } else if !kind.is_dir() && is_wanted(entry.file_name(), extensions) {
                // A link to nothing is kept, and gets its error when it is read.
                match path.metadata() {
                    Ok(found) if !found.is_file() => warn("skipped, as it is no regular file"),
                    _ => files.push(path.to_owned()),
                }
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Whether a file has one of the `extensions`, and not just because the file beside it has.
pub(crate) fn is_wanted(name: &OsStr, extensions: &[&str]) -> bool {
    let extension = Path::new(name).extension().and_then(OsStr::to_str);
    let starts_with = |prefix: &&[u8]| name.as_encoded_bytes().starts_with(prefix);
    extension.is_some_and(|found| extensions.contains(&found))
        && !SIDECAR_PREFIXES.iter().any(starts_with)
}

/// Whether a link to a folder leads somewhere new. Following each once keeps the search finite.
fn is_new_link(link: &Path, root: &Path, followed: &mut FxHashSet<PathBuf>) -> io::Result<bool> {
    let target = link.canonicalize()?;
    let holder = link.parent().unwrap_or(root).canonicalize()?;
    let leads_up = holder.starts_with(&target) || root.canonicalize()?.starts_with(&target);
    Ok(!leads_up && followed.insert(holder.join(link.file_name().unwrap_or_default())))
}
