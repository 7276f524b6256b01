//! The words in attributes' arguments, and the numbers that stand for them here and in bitcode.

use crate::schema::{Access, Location, MemoryEffects, Versions};

/// Words for sets of bits. A word comes before those for its parts, in the order of printing.
pub type Words = &'static [(&'static str, u64)];

/// `uwtable(sync)`
pub const SYNC_TABLE: u64 = 1;
/// What bitcode has for a bare `uwtable`, in the LLVMs that have `uwtable(sync)`.
pub const ASYNC_TABLE: u64 = 2;
/// What bitcode has for a bare `dead_on_return`, in the LLVMs that have it with a number.
pub const ALL_BYTES: u64 = u64::MAX;

/// The two numbers of `allocsize` or `vscale_range` as one.
pub const fn pair(first: u32, second: u32) -> u64 {
    (first as u64) << 32 | second as u64
}

/// The opposite of [`pair`].
pub const fn unpair(number: u64) -> (u32, u32) {
    ((number >> 32) as u32, number as u32)
}

/// The words of `allockind`.
pub const ALLOC_KINDS: Words = &[
    ("alloc", 1),
    ("realloc", 2),
    ("free", 4),
    ("uninitialized", 8),
    ("zeroed", 16),
    ("aligned", 32),
];

/// The words of `nofpclass`.
pub const FLOAT_CLASSES: Words = &[
    ("all", 0x3FF),
    ("nan", 0x003),
    ("snan", 0x001),
    ("qnan", 0x002),
    ("inf", 0x204),
    ("ninf", 0x004),
    ("pinf", 0x200),
    ("zero", 0x060),
    ("nzero", 0x020),
    ("pzero", 0x040),
    ("sub", 0x090),
    ("nsub", 0x010),
    ("psub", 0x080),
    ("norm", 0x108),
    ("nnorm", 0x008),
    ("pnorm", 0x100),
];

/// The words of `captures`, but for `none`. The low four bits are what the result captures, and
/// the next four what is captured otherwise.
pub const CAPTURES: Words = &[
    ("address", 0b0011),
    ("address_is_null", 0b0001),
    ("provenance", 0b1100),
    ("read_provenance", 0b0100),
];

/// The modes of `denormal_fpenv` by their numbers. From the lowest, two bits each are the mode of
/// results and that of operands, and then the same for `float`.
pub const DENORMAL_MODES: [&str; 4] = ["ieee", "preservesign", "positivezero", "dynamic"];

/// The code models of a variable, by their numbers less one.
pub const CODE_MODELS: [&str; 5] = ["tiny", "small", "kernel", "medium", "large"];

/// The keys that came before `denormal_fpenv`: for all types, and for `float`.
pub const DENORMAL_KEYS: [&[u8]; 2] = [b"denormal-fp-math", b"denormal-fp-math-f32"];

/// The modes in their values.
pub const DENORMAL_VALUES: [&str; 4] = ["ieee", "preserve-sign", "positive-zero", "dynamic"];

/// The accesses of `memory`, by their bits.
pub const ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];

/// The labels of `memory`, with the locations that each names and the LLVMs that read it.
pub const LOCATIONS: &[(&str, &[Location], Versions)] = &[
    ("argmem", &[Location::Arguments], Versions::since(16)),
    (
        "inaccessiblemem",
        &[Location::Inaccessible],
        Versions::since(16),
    ),
    ("errnomem", &[Location::Errno], Versions::since(21)),
    (
        "target_mem",
        &[Location::Target0, Location::Target1],
        Versions::since(23),
    ),
    ("target_mem0", &[Location::Target0], Versions::since(22)),
    ("target_mem1", &[Location::Target1], Versions::since(22)),
];

/// The words for `bits`, in the order of printing.
pub fn words_of(words: Words, mut bits: u64) -> impl Iterator<Item = &'static str> {
    let take = move |&&(_, mask): &&(&str, u64)| {
        let is_there = bits & mask == mask;
        bits &= if is_there { !mask } else { u64::MAX };
        is_there
    };
    words.iter().filter(take).map(|&(word, _)| word)
}

/// The bits that `word` stands for.
pub fn bits_of(words: Words, word: &[u8]) -> Option<u64> {
    let found = words.iter().find(|(known, _)| known.as_bytes() == word);
    found.map(|&(_, bits)| bits)
}

impl Location {
    /// The LLVMs that tell it apart from [`Location::Other`].
    pub fn versions(self) -> Versions {
        let row = LOCATIONS.iter().find(|(_, named, _)| *named == [self]);
        row.map_or(Versions::ALL, |&(.., versions)| versions)
    }

    fn of_llvm(llvm: u32) -> impl Iterator<Item = Self> {
        (Self::ALL.into_iter()).filter(move |location| location.versions().contains(llvm))
    }
}

impl MemoryEffects {
    /// The LLVMs that read them as a `memory` attribute.
    pub fn versions(self) -> Versions {
        let named = Location::ALL.into_iter();
        let named = named.filter(|&location| self.at(location) != self.at(Location::Other));
        named.fold(Versions::since(16), |all, location| {
            all & location.versions()
        })
    }

    /// The number of a `memory` attribute in the bitcode of one LLVM.
    pub fn to_bitcode(self, llvm: u32) -> u64 {
        let encoding: u64 = match llvm {
            ..=20 => 0,
            21..=22 => 1,
            23.. => 2,
        };
        let accesses = Location::of_llvm(llvm).map(|location| u64::from(self.at(location).bits()));
        (accesses.enumerate()).fold(encoding << 56, |bits, (at, access)| {
            bits | access << (2 * at)
        })
    }

    /// The opposite of [`to_bitcode`](Self::to_bitcode). The number tells its encoding, but for
    /// whether it has the locations that LLVM 22 added.
    pub fn from_bitcode(bits: u64, llvm: u32) -> Self {
        let llvm = match bits >> 56 {
            0 => 20,
            1 => llvm.clamp(21, 22),
            _ => 23,
        };
        let accesses = || {
            let access = move |at: usize| Access::from_bits_truncate((bits >> (2 * at)) as u8);
            Location::of_llvm(llvm).zip((0..).map(access))
        };
        let other = accesses().find(|&(location, _)| location == Location::Other);
        let default = Self::everywhere(other.map_or(Access::all(), |(_, access)| access));
        accesses().fold(default, |all, (location, access)| {
            all.with(location, access)
        })
    }
}
