//! A record that has been decoded.

use crate::read::error::{Error, Result};

/// A record: a code, and numbers whose meaning depends on it and on the block.
#[derive(Clone, Copy)]
pub(in crate::read) struct Record<'r, 'a> {
    pub(in crate::read) code: u32,
    pub(in crate::read) fields: &'r [u64],
    /// Empty unless the record's abbreviation ends in one.
    pub(in crate::read) blob: &'a [u8],
}

/// The fields of a record that have not been taken yet.
#[derive(Clone, Copy)]
pub(in crate::read) struct Fields<'r>(pub(in crate::read) &'r [u64]);

impl<'r> Fields<'r> {
    #[inline(always)]
    pub(in crate::read) fn next(&mut self) -> Result<u64> {
        self.optional().ok_or_else(too_short)
    }

    #[inline(always)]
    pub(in crate::read) fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    /// A field that later LLVMs added, and whose absence means 0.
    #[inline(always)]
    pub(in crate::read) fn or_zero(&mut self) -> u64 {
        self.optional().unwrap_or(0)
    }

    #[inline(always)]
    pub(in crate::read) fn array<const N: usize>(&mut self) -> Result<[u64; N]> {
        let (first, rest) = self.0.split_first_chunk().ok_or_else(too_short)?;
        self.0 = rest;
        Ok(*first)
    }

    /// The next `count` fields.
    pub(in crate::read) fn take(&mut self, count: u64) -> Result<&'r [u64]> {
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        self.0.split_off(..count).ok_or_else(too_short)
    }

    /// A count, and then that many fields.
    pub(in crate::read) fn counted(&mut self) -> Result<&'r [u64]> {
        let count = self.next()?;
        self.take(count)
    }

    pub(in crate::read) fn rest(&mut self) -> &'r [u64] {
        std::mem::take(&mut self.0)
    }

    #[inline(always)]
    pub(in crate::read) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Refuses to lose what is left. Forks add fields, which are 0 where they are not used.
    #[inline(always)]
    pub(in crate::read) fn end(self) -> Result<()> {
        match self.0.iter().all(|&field| field == 0) {
            true => Ok(()),
            false => Err(Error::unsupported(
                "a record has more fields than are known",
            )),
        }
    }
}

#[cold]
fn too_short() -> Error {
    Error::new("a record has too few fields")
}

/// The bytes that fields stand for, one each.
pub(in crate::read) fn characters(fields: &[u64]) -> Vec<u8> {
    fields.iter().map(|&field| field as u8).collect()
}

/// A field that has to fit in 32 bits.
#[inline]
pub(in crate::read) fn narrow(field: u64) -> Result<u32> {
    u32::try_from(field).map_err(|_| Error::new("a number does not fit in 32 bits"))
}

/// A number whose sign is in its lowest bit. The lowest number is stored as minus zero.
#[inline]
pub(in crate::read) fn signed(field: u64) -> i64 {
    match field {
        1 => i64::MIN,
        _ if field & 1 == 0 => (field >> 1) as i64,
        _ => -((field >> 1) as i64),
    }
}

/// The entry of `table` that a field names.
#[inline(always)]
pub(in crate::read) fn entry<T: Copy>(table: &[T], what: &str, number: u64) -> Result<T> {
    let found = usize::try_from(number).ok().and_then(|at| table.get(at));
    found.copied().ok_or_else(|| Error::undefined(what, number))
}

/// Like [`entry`], for a field that counts from 1 and has 0 for none.
#[inline]
pub(in crate::read) fn optional_entry<T: Copy>(
    table: &[T],
    what: &str,
    field: u64,
) -> Result<Option<T>> {
    let number = field.checked_sub(1);
    number.map(|number| entry(table, what, number)).transpose()
}
