//! The container: nested blocks of records, which says nothing of IR.
//!
//! A block states its length, so a [`Cursor`] steps over the blocks inside its own and hands out
//! their [`Span`]s. They can be entered at any time and on any thread, and nothing recurses.

mod abbreviation;
mod bits;
mod record;

pub(super) use bits::Bits;
pub(super) use record::{Fields, Record, characters, entry, narrow, optional_entry, signed};

use super::error::{Error, Result};
use super::limits::MAX_FIELDS_PER_BIT;
use crate::codes::abbreviation::{
    DEFINE, END_BLOCK, ENTER_BLOCK, FIRST_DEFINED, TOP_LEVEL_WIDTH, UNABBREVIATED,
};
use crate::codes::{block, info};
use abbreviation::{Abbreviation, Tail};

/// Abbreviations for later kinds of block are ignored, since no such block is entered.
const BLOCK_KINDS: usize = 32;

/// Where a block's contents are, in bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) kind: u32,
    /// How many bits say what each entry is.
    width: u32,
    start: usize,
    end: usize,
}

impl Span {
    /// The size in bytes.
    pub(super) fn len(&self) -> usize {
        (self.end - self.start) / 8
    }

    /// The byte of the stream that follows the block.
    pub(super) fn end(&self) -> usize {
        self.end / 8
    }
}

/// A bitstream, with the abbreviations that hold in all blocks of a kind.
pub(super) struct Stream<'a> {
    bytes: &'a [u8],
    /// Where the stream is in the file.
    base: usize,
    shared: Vec<Vec<Abbreviation>>,
}

impl<'a> Stream<'a> {
    pub(super) fn new(bytes: &'a [u8], base: usize) -> Self {
        Self {
            bytes,
            base,
            shared: Vec::new(),
        }
    }

    /// The block that starts at a byte, outside all others.
    pub(super) fn top_level_block(&self, offset: usize) -> Result<Span> {
        let mut bits = Bits::new(self.bytes);
        bits.position = offset * 8;
        let span = match bits.fixed(TOP_LEVEL_WIDTH) as u32 {
            ENTER_BLOCK => block_header(&mut bits, self.bytes.len() * 8),
            _ => Err(Error::new("expected the start of a block")),
        };
        span.map_err(|error| error.at(None, self.base + offset))
    }

    /// Takes the abbreviations of a [`block::INFO`].
    pub(super) fn read_info(&mut self, span: Span) -> Result<()> {
        let mut shared: Vec<Vec<Abbreviation>> = (0..BLOCK_KINDS).map(|_| Vec::new()).collect();
        let (mut buffer, mut kind) = (Vec::new(), block::INFO.into());
        self.enter(span, |cursor| {
            loop {
                let entry = cursor.next(&mut buffer)?;
                let defined = cursor.own.drain(..);
                if let Some(list) = shared.get_mut(usize::try_from(kind).unwrap_or(usize::MAX)) {
                    list.extend(defined);
                }
                match entry {
                    Entry::Record(record) if record.code == info::SET_BLOCK => {
                        kind = Fields(record.fields).next()?;
                    }
                    Entry::End => return Ok(()),
                    _ => {}
                }
            }
        })?;
        self.shared = shared;
        Ok(())
    }

    /// Calls `read` with a cursor at the start of a block. An error is placed at the last entry.
    #[inline]
    pub(super) fn enter<T>(
        &self,
        span: Span,
        read: impl FnOnce(&mut Cursor<'_, 'a>) -> Result<T>,
    ) -> Result<T> {
        let mut cursor = Cursor {
            bits: Bits {
                bytes: self.bytes,
                position: span.start,
            },
            width: span.width,
            end: span.end,
            entry_start: span.start,
            fields_left: (span.end - span.start).saturating_mul(MAX_FIELDS_PER_BIT),
            shared: self.shared.get(span.kind as usize).map_or(&[], |list| list),
            own: Vec::new(),
        };
        read(&mut cursor).map_err(|error| self.place(error, span.kind, cursor.entry_start))
    }

    /// Calls `visit` with each record of a block, whose fields are decoded into `buffer`.
    #[inline]
    pub(super) fn records(
        &self,
        span: Span,
        buffer: &mut Vec<u64>,
        mut visit: impl FnMut(Record<'_, 'a>) -> Result<()>,
    ) -> Result<()> {
        self.enter(span, |cursor| {
            loop {
                match cursor.next(buffer)? {
                    Entry::Record(record) => visit(record)?,
                    Entry::Block(_) => {}
                    Entry::End => return Ok(()),
                }
            }
        })
    }

    /// Places an error at a bit that [`Cursor::entry_start`] gave.
    pub(super) fn place(&self, error: Error, block: u32, bit: usize) -> Error {
        error.at(Some(block), self.base + bit / 8)
    }

    /// Places an error at the start of a block.
    pub(super) fn place_in(&self, error: Error, span: Span) -> Error {
        self.place(error, span.kind, span.start)
    }
}

/// What a block has next.
pub(super) enum Entry<'r, 'a> {
    Record(Record<'r, 'a>),
    Block(Span),
    End,
}

/// A position in one block.
pub(super) struct Cursor<'s, 'a> {
    bits: Bits<'a>,
    width: u32,
    end: usize,
    entry_start: usize,
    /// Literals take no bits, and some readers keep all the fields of a block.
    fields_left: usize,
    shared: &'s [Abbreviation],
    own: Vec<Abbreviation>,
}

