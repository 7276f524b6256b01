//! The clean-up passes, and the analyses as a plugin sees them.

use std::process::Command;

use anyhow::{Context, Result};
use passmill_tests::artifacts::test_plugin;
use passmill_tests::{Llvm, Run, Suite, corpus, passmill, repository};

const PASSES: [&str; 6] = ["sroa", "simplify", "simplify-cfg", "cse", "licm", "dce"];

pub(crate) fn add_tests(suite: Suite) -> Suite {
    suite
        .test(analyses_and_helpers)
        .test(llvm_accepts_all_passes_on_all_files)
        .test(each_pass_can_stop_anywhere)
}

fn with_facts(arguments: &[&str]) -> Result<Command> {
    let mut command = passmill();
    command
        .args(arguments)
        .arg("--plugin")
        .arg(test_plugin("facts")?);
    Ok(command)
}

fn analyses_and_helpers() -> Result<()> {
    with_facts(&["test", "files/facts"])?.succeed().map(drop)
}

/// The files hold the awkward cases, so every pass gets all of them.
fn llvm_accepts_all_passes_on_all_files() -> Result<()> {
    let passes = format!("loop-forms,{}", PASSES.join(","));
    for pass in PASSES {
        for file in corpus::ll_files(&repository().join("tests/files/standard").join(pass))? {
            let ir = std::fs::read_to_string(&file)?;
            let llvm = Llvm::find(if ir.contains("i32*") { 14 } else { 22 })?;
            let output = with_facts(&["run", "-", "--passes", &passes])?.pipe(ir)?;
            llvm.accepts(output)
                .with_context(|| file.display().to_string())?;
        }
    }
    Ok(())
}

/// `passmill bisect` needs the module to be valid after any number of rewrites.
fn each_pass_can_stop_anywhere() -> Result<()> {
    for (pass, file) in [
        ("sroa", "values"),
        ("simplify-cfg", "blocks"),
        ("licm", "hoists"),
    ] {
        for limit in 0..8 {
            let mut command = passmill();
            command.args([
                "run",
                &format!("files/standard/{pass}/{file}.ll"),
                "--passes",
                pass,
            ]);
            command
                .args(["--stop-after", pass, "--rewrite-limit", &limit.to_string()])
                .succeed()?;
        }
    }
    Ok(())
}
