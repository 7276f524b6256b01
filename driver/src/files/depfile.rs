//! Dependency files in the syntax that make and ninja share.

use std::path::{Path, PathBuf};

use super::Output;
use crate::error::{Error, Result};

/// Writes to `path` that each output depends on its input, if that is a file, and on `shared`.
///
/// Each shared file also gets an empty rule, so that make goes on when one has been removed.
pub(crate) fn write_depfile<'a>(
    path: &Path,
    jobs: impl IntoIterator<Item = (Option<&'a Path>, &'a Path)>,
    shared: &'a [PathBuf],
) -> Result<()> {
    let mut text = Vec::new();
    for (input, output) in jobs {
        escape(output, &mut text)?;
        text.push(b':');
        for dependency in input.into_iter().chain(shared.iter().map(PathBuf::as_path)) {
            text.extend(b" \\\n  ");
            escape(dependency, &mut text)?;
        }
        text.push(b'\n');
    }
    for dependency in shared {
        escape(dependency, &mut text)?;
        text.extend(b":\n");
    }
    Output::named(path).write(|file| file.write_all(&text))
}

fn escape(path: &Path, text: &mut Vec<u8>) -> Result<()> {
    let mut backslashes = 0;
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'\n' | b'\r' | b'\t' | b';' | b'=' | b'|' => {
                return Err(Error::failure(format_args!(
                    "a depfile cannot name {path:?}"
                )));
            }
            b' ' | b'#' | b':' => text.extend(std::iter::repeat_n(b'\\', backslashes + 1)),
            b'$' => text.push(b'$'),
            _ => {}
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
        text.push(byte);
    }
    Ok(())
}
