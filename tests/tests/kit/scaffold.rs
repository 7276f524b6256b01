//! `passmill new` and the tutorial, in folders outside the checkout.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use passmill_tests::artifacts::{cargo, target_dir};
use passmill_tests::{Run, passmill, repository, tool};

fn new(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = passmill();
    command.current_dir(folder).arg("new").args(arguments);
    command
}

/// The project's test passes, and its configuration runs the pass.
fn ensure_works(project: &Path) -> Result<()> {
    let run = |arguments: &[&str]| passmill().current_dir(project).args(arguments).succeed();
    run(&["test", "tests"])?;
    let outcome = run(&["run", "tests/shifts.ll", "--remarks"])?;
    ensure!(outcome.text().contains("shl i32 %x, 3"), "{outcome:?}");
    ensure!(outcome.stderr.contains("a shift by 3"), "{outcome:?}");
    Ok(())
}

/// The tutorial's only block of code in `language`.
fn from_tutorial(language: &str) -> Result<String> {
    let tutorial = fs::read_to_string(repository().join("docs/tutorial.md"))?;
    let rest = tutorial.split_once(&format!("```{language}\n"));
    let block = rest.and_then(|(_, rest)| rest.split_once("```"));
    Ok(block.context("the tutorial has no such code")?.0.to_owned())
}

fn build_quietly(command: &mut Command, project: &Path) -> Result<()> {
    let messages = command.current_dir(project).succeed()?.stderr;
    ensure!(!messages.contains("warning"), "{messages}");
    Ok(())
}

pub(crate) fn rust_project_and_tutorial_work() -> Result<()> {
    let folder = tempfile::tempdir()?;
    new(folder.path(), &["shrink"]).succeed()?;
    let project = folder.path().join("shrink");
    // With these two, the dependencies that the examples have built serve here too.
    fs::copy(
        repository().join("examples/Cargo.lock"),
        project.join("Cargo.lock"),
    )?;
    symlink(target_dir(), project.join("target"))?;
    let mut build = cargo();
    build.args(["build", "--config=profile.dev.debug=false"]);
    build.env("CARGO_TARGET_DIR", target_dir());
    build_quietly(&mut build, &project)?;
    ensure_works(&project)?;

    let mut test = passmill();
    test.args(["test", "tests/masks.ll"]).current_dir(&project);
    fs::write(project.join("tests/masks.ll"), from_tutorial("llvm")?)?;
    ensure!(test.outcome()?.status.code() == Some(1));
    fs::write(project.join("src/lib.rs"), from_tutorial("rust")?)?;
    build_quietly(&mut build, &project)?;
    test.succeed().map(drop)
}

pub(crate) fn c_tutorial_works() -> Result<()> {
    let folder = tempfile::tempdir()?;
    new(folder.path(), &["shrink", "--lang=c"]).succeed()?;
    let project = folder.path().join("shrink");
    fs::write(project.join("pass.c"), from_tutorial("c")?)?;
    build_quietly(&mut Command::new(tool("make")?), &project)?;
    let mut run = passmill();
    run.args(["run", "-", "--stats"]).current_dir(&project);
    let ir = "define void @f() {\n call void @f()\n call void @f()\n ret void\n}";
    let stats = run.succeed_with(ir)?.stderr;
    let is_count = |line: &str| line.contains("calls") && line.split(' ').any(|word| word == "2");
    ensure!(stats.lines().any(is_count), "{stats}");
    Ok(())
}

pub(crate) fn c_project_works() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let checkout = format!("--sdk={}", repository().display());
    for arguments in [&["my-pass"][..], &["with space/other", &checkout]] {
        new(folder.path(), arguments).arg("--lang=c").succeed()?;
        let project = folder.path().join(arguments[0]);
        build_quietly(&mut Command::new(tool("make")?), &project)?;
        ensure_works(&project)?;
    }
    Ok(())
}

pub(crate) fn sdk_can_be_named() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let sdk = repository().join("pass-api").canonicalize()?;
    let sdk = sdk.to_string_lossy();
    let url = "file:///some/\"where\"";
    for (name, place, expected) in [
        ("by-path", &*sdk, format!("{{ path = \"{sdk}\" }}")),
        ("by-url", url, format!("{{ git = '{url}' }}")),
    ] {
        new(folder.path(), &[name, "--sdk", place]).succeed()?;
        let project = folder.path().join(name);
        let manifest = fs::read_to_string(project.join("Cargo.toml"))?;
        ensure!(manifest.contains(&expected), "{manifest}");
        ensure!(!project.join("sdk").exists());
    }
    Ok(())
}

pub(crate) fn mistakes_leave_nothing() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::create_dir_all(folder.path().join("taken/inside"))?;
    for (arguments, expected) in [
        (&["taken"][..], "exists"),
        (&["2fast"], "cannot name a pass"),
        (&["a\"b"], "cannot name a pass"),
        (&[".."], "cannot name a pass"),
        (&["passmill-api"], "taken by passmill"),
        (&["fine", "--sdk=taken"], "does not hold passmill's SDK"),
    ] {
        let outcome = new(folder.path(), arguments).outcome()?;
        ensure!(outcome.status.code() == Some(2), "{outcome:?}");
        ensure!(outcome.stderr.contains(expected), "{}", outcome.stderr);
    }
    ensure!(fs::read_dir(&folder)?.count() == 1);
    Ok(())
}
