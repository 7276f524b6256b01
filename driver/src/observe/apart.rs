//! Keeping apart what the compilations of one build write.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::ObserveArgs;
use crate::error::{Error, Result};
use crate::files::{Output, create_folder};

impl ObserveArgs {
    /// Gives this run files that no other has, named after its `input` and its `place` in the build.
    pub(crate) fn set_apart(&mut self, input: &str, place: &str) -> Result<()> {
        self.heading = Some(format!("{input}, at {place}"));
        let base = Path::new(input).file_name().unwrap_or_default();
        // With a number and an extension, it still fits any file system's limit.
        let name = format!("{:.50}.{place:.20}", base.to_string_lossy()).replace('/', "_");
        if let Some(folder) = &mut self.dump_dir {
            let numbered = |number: &str| folder.join(format!("{name}{number}"));
            *folder = take_first_free(numbered, |path| fs::create_dir(path))?;
        }
        let files = [&mut self.remarks_file, &mut self.report]
            .into_iter()
            .flatten();
        for path in files.filter(|path| Output::named(path).is_replaceable()) {
            let numbered = |number: &str| {
                let mut extension = OsString::from(format!("{name}{number}"));
                if let Some(own) = path.extension() {
                    extension.extend([".".as_ref(), own]);
                }
                path.with_extension(extension)
            };
            *path = take_first_free(numbered, |path| File::create_new(path).map(drop))?;
        }
        Ok(())
    }
}

/// Tries a path with no number, then with `.2` and so on. `create` fails if the path is taken.
fn take_first_free(
    numbered: impl Fn(&str) -> PathBuf,
    create: impl Fn(&Path) -> io::Result<()>,
) -> Result<PathBuf> {
    let (mut path, mut number) = (numbered(""), 1_u64);
    path.parent().map_or(Ok(()), create_folder)?;
    loop {
        match create(&path) {
            Ok(()) => return Ok(path),
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(cause) => return Err(Error::io("create", &path, cause)),
        }
        path = numbered(&format!(".{number}"));
    }
}
