//! Dependency files for make and ninja.
//!
//! Both read prerequisites alike. A target with `%` or `=` has no spelling that both know, and gets
//! make's: with `deps = gcc`, ninja does not look at it.

use std::path::{Path, PathBuf};

use super::Output;
use crate::error::{Error, Result};

/// Writes to `depfile` that each output depends on its input, if that is a file, and on `shared`.
///
/// Each shared file also gets an empty rule, so that make goes on when one has been removed.
pub(crate) fn write_depfile<'a>(
    depfile: &Output,
    jobs: impl IntoIterator<Item = (Option<&'a Path>, &'a Path)>,
    shared: &'a [PathBuf],
) -> Result<()> {
    let mut text = Vec::new();
    for (input, output) in jobs {
        text.extend(as_target(&escaped(output)?));
        text.push(b':');
        let dependencies = input.into_iter().chain(shared.iter().map(PathBuf::as_path));
        for (index, dependency) in dependencies.enumerate() {
            let dependency = escaped(dependency)?;
            // make takes `a: b=c` for an assignment. To both tools this is no word at all.
            if index == 0 && dependency.contains(&b'=') {
                text.extend(b" $^");
            }
            text.extend(b" \\\n  ");
            text.extend(dependency);
        }
        text.push(b'\n');
    }
    text.extend(empty_rules(shared)?);
    depfile.write(|file| file.write_all(&text))
}

/// Adds `dependencies` to the first of a compiler's `rules`, and an empty rule for each if asked.
pub(crate) fn extend_depfile(
    rules: &[u8],
    dependencies: &[PathBuf],
    adds_rules: bool,
) -> Result<Vec<u8>> {
    let end = rules
        .windows(2)
        .position(|pair| pair[0] != b'\\' && pair[1] == b'\n');
    let (first, rest) = rules.split_at(end.map_or(rules.len(), |at| at + 1));
    let mut text = first.to_vec();
    for dependency in dependencies {
        text.extend(b" \\\n  ");
        text.extend(escaped(dependency)?);
    }
    text.extend(rest);
    if adds_rules {
        text.extend(empty_rules(dependencies)?);
    }
    Ok(text)
}

fn empty_rules(dependencies: &[PathBuf]) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for dependency in dependencies {
        let dependency = escaped(dependency)?;
        // ninja would refuse a rule for a name that it has not seen.
        if as_target(&dependency) == dependency {
            text.extend(dependency);
            text.extend(b":\n");
        }
    }
    Ok(text)
}

fn escaped(path: &Path) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'\n' | b'\r' | b'\t' | b';' | b'|' => {
                return Err(Error::failure(format_args!(
                    "a depfile cannot name {path:?}"
                )));
            }
            b' ' | b'#' | b':' => push_quoted(&mut text, byte),
            b'$' => text.extend(b"$$"),
            _ => text.push(byte),
        }
    }
    Ok(text)
}

/// Keeps make from taking a rule for a pattern or for an assignment.
fn as_target(escaped: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    for &byte in escaped {
        match byte {
            b'%' => push_quoted(&mut text, byte),
            b'=' => text.extend(b"$(strip =)"),
            _ => text.push(byte),
        }
    }
    text
}

/// A backslash quotes `byte`, and so those just before it must be doubled.
fn push_quoted(text: &mut Vec<u8>, byte: u8) {
    let backslashes = text.iter().rev().take_while(|&&it| it == b'\\').count();
    text.extend(std::iter::repeat_n(b'\\', backslashes + 1));
    text.push(byte);
}
