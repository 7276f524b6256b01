//! The text of an instruction without the names of its local operands, found a word at a time.

use super::{Cursor, NAME};
use crate::text::decimal;

/// A longer line is seldom repeated.
const MAX_WORDS: usize = 64;
const MAX_GAPS: usize = 16;

/// Follows a `%` whose name is kept. No text gives this word, since a word ends at its first `%`.
const KEPT_NAME: u64 = u16::from_le_bytes(*b"%%") as u64;

/// The bytes of a line up to its first `!`, with a gap for each name that looks local.
pub(in crate::text::read) struct Spelling {
    /// Eight bytes each, but one that has a `%` or the end is filled up with zeros after that.
    words: [u64; MAX_WORDS],
    word_count: usize,
    gaps: [Gap; MAX_GAPS],
    gap_count: usize,
}

/// A name that a [`Spelling`] leaves out.
#[derive(Clone, Copy, Default)]
pub(in crate::text::read) struct Gap {
    /// Where its `%` is.
    pub(in crate::text::read) offset: u32,
    /// Its number, or one that no value has.
    pub(in crate::text::read) number: u32,
}

/// What [`Cursor::spell`] has found.
#[derive(Clone, Copy)]
pub(in crate::text::read) struct Spelled {
    pub(in crate::text::read) hash: u64,
    /// Where the line ends, or the `, ` is that should be in front of the `!`.
    pub(in crate::text::read) end: usize,
}

impl Default for Spelling {
    fn default() -> Self {
        Self {
            words: [0; MAX_WORDS],
            word_count: 0,
            gaps: [Gap::default(); MAX_GAPS],
            gap_count: 0,
        }
    }
}

impl Spelling {
    /// Two texts with the same words differ only in their gaps.
    #[inline]
    pub(in crate::text::read) fn words(&self) -> &[u64] {
        &self.words[..self.word_count]
    }

    #[inline]
    pub(in crate::text::read) fn gaps(&self) -> &[Gap] {
        &self.gaps[..self.gap_count]
    }
}

impl Cursor<'_> {
    /// Puts what is next into `spelling`, unless it is too long.
    #[inline(always)]
    pub(in crate::text::read) fn spell(&self, spelling: &mut Spelling) -> Option<Spelled> {
        let (mut offset, mut hash, mut word_count, mut gap_count) = (self.offset, 0_u64, 0, 0);
        let mut add = |word: u64| {
            *spelling.words.get_mut(word_count)? = word;
            word_count += 1;
            hash = (hash.wrapping_add(word)).wrapping_mul(0xF135_7AEA_2E62_A9C5);
            hash = hash.rotate_left(26);
            Some(())
        };
        let end = loop {
            let word = self.eight_at(offset);
            // `!` and `%` differ in one bit.
            let stops = marks(word | repeated(b'!' ^ b'%'), b'%') | marks(word, b'\n');
            add(word & (stops ^ stops.wrapping_sub(1)))?;
            if stops == 0 {
                offset += 8;
                continue;
            }
            let len = stops.trailing_zeros() / 8;
            offset += len as usize;
            match (word >> (8 * len)) as u8 {
                b'%' => {}
                b'!' => break offset.checked_sub(2)?,
                _ => break offset,
            }
            let name = self.eight_at(offset + 1);
            let (number, end) = match decimal::parse_short(name)? {
                (number, len @ 1..) => (number, offset + 1 + len),
                _ if looks_like_type(name) => {
                    add(KEPT_NAME)?;
                    offset += 1;
                    continue;
                }
                _ => (u32::MAX, self.end_of(NAME, offset + 1)),
            };
            *spelling.gaps.get_mut(gap_count)? = Gap {
                offset: offset as u32,
                number,
            };
            (offset, gap_count) = (end, gap_count + 1);
        };
        (spelling.word_count, spelling.gap_count) = (word_count, gap_count);
        Some(Spelled { hash, end })
    }
}

/// Only a guess: an instruction for which it is wrong is not remembered.
#[inline]
fn looks_like_type(name: u64) -> bool {
    let starts: [&[u8]; 4] = [b"\"", b"struct.", b"class.", b"union."];
    starts
        .iter()
        .any(|start| name.to_le_bytes().starts_with(start))
}

const fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// Its lowest bit, if it has any, is the top bit of the first of `word`'s bytes that is `byte`.
#[inline(always)]
fn marks(word: u64, byte: u8) -> u64 {
    let others = word ^ repeated(byte);
    others.wrapping_sub(repeated(1)) & !others & repeated(0x80)
}
