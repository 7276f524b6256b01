//! The glob patterns that choose target triples and functions.

use std::mem;

use globset::{Candidate, GlobBuilder, GlobSet};

use super::Name;
use super::tree::{Node, Value};
use crate::error::Result;

/// Matches a name that fits any plain pattern and no pattern that starts with `!`.
#[derive(Clone, Debug)]
pub(crate) struct Patterns {
    /// Absent if there are only exclusions, which then subtract from all names.
    included: Option<GlobSet>,
    excluded: GlobSet,
    /// The patterns as they were written.
    pub(crate) texts: Vec<String>,
    pub(crate) suspects: Vec<Suspect>,
}

/// A pattern that is valid, but looks as if it was written in another syntax.
#[derive(Clone, Debug)]
pub(crate) struct Suspect {
    pub(crate) written: Name,
    pub(crate) advice: &'static str,
    matcher: GlobSet,
}

impl Suspect {
    /// Whether the pattern, without any `!`, matches the name.
    pub(crate) fn matches(&self, name: &[u8]) -> bool {
        self.matcher
            .is_match_candidate(&Candidate::from_bytes(name))
    }
}

impl Patterns {
    /// Reads one pattern, or an array of them.
    pub(super) fn read(node: &Node) -> Result<Self> {
        let items = match &node.value {
            Value::String(_) => std::slice::from_ref(node),
            Value::Array(items) => items,
            _ => return Err(node.mismatch("a pattern or an array of patterns")),
        };
        let items = items.iter().map(Node::string).collect::<Result<_>>()?;
        Self::new(items)
    }

    /// Reads the values of a flag. Each is a list of patterns with commas between them.
    pub(crate) fn from_arguments(arguments: &[String]) -> Result<Self> {
        let items = arguments.iter().flat_map(|list| split_at_commas(list));
        let items = items.map(|item| Name::argument(item.trim()));
        Self::new(items.filter(|item| !item.text.is_empty()).collect())
    }

    fn new(items: Vec<Name>) -> Result<Self> {
        let (mut included, mut excluded, mut suspects) = (Vec::new(), Vec::new(), Vec::new());
        for item in &items {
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
            if let Some(advice) = advice_on(pattern) {
                suspects.push(Suspect {
                    written: item.clone(),
                    advice,
                    matcher: GlobSet::new([&glob]).map_err(|error| span.error(error))?,
                });
            }
            set.push(glob);
        }
        let only_excludes = included.is_empty() && !excluded.is_empty();
        let compile = |globs| GlobSet::new(globs).map_err(|error| items[0].span.error(error));
        Ok(Self {
            included: (!only_excludes).then(|| compile(included)).transpose()?,
            excluded: compile(excluded)?,
            texts: items.into_iter().map(|item| item.text).collect(),
            suspects,
        })
    }

    pub(crate) fn matches(&self, name: &[u8]) -> bool {
        let name = Candidate::from_bytes(name);
        let is_included = self
            .included
            .as_ref()
            .is_none_or(|set| set.is_match_candidate(&name));
        is_included && !self.excluded.is_match_candidate(&name)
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
        assert_eq!(patterns.texts, ["a", "{b,c}*", r"[,]\,d", "!e"]);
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
    fn exclusions_subtract() {
        assert_eq!(matching("['!*.cold', 'hot_*']"), ["hot_a"]);
        assert_eq!(matching("'!??*'"), [""]);
    }
}
