//! `passmill cargo`: runs Cargo with passmill around rustc, and in place of rustc's linker.
//!
//! Stable rustc loads no pass plugin. So it is told to leave unoptimised bitcode wherever its
//! objects go, and each of those becomes machine code before anything links it: in a library when
//! rustc has ended, and in a program just before the link.

mod backend;
mod linker;
mod rustc;

use std::env;
use std::ffi::OsString;
use std::process::{Command, ExitCode};

use super::{Build, warn_of_no_link};
use crate::config::{self, Position};
use crate::error::{Error, Result};
use crate::programs::own_path;

/// Holds the digest of the configuration and plugins. Each crate depends on its value.
const DIGEST_VARIABLE: &str = "PASSMILL_CARGO";

/// Without `--target`, Cargo does not tell rustc which crates are only for build scripts and
/// procedural macros. It does give them settings of their own, so this number marks them.
const HOST_CODEGEN_UNITS: &str = "251";

/// Cargo, set up for a build.
pub(crate) fn command(build: &Build, digest: &str) -> Result<Command> {
    let cargo = which::which("cargo")
        .map_err(|_| Error::failure("`passmill cargo` needs `cargo`, and PATH has none"))?;
    if build.has(Position::Link) {
        let config = build.path.display().to_string();
        warn_of_no_link(
            &config,
            "`passmill cargo` runs the pipelines at `start` and `end`",
        );
    }
    let mut cargo = Command::new(cargo);
    // Cargo starts rustc in each package's folder.
    let config = std::path::absolute(&build.path);
    cargo.env(
        config::VARIABLE,
        config.map_err(|cause| Error::io("find", &build.path, cause))?,
    );
    cargo
        .env("RUSTC_WRAPPER", own_path()?)
        .env(DIGEST_VARIABLE, digest);
    for profile in ["DEV", "RELEASE"] {
        let name = format!("CARGO_PROFILE_{profile}_BUILD_OVERRIDE_CODEGEN_UNITS");
        cargo.env(name, HOST_CODEGEN_UNITS);
    }
    Ok(cargo)
}

/// Does the work of rustc or its linker, if that is what `words`, which name no subcommand, are for.
pub(crate) fn stand_in(words: Vec<OsString>) -> Option<Result<ExitCode>> {
    if let Some(orders) = env::var_os(linker::ORDERS_VARIABLE) {
        return Some(linker::run(&orders, words));
    }
    let digest = env::var(DIGEST_VARIABLE).ok()?;
    let is_program = !super::starts_with(words.first()?, "-");
    is_program.then(|| rustc::run(words, &digest))
}
