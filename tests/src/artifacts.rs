//! The driver and the plugins' shared libraries, built on first use.
//!
//! Cargo gives a test no way to depend on another package's binary or shared library, so we ask
//! Cargo for them while the test runs.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::Run;

/// The root of the checkout.
pub fn repository() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.parent().expect("the package is in the workspace")
}

/// Cargo's target folder.
pub fn target_dir() -> PathBuf {
    let program = env::current_exe().unwrap_or_default();
    let mut folders = program.ancestors();
    let target = folders.find(|folder| folder.join("CACHEDIR.TAG").exists());
    target.map_or_else(|| repository().join("target"), Path::to_owned)
}

/// Which of Cargo's profiles to build with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Quick to build.
    Dev,
    /// Optimised.
    Release,
}

impl Profile {
    /// The profile that this program was built with.
    pub const CURRENT: Self = if cfg!(debug_assertions) {
        Self::Dev
    } else {
        Self::Release
    };

    fn flag(self) -> &'static str {
        match self {
            Self::Dev => "--profile=dev",
            Self::Release => "--profile=release",
        }
    }
}

/// A command for Cargo, free of the variables that an outer Cargo set for this package. Build
/// scripts watch some of them, and would run again.
pub fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

/// Runs `cargo build` in the checkout, once for each list of arguments, and returns the binary
/// or shared library of the target `name`.
pub fn build(profile: Profile, arguments: &[&str], name: &str) -> Result<PathBuf> {
    static MESSAGES: LazyLock<Mutex<HashMap<String, String>>> = LazyLock::new(Mutex::default);
    let mut messages = MESSAGES.lock().unwrap_or_else(PoisonError::into_inner);
    let key = format!("{profile:?} {arguments:?}");
    if !messages.contains_key(&key) {
        let mut command = cargo();
        command
            .current_dir(repository())
            .env("CARGO_TARGET_DIR", target_dir())
            .args(["build", "--message-format=json-render-diagnostics"])
            .arg(profile.flag())
            .args(arguments);
        messages.insert(key.clone(), command.text()?);
    }
    let product = messages[&key].lines().find_map(|line| product(line, name));
    product.with_context(|| format!("Cargo built no binary or shared library named `{name}`"))
}

fn product(message: &str, name: &str) -> Option<PathBuf> {
    let message: Value = serde_json::from_str(message).ok()?;
    let target = message["target"]["name"].as_str()?;
    if target.replace('-', "_") != name.replace('-', "_") || message["profile"]["test"] == true {
        return None;
    }
    let mut files = message["filenames"]
        .as_array()?
        .iter()
        .filter_map(Value::as_str);
    let library = files.find(|file| file.ends_with(env::consts::DLL_SUFFIX));
    message["executable"].as_str().or(library).map(Into::into)
}

fn build_workspace(profile: Profile, name: &str) -> Result<PathBuf> {
    // Naming a test target makes Cargo choose the features that `cargo test` chose, so the two
    // share all that they build.
    let selection = if profile == Profile::CURRENT {
        "--test=harness"
    } else {
        "--exclude=passmill-tests"
    };
    let arguments = ["--workspace", "--lib", "--bin=passmill", selection];
    build(profile, &arguments, name)
}

fn named_driver() -> Option<PathBuf> {
    std::path::absolute(env::var_os("PASSMILL_DRIVER")?).ok()
}

/// The driver: `PASSMILL_DRIVER`, or else this checkout's, built with `profile`.
pub fn driver_with(profile: Profile) -> Result<PathBuf> {
    named_driver().map_or_else(|| build_workspace(profile, "passmill"), Ok)
}

/// The driver that tests run. Panics if it does not build.
pub fn driver() -> &'static Path {
    static DRIVER: OnceLock<Result<PathBuf>> = OnceLock::new();
    match DRIVER.get_or_init(|| driver_with(Profile::CURRENT)) {
        Ok(path) => path,
        Err(error) => panic!("{error:#}"),
    }
}

/// A command for the driver, [`isolated`] from the user's settings.
pub fn passmill() -> Command {
    isolated(Command::new(driver()))
}

/// Hides the user's passmill settings and any `plugins.toml` from a command. It starts in the
/// folder `tests`, so relative paths start there.
pub fn isolated(mut command: Command) -> Command {
    command
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .env_remove("PASSMILL_CONFIG")
        .env_remove("PASSMILL_PLUGIN_PATH")
        .env_remove("RUST_LOG")
        .env_remove("RUST_BACKTRACE");
    command
}

/// The shared library of the workspace's package `passmill-NAME`, built with `profile`.
pub fn plugin_with(profile: Profile, name: &str) -> Result<PathBuf> {
    let package = format!("passmill-{name}");
    match named_driver() {
        Some(_) => build(profile, &["--package", &package], &package),
        None => build_workspace(profile, &package),
    }
}

/// The shared library of the workspace's package `passmill-NAME`.
pub fn plugin(name: &str) -> Result<PathBuf> {
    plugin_with(Profile::CURRENT, name)
}

/// The shared library of an `[[example]]` target with `crate-type = ["cdylib"]`: the cheap way
/// to write a plugin that only tests use.
pub fn test_plugin(name: &str) -> Result<PathBuf> {
    build(Profile::CURRENT, &["--workspace", "--example", name], name)
}

/// The shared library `name` of a Cargo project outside the workspace. `folder` is absolute or
/// starts at the checkout's root.
pub fn project_plugin(profile: Profile, folder: impl AsRef<Path>, name: &str) -> Result<PathBuf> {
    let manifest = folder.as_ref().join("Cargo.toml");
    let manifest = format!("--manifest-path={}", manifest.display());
    // With the workspace's setting, the dependencies that it has built serve here too.
    let arguments = [&manifest, "--config=profile.dev.debug=false"];
    build(profile, &arguments, name)
}
