//! `passmill cargo`.

use std::fs;
use std::io::Write;
use std::process::Command;

use passmill_tests::artifacts::{Profile, driver, project_plugin};
use passmill_tests::{Result, Run, Suite, repository, tool};

use crate::setup::{Setup, counts};

const CONFIG: &str = "plugin = [{ path = 'plugin.so' }]\npipeline.default.passes = ['coverage']\n";

pub(crate) fn add(suite: Suite) -> Suite {
    suite
        .test(a_release_is_instrumented_and_kept_up_to_date)
        .test(tests_are_instrumented)
        .test(what_is_lacking_is_named)
}

fn project() -> Result<Setup> {
    let setup = Setup::new(22, CONFIG)?;
    fs::copy(
        project_plugin(Profile::CURRENT, "examples", "coverage")?,
        setup.path("plugin.so"),
    )?;
    let mut copy = setup.command(tool("cp")?);
    copy.arg("-R")
        .arg(repository().join("tests/projects/cargo/."))
        .arg(".")
        .succeed()?;
    // It has the version of `itoa` that is here already.
    fs::copy(repository().join("Cargo.lock"), setup.path("Cargo.lock"))?;
    Ok(setup)
}

fn cargo(setup: &Setup, is_launched: bool, words: &str) -> Result<Command> {
    let mut command = setup.command(if is_launched {
        driver().into()
    } else {
        tool("cargo")?
    });
    command
        .args(is_launched.then_some("cargo"))
        .arg("--offline")
        .args(words.split(' '));
    command
        .env("PASSMILL_CONFIG", "config.toml")
        .env("CARGO_TARGET_DIR", "target");
    command.env("CARGO_TERM_COLOR", "never");
    Ok(command)
}

fn a_release_is_instrumented_and_kept_up_to_date() -> Result<()> {
    let setup = project()?;
    // Gives Cargo's messages, and those of the program.
    let build = |is_launched| -> Result<(String, String)> {
        let said = cargo(&setup, is_launched, "build --release")?
            .succeed()?
            .stderr;
        // Neither the macro nor the build script counts.
        assert!(
            !said.contains("coverage:") && !said.contains("warning"),
            "{said}"
        );
        let run = setup.run("target/release/plots")?;
        assert_eq!(run.text(), "36 of 1, true\n");
        Ok((said, run.stderr))
    };
    assert!(!build(false)?.1.contains("coverage:"));
    let printed = build(true)?.1;
    assert!(
        counts(&printed, "shapes_area")[0].starts_with("4 "),
        "{printed}"
    );
    assert!(counts(&printed, "5total")[0].starts_with("1 "), "{printed}");
    assert!(!build(true)?.0.contains("Compiling"));

    fs::File::options()
        .append(true)
        .open(setup.path("plugin.so"))?
        .write_all(b"\0")?;
    let said = build(true)?.0;
    assert!(
        said.contains("Compiling shapes") && !said.contains("Compiling answer"),
        "{said}"
    );
    setup.configure(&CONFIG.replace("'coverage'", ""))?;
    assert!(!build(true)?.1.contains("coverage:"));

    setup.configure(&format!("bridge.position = 'start'\n{CONFIG}"))?;
    let mut with_lto = cargo(&setup, true, "build --release --workspace")?;
    let said = with_lto
        .env("CARGO_PROFILE_RELEASE_LTO", "true")
        .succeed()?
        .stderr;
    assert!(
        said.contains("plots: warning: `passmill cargo` compiles each crate alone"),
        "{said}"
    );
    let early = setup.run("target/release/plots")?.stderr;
    assert!(
        counts(&early, "").len() > counts(&printed, "").len(),
        "it has seen the code before inlining: {early}"
    );

    setup.write(
        "user.c",
        "long shapes_area(long, long); int main(void) { return shapes_area(2, 3) != 6; }",
    )?;
    for library in ["libshapes.a", "libshapes.so"] {
        let mut clang = setup.alone("user.c -o user")?;
        clang
            .arg(setup.path("target/release").join(library))
            .succeed()?;
        assert_eq!(
            counts(&setup.run("user")?.stderr, "shapes_area").len(),
            1,
            "{library}"
        );
    }
    Ok(())
}

fn tests_are_instrumented() -> Result<()> {
    let setup = project()?;
    let mut test = cargo(&setup, true, "test -p plots -p shapes -- --nocapture")?;
    let outcome = test.env("PASSMILL_FLAGS", "--stats").succeed()?;
    assert_eq!(
        outcome.text().matches("ok. 1 passed").count(),
        2,
        "{}",
        outcome.text()
    );
    assert!(
        counts(&outcome.stderr, "shapes_area")[0].starts_with("2 "),
        "{}",
        outcome.stderr
    );
    for name in ["plots", "itoa"] {
        assert!(
            outcome.stderr.contains(&format!("{name}, at end:\n")),
            "{}",
            outcome.stderr
        );
    }

    let failing = "pipeline.default.passes = [{ opt = 'no-such-pass' }]";
    setup.configure(failing)?;
    let failed = test.outcome()?;
    assert!(
        !failed.status.success() && failed.stderr.contains("no-such-pass"),
        "{}",
        failed.stderr
    );
    Ok(())
}

fn what_is_lacking_is_named() -> Result<()> {
    let setup = project()?;
    let said = cargo(&setup, true, "build")?
        .env("PATH", "")
        .outcome()?
        .stderr;
    assert!(said.contains("needs `cargo`"), "{said}");

    // A Rust as some distributions have it, with no lld of its own.
    let script = "case $1 in -vV) echo 'LLVM version: 98.1.0' ;; *) echo /nowhere/lib ;; esac";
    setup.write("rustc", script)?;
    let mut wrapper = setup.command(driver().into());
    wrapper.env("PASSMILL_CARGO", "digest").args([
        "sh",
        "rustc",
        "--crate-name",
        "x",
        "--out-dir",
        ".",
    ]);
    let said = wrapper.arg("--emit=dep-info,link").outcome()?.stderr;
    assert!(
        said.contains("no `rust-lld`, and PATH has no `lld-98`"),
        "{said}"
    );
    Ok(())
}
