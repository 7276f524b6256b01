//! The example plugins. Each is built once, and that binary serves every LLVM.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use passmill_tests::artifacts::{Profile, project_plugin};
use passmill_tests::{Llvm, Run, passmill, repository, tool};

use crate::programs::{compile, ensure_harmless, run, transform};

pub(crate) fn example(name: &str) -> Result<PathBuf> {
    project_plugin(Profile::Dev, "examples", name)
}

fn run_files(name: &str, plugin: PathBuf) -> Result<()> {
    let tests = repository().join("examples").join(name).join("tests");
    let mut command = passmill();
    command.arg("test").arg(tests).arg("--plugin").arg(plugin);
    command.succeed().map(drop)
}

pub(crate) fn rust_files() -> Result<()> {
    let mut names = [
        "coverage",
        "flatten",
        "legalize",
        "memcheck",
        "opcode-counter",
    ]
    .into_iter();
    names.try_for_each(|name| run_files(name, example(name)?))
}

pub(crate) fn c_files() -> Result<()> {
    let folder = repository().join("examples/stack-limit");
    let mut make = Command::new(tool("make")?);
    make.arg("CFLAGS=-pedantic -Wall -Wextra -Werror");
    make.current_dir(&folder).succeed()?;
    run_files("stack-limit", folder.join("libstack-limit.so"))
}

pub(crate) fn keep_behaviour(version: u32, file: &str, flags: &[&str]) -> Result<()> {
    let llvm = Llvm::find(version)?;
    let (coverage, flatten) = (example("coverage")?, example("flatten")?);
    let pipelines = [(&*coverage, "coverage"), (&*flatten, "flatten")];
    ensure_harmless(llvm, &compile(llvm, file, flags)?, &pipelines)
}

pub(crate) fn coverage_counts_edges() -> Result<()> {
    const SOURCE: &str = "
        int odd;
        void unused(void) {}
        int main(void) { for (int i = 0; i < 7; i++) if (i & 1) odd++; return 0; }";
    for version in [13, 16, 22] {
        let llvm = Llvm::find(version)?;
        let ir = llvm.compile_c(SOURCE, &["-O0"])?;
        let ir = transform(llvm, &ir, &example("coverage")?, "coverage")?;
        // The entry, the loop's test and body, the skipping edge, `odd++`, and so on.
        let expected = "coverage: unused: 0\ncoverage: main: 1 8 7 4 3 7 7 1\n";
        let actual = run(llvm, &ir)?.stderr;
        ensure!(actual == expected, "{actual}");
    }
    Ok(())
}
