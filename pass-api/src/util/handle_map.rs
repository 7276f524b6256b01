//! Maps and sets for as many handles as a function has instructions.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

use rustc_hash::FxBuildHasher;

/// A map from handles, such as instructions or blocks, that stays fast for a huge function. Make
/// one with `default` or `collect`. Its order differs from run to run, so let that decide nothing.
pub type HandleMap<K, V> = HashMap<K, V, BuildHasherDefault<HandleHasher>>;

/// The set that goes with [`HandleMap`].
pub type HandleSet<T> = HashSet<T, BuildHasherDefault<HandleHasher>>;

const NEIGHBOURS: u64 = 16;

/// Keeps handles whose bits are close side by side in a table. Neighbouring instructions mostly
/// have such handles, so a walk over them seldom misses the cache.
#[derive(Clone, Debug, Default)]
pub struct HandleHasher(u64);

impl Hasher for HandleHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = FxBuildHasher.hash_one((self.0, bytes));
    }

    #[inline]
    fn write_u64(&mut self, handle: u64) {
        // A table takes the bucket from the low bits, and tells entries apart by the top seven.
        let within = (handle % NEIGHBOURS) * (1 << 57 | 1);
        self.0 = (FxBuildHasher.hash_one((self.0, handle / NEIGHBOURS))).wrapping_add(within);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_of_a_key_counts() {
        let hasher = BuildHasherDefault::<HandleHasher>::default();
        let pairs = (0..64u64).flat_map(|first| (0..64u64).map(move |second| (first, second)));
        let hashes: HashSet<u64> = pairs.map(|pair| hasher.hash_one(pair)).collect();
        assert_eq!(hashes.len(), 64 * 64);
    }
}
