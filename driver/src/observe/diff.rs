//! What a pass changed, found by comparing the printed module before and after it.
//!
//! Adding or erasing one unnamed value renumbers all that follow. So lines are aligned with their
//! numbers masked, and a line counts as changed only if it differs in more than that renumbering.

use std::time::Duration;

use anstyle::{AnsiColor, Style};
use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp};

use crate::diagnostic::{one_line, printable};

/// Unchanged lines shown around a change.
const CONTEXT: usize = 3;

/// After this long on one function, the alignment is finished coarsely.
const PATIENCE: Duration = Duration::from_secs(1);

/// The difference in one function, or in all that is outside functions.
#[derive(Debug)]
pub(crate) struct Change {
    /// The function as printed, such as `@main`.
    pub(crate) function: Option<String>,
    /// Every line of both versions, each starting with a space, `-` or `+`.
    pub(crate) lines: Vec<String>,
    /// The numbers of values and blocks that have shifted, in runs: the first new number, the first
    /// old one, and how many there are. Unchanged lines have the new ones.
    pub(crate) renumbered: Vec<[u32; 3]>,
}

/// The changes from the module text `old` to `new`.
pub(crate) fn changes(old: &str, new: &str) -> Vec<Change> {
    let (old, new) = (Sections::of(old), Sections::of(new));
    let mut old_functions: FxHashMap<_, _> = old
        .functions
        .iter()
        .map(|(name, lines)| (*name, &lines[..]))
        .collect();
    let mut changes = Vec::from_iter(Change::between(None, &old.outside, &new.outside));
    for (name, lines) in &new.functions {
        changes.extend(Change::between(
            Some(name),
            old_functions.remove(name).unwrap_or(&[]),
            lines,
        ));
    }
    let erased = old
        .functions
        .iter()
        .filter(|(name, _)| old_functions.contains_key(name));
    changes.extend(erased.filter_map(|(name, lines)| Change::between(Some(name), lines, &[])));
    changes
}

/// A module's lines, grouped by function.
#[derive(Default)]
struct Sections<'a> {
    outside: Vec<&'a str>,
    functions: Vec<(&'a str, Vec<&'a str>)>,
}

impl<'a> Sections<'a> {
    fn of(text: &'a str) -> Self {
        let mut sections = Self::default();
        let mut lines = text
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with(';'));
        while let Some(line) = lines.next() {
            let Some(name) = defined_function(line) else {
                sections.outside.push(line);
                continue;
            };
            let body = lines.by_ref().take_while(|line| *line != "}");
            sections
                .functions
                .push((name, [line].into_iter().chain(body).chain(["}"]).collect()));
        }
        sections
    }
}

fn defined_function(line: &str) -> Option<&str> {
    let header = line.strip_prefix("define ")?;
    let (start, _) = unquoted(header).find(|&(_, byte)| byte == b'@')?;
    let (end, _) = unquoted(header).find(|&(at, byte)| at > start && byte == b'(')?;
    Some(&header[start..end])
}

/// The bytes of a line that are outside strings, with their offsets.
fn unquoted(line: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut in_string = false;
    line.bytes().enumerate().filter(move |&(_, byte)| {
        in_string ^= byte == b'"';
        !in_string
    })
}

/// A line split into its numbered values and blocks, and the rest.
struct Masked<'a> {
    text: String,
    numbers: Vec<&'a str>,
    /// How many of the first `numbers` the line defines.
    defined: usize,
}

impl<'a> Masked<'a> {
    fn of(line: &'a str) -> Self {
        let comment = unquoted(line).find(|&(_, byte)| byte == b';');
        let line = line[..comment.map_or(line.len(), |(at, _)| at)].trim_end();
        let after_sigils = unquoted(line)
            .filter(|&(_, byte)| byte == b'%')
            .map(|(at, _)| at + 1);
        let (mut text, mut numbers, mut copied) = (String::new(), Vec::new(), 0);
        for start in [0].into_iter().chain(after_sigils) {
            let end = start + line[start..].bytes().take_while(u8::is_ascii_digit).count();
            if end > start {
                text += &line[copied..start];
                numbers.push(&line[start..end]);
                copied = end;
            }
        }
        text += &line[copied..];
        let defines_one = text.starts_with(':') || text.starts_with("  % = ");
        let defined = if text.starts_with("define ") {
            numbers.len()
        } else {
            defines_one.into()
        };
        Self {
            text,
            numbers,
            defined,
        }
    }
}

