//! Finding the directives in a check file.

use std::ops::Range;

use bstr::ByteSlice;

use super::options::is_word_byte;
use super::pattern::Pattern;
use super::{Fault, Options, Source};

/// What a directive asks of its pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// It matches this many times: once for a plain `CHECK:`.
    Count(u32),
    Next,
    Same,
    Empty,
    Label,
    Not,
    Dag,
}

/// One line such as `CHECK-NEXT: ret void`.
pub(super) struct Directive {
    pub(super) kind: Kind,
    /// How messages name it: `CHECK-NEXT`.
    pub(super) name: String,
    pub(super) pattern: Pattern,
    /// Where it is in the check file, unless it comes from the command line.
    pub(super) span: Option<Range<usize>>,
}

/// All that the input must satisfy.
pub(super) struct Directives {
    pub(super) written: Vec<Directive>,
    /// From `--implicit-check-not`.
    pub(super) implicit: Vec<Directive>,
}

/// A prefix with its suffix, up to and with the colon.
struct Head<'a> {
    prefix: &'a str,
    span: Range<usize>,
    kind: Result<Kind, &'static str>,
    is_literal: bool,
}

pub(super) fn parse(source: &Source, options: &Options) -> Result<Directives, Fault> {
    let prefixes = options.prefixes();
    let mut unused = prefixes.clone();
    let mut written = Vec::new();
    let mut has_match_to_follow = false;
    for line in source.lines() {
        let Some(head) = find_head(line.text, &prefixes) else {
            continue;
        };
        unused.retain(|&prefix| prefix != head.prefix);
        let span = line.span.start + head.span.start..line.span.end;
        let malformed = |why: &str| Fault::Malformed(source.error(span.clone(), why));
        let kind = head.kind.map_err(malformed)?;
        if matches!(kind, Kind::Next | Kind::Same | Kind::Empty) && !has_match_to_follow {
            return Err(malformed("no earlier directive has a line to count from"));
        }
        has_match_to_follow |= !matches!(kind, Kind::Not | Kind::Dag);
        let text = options.canonical(&line.text[head.span.end..]);
        let pattern = Pattern::parse(&text, kind, head.is_literal, line.number, options);
        written.push(Directive {
            kind,
            name: line.text[head.span.start..head.span.end - 1]
                .to_str_lossy()
                .into(),
            pattern: pattern.map_err(|why| malformed(&why))?,
            span: Some(span),
        });
    }

    let implicit = options.implicit_check_not.iter();
    let implicit = implicit.map(|text| implicit_not(text, source, options));
    let implicit: Vec<_> = implicit.collect::<Result<_, _>>()?;
    let implicit_is_enough = !implicit.is_empty() && options.check_prefix.is_empty();
    let may_be_unused = options.allow_unused_prefixes && !written.is_empty();
    match unused.first() {
        Some(prefix) if !implicit_is_enough && !may_be_unused => {
            let error = source.whole_file_error(format!("there is no `{prefix}:` line"));
            Err(Fault::NoChecks(
                error.help("write one, or let --bless do it"),
            ))
        }
        _ => Ok(Directives { written, implicit }),
    }
}

fn implicit_not(text: &str, source: &Source, options: &Options) -> Result<Directive, Fault> {
    let name = format!("--implicit-check-not='{text}'");
    let pattern = Pattern::parse(text.as_bytes(), Kind::Not, false, 0, options)
        .map_err(|why| Fault::Malformed(source.whole_file_error(format!("{name}: {why}"))))?;
    Ok(Directive {
        kind: Kind::Not,
        name,
        pattern,
        span: None,
    })
}

/// Where the line's directive with this prefix starts.
pub(crate) fn start_of(line: &[u8], prefix: &str) -> Option<usize> {
    find_head(line, &[prefix]).map(|head| head.span.start)
}

/// The line's first directive, unless `COM:` or `RUN:` comes before it.
fn find_head<'a>(line: &[u8], prefixes: &[&'a str]) -> Option<Head<'a>> {
    let starts_word = |&at: &usize| at == 0 || !is_word_byte(line[at - 1]);
    let starts = (0..line.len()).filter(starts_word);
    let mut starts =
        starts.take_while(|&at| !matches!(line.get(at..at + 4), Some(b"COM:" | b"RUN:")));
    starts.find_map(|start| {
        let heads = prefixes
            .iter()
            .filter_map(|prefix| head_at(line, start, prefix));
        heads.max_by_key(|head| head.prefix.len())
    })
}

fn head_at<'a>(line: &[u8], start: usize, prefix: &'a str) -> Option<Head<'a>> {
    let rest = line[start..].strip_prefix(prefix.as_bytes())?;
    let length = rest.iter().take_while(|&&byte| is_word_byte(byte)).count();
    let (suffix, rest) = rest.split_at(length);
    let is_literal = rest.starts_with(b"{LITERAL}");
    let modifier = if is_literal { "{LITERAL}".len() } else { 0 };
    if rest.get(modifier) != Some(&b':') {
        return None;
    }
    let suffix = suffix.to_str().ok()?;
    let kind = match kind(suffix) {
        Some(kind) => kind,
        None => kind(&suffix.replacen('_', "-", 1))
            .map(|_| Err("a `-` separates the prefix from the directive"))?,
    };
    Some(Head {
        prefix,
        span: start..start + prefix.len() + length + modifier + 1,
        kind,
        is_literal,
    })
}

/// `None` for an unknown suffix, which may be the end of another prefix.
fn kind(suffix: &str) -> Option<Result<Kind, &'static str>> {
    Some(Ok(match suffix {
        "" => Kind::Count(1),
        "-NEXT" => Kind::Next,
        "-SAME" => Kind::Same,
        "-EMPTY" => Kind::Empty,
        "-LABEL" => Kind::Label,
        "-NOT" => Kind::Not,
        "-DAG" => Kind::Dag,
        _ => {
            if let Some(count) = suffix.strip_prefix("-COUNT-") {
                let count = count.parse().ok().filter(|&count| count > 0);
                return Some(count.map(Kind::Count).ok_or("the count must be 1 or more"));
            }
            let other = suffix
                .strip_prefix("-NOT")
                .or(suffix.strip_suffix("-NOT"))?;
            let is_combined = ["-DAG", "-NEXT", "-SAME", "-EMPTY"].contains(&other);
            return is_combined.then_some(Err("-NOT does not combine with another directive"));
        }
    }))
}
