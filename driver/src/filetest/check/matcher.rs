//! Walking the input with the directives.
//!
//! Labels are found first, and cut the input into regions. In a region each ordered directive is
//! searched from the end of the last match. The `-DAG` and `-NOT` lines before it apply to the
//! text in between.

use std::ops::Range;

use bstr::ByteSlice;

use super::directive::{Directive, Directives, Kind};
use super::search::{self, Variables};
use super::{Fault, Options, Source};
use crate::diagnostic::Diagnostic;

/// How many lines of the input a mismatch shows before and after its place.
const CONTEXT: Range<usize> = 4..12;

pub(super) fn run(
    source: &Source,
    options: &Options,
    directives: &Directives,
    input: &[u8],
) -> Result<(), Fault> {
    let mut matcher = Matcher {
        source,
        implicit: &directives.implicit,
        input,
        variables: Variables::default(),
    };
    let definitions = options.definitions.iter().cloned();
    let texts = definitions.map(|(name, text)| (name, text.into_bytes()));
    matcher.variables.texts.extend(texts);

    let mut start = 0;
    let mut rest = &directives.written[..];
    while let Some(label) = rest
        .iter()
        .position(|directive| directive.kind == Kind::Label)
    {
        let end = matcher.expect(&rest[label], start..input.len())?.end;
        matcher.region(&rest[..=label], start..end, false)?;
        (start, rest) = (end, &rest[label + 1..]);
        if options.enable_var_scope {
            let Variables { texts, numbers } = &mut matcher.variables;
            texts.retain(|name, _| name.starts_with('$'));
            numbers.retain(|name, _| name.starts_with('$'));
        }
    }
    matcher.region(rest, start..input.len(), true)
}

struct Matcher<'a> {
    source: &'a Source,
    implicit: &'a [Directive],
    input: &'a [u8],
    variables: Variables,
}

impl<'a> Matcher<'a> {
    fn region(
        &mut self,
        directives: &'a [Directive],
        mut rest: Range<usize>,
        is_last: bool,
    ) -> Result<(), Fault> {
        let mut excluded: Vec<&Directive> = self.implicit.iter().collect();
        for run in directives.chunk_by(|a, b| (a.kind, b.kind) == (Kind::Dag, Kind::Dag)) {
            let matched = match run[0].kind {
                Kind::Not => {
                    excluded.push(&run[0]);
                    continue;
                }
                Kind::Dag => self.unordered(run, rest.clone())?,
                _ => self.ordered(&run[0], rest.clone())?,
            };
            self.exclude(&excluded, rest.start..matched.start)?;
            rest.start = matched.end;
            excluded.clear();
            if run[0].kind != Kind::Dag {
                excluded.extend(self.implicit);
            }
        }
        if is_last {
            self.exclude(&excluded, rest)?;
        }
        Ok(())
    }

    fn ordered(
        &mut self,
        directive: &Directive,
        within: Range<usize>,
    ) -> Result<Range<usize>, Fault> {
        let mut matched = self.expect(directive, within.clone())?;
        let lines_down = match directive.kind {
            Kind::Count(count) => {
                for _ in 1..count {
                    let previous = matched.end;
                    matched.end = self.expect(directive, previous..within.end)?.end;
                    if matched.end == previous {
                        break;
                    }
                }
                return Ok(matched);
            }
            Kind::Same => 0,
            Kind::Next => 1,
            Kind::Empty => {
                // Its pattern starts with the end of the line before.
                matched.start += 1;
                1
            }
            _ => return Ok(matched),
        };
        if self.input[within.start..matched.start]
            .find_iter("\n")
            .count()
            != lines_down
        {
            let line = if lines_down == 0 { "same" } else { "next" };
            let problem = format!(
                "matches line {}, not the {line} line",
                self.line(matched.start)
            );
            return Err(self.mismatch(directive, &problem, "the last match ended", within.start));
        }
        Ok(matched)
    }

    /// Matches a run of `-DAG` directives without overlap, and returns the span of them all.
    fn unordered(
        &mut self,
        run: &[Directive],
        within: Range<usize>,
    ) -> Result<Range<usize>, Fault> {
        let mut taken: Vec<Range<usize>> = Vec::new();
        for directive in run {
            let mut from = within.start;
            loop {
                let matched = self.expect(directive, from..within.end)?;
                let next = taken.partition_point(|other| other.end <= matched.start);
                match taken.get(next) {
                    Some(other) if other.start < matched.end => from = other.end,
                    _ => break taken.insert(next, matched),
                }
            }
        }
        Ok(taken[0].start..taken[taken.len() - 1].end)
    }

    fn exclude(&mut self, directives: &[&Directive], within: Range<usize>) -> Result<(), Fault> {
        for directive in directives {
            if let Some(found) = self.find(directive, within.clone())? {
                return Err(self.mismatch(directive, "matches", "the match is", found.start));
            }
        }
        Ok(())
    }

    fn expect(
        &mut self,
        directive: &Directive,
        within: Range<usize>,
    ) -> Result<Range<usize>, Fault> {
        let found = self.find(directive, within.clone())?;
        found.ok_or_else(|| {
            self.mismatch(directive, "is not found", "the search began", within.start)
        })
    }

    fn find(
        &mut self,
        directive: &Directive,
        within: Range<usize>,
    ) -> Result<Option<Range<usize>>, Fault> {
        let start = within.start;
        let found = search::find(&directive.pattern, &self.input[within], &mut self.variables);
        let found = found.map_err(|why| Fault::Malformed(self.error(directive, why)))?;
        Ok(found.map(|span| start + span.start..start + span.end))
    }

    fn line(&self, at: usize) -> usize {
        self.input[..at].find_iter("\n").count() + 1
    }

    fn error(&self, directive: &Directive, message: String) -> Diagnostic {
        match directive.span.clone() {
            Some(span) => self.source.error(span, message),
            None => self.source.whole_file_error(message),
        }
    }

    fn mismatch(&self, directive: &Directive, problem: &str, what: &str, at: usize) -> Fault {
        let line = self.line(at);
        let mut note = format!("{what} at line {line} of the output:");
        let lines = self.input.lines().zip(1..).take(line + CONTEXT.end);
        for (text, number) in lines.skip(line.saturating_sub(CONTEXT.start + 1)) {
            let mark = if number == line { '>' } else { ' ' };
            let text: String = text.chars().take(240).collect();
            note += &format!("\n{mark}{number:>4} | {text}");
        }
        let error = self.error(directive, format!("{} {problem}", directive.name));
        Fault::Mismatch(error.note(note))
    }
}
