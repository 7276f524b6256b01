//! Interned byte strings.

use super::Tables;
use super::interner::{Interner, name_hash};

id! {
    /// An interned string of any bytes.
    Str
}

/// Declares the strings that have the same id in every module.
macro_rules! well_known {
    ($($name:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name,)* }

        impl Str {
            $(
                #[doc = concat!("The string `\"", $text, "\"`.")]
                pub const $name: Self = Self::new(Position::$name as usize);
            )*
        }

        const WELL_KNOWN: &[&str] = &[$($text,)*];
    };
}

well_known! {
    EMPTY = "",
    DBG = "dbg",
    TBAA = "tbaa",
}

pub(super) fn new_table() -> Interner<Box<[u8]>> {
    let table = Interner::new();
    for text in WELL_KNOWN {
        let bytes = text.as_bytes();
        table.intern_with(name_hash(bytes), bytes, || bytes.into());
    }
    table
}

impl Tables {
    /// Interns a string.
    pub fn intern(&self, bytes: impl AsRef<[u8]>) -> Str {
        let bytes = bytes.as_ref();
        Str::new(
            self.strings
                .intern_with(name_hash(bytes), bytes, || bytes.into()),
        )
    }

    /// The id of a string, if it has been interned.
    pub fn find_str(&self, bytes: impl AsRef<[u8]>) -> Option<Str> {
        let bytes = bytes.as_ref();
        self.strings.find(name_hash(bytes), bytes).map(Str::new)
    }

    /// The bytes of a string.
    #[inline]
    pub fn bytes(&self, string: Str) -> &[u8] {
        self.strings.get(string.index())
    }

    /// The string with this index, if there is one.
    pub fn str_from_index(&self, index: usize) -> Option<Str> {
        self.strings.contains(index).then(|| Str::new(index))
    }
}

/// Appends `.N` to `name`, with the first `N` after `counter` that gives a free name.
pub fn unique_name(name: &[u8], counter: &mut u32, is_taken: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let mut candidate = name.to_vec();
    while is_taken(&candidate) {
        *counter += 1;
        candidate.truncate(name.len());
        candidate.push(b'.');
        candidate.extend_from_slice(itoa::Buffer::new().format(*counter).as_bytes());
    }
    candidate
}
