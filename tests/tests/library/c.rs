//! The C library, installed from what the workspace has built.

use std::path::Path;
use std::process::Command;

use anyhow::Context;
use passmill_tests::artifacts::{isolated, test_plugin};
use passmill_tests::embedding::{CLibrary, PASS, check_example};
use passmill_tests::{Result, Run, need, plugin, repository};

fn install(prefix: &Path) -> Result<CLibrary> {
    // It is built as the plugins are.
    let library = plugin("c")?;
    CLibrary::install(library.parent().context("no folder")?, repository(), prefix)
}

#[test]
fn the_example_builds_with_pkg_config_and_with_cmake() -> Result<()> {
    let (folder, plugin) = (tempfile::tempdir()?, plugin(PASS)?);
    let (library, program) = (need!(install(folder.path())), folder.path().join("embed"));
    need!(library.compile(&repository().join("driver/c/examples/embed.c"), &program));
    check_example(Command::new(program), &plugin)?;
    need!(library.check_with_cmake(&folder.path().join("build"), &plugin));
    Ok(())
}

#[test]
fn each_function_does_as_the_header_says_and_leaves_the_process_alone() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (library, program) = (need!(install(folder.path())), folder.path().join("api"));
    need!(library.compile(&repository().join("tests/tests/library/api.c"), &program));
    let setting = format!("plugin={}", test_plugin("probe")?.display());
    let mut api = isolated(Command::new(program));
    // Neither counts for the library.
    api.env("PASSMILL_CONFIG", "missing.toml")
        .env("RUST_LOG", "trace");
    let outcome = api.arg(setting).succeed()?;
    assert_eq!((&*outcome.text(), &*outcome.stderr), ("ended\n", ""));
    Ok(())
}
