//! The example of a whole middle end, as its README runs it.

use anyhow::{Result, ensure};
use passmill_tests::{Input, Llvm, Run, passmill, repository};

pub(crate) fn compiles_with_an_older_back_end() -> Result<()> {
    // The configuration names this file, without which the test is skipped.
    Input::Libclc.bitcode_path()?;
    let (front, back) = (Llvm::find(22)?, Llvm::find(14)?);
    let folder = repository().join("examples/gpu-kernel");
    let flags = "--target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -cl-std=CL2.0 \
        -O2 -Xclang -disable-llvm-passes";
    for debug in ["-g0", "-g"] {
        let flags: Vec<&str> = flags.split(' ').chain([debug]).collect();
        let ir = front.compile(folder.join("waves.cl"), &flags)?;
        let mut command = passmill();
        command.args(["run", "-", "--remarks"]).current_dir(&folder);
        let outcome = command.succeed_with(ir)?;
        for pass in ["inline", "generic-cast-to-ptr", "scev-i8-gep"] {
            let has_applied = outcome.stderr.contains(&format!("[{pass}, applied]"));
            ensure!(has_applied, "{pass} did nothing");
        }
        let output = outcome.text();
        back.accepts(&output)?;
        let is_function = |line: &&str| line.starts_with("define ") || line.starts_with("declare ");
        let mut functions = output
            .lines()
            .filter(is_function)
            .filter(|it| !it.contains("@llvm."));
        ensure!(
            functions.all(|it| it.contains("@waves(") || it.contains("@damping(")),
            "a function is left:\n{output}"
        );
        ensure!(!output.contains(" = alloca "), "a slot is left:\n{output}");
        let assembly = back.tool("llc")?.arg("-mcpu=gfx900").pipe(&output)?;
        ensure!(assembly.contains(".amdhsa_kernel waves"), "{assembly}");
    }
    Ok(())
}
