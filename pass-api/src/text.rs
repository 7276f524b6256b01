//! Names and strings from the IR.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use bstr::ByteSlice;

/// A name or string from the IR: bytes, which need not be UTF-8. It compares with `str`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(Vec<u8>);

impl Text {
    /// The text, if it is UTF-8.
    pub fn to_str(&self) -> Option<&str> {
        std::str::from_utf8(&self.0).ok()
    }

    /// Whether it starts with `prefix`.
    pub fn starts_with(&self, prefix: impl AsRef<[u8]>) -> bool {
        self.0.starts_with_str(prefix)
    }

    /// Whether it ends with `suffix`.
    pub fn ends_with(&self, suffix: impl AsRef<[u8]>) -> bool {
        self.0.ends_with_str(suffix)
    }

    /// Whether `part` is somewhere in it.
    pub fn contains(&self, part: impl AsRef<[u8]>) -> bool {
        self.0.contains_str(part)
    }

    /// The text followed by `suffix`, with every byte kept, which `format!` does not promise.
    #[must_use]
    pub fn with_suffix(&self, suffix: impl AsRef<[u8]>) -> Text {
        Text([&self.0, suffix.as_ref()].concat())
    }
}

impl Deref for Text {
    type Target = [u8];
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Borrow<[u8]> for Text {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}

macro_rules! from {
    ($($source:ty),+) => {$(
        impl From<$source> for Text {
            fn from(text: $source) -> Self {
                Text(text.into())
            }
        }
    )+};
}
from!(&str, String, &[u8], Vec<u8>);

macro_rules! compares_with {
    ($($other:ty),+) => {$(
        impl PartialEq<$other> for Text {
            fn eq(&self, other: &$other) -> bool {
                self.0 == other.as_bytes()
            }
        }
    )+};
}
compares_with!(str, &str, String);

/// Shows what is not UTF-8 as U+FFFD.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.0.as_bstr(), f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.0.as_bstr(), f)
    }
}
