//! The installed LLVM, which only some bitcode, steps of `opt` and the bridge need.

pub(crate) mod bitcode;
pub(crate) mod opt;
mod tool;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::Command;

use passmill_ir::schema::Versions;

/// The major versions that a user may name. Those after the newest that we know are read as that
/// one with unknown extras.
pub(crate) const VERSIONS: RangeInclusive<u32> = Versions::OLDEST..=99;

/// Parses the value of `--llvm`.
pub(crate) fn parse_version(text: &str) -> Result<u32, String> {
    let version = text
        .parse()
        .ok()
        .filter(|version| VERSIONS.contains(version));
    version.ok_or_else(|| {
        format!(
            "expected a major version of LLVM, {} or later",
            VERSIONS.start()
        )
    })
}

/// The major versions that a module can be translated for.
pub(crate) const TARGETS: RangeInclusive<u32> = Versions::OLDEST..=Versions::NEWEST;

/// Parses the value of `--to` and `--translate-to`.
pub(crate) fn parse_target(text: &str) -> Result<u32, String> {
    let (first, last) = TARGETS.into_inner();
    (text
        .parse()
        .ok()
        .filter(|version| TARGETS.contains(version)))
    .ok_or_else(|| format!("expected a major version of LLVM from {first} to {last}"))
}

/// Finds the program `name`, such as `llvm-as`, of exactly this major version.
pub(crate) fn find_tool(name: &str, version: u32) -> Option<PathBuf> {
    find_oldest_tool(name, version..=version).map(|(_, path)| path)
}

/// Finds the program `name` on `PATH` in the oldest of `versions`: as `name-N`, or as `name`.
fn find_oldest_tool(name: &str, mut versions: RangeInclusive<u32>) -> Option<(u32, PathBuf)> {
    // Asking a program for its version starts it, so that is done only if need be.
    let unnumbered = std::cell::LazyCell::new(|| {
        let paths = which::which_all(name).into_iter().flatten();
        paths
            .filter_map(|path| Some((stated_version(&path)?, path)))
            .collect::<Vec<_>>()
    });
    versions.find_map(|version| match which::which(format!("{name}-{version}")) {
        Ok(path) => Some((version, path)),
        Err(_) => unnumbered
            .iter()
            .find(|(stated, _)| *stated == version)
            .cloned(),
    })
}

fn stated_version(program: &std::path::Path) -> Option<u32> {
    let output = Command::new(program).arg("--version").output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    // `llvm-config` prints the bare number.
    leading_number(
        text.split_once("LLVM version ")
            .map_or(&text, |(_, rest)| rest),
    )
}

fn leading_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}
