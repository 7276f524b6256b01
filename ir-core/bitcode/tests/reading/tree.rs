//! A bitstream as a tree of records, decoded bit by bit apart from the reader, and encoded again
//! with no abbreviations. Changes to the tree get past the container, to what reads the records.

use std::collections::HashMap;

use fastrand::Rng;
use passmill_bitcode::codes::{CHAR6, MAGIC};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    /// The first number is the code.
    Record(Vec<u64>, Option<Vec<u8>>),
    Block(u64, Vec<Item>),
}

#[derive(Clone, Copy)]
enum Operand {
    Literal(u64),
    Fixed(u64),
    Vbr(u64),
    Array,
    Char6,
    Blob,
}

struct Decoder<'a> {
    bytes: &'a [u8],
    position: usize,
    shared: HashMap<u64, Vec<Vec<Operand>>>,
}

/// The blocks of a bare file, without those that only define abbreviations.
pub(crate) fn decode(file: &[u8]) -> Option<Vec<Item>> {
    let mut decoder = Decoder {
        bytes: file.strip_prefix(&MAGIC)?,
        position: 0,
        shared: HashMap::new(),
    };
    let mut items = Vec::new();
    while decoder.position + 64 <= decoder.bytes.len() * 8 && decoder.fixed(2)? == 1 {
        items.push(decoder.block(0)?);
    }
    Some(items)
}

impl Decoder<'_> {
    fn fixed(&mut self, width: u64) -> Option<u64> {
        (0..Some(width).filter(|&width| width <= 32)?).try_fold(0, |value, shift| {
            let bit = self.bytes.get(self.position / 8)? >> (self.position % 8) & 1;
            self.position += 1;
            Some(value | u64::from(bit) << shift)
        })
    }

    fn vbr(&mut self, width: u64) -> Option<u64> {
        let (mut value, payload) = (0, width.checked_sub(1).filter(|&bits| bits > 0)?);
        for shift in (0..64).step_by(payload as usize) {
            value |= self.fixed(payload)? << shift;
            if self.fixed(1)? == 0 {
                return Some(value);
            }
        }
        None
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    fn block(&mut self, depth: u32) -> Option<Item> {
        let (kind, width) = (self.vbr(8)?, self.vbr(4)?);
        self.align();
        self.fixed(32)?;
        let mut abbreviations = self.shared.get(&kind).cloned().unwrap_or_default();
        let (mut items, mut target) = (Vec::new(), 0);
        loop {
            match self.fixed(width)? {
                0 => break,
                1 if depth < 4 => items.push(self.block(depth + 1)?),
                2 if kind == 0 => {
                    let abbreviation = self.abbreviation()?;
                    self.shared.entry(target).or_default().push(abbreviation);
                }
                2 => abbreviations.push(self.abbreviation()?),
                3 => {
                    let plain = [Operand::Vbr(6), Operand::Array, Operand::Vbr(6)];
                    items.push(self.record(&plain)?);
                }
                id => items.push(self.record(abbreviations.get((id as usize).checked_sub(4)?)?)?),
            }
            if let (0, Some(Item::Record(fields, _))) = (kind, items.last()) {
                target = *fields.get(1)?;
            }
        }
        self.align();
        items.retain(|item| !matches!(item, Item::Block(0, _)));
        Some(Item::Block(kind, items))
    }

    fn abbreviation(&mut self) -> Option<Vec<Operand>> {
        let operand = |this: &mut Self| match this.fixed(1)? {
            1 => this.vbr(8).map(Operand::Literal),
            _ => match this.fixed(3)? {
                1 => this.vbr(5).map(Operand::Fixed),
                2 => this.vbr(5).map(Operand::Vbr),
                3 => Some(Operand::Array),
                4 => Some(Operand::Char6),
                _ => Some(Operand::Blob),
            },
        };
        (0..self.vbr(5)?.min(64)).map(|_| operand(self)).collect()
    }

    fn scalar(&mut self, operand: Operand) -> Option<u64> {
        match operand {
            Operand::Literal(value) => Some(value),
            Operand::Fixed(width) => self.fixed(width),
            Operand::Vbr(width) => self.vbr(width),
            Operand::Char6 => Some(CHAR6[self.fixed(6)? as usize].into()),
            Operand::Array | Operand::Blob => None,
        }
    }

    fn record(&mut self, layout: &[Operand]) -> Option<Item> {
        let (mut fields, mut blob, mut layout) = (Vec::new(), None, layout.iter());
        while let Some(&operand) = layout.next() {
            match operand {
                Operand::Array => {
                    let (element, start) = (*layout.next()?, self.position);
                    for index in 0..self.vbr(6)? {
                        fields.push(self.scalar(element)?);
                        (index < (self.position - start) as u64).then_some(())?;
                    }
                }
                Operand::Blob => {
                    let len = self.vbr(6)?;
                    self.align();
                    blob = Some(
                        (0..len)
                            .map(|_| Some(self.fixed(8)? as u8))
                            .collect::<Option<_>>()?,
                    );
                    self.align();
                }
                _ => fields.push(self.scalar(operand)?),
            }
        }
        (!fields.is_empty()).then_some(Item::Record(fields, blob))
    }
}

