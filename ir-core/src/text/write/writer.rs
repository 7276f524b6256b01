//! The output buffer, and the lexical level: strings and names.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::function::Slots;
use super::numbering::Numbering;
use crate::schema::Feature;
use crate::text::decimal;
use crate::{AttrSet, Const, Str, Tables, Type};

/// What is printed for something that has been erased, or has no place in the module.
pub(super) const BAD_REFERENCE: &str = "<badref>";

/// Appends text to a buffer. Its methods are in one file for each part of the grammar, and return
/// the writer so that calls can be chained.
pub(super) struct Writer<'a> {
    pub(super) out: Vec<u8>,
    pub(super) tables: &'a Tables,
    pub(super) numbering: &'a Numbering<'a>,
    /// The numbers of the unnamed values of the function that is being printed.
    pub(super) slots: Slots,
    /// How many nodes without a number are being printed inside each other.
    pub(super) node_depth: u32,
    remembered: FxHashMap<Remembered, Range<u32>>,
    remembered_text: Vec<u8>,
}

/// What is printed often and takes a while, so that its text is kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Remembered {
    Type(Type),
    Attrs(AttrSet),
    Const(Const),
}

const fn byte_set(extra: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    let mut position = 0;
    while position < 256 {
        set[position] = (position as u8).is_ascii_alphanumeric();
        position += 1;
    }
    position = 0;
    while position < extra.len() {
        set[extra[position] as usize] = true;
        position += 1;
    }
    set
}

static IN_NAME: [bool; 256] = byte_set(b"-._");
static IN_METADATA_NAME: [bool; 256] = byte_set(b"-._$");
static IN_STRING: [bool; 256] = byte_set(b" !#$%&'()*+,-./:;<=>?@[]^_`{|}~");

impl<'a> Writer<'a> {
    pub(super) fn new(numbering: &'a Numbering<'a>) -> Self {
        Self {
            out: Vec::new(),
            tables: numbering.tables,
            numbering,
            slots: Slots::default(),
            node_depth: 0,
            remembered: FxHashMap::default(),
            remembered_text: Vec::new(),
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.out.extend_from_slice(text.as_ref());
        self
    }

    #[inline(always)]
    pub(super) fn put_if(&mut self, condition: bool, text: &str) -> &mut Self {
        if condition { self.put(text) } else { self }
    }

    /// A keyword and a space, if there is a keyword.
    #[inline]
    pub(super) fn keyword(&mut self, keyword: Option<&str>) -> &mut Self {
        match keyword {
            Some(keyword) => self.put(keyword).put(" "),
            None => self,
        }
    }

    #[inline]
    pub(super) fn number(&mut self, number: impl itoa::Integer + TryInto<u32>) -> &mut Self {
        match number.try_into() {
            Ok(short @ ..decimal::SHORT_LIMIT) => {
                decimal::print_short(&mut self.out, short);
                self
            }
            _ => self.put(itoa::Buffer::new().format(number)),
        }
    }

    /// A number, or a mark that there should have been one.
    #[inline]
    pub(super) fn slot(&mut self, number: Option<u32>) -> &mut Self {
        match number {
            Some(number) => self.number(number),
            None => self.put(BAD_REFERENCE),
        }
    }

    /// The bytes of an interned string, as they are.
    #[inline]
    pub(super) fn word(&mut self, word: Str) -> &mut Self {
        self.put(self.tables.bytes(word))
    }

    pub(super) fn string(&mut self, string: Str) -> &mut Self {
        self.quoted(self.tables.bytes(string))
    }

    pub(super) fn quoted(&mut self, mut bytes: &[u8]) -> &mut Self {
        self.put("\"");
        while let Some(len) = bytes.iter().position(|&byte| !IN_STRING[usize::from(byte)]) {
            self.put(&bytes[..len]);
            match bytes[len] {
                b'\\' if self.tables.dialect.all_read(Feature::DoubledBackslash) => {
                    self.put("\\\\")
                }
                byte => self.escaped(byte),
            };
            bytes = &bytes[len + 1..];
        }
        self.put(bytes).put("\"")
    }

    fn escaped(&mut self, byte: u8) -> &mut Self {
        const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
        self.put([
            b'\\',
            DIGITS[usize::from(byte >> 4)],
            DIGITS[usize::from(byte & 15)],
        ])
    }

    /// A name, in quotes if it needs them.
    #[inline]
    pub(super) fn name(&mut self, name: &[u8]) -> &mut Self {
        let is_plain = name.first().is_some_and(|first| !first.is_ascii_digit())
            && name.iter().all(|&byte| IN_NAME[usize::from(byte)]);
        if is_plain {
            self.put(name)
        } else {
            self.quoted(name)
        }
    }

    /// A sigil and a name.
    pub(super) fn sigil_name(&mut self, sigil: &str, name: Str) -> &mut Self {
        let name = self.tables.bytes(name);
        self.put(sigil).name(name)
    }

    /// `!name`
    pub(super) fn metadata_name(&mut self, name: Str) -> &mut Self {
        self.put("!");
        let name = self.tables.bytes(name);
        let is_plain = |position: usize, byte: u8| {
            IN_METADATA_NAME[usize::from(byte)] && !(position == 0 && byte.is_ascii_digit())
        };
        if name
            .iter()
            .enumerate()
            .all(|(position, &byte)| is_plain(position, byte))
        {
            return self.put(name);
        }
        for (position, &byte) in name.iter().enumerate() {
            if is_plain(position, byte) {
                self.put([byte])
            } else {
                self.escaped(byte)
            };
        }
        self
    }

    /// Items with `separator` between them.
    #[inline]
    pub(super) fn separated<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (position, item) in items.into_iter().enumerate() {
            print(self.put_if(position > 0, separator), item);
        }
        self
    }

    /// Items with commas between them.
    #[inline]
    pub(super) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        print: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        self.separated(", ", items, print)
    }

    /// A blank line and the items, if there are any.
    pub(super) fn paragraph<T>(&mut self, items: &[T], mut print: impl FnMut(&mut Self, &T)) {
        self.put_if(!items.is_empty(), "\n");
        items.iter().for_each(|item| print(self, item));
    }

    /// Prints `key` with `print` the first time, and from memory after that.
    #[inline]
    pub(super) fn remember(&mut self, key: Remembered, print: impl FnOnce(&mut Self)) -> &mut Self {
        /// Keeps the memory small, and the work linear for types inside types.
        const MAX_LEN: usize = 256;
        const MAX_TOTAL_LEN: usize = 1 << 16;
        if let Some(range) = self.remembered.get(&key) {
            let (text, len) = (&self.remembered_text[range.start as usize..], range.len());
            match text.first_chunk::<32>() {
                // A copy of a fixed length needs no call.
                Some(padded) if len <= padded.len() => {
                    let end = self.out.len() + len;
                    self.out.extend_from_slice(padded);
                    self.out.truncate(end);
                }
                _ => self.out.extend_from_slice(&text[..len]),
            }
            return self;
        }
        let start = self.out.len();
        print(self);
        if self.out.len() - start <= MAX_LEN {
            if self.remembered_text.len() > MAX_TOTAL_LEN {
                self.remembered.clear();
                self.remembered_text.clear();
            }
            let first = self.remembered_text.len() as u32;
            self.remembered_text.extend_from_slice(&self.out[start..]);
            self.remembered
                .insert(key, first..self.remembered_text.len() as u32);
        }
        self
    }
}
