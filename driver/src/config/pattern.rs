//! The glob patterns that choose target triples and functions.

use std::mem;

use globset::{Candidate, Glob, GlobBuilder, GlobSet};
use passmill_host::Identity;
use serde_json::{Value as Json, json};

use super::Name;
use super::demangle::demangle;
use super::tree::{Node, Value};
use crate::error::Result;

/// Matches what fits any plain pattern and no pattern that starts with `!`.
#[derive(Clone, Debug)]
pub(crate) struct Patterns {
    /// Absent if there are only exclusions, which then subtract from everything.
    included: Option<Vec<Matcher>>,
    excluded: Vec<Matcher>,
    /// The patterns as a configuration writes them.
    pub(crate) written: Vec<Json>,
    pub(crate) suspects: Vec<Suspect>,
}

/// What of a function a pattern is about. A triple has only a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Subject {
    Name,
    Demangled,
    File,
}

/// The subjects that have to be asked for.
const KEYS: [(&str, Subject); 2] = [("demangled", Subject::Demangled), ("file", Subject::File)];

/// Patterns of one subject.
#[derive(Clone, Debug)]
struct Matcher(Subject, GlobSet);

impl Matcher {
    /// One for each subject that `globs` have.
    fn all(globs: &[(Subject, Glob)]) -> Result<Vec<Self>, globset::Error> {
        let matchers = [Subject::Name, Subject::File, Subject::Demangled].map(|subject| {
            let globs = globs.iter().filter(|it| it.0 == subject).map(|it| &it.1);
            Ok(Self(subject, GlobSet::new(globs)?))
        });
        let is_idle = |it: &Result<Self, _>| it.as_ref().is_ok_and(|it| it.1.is_empty());
        matchers.into_iter().filter(|it| !is_idle(it)).collect()
    }

    fn matches(&self, function: &Identity<'_>) -> bool {
        let fits = |text: &[u8]| self.1.is_match_candidate(&Candidate::from_bytes(text));
        match self.0 {
            Subject::Name => fits(function.name),
            Subject::Demangled => {
                fits((demangle(function.name).as_ref()).map_or(function.name, String::as_bytes))
            }
            Subject::File => function.file.is_some_and(|file| {
                let directory = function.directory.filter(|_| !file.starts_with(b"/"));
                fits(file) || directory.is_some_and(|it| fits(&[it, file].join(&b'/')))
            }),
        }
    }
}

/// A pattern that is valid, but looks as if it was written in another syntax.
#[derive(Clone, Debug)]
pub(crate) struct Suspect {
    pub(crate) written: Name,
    pub(crate) advice: &'static str,
    matcher: Matcher,
}

impl Suspect {
    /// Whether the pattern, without any `!`, matches the function.
    pub(crate) fn matches(&self, function: &Identity<'_>) -> bool {
        self.matcher.matches(function)
    }
}

impl Patterns {
    /// Reads one pattern, or an array of them.
    pub(super) fn read(node: &Node) -> Result<Self> {
        Self::read_with(node, |item| Ok((Subject::Name, item.string()?)))
    }

    /// Also takes `{ demangled = PATTERN }` and `{ file = PATTERN }`.
    pub(super) fn read_functions(node: &Node) -> Result<Self> {
        Self::read_with(node, |item| {
            let Value::Table(table) = &item.value else {
                return Ok((Subject::Name, item.string()?));
            };
            match table.fields(KEYS.map(|(key, _)| key))? {
                [Some(pattern), None] => Ok((Subject::Demangled, pattern.string()?)),
                [None, Some(pattern)] => Ok((Subject::File, pattern.string()?)),
                _ => {
                    Err((item.span).error("a pattern needs exactly one of `demangled` and `file`"))
                }
            }
        })
    }

    fn read_with(node: &Node, read: fn(&Node) -> Result<(Subject, Name)>) -> Result<Self> {
        let items = match &node.value {
            Value::String(_) | Value::Table(_) => std::slice::from_ref(node),
            Value::Array(items) => items,
            _ => return Err(node.mismatch("a pattern or an array of patterns")),
        };
        Self::new(items.iter().map(read).collect::<Result<_>>()?)
    }

