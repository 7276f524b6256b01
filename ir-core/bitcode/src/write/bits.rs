//! The bitstream: blocks, abbreviations and records.

use crate::codes::{self, abbreviation, encoding};

/// The most bits that one call of [`BitWriter::bits`] takes.
const MAX_BITS: u32 = 56;

/// How an abbreviation stores one field, or all that are left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand {
    /// Not at all, because it always has this value.
    Literal(u64),
    /// In 1 to 32 bits.
    Fixed(u32),
    /// In chunks of this many bits.
    Vbr(u32),
    /// The rest, each like [`Operand::Fixed`].
    FixedArray(u32),
    /// The rest, each like [`Operand::Vbr`].
    VbrArray(u32),
    /// A text of [`codes::CHAR6`].
    Char6Array,
    /// Bytes that start and end at a word.
    Blob,
}

/// A layout for the records with one code.
#[derive(Clone, Copy, Debug)]
pub(super) struct Abbreviation<'a> {
    id: u32,
    code: u32,
    operands: &'a [Operand],
}

impl<'a> Abbreviation<'a> {
    /// The one that its block defines at `position`, counted from 0.
    pub(super) const fn new(position: u32, code: u32, operands: &'a [Operand]) -> Self {
        Self {
            id: abbreviation::FIRST_DEFINED + position,
            code,
            operands,
        }
    }

    /// Whether it can store these fields.
    #[inline(always)]
    pub(super) fn fits(&self, fields: &[u64]) -> bool {
        for (position, operand) in self.operands.iter().enumerate() {
            let fits = match (*operand, fields.get(position)) {
                (Operand::VbrArray(_), _) => return true,
                (Operand::FixedArray(width), _) => {
                    return fields[position..].iter().all(|field| field >> width == 0);
                }
                (Operand::Literal(value), Some(&field)) => field == value,
                (Operand::Fixed(width), Some(field)) => field >> width == 0,
                (Operand::Vbr(_), Some(_)) => true,
                (Operand::Char6Array | Operand::Blob, _) | (_, None) => false,
            };
            if !fits {
                return false;
            }
        }
        fields.len() == self.operands.len()
    }
}

/// A block that has been entered.
#[must_use = "a block must be ended"]
#[derive(Clone, Copy)]
pub(super) struct OpenBlock {
    /// Where the block's contents start, in bytes. The word before is their length.
    pub(super) start: usize,
    outer_width: u32,
}

/// A part of a bitstream that starts at a word. Parts that end with a block can be joined.
pub(super) struct BitWriter {
    /// The whole bytes, the partial one, and then room.
    bytes: Vec<u8>,
    whole_bytes: usize,
    partial: u64,
    partial_bits: u32,
    /// The bits of an abbreviation's number in the current block.
    id_width: u32,
}

/// Numbers.
impl BitWriter {
    /// A part of a block whose abbreviations are numbered with `id_width` bits.
    pub(super) fn new(id_width: u32) -> Self {
        Self {
            bytes: Vec::new(),
            whole_bytes: 0,
            partial: 0,
            partial_bits: 0,
            id_width,
        }
    }

    /// What was written, filled up to a word.
    pub(super) fn finish(mut self) -> Vec<u8> {
        self.align();
        self.bytes.truncate(self.whole_bytes);
        self.bytes
    }

    /// How many bits were written.
    pub(super) fn position(&self) -> u64 {
        self.whole_bytes as u64 * 8 + u64::from(self.partial_bits)
    }

    /// Writes a `value` that fits in `width` bits.
    ///
    /// Storing eight bytes each time is cheaper than a branch that is taken every few fields.
    #[inline(always)]
    pub(super) fn bits(&mut self, value: u64, width: u32) {
        debug_assert!(width <= MAX_BITS && value >> width == 0);
        let (word, count) = (
            self.partial | value << self.partial_bits,
            self.partial_bits + width,
        );
        match self.bytes.get_mut(self.whole_bytes..self.whole_bytes + 8) {
            Some(room) => room.copy_from_slice(&word.to_le_bytes()),
            None => self.grow_and_store(word),
        }
        self.whole_bytes += count as usize / 8;
        (self.partial, self.partial_bits) = (word >> (count & !7), count & 7);
    }

    #[cold]
    fn grow_and_store(&mut self, word: u64) {
        self.bytes.resize(self.whole_bytes + 4096, 0);
        self.bytes[self.whole_bytes..][..8].copy_from_slice(&word.to_le_bytes());
    }

    /// Writes `value` in chunks of `width` bits. It is quickest for one that needs only one.
    #[inline(always)]
    pub(super) fn vbr(&mut self, value: u64, width: u32) {
        match value >> (width - 1) {
            0 => self.bits(value, width),
            _ => self.long_vbr(value, width),
        }
    }

