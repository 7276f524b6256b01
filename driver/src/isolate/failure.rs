//! Telling whether two runs of passmill have failed in the same way.

use std::process::ExitStatus;

use super::tester::Attempt;
use crate::diagnostic::INDENT;

/// What is left of a failure without all that reducing a module may change.
#[derive(PartialEq, Eq)]
pub(super) struct Failure {
    status: ExitStatus,
    gist: String,
}

impl Failure {
    pub(super) fn of(attempt: &Attempt) -> Option<Self> {
        Some(Self {
            status: attempt.status.filter(|status| !status.success())?,
            gist: gist(&first_error(&attempt.output)),
        })
    }
}

/// The first error without its place and notes, or else the place of passmill's own panic.
pub(super) fn first_error(output: &str) -> String {
    let mut lines = output.lines();
    let first = lines.find_map(|line| match line.split_once("error: ") {
        Some((place, message)) if place.is_empty() || place.ends_with(": ") => {
            Some(message).filter(|_| !line.starts_with(' '))
        }
        _ => line.split_once(" panicked at ").map(|(_, place)| place),
    });
    let rest = lines.map_while(|line| line.strip_prefix(INDENT));
    first.into_iter().chain(rest).collect::<Vec<_>>().join("\n")
}

/// The pass, and the place of its panic or else the words of the message that quote no IR.
fn gist(message: &str) -> String {
    let parts: Vec<_> = message
        .lines()
        .next()
        .unwrap_or_default()
        .split('`')
        .collect();
    let pass = parts.get(1).copied().unwrap_or_default();
    if let Some((_, place)) = (message.rsplit_once(" (at ")).filter(|it| it.0.contains(" panicked"))
    {
        return format!("{pass} {place}");
    }
    let words = parts.iter().step_by(2).flat_map(|part| part.split(' '));
    let is_plain = |word: &&str| !word.contains(|c: char| c.is_ascii_digit() || "%@".contains(c));
    let words: Vec<_> = [pass].into_iter().chain(words.filter(is_plain)).collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_alike(a: &str, b: &str) -> bool {
        gist(&first_error(a)) == gist(&first_error(b))
    }

    #[test]
    fn names_and_numbers_may_differ() {
        assert!(are_alike(
            "x.ll: warning: old\n/a/x.ll: error: pass `p` failed in function `@f`: %7 has 3 uses\n",
            "/b/x.ll: error: pass `p` failed in function `@g`: %x has 1 uses\n  note: at x.c\n",
        ));
    }

    #[test]
    fn the_pass_and_the_cause_may_not() {
        let crash = "error: pass `p` crashed in function `@f`: aborted";
        assert!(!are_alike(crash, &crash.replace("`p`", "`q`")));
        assert!(!are_alike(crash, &crash.replace("aborted", "trap")));
    }

    #[test]
    fn a_panic_is_known_by_its_place() {
        let panic = "error: pass `p` panicked: no add\n    left: add (at src/lib.rs:7:1)\n";
        assert!(are_alike(panic, &panic.replace("add", "mul")));
        assert!(!are_alike(panic, &panic.replace(":7:", ":8:")));
    }
}