    /// Reads the values of a flag. Each is a list of patterns with commas between them, and each
    /// of those may start with `demangled=` or `file=`, after any `!`.
    pub(crate) fn from_arguments(arguments: &[String]) -> Result<Self> {
        let read = |item: &str| {
            let (sign, rest) = item.split_at(usize::from(item.starts_with('!')));
            let keyed = KEYS.into_iter().find_map(|(key, subject)| {
                Some((subject, rest.strip_prefix(key)?.strip_prefix('=')?))
            });
            let (subject, pattern) = keyed.unwrap_or((Subject::Name, rest));
            (subject, Name::argument(&format!("{sign}{pattern}")))
        };
        let items = arguments.iter().flat_map(|list| split_at_commas(list));
        let items = items.map(str::trim).filter(|item| !item.is_empty());
        Self::new(items.map(read).collect())
    }

    fn new(items: Vec<(Subject, Name)>) -> Result<Self> {
        let (mut included, mut excluded, mut suspects) = (Vec::new(), Vec::new(), Vec::new());
        for &(subject, ref item) in &items {
            let Name { text, span } = item;
            let (set, pattern) = match text.strip_prefix('!') {
                Some(pattern) => (&mut excluded, pattern),
                None => (&mut included, text.as_str()),
            };
            let glob = GlobBuilder::new(pattern)
                .backslash_escape(true)
                .empty_alternates(true)
                .build()
                .map_err(|error| {
                    span.error(format_args!("bad pattern `{text}`: {}", error.kind()))
                })?;
            if let Some(advice) = advice_on(pattern).or_else(|| advice_for(subject, pattern)) {
                let set = GlobSet::new([&glob]).map_err(|error| span.error(error))?;
                suspects.push(Suspect {
                    written: item.clone(),
                    advice,
                    matcher: Matcher(subject, set),
                });
            }
            set.push((subject, glob));
        }
        let only_excludes = included.is_empty() && !excluded.is_empty();
        let compile = |globs| Matcher::all(globs).map_err(|error| items[0].1.span.error(error));
        let write = |(subject, item): &(Subject, Name)| {
            let key = KEYS.into_iter().find(|it| it.1 == *subject);
            key.map_or_else(|| json!(item.text), |(key, _)| json!({ key: item.text }))
        };
        Ok(Self {
            included: (!only_excludes).then(|| compile(&included)).transpose()?,
            excluded: compile(&excluded)?,
            written: items.iter().map(write).collect(),
            suspects,
        })
    }

    /// Whether they match a triple, or a function of which only the name is known.
    pub(crate) fn matches(&self, name: &[u8]) -> bool {
        self.selects(&Identity {
            name,
            ..Identity::default()
        })
    }

    pub(crate) fn selects(&self, function: &Identity<'_>) -> bool {
        let any = |matchers: &[Matcher]| matchers.iter().any(|it| it.matches(function));
        self.included.as_deref().is_none_or(any) && !any(&self.excluded)
    }
}

/// What to write instead, if `pattern` looks as if it was meant for another subject.
fn advice_for(subject: Subject, pattern: &str) -> Option<&'static str> {
    match subject {
        Subject::Name if pattern.contains("::") => Some(
            "this is matched against the mangled name: write `{ demangled = \"…\" }`, \
             or `demangled=…` in `--functions`",
        ),
        Subject::Demangled if pattern.ends_with(')') => {
            Some("a demangled name is matched without its parameters")
        }
        _ => None,
    }
}

/// What to write instead, if `pattern` looks like IR, a regular expression or a list.
fn advice_on(pattern: &str) -> Option<&'static str> {
    // One who writes `*.cold.*` knows what a star means.
    let has_only_dotted_stars =
        pattern.contains(".*") && pattern.matches('*').count() == pattern.matches(".*").count();
    if pattern.starts_with(['@', '"']) {
        Some("a function's name is written without `@` and quotes")
    } else if has_only_dotted_stars
        || pattern.contains(".+")
        || pattern.contains('|')
        || pattern.starts_with('^')
        || pattern.ends_with('$')
    {
        Some("a pattern is no regular expression: `*` matches anything, and `{f,g}` either name")
    } else if split_at_commas(pattern).len() > 1 {
        Some("write several patterns as an array, such as [\"f\", \"g\"]")
    } else {
        None
    }
}