#[derive(Default)]
struct Encoder {
    bytes: Vec<u8>,
    position: usize,
}

pub(crate) fn encode(items: &[Item]) -> Vec<u8> {
    let mut encoder = Encoder::default();
    encoder.items(items, 2);
    encoder.align();
    [&MAGIC[..], &encoder.bytes].concat()
}

impl Encoder {
    const WIDTH: u64 = 8;

    fn fixed(&mut self, value: u64, width: u64) {
        for shift in 0..width {
            self.bytes.resize(self.position / 8 + 1, 0);
            self.bytes[self.position / 8] |= ((value >> shift & 1) as u8) << (self.position % 8);
            self.position += 1;
        }
    }

    fn vbr(&mut self, mut value: u64, width: u64) {
        loop {
            self.fixed(value, width - 1);
            value >>= width - 1;
            self.fixed((value != 0).into(), 1);
            if value == 0 {
                return;
            }
        }
    }

    fn align(&mut self) {
        self.fixed(
            0,
            (self.position.next_multiple_of(32) - self.position) as u64,
        );
    }

    fn items(&mut self, items: &[Item], width: u64) {
        let mut next_abbreviation = 4;
        for item in items {
            match item {
                Item::Block(kind, inner) => {
                    self.fixed(1, width);
                    self.vbr(*kind, 8);
                    self.vbr(Self::WIDTH, 4);
                    self.align();
                    self.fixed(0, 32);
                    let start = self.bytes.len();
                    self.items(inner, Self::WIDTH);
                    self.fixed(0, Self::WIDTH);
                    self.align();
                    let words = (self.bytes.len() - start) as u32 / 4;
                    self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
                }
                Item::Record(fields, None) => {
                    self.fixed(3, width);
                    self.vbr(fields[0], 6);
                    self.vbr(fields.len() as u64 - 1, 6);
                    fields[1..].iter().for_each(|&field| self.vbr(field, 6));
                }
                // Only an abbreviation can have a blob. This one has the fields as literals.
                Item::Record(fields, Some(blob)) => {
                    self.fixed(2, width);
                    self.vbr(fields.len() as u64 + 1, 5);
                    for &field in fields {
                        self.fixed(1, 1);
                        self.vbr(field, 8);
                    }
                    self.fixed(5 << 1, 4);
                    self.fixed(next_abbreviation, width);
                    next_abbreviation += 1;
                    self.vbr(blob.len() as u64, 6);
                    self.align();
                    blob.iter().for_each(|&byte| self.fixed(byte.into(), 8));
                    self.align();
                }
            }
        }
    }
}

/// How many items of a tree are worth changing. The long lists of names are left out.
fn weight(item: &Item) -> usize {
    match item {
        Item::Record(..) | Item::Block(13 | 21 | 22 | 25 | 26, _) => 1,
        Item::Block(_, inner) => 1 + inner.iter().map(weight).sum::<usize>(),
    }
}

/// Makes one change, somewhere in a tree.
pub(crate) fn tamper(items: &mut Vec<Item>, random: &mut Rng) {
    let mut chosen = random.usize(..items.iter().map(weight).sum::<usize>().max(1));
    let is_chosen = |item: &Item| {
        chosen
            .checked_sub(weight(item))
            .map(|rest| chosen = rest)
            .is_none()
    };
    let Some(at) = items.iter().position(is_chosen) else {
        return;
    };
    let other = random.usize(..items.len());
    match (random.u32(..16), &mut items[at]) {
        (1.., Item::Block(_, inner)) => tamper(inner, random),
        (0, _) => drop(items.remove(at)),
        (1, _) => items.insert(at, items[other].clone()),
        (2, _) => items.swap(at, other),
        (3, Item::Record(fields, _)) => fields.truncate(random.usize(1..=fields.len())),
        (4, Item::Record(fields, _)) => fields.push(random.u64(..8)),
        (5, Item::Record(_, Some(blob))) if !blob.is_empty() => {
            let at = random.usize(..blob.len());
            blob[at] = random.u8(..);
        }
        (_, Item::Record(fields, _)) => {
            let at = random.usize(..fields.len());
            fields[at] = match random.u32(..8) {
                0 | 1 => fields[at].wrapping_add(1),
                2 | 3 => fields[at].wrapping_sub(1),
                4 | 5 => random.u64(..70),
                6 => fields[at] ^ 1 << random.u32(..64),
                _ => u64::MAX >> random.u32(..64),
            };
        }
    }
}
