//! The lexical level. There is no token stream: the parser asks for what it expects next.

mod names;
mod numbers;
mod spelling;

use std::fmt;

pub(super) use names::Name;
pub(super) use spelling::{Gap, Spelled, Spelling};

use super::error::{Error, Result, excerpt};

const SPACE: u8 = 1;
/// May start a comment.
const COMMENT: u8 = 2;
/// Part of a keyword.
const WORD: u8 = 4;
/// Part of a name or label.
const NAME: u8 = 8;
/// Makes the keyword in front of it a label, or part of one.
const AFTER_WORD_IN_LABEL: u8 = 16;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b'\r' | b'\n' | 0 => SPACE,
            b';' | b'/' => COMMENT,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => WORD | NAME,
            b'-' | b'$' | b'.' => NAME | AFTER_WORD_IN_LABEL,
            b':' => AFTER_WORD_IN_LABEL,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// A place in the source. Between calls it is at the start of a token, or at the end.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'s> {
    source: &'s [u8],
    pub(super) offset: usize,
}

/// Moving.
impl<'s> Cursor<'s> {
    /// A cursor at the first token at or after `offset`.
    #[inline]
    pub(super) fn at(source: &'s [u8], offset: usize) -> Self {
        let mut cursor = Self { source, offset };
        cursor.move_to(offset);
        cursor
    }

    #[inline]
    pub(super) fn is_at_end(&self) -> bool {
        self.offset >= self.source.len()
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub(super) fn peek(&self) -> u8 {
        self.byte(self.offset)
    }

    /// The byte after the one that `peek` gives.
    #[inline]
    pub(super) fn peek_second(&self) -> u8 {
        self.byte(self.offset + 1)
    }

    #[inline]
    pub(super) fn rest(&self) -> &'s [u8] {
        self.source.get(self.offset..).unwrap_or_default()
    }

    /// The text from `start` up to the next token.
    #[inline]
    pub(super) fn since(&self, start: usize) -> &'s [u8] {
        &self.source[start..self.offset]
    }

    /// Steps over a token of `len` bytes.
    #[inline]
    pub(super) fn advance(&mut self, len: usize) {
        self.move_to(self.offset + len);
    }

    #[inline(always)]
    fn move_to(&mut self, offset: usize) {
        self.offset = offset + usize::from(self.byte(offset) == b' ');
        if CLASSES[usize::from(self.peek())] & (SPACE | COMMENT) != 0 {
            self.skip_trivia();
        }
    }

    /// Moves to the first token at or after `offset`, where a line is likely to end.
    #[inline(always)]
    pub(super) fn move_to_line_end(&mut self, offset: usize) {
        match self.source.get(offset..) {
            Some([b'\n', b' ', b' ', b'%' | b'a'..=b'z', ..]) => self.offset = offset + 3,
            _ => self.move_to(offset),
        }
    }

    fn skip_trivia(&mut self) {
        let mut rest = self.rest();
        loop {
            let len = match rest {
                [b'\n', b' ', b' ', b'%' | b'a'..=b'z', ..] => break rest = &rest[3..],
                // LLVM pads the line of each label to 50 columns.
                [b' ', ..] => rest.first_chunk().map_or(1, |&bytes| {
                    let others = u128::from_le_bytes(bytes) ^ u128::from_le_bytes([b' '; 16]);
                    others.trailing_zeros() as usize / 8
                }),
                [b';', ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                [b'/', b'*', inside @ ..] => match memchr::memmem::find(inside, b"*/") {
                    Some(len) => len + 4,
                    None => break,
                },
                [byte, ..] if CLASSES[usize::from(*byte)] & SPACE != 0 => 1,
                _ => break,
            };
            rest = &rest[len..];
        }
        self.offset = self.offset.max(self.source.len() - rest.len());
    }

    /// The eight bytes from `offset` on, first byte lowest. Those past the end are 0.
    #[inline(always)]
    fn eight_at(&self, offset: usize) -> u64 {
        match self.source.get(offset..).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => self.last_bytes(offset),
        }
    }

    #[inline(never)]
    fn last_bytes(&self, offset: usize) -> u64 {
        let rest = self.source.get(offset..).unwrap_or_default();
        match self.source.last_chunk() {
            Some(&last) if !rest.is_empty() => u64::from_le_bytes(last) >> (8 * (8 - rest.len())),
            _ => (rest.iter().rev()).fold(0, |word, &byte| word << 8 | u64::from(byte)),
        }
    }

    #[inline]
    fn byte(&self, offset: usize) -> u8 {
        self.source.get(offset).copied().unwrap_or(0)
    }

    #[inline]
    fn end_of(&self, class: u8, mut offset: usize) -> usize {
        while self
            .source
            .get(offset)
            .is_some_and(|&byte| CLASSES[usize::from(byte)] & class != 0)
        {
            offset += 1;
        }
        offset
    }

    /// The next token, roughly: good enough to skip it or to show it.
    pub(super) fn token(&self) -> &'s [u8] {
        let rest = self.rest();
        let sigil = usize::from(matches!(
            self.peek(),
            b'%' | b'@' | b'$' | b'!' | b'#' | b'^'
        ));
        let len = match &rest[sigil..] {
            [b'"', inside @ ..] => {
                memchr::memchr(b'"', inside).map_or(rest.len(), |len| sigil + len + 2)
            }
            [b'/', b'*', ..] if sigil == 0 => rest.len(),
            _ => (self.end_of(NAME, self.offset + sigil) - self.offset).max(1),
        };
        &rest[..len.min(rest.len())]
    }

    #[inline]
    pub(super) fn skip_token(&mut self) {
        self.advance(self.token().len());
    }

    /// Steps over `(`, and all up to its `)`.
    pub(super) fn skip_parentheses(&mut self) {
        let mut depth = 0_usize;
        while !self.is_at_end() {
            match self.peek() {
                b'(' => depth += 1,
                b')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            self.skip_token();
            if depth == 0 {
                return;
            }
        }
    }
}

