//! The output buffer, and the lexical level: strings and names.

use super::numbering::Numbering;
use super::remembered::{Key, Remembered};
use super::slots::Slots;
use crate::schema::Feature;
use crate::text::decimal;
use crate::{Str, Tables};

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
    pub(super) remembered: Remembered,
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
            remembered: Remembered::default(),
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

    pub(super) fn number(&mut self, number: impl itoa::Integer + TryInto<u32>) -> &mut Self {
        match number.try_into() {
            Ok(short @ ..decimal::SHORT_LIMIT) => self.numbered("", short),
            _ => self.put(itoa::Buffer::new().format(number)),
        }
    }

    /// At most eight bytes, and a number.
    #[inline(always)]
    pub(super) fn numbered(&mut self, prefix: &str, number: u32) -> &mut Self {
        if number >= decimal::SHORT_LIMIT {
            return self.put(prefix).put(itoa::Buffer::new().format(number));
        }
        decimal::print_short(&mut self.out, prefix, number);
        self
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
    #[inline(always)]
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
    #[inline(always)]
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
    #[inline(always)]
    pub(super) fn remember(
        &mut self,
        key: Key,
        print: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        match self.remembered.print(key, &mut self.out) {
            true => self,
            false => self.print_and_keep(key, print),
        }
    }

    #[cold]
    fn print_and_keep(
        &mut self,
        key: Key,
        print: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        let start = self.out.len();
        print(self);
        self.remembered.keep(key, &self.out[start..]);
        self
    }
}
