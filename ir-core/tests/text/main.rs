//! The text reader and writer, and what edits look like in print.

mod copies;
mod dialect;
mod edits;
mod errors;
mod repeats;
mod round_trip;
mod spellings;
mod threads;

use passmill_ir::Module;
use passmill_ir::text::{self, Diagnostic, Parsed, ReadOptions};

fn try_read(source: impl AsRef<[u8]>) -> Result<Parsed, Diagnostic> {
    text::read(source.as_ref(), &ReadOptions::default())
}

#[track_caller]
fn read(source: impl AsRef<[u8]>) -> Module {
    try_read(source).unwrap().module
}

fn print(module: &Module) -> String {
    String::from_utf8(text::to_bytes(module)).unwrap()
}

/// The lines of a text that are no comment and not blank.
fn lines(text: &str) -> Vec<&str> {
    text.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with(';'))
        .collect()
}

#[track_caller]
fn assert_prints(module: &Module, expected: &str) {
    let printed = print(module);
    assert_eq!(lines(&printed), lines(expected));
    assert_eq!(
        lines(&print(&read(&printed))),
        lines(expected),
        "after reading the output"
    );
}