/// Pairs the indices of the lines that are the same but for renumbering, and gives that too.
fn same_lines(old: &[&str], new: &[&str]) -> (Vec<(usize, usize)>, Vec<[u32; 3]>) {
    let [old, new] = [old, new].map(|lines| {
        lines
            .iter()
            .map(|line| Masked::of(line))
            .collect::<Vec<_>>()
    });
    let mut ids = FxHashMap::default();
    let [old_ids, new_ids] = [&old, &new].map(|lines| {
        let numbered = lines.iter().map(|line| {
            let next = ids.len();
            *ids.entry(&line.text).or_insert(next)
        });
        numbered.collect::<Vec<usize>>()
    });
    let deadline = Some(std::time::Instant::now() + PATIENCE);
    let mut pairs = Vec::new();
    for op in
        similar::capture_diff_slices_deadline(Algorithm::Patience, &old_ids, &new_ids, deadline)
    {
        if let DiffOp::Equal { .. } = op {
            pairs.extend(op.old_range().zip(op.new_range()));
        }
    }

    let numbers = |&(from, to): &(usize, usize)| old[from].numbers.iter().zip(&new[to].numbers);
    let renumbered: FxHashMap<_, _> = pairs
        .iter()
        .flat_map(|pair| numbers(pair).take(old[pair.0].defined))
        .collect();
    let taken: FxHashSet<_> = renumbered.values().collect();
    let is_same = |(from, to)| match renumbered.get(from) {
        Some(now) => *now == to,
        // Its definition has no partner, or is not printed, as the entry block's is not.
        None => from == to && !taken.contains(&to),
    };
    pairs.retain(|pair| numbers(pair).all(is_same));
    let shift = |(from, to): (&&&str, &&&str)| Some([to.parse().ok()?, from.parse().ok()?]);
    let mut shifts: Vec<[u32; 2]> = renumbered.iter().filter_map(shift).collect();
    shifts.retain(|[to, from]| to != from);
    shifts.sort_unstable();
    let runs = shifts.chunk_by(|a, b| a.map(|number| number.wrapping_add(1)) == *b);
    (
        pairs,
        runs.map(|run| [run[0][0], run[0][1], run.len() as u32])
            .collect(),
    )
}

impl Change {
    /// A function with this text that is as it was.
    pub(super) fn none(function: &str, text: &str) -> Self {
        let lines = text.lines().filter(|line| !line.is_empty());
        Self {
            function: Some(function.to_owned()),
            lines: lines.map(|line| format!(" {line}")).collect(),
            renumbered: Vec::new(),
        }
    }

    fn between(function: Option<&str>, old: &[&str], new: &[&str]) -> Option<Self> {
        if old == new {
            return None;
        }
        let (mut lines, mut old_at, mut new_at) = (Vec::new(), 0, 0);
        let (pairs, renumbered) = same_lines(old, new);
        for (from, to) in pairs.into_iter().chain([(old.len(), new.len())]) {
            lines.extend(old[old_at..from].iter().map(|line| format!("-{line}")));
            lines.extend(new[new_at..to].iter().map(|line| format!("+{line}")));
            lines.extend(new.get(to).map(|line| format!(" {line}")));
            (old_at, new_at) = (from + 1, to + 1);
        }
        let change = Self {
            function: function.map(str::to_owned),
            lines,
            renumbered,
        };
        change
            .lines
            .iter()
            .any(|line| !line.starts_with(' '))
            .then_some(change)
    }

