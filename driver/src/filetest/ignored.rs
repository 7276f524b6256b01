//! Lines of a test that lit would obey, and that mean nothing here.

use bstr::ByteSlice;

use super::{Source, script};
use crate::diagnostic::{Diagnostic, Lines, Place};

/// lit's keywords besides `RUN:`, and what comes of ignoring each.
const KEYWORDS: [(&str, &str); 7] = [
    ("XFAIL:", "the test must pass"),
    ("REQUIRES:", "the test always runs"),
    ("UNSUPPORTED:", "the test always runs"),
    ("ALLOW_RETRIES:", "the test runs once"),
    ("DEFINE:", "there are only `%s`, `%S` and `%t`"),
    ("REDEFINE:", "there are only `%s`, `%S` and `%t`"),
    ("END.", "later RUN lines are run too"),
];

/// A warning for each such line. They are no errors, since a test that passes must go on passing.
pub(super) fn warnings(source: &Source) -> Vec<Diagnostic> {
    let commands = source
        .lines()
        .filter_map(|line| script::run_text(line.text));
    let commands = bstr::join(" ", commands);
    // `UNSUPPORTED` is also a fine prefix for FileCheck.
    let is_prefix = |keyword: &str| commands.contains_str(&keyword[..keyword.len() - 1]);
    let keywords: Vec<_> = KEYWORDS.iter().filter(|(it, _)| !is_prefix(it)).collect();
    let message = |line: &[u8]| {
        if script::run_text(line).is_none() && looks_like_run(line) {
            return Some(
                "this is not run: a RUN line has only `;` and blanks before `RUN:`".into(),
            );
        }
        let comment = script::comment_text(line)?;
        let (keyword, effect) = keywords
            .iter()
            .find(|(it, _)| comment.starts_with_str(it))?;
        Some(format!("`{keyword}` is ignored: {effect}"))
    };
    let lines = Lines::of(&source.text);
    let warnings = source.lines().filter_map(|line| {
        let warning = Diagnostic::warning(message(line.text)?);
        let file = source.path.display();
        Some(warning.at(Place::span_among(file, &source.text, &lines, line.span)))
    });
    warnings.collect()
}

/// Whether `RUN:` starts a comment of any syntax, perhaps after code.
fn looks_like_run(line: &[u8]) -> bool {
    line.split_once_str("RUN:").is_some_and(|(before, _)| {
        let comment = before.split_once_str(";").map_or(before, |(_, it)| it);
        !comment.iter().any(u8::is_ascii_alphanumeric)
    })
}
