//! Comparing IR as text, comments aside.

use anyhow::{Result, bail};

/// The text without comments, spaces at the ends of lines, and empty lines.
pub fn without_comments(ir: impl AsRef<[u8]>) -> Vec<u8> {
    let mut rest = ir.as_ref();
    let mut kept = Vec::with_capacity(rest.len());
    // IR has no `\"`, so a string ends at the next quote, even on a later line.
    let mut in_string = false;
    while !rest.is_empty() {
        let end = memchr::memchr(b'\n', rest).map_or(rest.len(), |newline| newline + 1);
        let (line, after) = rest.split_at(end);
        rest = after;
        let comment = memchr::memchr2_iter(b'"', b';', line).find(|&at| {
            in_string ^= line[at] == b'"';
            line[at] == b';' && !in_string
        });
        let code = line[..comment.unwrap_or(end)].trim_ascii_end();
        if in_string {
            kept.extend_from_slice(line);
        } else if !code.is_empty() {
            kept.extend_from_slice(code);
            kept.push(b'\n');
        }
    }
    kept
}

/// Fails with the first line that differs, unless the two are the same, comments aside.
pub fn ensure_same_lines(expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> Result<()> {
    let (expected, actual) = (without_comments(expected), without_comments(actual));
    if expected == actual {
        return Ok(());
    }
    let common = expected.iter().zip(&actual).take_while(|(a, b)| a == b);
    let at = common.count();
    let start = memchr::memrchr(b'\n', &expected[..at]).map_or(0, |newline| newline + 1);
    let start = start.max(at.saturating_sub(200));
    let window = |text: &[u8]| {
        let line = text[start..].iter().take_while(|&&byte| byte != b'\n');
        String::from_utf8_lossy(&line.take(400).copied().collect::<Vec<_>>()).into_owned()
    };
    let (expected, actual) = (window(&expected), window(&actual));
    bail!("lines differ\n  expected: {expected}\n    actual: {actual}")
}
