//! The programs that passes are tried on, and the judgement of what a pass made of them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use passmill_tests::{Llvm, Outcome, Run, cpu_limited, passmill};

/// Compiles a file of the folder `programs`.
pub(crate) fn compile(llvm: Llvm, file: &str, flags: &[&str]) -> Result<String> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/kit/programs");
    llvm.compile(folder.join(file), flags)
}

/// Runs `passes` from `plugin`, and has LLVM accept the result.
pub(crate) fn transform(llvm: Llvm, ir: &str, plugin: &Path, passes: &str) -> Result<String> {
    let mut command = passmill();
    command.args(["run", "-", "--passes", passes, "--plugin"]);
    let output = command.arg(plugin).pipe(ir)?;
    llvm.accepts(&output).with_context(|| passes.to_owned())?;
    Ok(output)
}

/// Builds and runs a C or C++ program.
pub(crate) fn run(llvm: Llvm, ir: &str) -> Result<Outcome> {
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("program");
    llvm.build(ir, &["-lstdc++"], &program)?;
    cpu_limited(program, 20).succeed()
}

/// Fails unless each pipeline changes the IR and keeps what the program prints.
pub(crate) fn ensure_harmless(llvm: Llvm, ir: &str, pipelines: &[(&Path, &str)]) -> Result<()> {
    let expected = run(llvm, ir)?.text();
    let untouched = passmill().args(["run", "-", "--passes="]).pipe(ir)?;
    for &(plugin, passes) in pipelines {
        let output = transform(llvm, ir, plugin, passes)?;
        ensure!(output != untouched, "{passes} changed nothing");
        let actual = run(llvm, &output).context(passes.to_owned())?.text();
        ensure!(
            actual == expected,
            "after {passes}:\n{actual}\nbefore:\n{expected}"
        );
    }
    Ok(())
}
