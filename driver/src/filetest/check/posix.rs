//! POSIX extended regular expressions, as FileCheck reads them.

use std::cell::RefCell;

use bstr::ByteSlice;
use regex_automata::hybrid::dfa::{Cache, DFA, OverlappingState};
use regex_automata::nfa::thompson;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, MatchKind};

const CLASSES: [&str; 12] = [
    "alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space",
    "upper", "xdigit",
];

/// How many bytes an automaton may take, since `{n}` multiplies its size.
const SIZE_LIMIT: usize = 1 << 20;

/// A compiled expression. `.` and `[^x]` stay on their line; `^` and `$` match at each line.
pub(super) struct Regex {
    automaton: DFA,
    cache: RefCell<Cache>,
}

impl Regex {
    pub(super) fn new(posix: &[u8]) -> Result<Box<Self>, String> {
        let invalid = || format!("`{}` is no valid regular expression", posix.as_bstr());
        let automaton = DFA::builder()
            .configure(DFA::config().match_kind(MatchKind::All))
            .syntax(
                syntax::Config::new()
                    .unicode(false)
                    .utf8(false)
                    .multi_line(true),
            )
            .thompson(
                thompson::Config::new()
                    .utf8(false)
                    .nfa_size_limit(Some(SIZE_LIMIT)),
            )
            .build(&translate(posix).ok_or_else(invalid)?)
            .map_err(|_| invalid())?;
        let cache = automaton.create_cache().into();
        Ok(Box::new(Self { automaton, cache }))
    }

    /// Each place where a match that begins at `start` can end, in ascending order.
    pub(super) fn ends(&self, text: &[u8], start: usize) -> Vec<usize> {
        let input = Input::new(text).range(start..).anchored(Anchored::Yes);
        let (mut cache, mut state) = (self.cache.borrow_mut(), OverlappingState::start());
        let next = || {
            // The search gives up only under settings that we leave off.
            let found = self
                .automaton
                .try_search_overlapping_fwd(&mut cache, &input, &mut state);
            Some(found.ok().and(state.get_match())?.offset())
        };
        std::iter::from_fn(next).collect()
    }
}

fn literal(byte: u8) -> String {
    format!("\\x{byte:02x}")
}

/// The same expression in the syntax of the regex crates.
fn translate(mut posix: &[u8]) -> Option<String> {
    let mut result = String::new();
    while let Some(&byte) = posix.split_off_first() {
        match (byte, posix.first()) {
            // A back-reference, and what other dialects read as a group with flags.
            (b'\\', Some(b'1'..=b'9')) | (b'(', Some(b'?')) => return None,
            (b'\\', _) => result += &literal(*posix.split_off_first()?),
            (b'[', _) => result += &bracket(&mut posix)?,
            (b'{', Some(b'0'..=b'9')) => {
                let bounds = posix.split_off(..=posix.find_byte(b'}')?)?;
                result.extend(["{", bounds.to_str().ok()?]);
            }
            (b'.' | b'*' | b'+' | b'?' | b'|' | b'(' | b')' | b'^' | b'$', _) => {
                result.push(byte.into());
            }
            _ => result += &literal(byte),
        }
    }
    Some(result)
}

/// Translates what follows a `[`. In there a backslash is itself, and so is a first `]`.
fn bracket(posix: &mut &[u8]) -> Option<String> {
    let is_negated = posix.starts_with(b"^");
    *posix = &posix[usize::from(is_negated)..];
    let mut items = String::new();
    loop {
        let (item, rest) = match *posix {
            [b']', rest @ ..] if !items.is_empty() => {
                *posix = rest;
                let negation = if is_negated { "^\\n" } else { "" };
                return Some(format!("[{negation}{items}]"));
            }
            [b'[', b':', rest @ ..] => {
                let (name, rest) = rest.split_once_str(":]")?;
                let class = CLASSES.iter().find(|class| class.as_bytes() == name)?;
                (format!("[:{class}:]"), rest)
            }
            [] | [b'[', b'.' | b'=', ..] => return None,
            [low, b'-', high, rest @ ..] if *high != b']' => {
                (format!("{}-{}", literal(*low), literal(*high)), rest)
            }
            [byte, rest @ ..] => (literal(*byte), rest),
        };
        items += &item;
        *posix = rest;
    }
}