/// The parts of `list` between the commas that mean nothing in a pattern.
fn split_at_commas(list: &str) -> Vec<&str> {
    let (mut depth, mut is_escaped) = (0_usize, false);
    let is_separator = |character| {
        match character {
            _ if mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            ',' => return depth == 0,
            _ => {}
        }
        false
    };
    list.split(is_separator).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matching(patterns: &str) -> Vec<&'static str> {
        let node = Node::parse(&Name::argument(patterns).span).unwrap();
        let patterns = Patterns::read(&node).unwrap();
        let names = ["", "hot_a", "hot_b.cold", "a/b", "?f@@YAXXZ", "!x"];
        names
            .into_iter()
            .filter(|name| patterns.matches(name.as_bytes()))
            .collect()
    }

    #[test]
    fn patterns_match_whole_names() {
        assert_eq!(matching("'hot_*'"), ["hot_a", "hot_b.cold"]);
        assert_eq!(matching("['hot', 'a*', '*.cold']"), ["hot_b.cold", "a/b"]);
        assert_eq!(matching("'{hot,cold}_[a-c]'"), ["hot_a"]);
        assert_eq!(matching(r"['\?f*', '\!x']"), ["?f@@YAXXZ", "!x"]);
        assert_eq!(matching("'hot_?{,.cold}'"), ["hot_a", "hot_b.cold"]);
        assert_eq!(matching("'*'").len(), 6);
        assert_eq!(matching("''"), [""]);
        assert!(matching("[]").is_empty());
    }

    #[test]
    fn a_flag_has_commas_between_patterns() {
        let arguments = [
            r"a, {b,c}*,[,]\,d".to_owned(),
            String::new(),
            "!e".to_owned(),
        ];
        let patterns = Patterns::from_arguments(&arguments).unwrap();
        assert_eq!(patterns.written, ["a", "{b,c}*", r"[,]\,d", "!e"]);
    }

    #[test]
    fn only_other_syntaxes_are_suspect() {
        for pattern in [
            "@f", "\"f\"", ".*", "hot.*", "f.+", "f|g", "^f", "f$", "f,g",
        ] {
            assert!(advice_on(pattern).is_some(), "{pattern}");
        }
        for pattern in ["f", "*", "*.cold.*", "{f,g}", r"\?f@@*", "f$x", r"f\,g"] {
            assert!(advice_on(pattern).is_none(), "{pattern}");
        }
    }

    #[test]
    fn functions_are_chosen_by_source_name_and_file() {
        let functions = [
            ("_ZN4acme6decodeEv", "src/codec.cpp"),
            ("_ZN4acme4sizeEv", "/usr/include/acme.h"),
            ("file=main", "main.c"),
        ];
        let chosen = |patterns: Patterns| {
            functions.map(|(name, file)| {
                u8::from(patterns.selects(&Identity {
                    name: name.as_bytes(),
                    file: Some(file.as_bytes()),
                    directory: Some(b"/home/me"),
                }))
            })
        };
        for (toml, flag, expected) in [
            ("{ demangled = 'acme::*' }", "demangled=acme::*", [1, 1, 0]),
            ("{ demangled = '*main' }", "demangled=*main", [0, 0, 1]),
            ("'acme::*'", "acme::*", [0, 0, 0]),
            ("'file=main'", r"\file=main", [0, 0, 1]),
            ("{ file = 'src/*' }", "file=src/*", [1, 0, 0]),
            ("{ file = '/home/me/*' }", "file=/home/me/*", [1, 0, 1]),
            ("{ file = '!/usr/*' }", "!file=/usr/*", [1, 0, 1]),
            ("['_Z*', { file = '!*.h' }]", "_Z*,file=!*.h", [1, 0, 0]),
        ] {
            let node = Node::parse(&Name::argument(toml).span).unwrap();
            let of_flag = Patterns::from_arguments(&[flag.to_owned()]).unwrap();
            assert_eq!(
                chosen(Patterns::read_functions(&node).unwrap()),
                expected,
                "{toml}"
            );
            assert_eq!(chosen(of_flag), expected, "{flag}");
        }
    }

    #[test]
    fn exclusions_subtract() {
        assert_eq!(matching("['!*.cold', 'hot_*']"), ["hot_a"]);
        assert_eq!(matching("'!??*'"), [""]);
    }
}
