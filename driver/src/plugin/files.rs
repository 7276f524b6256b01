//! `passmill.files/1`: the options that a pass takes for files.

use std::cell::RefCell;
use std::path::PathBuf;

use indexmap::IndexMap;
use passmill_abi::{Bytes, FilesTable, Host, OptionKind, OptionValue};

use super::text;

pub(super) static FILES: FilesTable = FilesTable { input_file };

/// An option that names a file which its pass reads.
#[derive(Debug)]
pub(crate) struct FileOption {
    /// The keys and indices that lead to it.
    pub(crate) keys: Vec<String>,
    /// Relative to the current folder.
    pub(crate) path: PathBuf,
}

/// Gives the folder at which a relative path starts, for the option that some keys lead to.
pub(crate) type FolderOf<'a> = &'a dyn Fn(&[String]) -> PathBuf;

/// What a string would be as a file.
struct Candidate {
    file: FileOption,
    /// Once it is claimed, the path as the plugin gets it.
    terminated: Option<Vec<u8>>,
}

type Candidates = IndexMap<*const OptionValue, Candidate>;

thread_local! {
    /// The strings of the `create` that is running.
    static CANDIDATES: RefCell<Candidates> = RefCell::default();
}

/// Runs `create`, and gives the files that it has claimed among the options below `root`.
///
/// # Safety
///
/// The views in `root` must describe readable memory.
pub(super) unsafe fn claimed_by<T>(
    root: &OptionValue,
    folder_of: FolderOf<'_>,
    create: impl FnOnce() -> T,
) -> (T, Vec<FileOption>) {
    let (mut candidates, mut pending) = (Candidates::new(), vec![(root, Vec::new())]);
    while let Some((option, keys)) = pending.pop() {
        // SAFETY: the caller vouches for the views, which include those of the children.
        let (string, children) = unsafe { (text(option.text), option.children.as_slice()) };
        for (index, child) in children.iter().enumerate().rev() {
            let key = match option.kind {
                // SAFETY: as above.
                OptionKind::TABLE => unsafe { text(child.key) },
                _ => index.to_string(),
            };
            pending.push((child, [keys.as_slice(), &[key]].concat()));
        }
        if !string.is_empty() {
            let path = folder_of(&keys).join(string);
            let (file, terminated) = (FileOption { keys, path }, None);
            candidates.insert(option, Candidate { file, terminated });
        }
    }
    CANDIDATES.set(candidates);
    let result = create();
    let claimed = CANDIDATES
        .take()
        .into_values()
        .filter(|it| it.terminated.is_some());
    (result, claimed.map(|it| it.file).collect())
}

extern "C" fn input_file(_: *const Host, option: *const OptionValue) -> Bytes {
    CANDIDATES.with_borrow_mut(|candidates| {
        candidates.get_mut(&option).map_or(Bytes::NULL, |found| {
            let path = found.file.path.as_os_str().as_encoded_bytes();
            let terminated = found
                .terminated
                .get_or_insert_with(|| [path, &[0]].concat());
            Bytes {
                length: path.len() as u64,
                ..Bytes::new(terminated)
            }
        })
    })
}