    /// The runs of changed lines, each with its context.
    pub(crate) fn hunks(&self) -> impl Iterator<Item = &[String]> {
        let mut hunks: Vec<std::ops::Range<usize>> = Vec::new();
        for at in (0..self.lines.len()).filter(|&at| !self.lines[at].starts_with(' ')) {
            let around = at.saturating_sub(CONTEXT)..self.lines.len().min(at + 1 + CONTEXT);
            match hunks.last_mut() {
                Some(last) if last.end >= around.start => last.end = around.end,
                _ => hunks.push(around),
            }
        }
        hunks.into_iter().map(|hunk| &self.lines[hunk])
    }

    /// The hunks in colour.
    pub(crate) fn styled(&self) -> String {
        const HEADING: Style = AnsiColor::Cyan.on_default();
        let name = one_line(self.function.as_deref().unwrap_or("outside functions"));
        let mut text = String::new();
        for hunk in self.hunks() {
            text += &format!("{HEADING}@@ {name} @@{HEADING:#}\n");
            for line in hunk {
                let style = match line.as_bytes()[0] {
                    b'-' => AnsiColor::Red.on_default(),
                    b'+' => AnsiColor::Green.on_default(),
                    _ => Style::new(),
                };
                text += &format!("{style}{}{style:#}\n", printable(line));
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed_lines(old: &str, new: &str) -> Vec<String> {
        let function = |body: &str| {
            format!(
                "define void @f(i32 %0) {{\n{}\n}}\n",
                body.replace('|', "\n")
            )
        };
        let lines = changes(&function(old), &function(new))
            .into_iter()
            .flat_map(|change| change.lines);
        lines.filter(|line| !line.starts_with(' ')).collect()
    }

    #[test]
    fn renumbering_is_no_change() {
        let old =
            "  %2 = freeze i32 %0|  %3 = add i32 %0, 1|  br label %4|4: ; preds = %1|  use(%3, %1)";
        let new = "  %2 = add i32 %0, 1|  br label %3|3: ; preds = %1|  use(%2, %1)";
        assert_eq!(changed_lines(old, new), ["-  %2 = freeze i32 %0"]);
    }

    #[test]
    fn the_old_numbers_are_kept() {
        let old = "define void @f() {\n  %1 = freeze i1 0\n  br label %2\n2:\n  %3 = add i1 0, 0\n  ret void\n}";
        let new = "define void @f() {\n  br label %1\n1:\n  %2 = add i1 0, 0\n  ret void\n}";
        assert_eq!(changes(old, new)[0].renumbered, [[1, 2, 2]]);
    }

    #[test]
    fn another_operand_is_a_change() {
        let old = "  %2 = freeze i32 %0|  use(%2)|  asm \"%1\"";
        let new = "  %2 = freeze i32 %0|  use(%0)|  asm \"%2\"";
        assert_eq!(
            changed_lines(old, new),
            ["-  use(%2)", "-  asm \"%1\"", "+  use(%0)", "+  asm \"%2\""]
        );
    }

    #[test]
    fn the_same_number_for_another_value_is_a_change() {
        let old = "  %2 = freeze i32 %0|  %3 = add i32 %0, 1|  use(%2)";
        let new = "  %2 = add i32 %0, 1|  use(%2)";
        assert_eq!(
            changed_lines(old, new),
            ["-  %2 = freeze i32 %0", "-  use(%2)", "+  use(%2)"]
        );
    }

    #[test]
    fn functions_are_matched_by_name() {
        let old = "@g = global i8 0\ndefine %\"@\" @\"a(\"() {\n}\ndefine void @b() {\n}\n";
        let new = "@g = global i8 1\ndefine void @c() {\n}\ndefine void @b() {\n}\n";
        let changed: Vec<_> = changes(old, new)
            .into_iter()
            .map(|change| change.function)
            .collect();
        assert_eq!(changed, [None, Some("@c".into()), Some("@\"a(\"".into())]);
    }
}
