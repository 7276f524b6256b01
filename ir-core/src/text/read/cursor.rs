//! The lexical level. There is no token stream: the parser asks for what it expects next.

use std::borrow::Cow;
use std::fmt;

use super::error::{Error, Result, excerpt};
use crate::text::decimal;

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

/// What follows `%`, `@` or `$`, or precedes the `:` of a label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name<'s> {
    Number(u32),
    /// It is empty only for `""`, which stands for the next number.
    Text(Cow<'s, [u8]>),
}

impl Name<'_> {
    pub(super) fn text(&self) -> &[u8] {
        match self {
            Self::Number(_) => &[],
            Self::Text(text) => text,
        }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => excerpt(text).fmt(formatter),
        }
    }
}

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

    fn skip_trivia(&mut self) {
        if let [b'\n', b' ', b' ', b'%' | b'a'..=b'z', ..] = self.rest() {
            self.offset += 3;
            return;
        }
        loop {
            // LLVM pads the line of each label to 50 columns.
            while self.rest().starts_with(b"        ") {
                self.offset += 8;
            }
            self.offset = self.end_of(SPACE, self.offset);
            let rest = self.rest();
            let comment_len = match rest {
                [b';', ..] => Some(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())),
                [b'/', b'*', inside @ ..] => memchr::memmem::find(inside, b"*/").map(|len| len + 4),
                _ => None,
            };
            match comment_len {
                Some(len) => self.offset += len,
                None => return,
            }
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

    /// Steps over text that ends with a whole token, if it is there byte for byte. This is a short
    /// cut for a compiler's layout.
    #[inline(always)]
    pub(super) fn eat_exactly<const LEN: usize>(&mut self, text: &[u8; LEN]) -> bool {
        let is_there = self.rest().first_chunk() == Some(text);
        if is_there {
            self.advance(LEN);
        }
        is_there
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

/// Numbers, strings and names.
impl<'s> Cursor<'s> {
    /// The decimal number at `offset` and its end, if there is one of at most 64 bits.
    #[inline(always)]
    fn number_at(&self, start: usize) -> Option<(u64, usize)> {
        match self
            .source
            .get(start..)
            .and_then(<[u8]>::first_chunk)
            .and_then(decimal::parse_short)
        {
            Some((_, 0)) => None,
            Some((value, len)) => Some((value.into(), start + len)),
            None => self.any_number_at(start),
        }
    }

    fn any_number_at(&self, start: usize) -> Option<(u64, usize)> {
        let (mut value, mut end) = (0_u64, start);
        while let digit @ 0..=9 = self.byte(end).wrapping_sub(b'0') {
            value = value.checked_mul(10)?.checked_add(digit.into())?;
            end += 1;
        }
        (end > start).then_some((value, end))
    }

    /// Steps over `skipped` bytes and a decimal number that fits `T`, unless it is a float.
    #[inline(always)]
    pub(super) fn eat_number_after<T: TryFrom<u64>>(&mut self, skipped: usize) -> Option<T> {
        let (value, end) = self.number_at(self.offset + skipped)?;
        let value = value
            .try_into()
            .ok()
            .filter(|_| !self.continues_as_float(value, end))?;
        self.move_to(end);
        Some(value)
    }

    #[inline]
    fn continues_as_float(&self, value: u64, end: usize) -> bool {
        match self.byte(end) {
            b'.' => true,
            b'x' => value == 0 && self.byte(end + 1).is_ascii_alphanumeric(),
            _ => false,
        }
    }

    #[inline]
    pub(super) fn number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        match self.eat_number_after(0) {
            Some(value) => Ok(value),
            None => self.unusual_number(),
        }
    }

    #[cold]
    fn unusual_number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let from_hex = |word: &[u8]| {
            let digits = std::str::from_utf8(word.strip_prefix(b"u0x")?).ok()?;
            u64::from_str_radix(digits, 16).ok()?.try_into().ok()
        };
        let what = format!("an unsigned number of at most {} bits", 8 * size_of::<T>());
        self.keyword(&what, from_hex)
    }

    /// The number of `!7`, `#7` or `^7`.
    #[inline]
    pub(super) fn number_after(&mut self, sigil: u8) -> Result<u32> {
        if self.peek() != sigil {
            return Err(self.expected(format_args!("`{}` and a number", char::from(sigil))));
        }
        self.advance(1);
        self.number()
    }

    /// The text of the numeric literal that is next, in any notation.
    pub(super) fn literal(&self) -> &'s [u8] {
        let mut end = self.offset + usize::from(matches!(self.peek(), b'-' | b'+'));
        loop {
            end = self.end_of(WORD, end);
            let follows_exponent = end > self.offset && matches!(self.byte(end - 1), b'e' | b'E');
            match self.byte(end) {
                b'.' => end += 1,
                b'-' | b'+' if follows_exponent => end += 1,
                _ => return &self.source[self.offset..end],
            }
        }
    }

    #[inline]
    pub(super) fn string(&mut self) -> Result<Cow<'s, [u8]>> {
        let [b'"', rest @ ..] = self.rest() else {
            return Err(self.expected("a string"));
        };
        let len =
            memchr::memchr(b'"', rest).ok_or_else(|| self.error("this string does not end"))?;
        self.advance(len + 2);
        Ok(unescape(&rest[..len]))
    }

    /// Steps over `%N` if `meaning` gives the number one.
    #[inline(always)]
    pub(super) fn eat_local_number<T>(
        &mut self,
        meaning: impl FnOnce(u64) -> Option<T>,
    ) -> Option<T> {
        let (number, end) = match self.peek() {
            b'%' => self.number_at(self.offset + 1)?,
            _ => return None,
        };
        let found = meaning(number)?;
        self.move_to(end);
        Some(found)
    }

    /// The name after a sigil, which the caller has seen.
    #[inline(always)]
    pub(super) fn name(&mut self) -> Result<Name<'s>> {
        let start = self.offset + 1;
        if let Some((number, end)) = self.number_at(start) {
            let number = number
                .try_into()
                .map_err(|_| self.error("this number is too large"))?;
            self.move_to(end);
            return Ok(Name::Number(number));
        }
        self.text_name()
    }

    fn text_name(&mut self) -> Result<Name<'s>> {
        let start = self.offset + 1;
        let end = self.end_of(NAME, start);
        if end == start {
            return self.quoted_name();
        }
        self.move_to(end);
        Ok(Name::Text(Cow::Borrowed(&self.source[start..end])))
    }

    fn quoted_name(&mut self) -> Result<Name<'s>> {
        let start = self.offset;
        if self.peek_second() != b'"' {
            return Err(self.expected("a name"));
        }
        self.offset += 1;
        let text = self.string()?;
        if text.contains(&0) {
            return Err(Error::new(start, "a name cannot hold a null byte"));
        }
        Ok(Name::Text(text))
    }

    #[inline]
    pub(super) fn name_after(&mut self, sigil: u8) -> Result<Name<'s>> {
        if self.peek() != sigil {
            return Err(self.expected(format_args!(
                "a name that starts with `{}`",
                char::from(sigil)
            )));
        }
        self.name()
    }

    /// Whether `!name` is next.
    #[inline]
    pub(super) fn is_at_metadata_name(&self) -> bool {
        let second = self.peek_second();
        self.peek() == b'!'
            && !second.is_ascii_digit()
            && (CLASSES[usize::from(second)] & NAME != 0 || second == b'\\')
    }

    #[inline]
    pub(super) fn metadata_name(&mut self) -> Result<Cow<'s, [u8]>> {
        if !self.is_at_metadata_name() {
            return Err(self.expected("a name that starts with `!`"));
        }
        let start = self.offset + 1;
        let mut end = self.end_of(NAME, start);
        let is_plain = self.byte(end) != b'\\';
        while self.byte(end) == b'\\' {
            end = self.end_of(NAME, end + 1);
        }
        self.move_to(end);
        let name = &self.source[start..end];
        Ok(if is_plain {
            Cow::Borrowed(name)
        } else {
            unescape(name)
        })
    }

    /// Steps over a block's label, if one is next.
    pub(super) fn eat_label(&mut self) -> Result<Option<Name<'s>>> {
        let start = self.offset;
        if self.peek() == b'"' {
            let text = self.string()?;
            self.expect(b':')?;
            return Ok(Some(Name::Text(text)));
        }
        let Some(text) = self.eat_field_name() else {
            return Ok(None);
        };
        if !text.iter().all(u8::is_ascii_digit) {
            return Ok(Some(Name::Text(Cow::Borrowed(text))));
        }
        let number = self
            .number_at(start)
            .and_then(|(number, _)| number.try_into().ok());
        number
            .map(|number| Some(Name::Number(number)))
            .ok_or_else(|| Error::new(start, "this number is too large"))
    }
}

/// Decodes `\\` and `\XX`. Any other backslash stands for itself.
#[inline]
fn unescape(mut text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\\') {
        return Cow::Borrowed(text);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len());
    while let Some(&first) = text.first() {
        let escaped = match *text {
            [b'\\', b'\\', ..] => Some((b'\\', 2)),
            [b'\\', high, low, ..] => digit(high)
                .zip(digit(low))
                .map(|(high, low)| ((high << 4 | low) as u8, 3)),
            _ => None,
        };
        let (byte, len) = escaped.unwrap_or((first, 1));
        bytes.push(byte);
        text = &text[len..];
    }
    Cow::Owned(bytes)
}
