//! The plugins in `plugins/`, and inputs for them.

use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;
use passmill_tests::{Outcome, Result, Run, artifacts, passmill};
use serde_json::Value;

pub(crate) const OPAQUE: &str = include_str!("inputs/opaque.ll");
pub(crate) const TYPED: &str = include_str!("inputs/typed.ll");

pub(crate) fn guest() -> Result<PathBuf> {
    artifacts::test_plugin("guest")
}

pub(crate) fn raw() -> Result<PathBuf> {
    artifacts::test_plugin("raw")
}

/// `passmill run` on standard input, with one plugin.
pub(crate) fn run(plugin: &Path, passes: &str) -> Command {
    let mut command = passmill();
    command
        .args(["run", "-", "--passes", passes, "--plugin"])
        .arg(plugin);
    command
}

/// Builds `plugins/NAME.rs` with flags that Cargo gives no single target, from the libraries that
/// Cargo has built for the other plugins.
pub(crate) fn compile(name: &str, flags: &[&str]) -> Result<PathBuf> {
    let mut cargo = artifacts::cargo();
    cargo
        .current_dir(artifacts::repository())
        .env("CARGO_TARGET_DIR", artifacts::target_dir());
    let messages = cargo
        .args([
            "build",
            "--workspace",
            "--example=guest",
            "--message-format=json",
        ])
        .text()?;
    let library = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join(name)
        .with_extension(DLL_EXTENSION);
    let mut rustc = Command::new("rustc");
    rustc
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .env("CARGO_CRATE_NAME", name)
        .env("CARGO_PKG_VERSION", "1.0.0");
    rustc
        .args(["--edition=2024", "--crate-type=cdylib"])
        .args(flags)
        .arg("-o")
        .arg(&library);
    for dependency in ["passmill_api", "abi_stable", "serde"] {
        let rlib = messages
            .lines()
            .find_map(|line| rlib(line, dependency))
            .context("Cargo names its libraries")?;
        rustc.arg(format!("--extern={dependency}={rlib}"));
    }
    rustc
        .arg("-L")
        .arg(artifacts::target_dir().join("debug/deps"));
    rustc
        .arg(format!("tests/abi/plugins/{name}.rs"))
        .succeed()?;
    Ok(library)
}

fn rlib(message: &str, name: &str) -> Option<String> {
    let message: Value = serde_json::from_str(message).ok()?;
    let mut files = message["filenames"]
        .as_array()?
        .iter()
        .filter_map(Value::as_str);
    let file = files.find(|file| file.ends_with(".rlib"))?;
    (message["target"]["name"] == name).then(|| file.to_owned())
}

/// A module with enough functions to be worked on in parallel. `@victim` is one of them.
pub(crate) fn crowd(pointer: &str) -> String {
    let function = |number: usize| {
        let name = if number == 150 {
            "victim".to_owned()
        } else {
            format!("f{number}")
        };
        let adds: String = (0..number % 23 + 1)
            .map(|step| format!("  %v{} = add i32 %v{step}, {number}\n", step + 1))
            .collect();
        format!("define i32 @{name}(i32 %v0, {pointer} %p) {{\n{adds}  ret i32 %v1\n}}\n")
    };
    (0..200).map(function).collect()
}

/// Checks how a command ended, and that its messages have all of `parts`.
#[track_caller]
pub(crate) fn assert_ends(outcome: &Outcome, status: i32, parts: &[&str]) {
    assert_eq!(outcome.status.code(), Some(status), "{}", outcome.stderr);
    for part in parts {
        assert!(
            outcome.stderr.contains(part),
            "no `{part}` in:\n{}",
            outcome.stderr
        );
    }
}
