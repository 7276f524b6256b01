//! An SQL workload that tells whether SQLite still works after its IR was rewritten.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use crate::cache::Key;
use crate::{Input, Llvm, Run, cpu_limited, tool};

/// A C program that runs the SQL on its standard input.
pub const MAIN: &str = include_str!("main.c");
/// The SQL.
pub const WORKLOAD: &str = include_str!("workload.sql");

/// Builds SQLite from `ir` with `llvm`, and fails unless it answers the workload as SQLite built
/// from its source by the system's C compiler does. It is cached.
pub fn ensure_same_answers(llvm: Llvm, ir: impl AsRef<[u8]>) -> Result<()> {
    ensure_same_answers_with(llvm, ir, &[])
}

/// [`ensure_same_answers`] for IR that must be linked with the C files of a `runtime`.
pub fn ensure_same_answers_with(llvm: Llvm, ir: impl AsRef<[u8]>, runtime: &[&str]) -> Result<()> {
    let mut key = llvm.key("llc", &["sqlite"])?.with(&ir);
    for file in runtime {
        key = key.with(fs::read(file)?);
    }
    let actual = answers(key, |link, program| {
        llvm.build(ir, &[link, runtime].concat(), program)
    })?;
    let expected = answers(Key::new("sqlite reference"), |link, program| {
        let mut compiler = Command::new(tool("cc")?);
        compiler.arg(Input::SqliteSource.path()?).args(link);
        compiler.arg("-o").arg(program).succeed().map(drop)
    })?;
    if actual != expected {
        let diff = similar::TextDiff::from_lines(&expected, &actual);
        bail!("SQLite's answers differ\n{}", diff.unified_diff());
    }
    Ok(())
}

fn answers(key: Key, build: impl FnOnce(&[&str], &Path) -> Result<()>) -> Result<String> {
    key.with(MAIN).with(WORKLOAD).text_or(|| {
        let folder = tempfile::tempdir()?;
        let (main, program) = (folder.path().join("main.c"), folder.path().join("sqlite"));
        fs::write(&main, MAIN)?;
        build(&[&main.to_string_lossy(), "-pthread", "-ldl"], &program)?;
        cpu_limited(program, 120)
            .current_dir(&folder)
            .pipe(WORKLOAD)
    })
}
