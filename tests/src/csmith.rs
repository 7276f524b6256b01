//! Random C programs from csmith, each with the output that it must give.

use std::process::Command;

use anyhow::Result;

use crate::cache::Key;
use crate::{Llvm, Run, cpu_limited, tool};

/// A generated program that ends quickly.
#[derive(Clone, Debug)]
pub struct Program {
    /// The seed that csmith made it from.
    pub seed: u64,
    /// Its C text.
    pub source: String,
    /// What it prints when the system's C compiler builds it without optimisation.
    pub expected: String,
}

impl Program {
    /// What a compiler needs for the text.
    pub const FLAGS: [&str; 2] = ["-w", "-I/usr/include/csmith"];

    /// The program for `seed` and csmith's `options`, or `None` if it runs for over a second,
    /// as about one in seven does. It is cached.
    pub fn generate(seed: u64, options: &[&str]) -> Result<Option<Self>> {
        let source = source(seed, options)?;
        let key = Key::new("csmith output").with(&source);
        let expected = key.text_or(|| output_if_quick(&source))?;
        Ok((!expected.is_empty()).then_some(Self {
            seed,
            source,
            expected,
        }))
    }

    /// Its IR from `llvm`'s clang with `flags`, such as `-O2`.
    pub fn ir(&self, llvm: Llvm, flags: &[&str]) -> Result<String> {
        llvm.compile_c(&self.source, &[&Self::FLAGS, flags].concat())
    }
}

/// The C text for `seed` and csmith's `options`, which may run for ever. It is cached.
pub fn source(seed: u64, options: &[&str]) -> Result<String> {
    let csmith = tool("csmith")?;
    let arguments = format!("{seed} {options:?}");
    let key = Key::new("csmith").with_tool(&csmith)?.with(arguments);
    key.text_or(|| {
        // csmith writes `platform.info` where it runs.
        let folder = tempfile::tempdir()?;
        let mut command = Command::new(&csmith);
        command.args(["--seed", &seed.to_string()]).args(options);
        command.current_dir(&folder).text()
    })
}

/// Every program prints a checksum, so empty text stands for one that did not finish.
fn output_if_quick(source: &str) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("program");
    let mut compiler = Command::new(tool("cc")?);
    compiler
        .args(Program::FLAGS)
        .args(["-xc", "-", "-o"])
        .arg(&program);
    compiler.succeed_with(source)?;
    let outcome = cpu_limited(program, 1).outcome()?;
    if !outcome.status.success() {
        return Ok(String::new());
    }
    Ok(outcome.text())
}