    #[inline(never)]
    fn long_vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while !is_short(value, width) {
            self.bits(more | value & (more - 1), width);
            value >>= width - 1;
        }
        let (chunks, len) = short_vbr(value, width);
        self.bits(chunks, len);
    }

    /// Writes zeros up to the next word.
    pub(super) fn align(&mut self) {
        self.bits(0, (self.position().wrapping_neg() % 32) as u32);
    }

    /// Writes bytes at a word, and zeros up to the next one.
    pub(super) fn words(&mut self, bytes: &[u8]) {
        self.align();
        self.bytes.truncate(self.whole_bytes);
        self.bytes.extend_from_slice(bytes);
        self.whole_bytes = self.bytes.len();
        self.align();
    }

    /// Fills in 32 bits that were written as zeros at `position`.
    pub(super) fn patch(&mut self, position: u64, value: u32) {
        let bytes = (u64::from(value) << (position % 8)).to_le_bytes();
        for (index, new) in (position as usize / 8..).zip(bytes) {
            if new != 0 {
                self.bytes[index] |= new;
            }
            if index == self.whole_bytes {
                self.partial |= u64::from(new);
            }
        }
    }
}

/// Blocks.
impl BitWriter {
    /// Starts a block whose abbreviations are numbered with `id_width` bits.
    pub(super) fn enter(&mut self, block: u32, id_width: u32) -> OpenBlock {
        self.id(abbreviation::ENTER_BLOCK);
        self.vbr(block.into(), 8);
        self.vbr(id_width.into(), 4);
        self.align();
        self.bits(0, 32);
        OpenBlock {
            start: self.whole_bytes,
            outer_width: std::mem::replace(&mut self.id_width, id_width),
        }
    }

    /// Ends the innermost block.
    pub(super) fn end(&mut self, block: OpenBlock) {
        self.end_mark();
        self.set_length(block, self.whole_bytes - block.start);
        self.id_width = block.outer_width;
    }

    /// Ends a block that another writer has entered.
    pub(super) fn end_mark(&mut self) {
        self.id(abbreviation::END_BLOCK);
        self.align();
    }

    /// States how many bytes a block has.
    pub(super) fn set_length(&mut self, block: OpenBlock, bytes: usize) {
        let words = (bytes / 4) as u32;
        self.bytes[block.start - 4..block.start].copy_from_slice(&words.to_le_bytes());
    }

    #[inline(always)]
    fn id(&mut self, id: u32) {
        self.bits(id.into(), self.id_width);
    }

    /// Defines all the abbreviations of a block, in the order of their positions.
    pub(super) fn define_all(&mut self, abbreviations: &[Abbreviation<'_>]) {
        for (id, abbreviation) in (abbreviation::FIRST_DEFINED..).zip(abbreviations) {
            debug_assert_eq!(abbreviation.id, id);
            self.define(abbreviation);
        }
    }

    /// Defines the block's next abbreviation.
    pub(super) fn define(&mut self, abbreviation: &Abbreviation<'_>) {
        use Operand::{Char6Array, FixedArray, VbrArray};
        let last = abbreviation.operands.last();
        let has_array = matches!(last, Some(FixedArray(_) | VbrArray(_) | Char6Array));
        self.id(abbreviation::DEFINE);
        self.vbr(
            1 + abbreviation.operands.len() as u64 + u64::from(has_array),
            5,
        );
        self.define_operand(Operand::Literal(abbreviation.code.into()));
        for &operand in abbreviation.operands {
            self.define_operand(operand);
        }
    }

    fn define_operand(&mut self, operand: Operand) {
        let (is_array, encoding, width) = match operand {
            Operand::Literal(value) => {
                self.bits(1, 1);
                return self.vbr(value, 8);
            }
            Operand::Fixed(width) => (false, encoding::FIXED, Some(width)),
            Operand::Vbr(width) => (false, encoding::VBR, Some(width)),
            Operand::FixedArray(width) => (true, encoding::FIXED, Some(width)),
            Operand::VbrArray(width) => (true, encoding::VBR, Some(width)),
            Operand::Char6Array => (true, encoding::CHAR6, None),
            Operand::Blob => (false, encoding::BLOB, None),
        };
        if is_array {
            self.bits(u64::from(encoding::ARRAY) << 1, 4);
        }
        self.bits(u64::from(encoding) << 1, 4);
        if let Some(width) = width {
            self.vbr(width.into(), 5);
        }
    }
}

/// Records.
impl BitWriter {
    /// Writes a record with no abbreviation.
    #[inline(never)]
    pub(super) fn record(&mut self, code: u32, fields: &[u64]) {
        self.record_with_text(code, fields, &[]);
    }

    /// Writes a record with no abbreviation, whose last fields are the bytes of `text`.
    #[inline]
    pub(super) fn record_with_text(&mut self, code: u32, fields: &[u64], text: &[u8]) {
        let mut batch = Batch::new(self, abbreviation::UNABBREVIATED);
        batch.vbr(code.into(), 6);
        batch.vbr((fields.len() + text.len()) as u64, 6);
        for &field in fields {
            batch.vbr(field, 6);
        }
        for &byte in text {
            batch.vbr(byte.into(), 6);
        }
        batch.flush();
    }

