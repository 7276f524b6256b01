//! What a file may ask of the reader. `docs/bitcode.md` states these too.

use passmill_ir::text::MAX_NESTING;

use super::error::Result;

/// The size of the largest file, in bytes.
pub const MAX_LEN: usize = 1 << 30;
/// How many types, values, and instructions or blocks of one function, there may be.
pub(super) const MAX_ENTITIES: usize = 1 << 26;
/// A literal operand takes no bits, so this bounds how many fields a bit can stand for.
pub(super) const MAX_ABBREVIATION_LEN: usize = 64;
/// How many attributes one place, and attachments one instruction, may have.
pub(super) const MAX_SET_LEN: usize = 4096;
/// How many values a `DIArgList` may have. Each use has a copy of them.
pub(super) const MAX_LIST_LEN: usize = 1024;
/// How many fields the records of a block may have for each of its bits, if they are stored.
pub(super) const MAX_FIELDS_PER_BIT: usize = 4;

/// How many parts a type or a constant may have once it is spelled out, in a module of this size.
pub(super) fn max_parts(len: usize) -> u32 {
    len.saturating_mul(1024).min(1 << 27) as u32
}

/// How large a type or a constant is as a tree. Bitcode shares equal parts, so that a few records
/// can stand for more than any text can hold.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    depth: u32,
    parts: u32,
}

impl Extent {
    pub(super) const LEAF: Self = Self { depth: 0, parts: 1 };

    pub(super) fn add(&mut self, part: Self) {
        self.depth = self.depth.max(part.depth + 1);
        self.parts = self.parts.saturating_add(part.parts);
    }

    pub(super) fn check(self, what: &str, max_parts: u32) -> Result<Self> {
        ensure!(
            self.depth <= MAX_NESTING,
            "a {what} can nest at most {MAX_NESTING} deep"
        );
        ensure!(
            self.parts <= max_parts,
            "a {what} can have at most {max_parts} parts in a file of this size"
        );
        Ok(self)
    }
}

/// Bounds what a few bits can make the reader copy: names from the string table, the parameters of
/// each body, and the places of each attribute list.
pub(super) struct Budget(usize);

impl Budget {
    const PER_BYTE: usize = 16;

    pub(super) fn for_file(len: usize) -> Self {
        Self(len.saturating_mul(Self::PER_BYTE).saturating_add(1 << 20))
    }

    pub(super) fn spend(&mut self, amount: usize) -> Result<()> {
        ensure!(
            amount <= self.0,
            "names, parameters and imports can add up to at most {} times the size of the file",
            Self::PER_BYTE
        );
        self.0 -= amount;
        Ok(())
    }
}
