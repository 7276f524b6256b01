//! The SDK's helpers, through the passes in `plugins/helpers.rs`.

use anyhow::{Result, ensure};
use passmill_tests::artifacts::test_plugin;
use passmill_tests::{Llvm, Run, corpus, passmill, repository};

use crate::programs::{compile, ensure_harmless, run, transform};

const PIPELINES: [&str; 4] = [
    "promote,split-critical,expand-users,dead-code,unreachable",
    "branch,split-all,expand",
    "expand,demote,promote,dead-code",
    "demote-each",
];

pub(crate) fn files() -> Result<()> {
    let mut command = passmill();
    command.args(["test", "files/helpers", "--plugin"]);
    command.arg(test_plugin("helpers")?).succeed().map(drop)
}

/// The files hold the awkward cases, so every helper gets all of them.
pub(crate) fn llvm_accepts_all_on_the_files() -> Result<()> {
    let plugin = test_plugin("helpers")?;
    for file in corpus::ll_files(&repository().join("tests/files/helpers"))? {
        let is_typed = file.to_string_lossy().ends_with("typed.ll");
        let llvm = Llvm::find(if is_typed { 14 } else { 22 })?;
        let ir = std::fs::read_to_string(file)?;
        for passes in PIPELINES.into_iter().chain(["add-globals"]) {
            transform(llvm, &ir, &plugin, passes)?;
        }
    }
    Ok(())
}

pub(crate) fn keep_behaviour(version: u32, file: &str, flags: &[&str]) -> Result<()> {
    let (llvm, plugin) = (Llvm::find(version)?, test_plugin("helpers")?);
    let pipelines = PIPELINES.map(|passes| (&*plugin, passes));
    ensure_harmless(llvm, &compile(llvm, file, flags)?, &pipelines)
}

pub(crate) fn constructors_and_destructors_run() -> Result<()> {
    for version in [13, 22] {
        let llvm = Llvm::find(version)?;
        let ir = compile(llvm, "exceptions.cpp", &["-O0"])?;
        let output = transform(llvm, &ir, &test_plugin("helpers")?, "add-globals")?;
        let (before, after) = (run(llvm, &ir)?.text(), run(llvm, &output)?.text());
        ensure!(after == format!("first\n{before}last\n"), "{after}");
    }
    Ok(())
}

pub(crate) fn annotations_are_found() -> Result<()> {
    for version in [13, 22] {
        let flags = ["-fno-discard-value-names"];
        let ir = compile(Llvm::find(version)?, "annotated.c", &flags)?;
        let mut command = passmill();
        command.args(["run", "-", "--passes=annotations", "--plugin"]);
        let printed = command
            .arg(test_plugin("helpers")?)
            .succeed_with(ir)?
            .stderr;
        let without_folder = printed.replace(
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/kit/programs/"),
            "",
        );
        let mut lines: Vec<_> = without_folder.lines().collect();
        lines.sort_unstable();
        let expected = [
            "%copy local annotated.c:4",
            "@check flatten annotated.c:3",
            "@check hot annotated.c:3",
            "@key secret annotated.c:1",
        ];
        ensure!(lines == expected, "{printed}");
    }
    Ok(())
}