/// Errors.
impl Cursor<'_> {
    #[cold]
    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        Error::new(self.offset, message)
    }

    #[cold]
    pub(super) fn expected(&self, what: impl fmt::Display) -> Error {
        self.error(match self.token() {
            [] => format!("expected {what}"),
            [b'/', b'*', ..] => "this comment does not end".to_owned(),
            token => format!("expected {what}, found `{}`", excerpt(token)),
        })
    }
}

/// Punctuation and keywords.
impl<'s> Cursor<'s> {
    #[inline(always)]
    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == byte;
        if is_there {
            self.advance(1);
        }
        is_there
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) {
            Ok(())
        } else {
            Err(self.expected_byte(byte))
        }
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Error {
        self.expected(format_args!("`{}`", char::from(byte)))
    }

    /// Steps over a comma, unless an attachment follows it.
    #[inline]
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        let start = self.offset;
        let is_operand = self.eat(b',') && self.peek() != b'!';
        if !is_operand {
            self.offset = start;
        }
        is_operand
    }

    /// Whether a list has another item, having stepped over the comma or the closing bracket.
    #[inline]
    pub(super) fn next_item(&mut self, is_first: bool, close: u8) -> Result<bool> {
        if !is_first && self.eat(b',') {
            Ok(true)
        } else if self.eat(close) {
            Ok(false)
        } else if is_first {
            Ok(true)
        } else {
            Err(self.expected(format_args!("`,` or `{}`", char::from(close))))
        }
    }

    pub(super) fn eat_ellipsis(&mut self) -> bool {
        let is_there = self.rest().starts_with(b"...");
        if is_there {
            self.advance(3);
        }
        is_there
    }

    /// The keyword that is next. It is empty if something else is, such as a label.
    #[inline]
    pub(super) fn word(&self) -> &'s [u8] {
        let end = self.end_of(WORD, self.offset);
        if self.continues_as_label(end) {
            &[]
        } else {
            &self.source[self.offset..end]
        }
    }

    #[inline]
    fn continues_as_label(&self, end: usize) -> bool {
        CLASSES[usize::from(self.byte(end))] & AFTER_WORD_IN_LABEL != 0
            && self.byte(self.end_of(NAME, end)) == b':'
    }

    #[inline(always)]
    pub(super) fn is_at_word(&self, word: &str) -> bool {
        let end = self.offset + word.len();
        self.rest().starts_with(word.as_bytes())
            && CLASSES[usize::from(self.byte(end))] & WORD == 0
            && !self.continues_as_label(end)
    }

    #[inline(always)]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let is_there = self.is_at_word(word);
        if is_there {
            self.advance(word.len());
        }
        is_there
    }

    #[inline(always)]
    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) {
            Ok(())
        } else {
            Err(self.expected(format_args!("`{word}`")))
        }
    }

    /// Steps over the next keyword if `meaning` gives it one.
    #[inline]
    pub(super) fn eat_keyword<T>(
        &mut self,
        meaning: impl FnOnce(&'s [u8]) -> Option<T>,
    ) -> Option<T> {
        let word = self.word();
        let found = meaning(word)?;
        self.advance(word.len());
        Some(found)
    }

    #[inline]
    pub(super) fn keyword<T>(
        &mut self,
        what: &str,
        meaning: impl FnOnce(&'s [u8]) -> Option<T>,
    ) -> Result<T> {
        self.eat_keyword(meaning).ok_or_else(|| self.expected(what))
    }

    /// Steps over `name:`, without quotes.
    #[inline]
    pub(super) fn eat_field_name(&mut self) -> Option<&'s [u8]> {
        let end = self.end_of(NAME, self.offset);
        let name = &self.source[self.offset..end];
        (self.byte(end) == b':' && !name.is_empty()).then(|| {
            self.move_to(end + 1);
            name
        })
    }
}
