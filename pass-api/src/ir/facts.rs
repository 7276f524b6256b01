//! What the host can tell of values. Under passmill 0.1.0, which cannot, nothing is known.

use std::ops::RangeInclusive;

use passmill_abi as abi;

use super::{Call, Entity, Instruction, Value};
use crate::Text;
use crate::boundary::calls;

/// What holds of an integer unless it is poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownInteger(abi::KnownInteger);

impl KnownInteger {
    /// The bits that are 0.
    pub fn zeros(self) -> u64 {
        self.0.zeros
    }

    /// The bits that are 1.
    pub fn ones(self) -> u64 {
        self.0.ones
    }

    /// The values that it can have, read as unsigned.
    pub fn unsigned_range(self) -> RangeInclusive<u64> {
        self.0.unsigned_min..=self.0.unsigned_max
    }

    /// The values that it can have, read as signed.
    pub fn signed_range(self) -> RangeInclusive<i64> {
        self.0.signed_min..=self.0.signed_max
    }

    /// Whether it can be `number`, cut to its width.
    pub fn may_be(self, number: i64) -> bool {
        let unused = 64 - self.0.width;
        let (bits, number) = (
            (number << unused) as u64 >> unused,
            number << unused >> unused,
        );
        bits & self.zeros() == 0
            && !bits & self.ones() == 0
            && self.unsigned_range().contains(&bits)
            && self.signed_range().contains(&number)
    }
}

impl Value {
    /// What is known of its bits and its range, if it is an integer of at most 64 bits.
    pub fn known_integer(self) -> Option<KnownInteger> {
        let known = calls::known_integer(self.handle())?;
        (known.width != 0).then_some(KnownInteger(known))
    }

    /// Whether it has at most so many [`uses`](Self::uses). Unless it is a constant, this takes time
    /// for no more than those.
    pub fn has_at_most_uses(self, most: usize) -> bool {
        let count = calls::count_uses(self.handle(), (most as u64).saturating_add(1));
        count.map_or_else(|| self.use_count() <= most, |count| count <= most as u64)
    }
}

impl Instruction {
    /// A constant, or a value that is available here, by which it can be
    /// [replaced](Self::replace_with). Nothing is changed.
    pub fn simplified(self) -> Option<Value> {
        Value::wrap_optional(calls::simplified(self.handle())?)
    }

    /// Whether it does what `first` does with the same operands, and nothing else. The two may
    /// differ in flags and metadata, and in the order of operands that commute.
    pub fn is_repeat_of(self, first: Instruction) -> bool {
        calls::is_repeat(self.handle(), first.handle()) == Some(1)
    }

    /// Replaces it by `first`, which loses the flags and metadata that this lacks.
    ///
    /// It must [repeat](Self::is_repeat_of) `first`, which must dominate it, and
    /// [read the same](Self::reads_same_as_after).
    pub fn merge_into(self, first: Instruction) {
        calls::merge_repeat(self.handle(), first.handle()).expect("it repeats the other");
        self.replace_with(first);
    }
}

impl Call {
    /// The name of the C library's function that it calls, such as `strlen`, if that may be taken
    /// to do what the standard says. It may not under `nobuiltin` and `-ffreestanding`, on a GPU, or
    /// if the module defines it or gives it another signature.
    pub fn library_function(self) -> Option<Text> {
        calls::library_function(self.handle())
    }
}
