//! A program must print the same after each bundled pass.

use anyhow::{Context, Result, ensure};
use passmill_tests::ir_text::without_comments;
use passmill_tests::{Llvm, Run, passmill};

/// The first LLVM that reads `ptr` unasked.
const OPAQUE_POINTERS: u32 = 15;

/// The names of the built-in passes.
pub(super) fn bundled() -> Result<Vec<String>> {
    let list = passmill().arg("list").text()?;
    let names = list
        .lines()
        .filter_map(|line| line.split_whitespace().next());
    Ok(names.map(str::to_owned).collect())
}

/// Runs each of `passes` alone on a whole program, and returns those that changed it.
pub(super) fn ensure_harmless<'a>(
    llvm: Llvm,
    ir: &str,
    passes: &'a [String],
) -> Result<Vec<&'a str>> {
    let code = without_comments(ir);
    let expected = llvm.run(ir).context("before any pass")?;
    ensure!(!expected.is_empty(), "the program prints nothing");
    let changes = |pass: &str| {
        let output = passmill().args(["run", "-", "--passes", pass]).pipe(ir)?;
        if without_comments(&output) == code {
            return Ok(false);
        }
        let judge = match pass {
            "opaque-pointers" => Llvm::find(llvm.version().max(OPAQUE_POINTERS))?,
            _ => llvm,
        };
        judge.accepts(&output)?;
        let printed = judge.run(&output)?;
        ensure!(
            printed == expected,
            "it prints\n{printed}\nin place of\n{expected}"
        );
        Ok(true)
    };
    let mut changed = Vec::new();
    for pass in passes {
        if changes(pass).with_context(|| format!("after `{pass}`"))? {
            changed.push(pass.as_str());
        }
    }
    Ok(changed)
}
