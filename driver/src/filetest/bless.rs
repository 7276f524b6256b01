//! `--bless`: rewrites the CHECK lines of a test to describe its actual output.

use std::path::Path;

use bstr::ByteSlice;

use super::runner::{Actual, Runner};
use super::{Source, Success, check, script};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::files::{Care, Output};

/// Rewriting moves lines, which changes the line numbers in messages, so a prefix may need
/// another turn. One that needs more is shared by RUN lines with different outputs.
const TURNS_PER_PREFIX: usize = 3;

/// Runs a test, rewriting it until it passes. If it never does, the file stays as it was.
pub(super) fn run(runner: &Runner, path: &Path) -> Result<Success, Diagnostic> {
    let original = Source::read(path)?;
    let write = |text: &[u8]| {
        let cannot = |error: Error| error.into_diagnostics().remove(0);
        let care = Care {
            is_precious: true,
            ..Care::default()
        };
        Output::File(path.to_owned())
            .write_with(care, |file| file.write_all(text))
            .map_err(cannot)
    };
    let mut blessed: Vec<String> = Vec::new();
    loop {
        let source = Source::read(path)?;
        let failure = match runner.run(&source) {
            Ok(()) if blessed.is_empty() => return Ok(Success::Passed),
            Ok(()) => return Ok(Success::Blessed),
            Err(failure) => failure,
        };
        let turns = |prefix| blessed.iter().filter(|&done| done == prefix).count();
        match &failure.actual {
            Some(actual) if turns(&actual.prefix) < TURNS_PER_PREFIX => {
                write(&rewritten(&source, actual))?;
                blessed.push(actual.prefix.clone());
            }
            _ => {
                if !blessed.is_empty() {
                    write(&original.text)?;
                }
                let rule = "--bless needs commands that succeed, and one prefix for each output";
                return Err(failure.diagnostic.note(rule));
            }
        }
    }
}

/// The test without the prefix's directives, and with new ones at its end.
fn rewritten(source: &Source, actual: &Actual) -> Vec<u8> {
    let prefix = actual.prefix.as_str();
    let mut lines: Vec<Vec<u8>> = Vec::new();
    for line in source.lines() {
        match check::directive_start(line.text, prefix) {
            None => lines.push(line.text.to_vec()),
            Some(_) if script::comment_text(line.text).is_some() => {}
            Some(start) => {
                let code = line.text[..start].rfind_byte(b';').unwrap_or(start);
                lines.push(line.text[..code].trim_ascii_end().to_vec());
            }
        }
    }
    while lines.pop_if(|line| line.trim_ascii().is_empty()).is_some() {}
    lines.push(Vec::new());

    let output = actual.output.trim_ascii_end().lines();
    let output = output.skip_while(|line| line.trim_ascii().is_empty());
    for (index, line) in output.enumerate() {
        let (suffix, pattern) = match line.trim_ascii_end() {
            _ if line.is_empty() => ("-EMPTY:", Vec::new()),
            [] => ("-NEXT: ", b"{{^ +$}}".to_vec()),
            line if index == 0 => (":      ", pattern(line, &actual.paths)),
            line => ("-NEXT: ", pattern(line, &actual.paths)),
        };
        lines.push([format!("; {prefix}{suffix}").into_bytes(), pattern].concat());
    }

    let has_bom = source.text.starts_with(Source::BOM);
    let is_crlf = source.text.contains_str("\r\n");
    let ending: &[u8] = if is_crlf { b"\r\n" } else { b"\n" };
    let bom = if has_bom { Source::BOM } else { b"" };
    [bom, &lines.join(ending), ending].concat()
}

/// A pattern that matches the line wherever the test's files are.
fn pattern(line: &[u8], paths: &[String]) -> Vec<u8> {
    let has_path = paths.iter().any(|path| line.contains_str(path));
    if !has_path && !line.contains_str("{{") && !line.contains_str("[[") {
        return line.to_vec();
    }
    let mut pattern = Vec::new();
    let mut rest = line;
    while let [first, after @ ..] = rest {
        let path = paths.iter().find(|path| rest.starts_with_str(path));
        let (text, length): (&[u8], usize) = match (path, first) {
            (Some(path), _) => (b"{{.*}}", path.len()),
            (None, b'{') => (b"{{[{]}}", 1),
            (None, b'}') => (b"{{[}]}}", 1),
            (None, b'[') if after.starts_with(b"[") => (b"{{\\[}}", 1),
            _ => (&rest[..1], 1),
        };
        pattern.extend(text);
        rest = &rest[length..];
    }
    pattern
}
