//! A set for as many handles as a function has instructions.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

use rustc_hash::FxBuildHasher;

/// Keeps handles whose bits are close side by side. Neighbouring instructions mostly have such
/// handles, so a walk over a huge function seldom misses the cache.
pub(super) type HandleSet<T> = HashSet<T, BuildHasherDefault<NeighbourHasher>>;

const NEIGHBOURS: u64 = 16;

#[derive(Default)]
pub(super) struct NeighbourHasher(u64);

impl Hasher for NeighbourHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = FxBuildHasher.hash_one((self.0, bytes));
    }

    #[inline]
    fn write_u64(&mut self, handle: u64) {
        // A table takes the bucket from the low bits, and tells entries apart by the top seven.
        let within = (handle % NEIGHBOURS) * (1 << 57 | 1);
        self.0 = (FxBuildHasher.hash_one(handle / NEIGHBOURS)).wrapping_add(within);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
