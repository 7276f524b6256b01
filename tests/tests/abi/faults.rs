//! Whatever a plugin does wrong, the run fails, says who did it, and writes nothing.

use std::fs;
use std::process::Command;

use passmill_tests::{Result, Run, passmill};

use crate::fixtures::{assert_ends, compile, crowd, guest, raw, run};

const CULPRIT: &str = "pass `fault` of plugin `guest`";
const VICTIM: &str = "@victim";

/// Runs `command` on the main thread alone, and again with workers.
#[track_caller]
fn check_command(command: impl Fn() -> Command, parts: &[&str]) -> Result<()> {
    // Small inputs are not worth starting threads for.
    let input = crowd("ptr") + &"; padding\n".repeat(20_000);
    for threads in ["-j1", "-j3"] {
        let folder = tempfile::tempdir()?;
        let output = folder.path().join("out.ll");
        fs::write(&output, "as it was")?;
        let outcome = command()
            .args([threads, "-o"])
            .arg(&output)
            .outcome_with(&input)?;
        assert_ends(&outcome, 1, parts);
        assert_eq!(fs::read_to_string(&output)?, "as it was");
        assert_eq!(
            fs::read_dir(&folder)?.count(),
            1,
            "a temporary file is left"
        );
    }
    Ok(())
}

#[track_caller]
fn check(how: &str, flags: &[&str], parts: &[&str]) -> Result<()> {
    let guest = guest()?;
    let command = || {
        let mut command = run(&guest, "fault");
        command.arg(format!("--set=fault.how={how}")).args(flags);
        command
    };
    check_command(command, parts)
}

#[test]
fn returned_error() -> Result<()> {
    check("error", &[], &[CULPRIT, VICTIM, "out of luck"])
}

#[test]
fn panic() -> Result<()> {
    check(
        "panic",
        &[],
        &[CULPRIT, VICTIM, "panicked", "out of luck", "guest.rs:"],
    )
}

#[test]
fn panic_that_aborts() -> Result<()> {
    let plugin = compile("aborting", &["-Cpanic=abort"])?;
    let culprit = "pass `aborting` of plugin `aborting`";
    check_command(
        || run(&plugin, "aborting"),
        &[culprit, VICTIM, "panicked", "out of luck", "aborting.rs:"],
    )
}

#[test]
fn abort() -> Result<()> {
    check("abort", &[], &[CULPRIT, VICTIM, "aborted"])
}

#[test]
fn segfault() -> Result<()> {
    check("segfault", &[], &[CULPRIT, VICTIM, "segmentation fault"])
}

#[test]
fn segfault_on_a_thread_of_the_plugin() -> Result<()> {
    check("segfault-on-thread", &[], &[CULPRIT, "segmentation fault"])
}

#[test]
fn stack_overflow() -> Result<()> {
    check("overflow", &[], &[CULPRIT, VICTIM, "stack overflow"])
}

#[test]
fn exit_with_success() -> Result<()> {
    check("exit", &[], &[CULPRIT, VICTIM, "called `exit`"])
}

#[test]
fn stale_handle() -> Result<()> {
    check(
        "stale",
        &[],
        &[CULPRIT, VICTIM, "`read.number(OPCODE)`", "stale"],
    )
}

#[test]
fn body_of_another_function() -> Result<()> {
    check(
        "trespass",
        &[],
        &[CULPRIT, VICTIM, "`read.list(BLOCKS)`", "another function"],
    )
}

#[test]
fn invalid_ir() -> Result<()> {
    check("invalid", &[], &["`fault`", "guest", "victim", "invalid"])
}

#[test]
fn timeout() -> Result<()> {
    check(
        "hang",
        &["--timeout=1"],
        &[CULPRIT, "ran past the timeout", "in function `@"],
    )
}

#[test]
fn handle_from_another_module() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for name in ["a.ll", "b.ll"] {
        fs::write(folder.path().join(name), "declare void @f()\n")?;
    }
    let mut command = passmill();
    command.current_dir(&folder).args([
        "run",
        "a.ll",
        "b.ll",
        "--out-dir=out",
        "-j1",
        "--passes=hoard",
        "--plugin",
    ]);
    let parts = [
        "pass `hoard` of plugin `raw`",
        "`read.text(NAME)`",
        "nothing in this module",
    ];
    assert_ends(&command.arg(raw()?).outcome()?, 1, &parts);
    assert_eq!(fs::read_dir(folder.path().join("out"))?.count(), 1);
    Ok(())
}

#[test]
fn crash_while_loading() -> Result<()> {
    let outcome = run(&raw()?, "hello").env("PERSONA", "crashing").outcome()?;
    assert_ends(&outcome, 1, &["libraw", "crashed while loading"]);
    Ok(())
}

#[test]
fn timeout_while_loading() -> Result<()> {
    let mut command = run(&raw()?, "hello");
    command.arg("--timeout=0.2").env("PERSONA", "hanging");
    let parts = ["libraw", "ran past the timeout", "while loading"];
    assert_ends(&command.outcome()?, 1, &parts);
    Ok(())
}
