//! What a kernel takes, as bits in metadata and as words in the configuration.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Word {
    In = 0x01,
    Out = 0x02,
    Usr = 0x04,
    X = 0x08,
    Y = 0x10,
    Kernel = 0x20,
    Z = 0x40,
    Context = 0x80,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "Vec<Word>")]
pub(crate) struct Signature(pub(crate) u8);

impl Signature {
    pub(crate) fn has(self, word: Word) -> bool {
        self.0 & word as u8 != 0
    }
}

impl From<Vec<Word>> for Signature {
    fn from(words: Vec<Word>) -> Self {
        Signature(words.into_iter().fold(0, |bits, word| bits | word as u8))
    }
}
