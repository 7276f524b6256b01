//! `passmill new` and the tutorial, in folders outside the checkout.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use passmill_tests::artifacts::{cargo, driver, isolated, target_dir};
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

/// The tutorial's blocks of code in `language`.
fn blocks_of_tutorial(language: &str) -> Result<Vec<String>> {
    let tutorial = fs::read_to_string(repository().join("docs/tutorial.md"))?;
    let start = format!("```{language}\n");
    let blocks = (tutorial.split(&start).skip(1)).filter_map(|rest| rest.split_once("```"));
    Ok(blocks.map(|(block, _)| block.to_owned()).collect())
}

fn from_tutorial(language: &str) -> Result<String> {
    let first = blocks_of_tutorial(language)?.into_iter().next();
    first.context("the tutorial has no such code")
}

/// Applies a diff in which each line that goes is followed by those that replace it.
fn patched(mut source: String, diff: &str) -> Result<String> {
    for change in format!("\n{diff}").split("\n-").skip(1) {
        let (old, new) = change.split_once("\n+").context("nothing is added")?;
        ensure!(source.contains(old), "there is no line `{old}`");
        source = source.replace(old, new.replace("\n+", "\n").trim_end());
    }
    Ok(source)
}

/// Each of the tutorial's commands prints, among others, the lines that stand below it.
fn ensure_sessions_hold(project: &Path) -> Result<()> {
    let sessions = blocks_of_tutorial("console")?;
    ensure!(sessions.len() == 3);
    for session in sessions {
        let (line, expected) = session.split_once('\n').context("no command")?;
        let mut shell = isolated(Command::new("/bin/sh"));
        shell.current_dir(project).env("TMPDIR", project);
        let folders = [driver().with_file_name(""), "/bin".into()];
        shell.env("PATH", env::join_paths(folders)?);
        let outcome = shell.arg("-c").arg(&line[2..]).outcome()?;
        let printed = outcome.text() + &outcome.stderr;
        let is_shown = expected.lines().all(|it| printed.contains(it));
        ensure!(is_shown, "{line} prints:\n{printed}");
    }
    Ok(())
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
    test.succeed()?;

    let wrong = patched(from_tutorial("rust")?, &from_tutorial("diff")?)?;
    fs::write(project.join("src/lib.rs"), wrong)?;
    fs::write(project.join("slots.ll"), &blocks_of_tutorial("llvm")?[1])?;
    build_quietly(&mut build, &project)?;
    ensure_sessions_hold(&project)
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
