//! Strings, names and labels.

use std::borrow::Cow;
use std::fmt;

use super::{CLASSES, Cursor, NAME};
use crate::text::decimal;
use crate::text::read::error::{Error, Result, excerpt};

/// What follows `%`, `@` or `$`, or precedes the `:` of a label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::text::read) enum Name<'s> {
    Number(u32),
    /// It is empty only for `""`, which stands for the next number.
    Text(Cow<'s, [u8]>),
}

impl Name<'_> {
    pub(in crate::text::read) fn text(&self) -> &[u8] {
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

impl<'s> Cursor<'s> {
    #[inline]
    pub(in crate::text::read) fn string(&mut self) -> Result<Cow<'s, [u8]>> {
        let [b'"', rest @ ..] = self.rest() else {
            return Err(self.expected("a string"));
        };
        let len =
            memchr::memchr(b'"', rest).ok_or_else(|| self.error("this string does not end"))?;
        self.advance(len + 2);
        Ok(unescape(&rest[..len]))
    }

    /// Steps over a sigil, which the caller has seen, and `N = ` in a compiler's layout.
    #[inline(always)]
    pub(in crate::text::read) fn eat_assignment(&mut self) -> Option<u32> {
        let ahead = self.source.get(self.offset + 1..)?.first_chunk::<16>()?;
        let (number, len) = decimal::parse_short(u64::from_le_bytes(*ahead.first_chunk()?))?;
        let is_there =
            len > 0 && matches!(ahead[len % 8..], [b' ', b'=', b' ', b'!' | b'a'..=b'z', ..]);
        is_there.then(|| {
            self.offset += len + 4;
            number
        })
    }

    /// The name after a sigil, which the caller has seen.
    #[inline(always)]
    pub(in crate::text::read) fn name(&mut self) -> Result<Name<'s>> {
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
    pub(in crate::text::read) fn name_after(&mut self, sigil: u8) -> Result<Name<'s>> {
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
    pub(in crate::text::read) fn is_at_metadata_name(&self) -> bool {
        let second = self.peek_second();
        self.peek() == b'!'
            && !second.is_ascii_digit()
            && (CLASSES[usize::from(second)] & NAME != 0 || second == b'\\')
    }

    #[inline]
    pub(in crate::text::read) fn metadata_name(&mut self) -> Result<Cow<'s, [u8]>> {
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
    pub(in crate::text::read) fn eat_label(&mut self) -> Result<Option<Name<'s>>> {
        let start = self.offset;
        if let Some((number, len @ 1..)) = decimal::parse_short(self.eight_at(start))
            && self.byte(start + len) == b':'
        {
            self.advance(len + 1);
            return Ok(Some(Name::Number(number)));
        }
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