    /// Writes a record with an abbreviation, or with none if that cannot store it.
    ///
    /// For an abbreviation that is a constant, this unrolls into the code for its layout.
    #[inline(always)]
    pub(super) fn abbreviated(&mut self, abbreviation: &Abbreviation<'_>, fields: &[u64]) {
        match abbreviation.fits(fields) {
            true => self.fields(abbreviation.id, abbreviation.operands, fields),
            false => self.record(abbreviation.code, fields),
        }
    }

    /// Writes `fields`, and then `text` as the abbreviation's array or blob. Both must fit.
    #[inline(always)]
    pub(super) fn abbreviated_with_text(
        &mut self,
        abbreviation: &Abbreviation<'_>,
        fields: &[u64],
        text: &[u8],
    ) {
        let (scalars, last) = abbreviation.operands.split_at(fields.len());
        self.fields(abbreviation.id, scalars, fields);
        self.vbr(text.len() as u64, 6);
        match *last {
            [Operand::Char6Array] => self.packed(text, 6, |byte| CHAR6_INDEX[usize::from(byte)]),
            [Operand::FixedArray(width)] => self.packed(text, width, |byte| byte),
            [Operand::Blob] => self.words(text),
            _ => unreachable!("the abbreviation ends with an array of characters or a blob"),
        }
    }

    #[inline(always)]
    fn fields(&mut self, id: u32, operands: &[Operand], fields: &[u64]) {
        let mut batch = Batch::new(self, id);
        for (position, operand) in operands.iter().enumerate() {
            let rest = &fields[position..];
            match *operand {
                Operand::Literal(_) => {}
                Operand::Fixed(width) => batch.bits(rest[0], width),
                Operand::Vbr(width) => batch.vbr(rest[0], width),
                Operand::FixedArray(width) => {
                    batch.vbr(rest.len() as u64, 6);
                    for &field in rest {
                        batch.bits(field, width);
                    }
                }
                Operand::VbrArray(width) => {
                    batch.vbr(rest.len() as u64, 6);
                    for &field in rest {
                        batch.vbr(field, width);
                    }
                }
                Operand::Char6Array | Operand::Blob => unreachable!("these hold no numbers"),
            }
        }
        batch.flush();
    }

    #[inline(always)]
    fn packed(&mut self, text: &[u8], width: u32, encode: impl Fn(u8) -> u8) {
        for chunk in text.chunks((MAX_BITS / width) as usize) {
            let join = |word, &byte| word << width | u64::from(encode(byte));
            self.bits(chunk.iter().rev().fold(0, join), chunk.len() as u32 * width);
        }
    }
}

/// The fields of a record, gathered in a register. Most records take one store.
struct Batch<'a> {
    out: &'a mut BitWriter,
    word: u64,
    len: u32,
}

impl<'a> Batch<'a> {
    #[inline(always)]
    fn new(out: &'a mut BitWriter, id: u32) -> Self {
        Self {
            word: id.into(),
            len: out.id_width,
            out,
        }
    }

    #[inline(always)]
    fn bits(&mut self, value: u64, width: u32) {
        if self.len + width > MAX_BITS {
            self.flush();
        }
        self.word |= value << self.len;
        self.len += width;
    }

    #[inline(always)]
    fn vbr(&mut self, value: u64, width: u32) {
        if is_short(value, width) {
            let (chunks, len) = short_vbr(value, width);
            self.bits(chunks, len);
        } else {
            self.flush();
            self.out.long_vbr(value, width);
        }
    }

    #[inline(always)]
    fn flush(&mut self) {
        self.out.bits(self.word, self.len);
        (self.word, self.len) = (0, 0);
    }
}

/// How many chunks of `width` bits [`short_vbr`] can make.
#[inline(always)]
fn short_chunks(width: u32) -> u32 {
    if 4 * width <= MAX_BITS { 4 } else { 1 }
}

#[inline(always)]
fn is_short(value: u64, width: u32) -> bool {
    value >> (short_chunks(width) * (width - 1)) == 0
}

/// The chunks of a value, and their bits. There is no branch, since no processor can foresee how
/// far back an operand is.
#[inline(always)]
fn short_vbr(value: u64, width: u32) -> (u64, u32) {
    let (mut chunks, mut len) = (value, width);
    for gap in (1..short_chunks(width)).map(|count| count * width - 1) {
        // Adding the higher bits to themselves moves them up by one.
        let higher = chunks >> gap << gap;
        let has_more = higher != 0;
        chunks += higher + (u64::from(has_more) << gap);
        len += u32::from(has_more) * width;
    }
    (chunks, len)
}

const NOT_CHAR6: u8 = 64;

static CHAR6_INDEX: [u8; 256] = {
    let (mut table, mut index) = ([NOT_CHAR6; 256], 0);
    while index < codes::CHAR6.len() {
        table[codes::CHAR6[index] as usize] = index as u8;
        index += 1;
    }
    table
};

/// Whether [`Operand::Char6Array`] can store a text.
#[inline]
pub(super) fn is_char6(text: &[u8]) -> bool {
    let join = |all, &byte| all | CHAR6_INDEX[usize::from(byte)];
    text.iter().fold(0, join) < NOT_CHAR6
}

/// A number with its sign in the lowest bit.
#[inline]
pub(super) fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}
