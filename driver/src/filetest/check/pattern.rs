//! The text after a directive's colon, split into pieces.

use bstr::ByteSlice;

use super::Options;
use super::directive::Kind;
use super::numeric::Block;
use super::posix::Regex;

/// Searching recurses once for each piece.
const MAX_PIECES: usize = 1000;

/// A part of a pattern.
pub(super) enum Piece {
    Text(Vec<u8>),
    /// `{{regex}}`
    Regex(Box<Regex>),
    /// `[[NAME:regex]]`
    Define(String, Box<Regex>),
    /// `[[NAME]]`
    Use(String),
    /// `[[#...]]`
    Number(Block),
}

/// Pieces that must match one right after another.
pub(super) struct Pattern {
    pub(super) pieces: Vec<Piece>,
}

impl Pattern {
    /// `line` is the value of `@LINE`.
    pub(super) fn parse(
        text: &[u8],
        kind: Kind,
        is_literal: bool,
        line: usize,
        options: &Options,
    ) -> Result<Self, String> {
        let keeps_blanks = options.strict_whitespace && options.match_full_lines;
        let text = if keeps_blanks {
            text
        } else {
            text.trim_ascii()
        };
        let regex = |text: &str| Regex::new(text.as_bytes()).map(Piece::Regex);
        let mut pieces = match (kind, text) {
            (Kind::Empty, []) => {
                return Ok(Self {
                    pieces: vec![regex("\n$")?],
                });
            }
            (Kind::Empty, _) => return Err("-EMPTY takes no pattern".into()),
            (_, []) => return Err("the pattern is empty".into()),
            _ if is_literal => vec![Piece::Text(text.to_vec())],
            _ => split(text, line)?,
        };
        let is_variable = |piece: &Piece| match piece {
            Piece::Text(_) | Piece::Regex(_) => false,
            Piece::Number(block) => !block.is_wildcard(),
            Piece::Define(..) | Piece::Use(_) => true,
        };
        if kind == Kind::Label && pieces.iter().any(is_variable) {
            return Err("a label cannot define or use a variable".into());
        }
        if options.match_full_lines && kind != Kind::Not {
            let (before, after) = if keeps_blanks {
                ("^", "$")
            } else {
                ("^ *", " *$")
            };
            pieces.insert(0, regex(before)?);
            pieces.push(regex(after)?);
        }
        Ok(Self { pieces })
    }
}

fn split(mut text: &[u8], line: usize) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    while let [first, after @ ..] = text {
        if let Some(rest) = text.strip_prefix(b"{{") {
            let (regex, rest) = rest.split_once_str("}}").ok_or("`{{` has no `}}`")?;
            pieces.push(Piece::Regex(Regex::new(regex)?));
            text = rest;
        } else if text.starts_with(b"[[") && !text.starts_with(b"[[[") {
            let length = variable_length(&text[2..]).ok_or("`[[` has no `]]`")?;
            pieces.push(variable(&text[2..2 + length], line, &pieces)?);
            text = &text[length + 4..];
        } else {
            match pieces.last_mut() {
                Some(Piece::Text(literal)) => literal.push(*first),
                _ => pieces.push(Piece::Text(vec![*first])),
            }
            text = after;
        }
        if pieces.len() > MAX_PIECES {
            return Err(format!("the pattern has more than {MAX_PIECES} parts"));
        }
    }
    Ok(pieces)
}

/// How far it is to the `]]` that is outside the brackets of a regular expression.
fn variable_length(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0usize);
    while depth > 0 || !text.get(at..)?.starts_with(b"]]") {
        match text.get(at)? {
            b'\\' => at += 1,
            b'[' => depth += 1,
            b']' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += 1;
    }
    Some(at)
}

fn variable(text: &[u8], line: usize, earlier: &[Piece]) -> Result<Piece, String> {
    if let [b'#' | b'@', ..] = text {
        let block = Block::parse(text.to_str_lossy().trim_start_matches('#'), line)?;
        let defined = earlier.iter().filter_map(|piece| match piece {
            Piece::Number(block) => block.defines(),
            _ => None,
        });
        return match defined.into_iter().find(|name| block.uses(name)) {
            Some(name) => Err(format!("`{name}` is defined in this same directive")),
            None => Ok(Piece::Number(block)),
        };
    }
    Ok(match text.split_once_str(":") {
        Some((word, regex)) => Piece::Define(name(&word.to_str_lossy())?, Regex::new(regex)?),
        None => Piece::Use(name(&text.to_str_lossy())?),
    })
}

/// Checks the name of a variable.
pub(super) fn name(text: &str) -> Result<String, String> {
    let word = text.strip_prefix('$').unwrap_or(text);
    let starts_well = word.starts_with(|c: char| !c.is_ascii_digit());
    if starts_well && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Ok(text.to_owned());
    }
    Err(format!("`{text}` is not the name of a variable"))
}
