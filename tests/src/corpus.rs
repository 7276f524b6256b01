//! Other projects' test files, unpacked in the folder `PASSMILL_CORPUS`.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::Missing;

/// The folders of valid IR, each with the LLVM version that judges it.
pub const VALID: [(&str, u32); 4] = [
    ("llvm15", 15),
    ("igc16", 16),
    ("spirv22", 22),
    ("renderscript", 14),
];

/// A file or folder of the corpus, such as `renderscript/tbaa.ll`.
pub fn path(relative: &str) -> Result<PathBuf> {
    let root = env::var_os("PASSMILL_CORPUS")
        .ok_or_else(|| Missing("the corpus (set PASSMILL_CORPUS)".into()))?;
    let path = std::path::absolute(root)?.join(relative);
    ensure!(path.exists(), "{} does not exist", path.display());
    Ok(path)
}

/// The `.ll` files in any folder and below it, sorted. A folder with none is an error.
pub fn ll_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "ll") {
            files.push(path);
        }
    }
    ensure!(!files.is_empty(), "{} has no .ll file", folder.display());
    Ok(files)
}
