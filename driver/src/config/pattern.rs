//! The glob patterns that choose target triples and functions.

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
}

impl Patterns {
    /// Reads one pattern, or an array of them.
    pub(super) fn read(node: &Node) -> Result<Self> {
        let items = match &node.value {
            Value::String(_) => std::slice::from_ref(node),
            Value::Array(items) => items,
            _ => return Err(node.mismatch("a pattern or an array of patterns")),
        };
        let (mut included, mut excluded, mut texts) = (Vec::new(), Vec::new(), Vec::new());
        for item in items {
            let Name { text, span } = item.string()?;
            texts.push(text.clone());
            let (set, pattern) = match text.strip_prefix('!') {
                Some(pattern) => (&mut excluded, pattern),
                None => (&mut included, text.as_str()),
            };
            let glob = GlobBuilder::new(pattern)
                .backslash_escape(true)
                .empty_alternates(true)
                .build();
            set.push(
                glob.map_err(|error| span.error(format_args!("bad pattern: {}", error.kind())))?,
            );
        }
        let only_excludes = included.is_empty() && !excluded.is_empty();
        let compile = |globs| GlobSet::new(globs).map_err(|error| node.span.error(error));
        Ok(Self {
            included: (!only_excludes).then(|| compile(included)).transpose()?,
            excluded: compile(excluded)?,
            texts,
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
    fn exclusions_subtract() {
        assert_eq!(matching("['!*.cold', 'hot_*']"), ["hot_a"]);
        assert_eq!(matching("'!??*'"), [""]);
    }
}
