//! Results of other people's tools, kept on disk under a hash of all that went into them.
//!
//! The folder is `PASSMILL_CACHE`, or else `target/judge-cache`. Processes may share it. Nothing
//! that passmill itself computes is kept here.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{env, fs};

use anyhow::Result;
use tempfile::NamedTempFile;

use crate::artifacts::target_dir;

/// Names one result.
#[derive(Clone, Debug)]
pub struct Key(blake3::Hasher);

impl Key {
    /// Starts a key for one kind of result.
    pub fn new(kind: &str) -> Self {
        Self(blake3::Hasher::new()).with(kind)
    }

    /// Adds something that the result depends on.
    #[must_use]
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        let part = part.as_ref();
        self.0.update(&part.len().to_le_bytes()).update(part);
        self
    }

    /// Adds an installed program, so that upgrading it gives a new key.
    pub fn with_tool(self, program: &Path) -> Result<Self> {
        let file = fs::metadata(program)?;
        let modified = file.modified()?.duration_since(UNIX_EPOCH)?.as_secs();
        Ok(self.with(format!("{} {} {modified}", program.display(), file.len())))
    }

    /// The kept result, or else the one that `compute` gives. An error is not kept.
    pub fn get_or(self, compute: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        let hash = self.0.finalize().to_hex();
        let shelf = folder().join(&hash[..2]);
        let path = shelf.join(&hash[2..]);
        if let Ok(kept) = fs::read(&path) {
            return Ok(kept);
        }
        let result = compute()?;
        fs::create_dir_all(&shelf)?;
        let file = NamedTempFile::new_in(&shelf)?;
        fs::write(&file, &result)?;
        file.persist(path)?;
        Ok(result)
    }

    /// [`Key::get_or`] for text.
    pub fn text_or(self, compute: impl FnOnce() -> Result<String>) -> Result<String> {
        let bytes = self.get_or(|| compute().map(String::into_bytes))?;
        Ok(String::from_utf8(bytes)?)
    }
}

fn folder() -> PathBuf {
    env::var_os("PASSMILL_CACHE").map_or_else(|| target_dir().join("judge-cache"), Into::into)
}
