//! Numeric tokens.

use super::{Cursor, WORD};
use crate::text::decimal;
use crate::text::read::error::Result;

impl<'s> Cursor<'s> {
    /// The decimal number at `offset` and its end, if there is one of at most 64 bits.
    #[inline(always)]
    pub(in crate::text::read) fn number_at(&self, start: usize) -> Option<(u64, usize)> {
        match decimal::parse_short(self.eight_at(start)) {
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
    pub(in crate::text::read) fn eat_number_after<T: TryFrom<u64>>(
        &mut self,
        skipped: usize,
    ) -> Option<T> {
        let (value, end) = self.number_at(self.offset + skipped)?;
        let value = value
            .try_into()
            .ok()
            .filter(|_| !self.continues_as_float(value, end))?;
        self.move_to(end);
        Some(value)
    }

    /// Steps over `prefix` and a number, if they are there byte for byte, in a compiler's layout.
    #[inline(always)]
    pub(in crate::text::read) fn eat_numbered<const LEN: usize>(
        &mut self,
        prefix: &[u8; LEN],
    ) -> Option<u32> {
        self.rest().strip_prefix(prefix)?;
        let digits = self.eight_at(self.offset + LEN);
        let (number, len) = decimal::parse_short(digits).filter(|&(_, len)| len > 0)?;
        let end = self.offset + LEN + len;
        match (digits >> (8 * len)) as u8 {
            b',' | b')' | b'}' => self.offset = end,
            b' ' | b'\n' => self.move_to_line_end(end),
            _ => return None,
        }
        Some(number)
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
    pub(in crate::text::read) fn number<T: TryFrom<u64>>(&mut self) -> Result<T> {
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
    pub(in crate::text::read) fn number_after(&mut self, sigil: u8) -> Result<u32> {
        if self.peek() != sigil {
            return Err(self.expected(format_args!("`{}` and a number", char::from(sigil))));
        }
        self.advance(1);
        self.number()
    }

    /// The text of the numeric literal that is next, in any notation.
    pub(in crate::text::read) fn literal(&self) -> &'s [u8] {
        let mut end = self.offset + usize::from(matches!(self.peek(), b'-' | b'+'));
        loop {
            end = self.end_of(WORD, end);
            let follows_exponent =
                end > self.offset && matches!(self.byte(end - 1), b'e' | b'E' | b'p' | b'P');
            match self.byte(end) {
                b'.' => end += 1,
                b'-' | b'+' if follows_exponent => end += 1,
                b'(' if self.source[self.offset..end].ends_with(b"nan") => {
                    end = self.end_of(WORD, end + 1);
                    end += usize::from(self.byte(end) == b')');
                }
                _ => return &self.source[self.offset..end],
            }
        }
    }
}
