//! Cutting one run of clang proper into stages, so that each of its steps is still done once.
//!
//! ```text
//! source → front end → [start] → optimiser, sanitizers → [end] → back end, or LTO's summary
//! ```

use std::ffi::OsString;
use std::path::Path;

use super::job::Flag::{self, Alone, Prefix, WithValue};
use super::job::Job;
use crate::launch::starts_with;

/// Keeps clang from optimising and instrumenting.
pub(super) const NO_PASSES: &str = "-disable-llvm-passes";

const FAT_OBJECTS: &str = "-ffat-lto-objects";

/// What clang would do again for an input of IR.
const ONLY_WITH_SOURCE: &[Flag] = &[
    Alone("-v"),
    WithValue("-serialize-diagnostic-file"),
    WithValue("-mlink-bitcode-file"),
    WithValue("-mlink-builtin-bitcode"),
    WithValue("-mlink-cuda-bitcode"),
    Prefix("-fembed-offload-object="),
];

/// What makes the optimiser add code, at any level.
const INSTRUMENTING: &[Flag] = &[
    WithValue("-coverage-notes-file"),
    WithValue("-coverage-data-file"),
    Prefix("-coverage-"),
    Prefix("-femit-coverage-"),
    Alone("-ftest-coverage"),
    Alone("-fcoverage-mapping"),
    Alone("-fcoverage-mcdc"),
    Prefix("-fsanitize"),
    Prefix("-fexperimental-sanitize"),
    Prefix("-fprofile-"),
    Prefix("-fmemory-profile"),
    Alone("-fpseudo-probe-for-profiling"),
    Prefix("-fpass-plugin="),
];

/// All that counts for writing an LTO object of finished IR.
const FOR_LTO_OBJECTS: &[Flag] = &[
    Alone("-cc1"),
    WithValue("-triple"),
    WithValue("-target-cpu"),
    WithValue("-target-abi"),
    WithValue("-target-feature"),
    WithValue("-mllvm"),
    Prefix("-flto"),
    Alone("-fsplit-lto-unit"),
    Alone("-funified-lto"),
    Prefix("-fthin-link-bitcode="),
    Alone("-emit-llvm"),
    Alone("-emit-llvm-bc"),
    Alone("-emit-llvm-uselists"),
    Alone(NO_PASSES),
    WithValue("-o"),
];

impl Job {
    /// Whether a link will optimise its output again.
    pub(super) fn is_for_lto(&self) -> bool {
        let is_flag = |word: &OsString| word == "-flto" || starts_with(word, "-flto=");
        self.arguments.iter().any(is_flag)
    }

    /// The job up to `start`, which writes to `file`.
    pub(super) fn until_start(&self, file: &Path) -> Self {
        let mut job = self.until("-emit-llvm-bc", file);
        job.arguments.push(NO_PASSES.into());
        job
    }

    /// The job up to `end`, which writes to `file`.
    pub(super) fn until_end(&self, file: &Path) -> Self {
        // As bitcode, an LTO object may be split in two modules, and old clangs give it flags that
        // they would add again.
        match self.is_for_lto() {
            true => self.until("-emit-llvm", file),
            false => self.until("-emit-llvm-bc", file),
        }
    }

    fn until(&self, action: &str, file: &Path) -> Self {
        let mut job = self.clone();
        job.take(&[
            Alone(FAT_OBJECTS),
            Prefix("-fthin-link-bitcode="),
            WithValue("-o"),
        ]);
        job.set_action(action);
        job.arguments.extend(["-o".into(), file.into()]);
        job
    }

    /// The job from `start` on, which reads standard input.
    pub(super) fn after_start(&self) -> Self {
        let mut job = self.clone();
        job.take(ONLY_WITH_SOURCE);
        job.read_ir();
        job
    }

    /// The job from `end` on, which reads standard input.
    pub(super) fn after_end(&self) -> Self {
        let mut job = self.after_start();
        if !self.is_for_lto() {
            job.arguments.push(NO_PASSES.into());
        } else if self.has(FAT_OBJECTS) {
            // Only the whole optimiser makes such an object. With the last flag it reads no text.
            job.take(INSTRUMENTING);
            job.take(&[Alone("-discard-value-names")]);
        } else {
            // With no passes at all, clang writes no summary.
            job.arguments = job.take(FOR_LTO_OBJECTS);
            job.arguments
                .extend(["-O0", "-x", "ir", "-"].map(OsString::from));
        }
        job
    }
}