impl<'a> Cursor<'_, 'a> {
    /// The bit at which the last entry starts.
    pub(super) fn entry_start(&self) -> usize {
        self.entry_start
    }

    /// The next entry. Definitions of abbreviations are taken in passing.
    #[inline(never)]
    pub(super) fn next<'r>(&mut self, buffer: &'r mut Vec<u64>) -> Result<Entry<'r, 'a>> {
        let entry = self.next_inlined(buffer)?;
        if let Entry::Record(record) = &entry {
            let left = self.fields_left.checked_sub(record.fields.len());
            ensure!(
                left.is_some(),
                "a block can have at most {MAX_FIELDS_PER_BIT} fields for each of its bits"
            );
            self.fields_left = left.unwrap_or(0);
        }
        Ok(entry)
    }

    /// The same as [`next`](Self::next), for the loops that most records go through. They keep no
    /// fields, so these are not counted.
    #[inline(always)]
    pub(super) fn next_inlined<'r>(&mut self, buffer: &'r mut Vec<u64>) -> Result<Entry<'r, 'a>> {
        loop {
            let mut bits = self.bits;
            self.entry_start = bits.position;
            buffer.clear();
            let mut blob: &[u8] = &[];
            let code = match bits.fixed(self.width) as u32 {
                UNABBREVIATED => {
                    let code = bits.vbr6();
                    for _ in 0..count(&mut bits, self.end)? {
                        buffer.push(bits.vbr6());
                    }
                    code
                }
                id @ FIRST_DEFINED.. => {
                    let abbreviation = self.abbreviation(id)?;
                    let code = abbreviation.code.read(&mut bits);
                    for scalar in &abbreviation.scalars {
                        buffer.push(scalar.read(&mut bits));
                    }
                    match &abbreviation.tail {
                        Tail::None => {}
                        Tail::Vbr6Array => {
                            for _ in 0..count(&mut bits, self.end)? {
                                buffer.push(bits.vbr6());
                            }
                        }
                        Tail::Array(element) => {
                            for _ in 0..count(&mut bits, self.end)? {
                                buffer.push(element.read(&mut bits));
                            }
                        }
                        Tail::Blob => (blob, bits) = read_blob(bits)?,
                    }
                    code
                }
                id => match self.structure(id, bits.position)? {
                    Some(entry) => return Ok(entry),
                    None => continue,
                },
            };
            if bits.position > self.end {
                return Err(overrun());
            }
            self.bits.position = bits.position;
            return Ok(Entry::Record(Record {
                code: u32::try_from(code).unwrap_or(u32::MAX),
                fields: buffer,
                blob,
            }));
        }
    }

    #[inline(always)]
    fn abbreviation(&self, id: u32) -> Result<&Abbreviation> {
        let position = (id - FIRST_DEFINED) as usize;
        let own = || self.own.get(position - self.shared.len());
        let found = self.shared.get(position).or_else(own);
        found.ok_or_else(|| Error::undefined("abbreviation", id.into()))
    }

    /// Reads an entry that is no record, from the bit after its `id`.
    #[inline(never)]
    fn structure(&mut self, id: u32, position: usize) -> Result<Option<Entry<'static, 'a>>> {
        self.bits.position = position;
        let entry = match id {
            END_BLOCK => {
                self.bits.align();
                ensure!(
                    self.bits.position == self.end,
                    "a block does not end where it says"
                );
                Some(Entry::End)
            }
            DEFINE => {
                self.own.push(Abbreviation::read(&mut self.bits)?);
                None
            }
            _ => Some(Entry::Block(block_header(&mut self.bits, self.end)?)),
        };
        match self.bits.position <= self.end {
            true => Ok(entry),
            false => Err(overrun()),
        }
    }
}

/// The length of a list whose elements have at least one bit, so that the block's size bounds it.
#[inline(always)]
fn count(bits: &mut Bits<'_>, end: usize) -> Result<usize> {
    let count = bits.vbr6();
    match count <= end.saturating_sub(bits.position) as u64 {
        true => Ok(count as usize),
        false => Err(overrun()),
    }
}

#[cold]
fn read_blob(mut bits: Bits<'_>) -> Result<(&[u8], Bits<'_>)> {
    let len = usize::try_from(bits.vbr6()).unwrap_or(usize::MAX);
    bits.align();
    let rest = bits.bytes.get(bits.position / 8..);
    let blob = rest.and_then(|rest| rest.get(..len)).ok_or_else(overrun)?;
    bits.position += len * 8;
    bits.align();
    Ok((blob, bits))
}

/// Reads the start of a block that has to end by the bit `limit`, and steps over the block.
fn block_header(bits: &mut Bits<'_>, limit: usize) -> Result<Span> {
    let (kind, width) = (narrow(bits.vbr(8))?, bits.vbr(4));
    bits.align();
    let (len, start) = (bits.fixed(32) * 32, bits.position);
    ensure!(
        start as u64 + len <= limit as u64,
        "a block is longer than what holds it: the file is cut off or damaged"
    );
    ensure!(
        (2..=32).contains(&width),
        "a block's entries cannot start with {width} bits"
    );
    bits.position = start + len as usize;
    Ok(Span {
        kind,
        width: width as u32,
        start,
        end: bits.position,
    })
}

#[cold]
fn overrun() -> Error {
    Error::new("a record runs past the end of its block, or has a number of more than 64 bits")
}
