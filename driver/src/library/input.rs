//! A module in the caller's memory.

use std::fmt;

use crate::files;

/// Text or bitcode, and what messages call it. A reference to any bytes or string converts to one.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    name: &'a str,
    pub(super) bytes: &'a [u8],
}

impl<'a> Input<'a> {
    /// An input that messages call `name`, in place of `<input>`. No file is opened.
    pub fn named(name: &'a str, bytes: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        let bytes = bytes.as_ref();
        Self { name, bytes }
    }

    pub(super) fn lower(self) -> files::Input {
        files::Input::in_memory(self.name, self.bytes)
    }
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Input<'a> {
    fn from(bytes: &'a T) -> Self {
        Self::named("<input>", bytes)
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} bytes)", self.name, self.bytes.len())
    }
}
