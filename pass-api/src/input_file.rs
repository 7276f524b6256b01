//! Options that name files.

use std::cell::RefCell;
use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::de::{self, Deserialize, Deserializer, Visitor};

use crate::boundary::calls;
use crate::options::{Content, Origin, Setting};

/// The type of an option that names a file which the pass reads.
///
/// A relative path starts at the folder of the configuration that gave it, or for `--set` at the
/// current one. The file appears in `--depfile`, and no output may replace it. Whether it exists
/// is for the pass to find out. passmill 0.1.0 does none of this, and so takes only absolute paths.
///
/// ```
/// #[derive(serde::Deserialize)]
/// struct Link {
///     libraries: Vec<passmill_api::InputFile>,
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputFile(PathBuf);

impl Deref for InputFile {
    type Target = Path;
    fn deref(&self) -> &Path {
        &self.0
    }
}

impl AsRef<Path> for InputFile {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

impl fmt::Display for InputFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}

thread_local! {
    /// The strings among the options that are being read, by their address. That is all of a value
    /// that survives the buffer in which serde puts it for `flatten` and `untagged`.
    static STRINGS: RefCell<FxHashMap<*const u8, Origin>> = RefCell::default();
}

/// Lets `read` make an [`InputFile`] of any string in `options`.
pub(crate) fn with_files_of<T>(options: &Setting, read: impl FnOnce() -> T) -> T {
    let (mut strings, mut pending) = (FxHashMap::default(), vec![options]);
    while let Some(setting) = pending.pop() {
        match &setting.content {
            Content::String(text) => _ = strings.insert(text.as_ptr(), setting.origin),
            Content::Array(items) | Content::Table(items) => pending.extend(items),
            _ => {}
        }
    }
    STRINGS.set(strings);
    let result = read();
    STRINGS.take();
    result
}

impl<'de> Deserialize<'de> for InputFile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(PathVisitor)
    }
}

struct PathVisitor;

impl Visitor<'_> for PathVisitor {
    type Value = InputFile;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a path")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<InputFile, E> {
        if text.is_empty() {
            return Err(E::custom("a path cannot be empty"));
        }
        let origin = STRINGS.with_borrow(|strings| strings.get(&text.as_ptr()).copied());
        let origin = origin.ok_or_else(|| E::custom("only an option's value can name a file"))?;
        let as_written = || Some(PathBuf::from(text)).filter(|path| path.is_absolute());
        (calls::input_file(origin).or_else(as_written))
            .map(InputFile)
            .ok_or_else(|| E::custom("a relative path needs a newer passmill"))
    }
}
