//! An append-only table of unique values that many threads can add to.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;

use hashbrown::HashTable;
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 16;
/// An index with fewer entries has no shards, which would take a tenth of a small module's time.
const SHARDED_FROM: usize = 56;
/// How many bits of a hash are the position in a run. See `run_hash`.
pub(super) const RUN_BITS: u32 = 4;
const RUN_MASK: u32 = (1 << RUN_BITS) - 1;

/// Reading an entry takes no lock; adding one locks one shard of the index.
#[derive(Clone)]
pub(crate) struct Interner<T> {
    values: boxcar::Vec<T>,
    /// The index, until there are shards.
    whole: Index,
    shards: OnceLock<Box<[Shard; SHARDS]>>,
}

/// Each shard has its own cache line, so that threads do not slow each other down.
#[derive(Clone, Default)]
#[repr(align(64))]
struct Shard(Index);

#[derive(Default)]
struct Index(Mutex<HashTable<Entry>>);

impl Clone for Index {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().clone()))
    }
}

/// The hash is kept so that growing a table does not visit the values.
#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    index: u32,
}

/// A hash that is small enough to keep beside an index.
#[inline]
pub(super) fn short_hash(key: &(impl Hash + ?Sized)) -> u32 {
    let hash = FxBuildHasher.hash_one(key);
    (hash ^ (hash >> 32)) as u32
}

/// A hash that puts the keys with one `stem` side by side in a table, by the low four bits of
/// `last`. Runs such as 1, 2, 3 or `x1`, `x2`, `x3` are common, and in a large table they then
/// share one cache miss.
#[inline]
pub(crate) fn run_hash(stem: &(impl Hash + ?Sized), last: u8) -> u32 {
    short_hash(stem) << RUN_BITS | u32::from(last) & RUN_MASK
}

/// The `run_hash` of a name.
#[inline]
pub(crate) fn name_hash(name: &[u8]) -> u32 {
    name.split_last()
        .map_or(0, |(&last, stem)| run_hash(&(stem, last >> 4), last))
}

/// Spreads a hash over both ends of a word, which are the bits that `HashTable` uses.
#[inline]
pub(crate) fn widen(hash: u32) -> u64 {
    let stem = u64::from(hash >> RUN_BITS).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    stem.rotate_left(26)
        .wrapping_add(u64::from(hash & RUN_MASK) * (1 << 57 | 1))
}

impl<T: Hash + Eq> Interner<T> {
    pub(crate) fn new() -> Self {
        Self {
            values: boxcar::Vec::new(),
            whole: Index(Mutex::new(HashTable::with_capacity(SHARDED_FROM / 2))),
            shards: OnceLock::new(),
        }
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &T {
        &self.values[index]
    }

    #[inline]
    pub(crate) fn contains(&self, index: usize) -> bool {
        self.values.get(index).is_some()
    }

    pub(crate) fn len(&self) -> usize {
        self.values.count()
    }

    pub(crate) fn intern(&self, value: T) -> usize {
        self.intern_hashed(short_hash(&value), value)
    }

    /// Like `intern`, for values that are always given with the same hash, and never replaced.
    pub(crate) fn intern_hashed(&self, hash: u32, value: T) -> usize {
        let mut shard = self.shard(hash);
        match self.find_in(&shard, hash, &value) {
            Some(index) => index,
            None => Self::record(&mut shard, hash, self.values.push(value)),
        }
    }

    /// Like `intern_hashed`, but makes only a value that is new.
    pub(crate) fn intern_with<K>(&self, hash: u32, key: &K, make: impl FnOnce() -> T) -> usize
    where
        K: Eq + ?Sized,
        T: Borrow<K>,
    {
        let mut shard = self.shard(hash);
        match self.find_in(&shard, hash, key) {
            Some(index) => index,
            None => Self::record(&mut shard, hash, self.values.push(make())),
        }
    }

    /// The entry that `intern_with` would find.
    pub(crate) fn find<K: Eq + ?Sized>(&self, hash: u32, key: &K) -> Option<usize>
    where
        T: Borrow<K>,
    {
        self.find_in(&self.shard(hash), hash, key)
    }

    /// Gives an entry a new value, which no other entry may have.
    pub(crate) fn replace(&mut self, index: usize, value: T) {
        let old_hash = short_hash(self.get(index));
        let is_entry = |entry: &Entry| entry.index as usize == index;
        if let Ok(entry) = self.shard(old_hash).find_entry(widen(old_hash), is_entry) {
            entry.remove();
        }
        let hash = short_hash(&value);
        Self::record(&mut self.shard(hash), hash, index);
        *self.values.get_mut(index).expect("the entry was just read") = value;
    }

    /// Locks the part of the index that has this hash.
    #[inline]
    fn shard(&self, hash: u32) -> MutexGuard<'_, HashTable<Entry>> {
        let position = |hash: u32| (hash >> RUN_BITS) as usize % SHARDS;
        if let Some(shards) = self.shards.get() {
            return shards[position(hash)].0.0.lock();
        }
        let mut whole = self.whole.0.lock();
        // Only the holder of that lock makes the shards, perhaps while we waited.
        if self.shards.get().is_none() && whole.len() < SHARDED_FROM {
            return whole;
        }
        let shards = self.shards.get_or_init(|| {
            let mut shards = Box::<[Shard; SHARDS]>::default();
            for Entry { hash, index } in whole.drain() {
                Self::record(shards[position(hash)].0.0.get_mut(), hash, index as usize);
            }
            shards
        });
        drop(whole);
        shards[position(hash)].0.0.lock()
    }

    fn find_in<K: Eq + ?Sized>(&self, shard: &HashTable<Entry>, hash: u32, key: &K) -> Option<usize>
    where
        T: Borrow<K>,
    {
        let matches =
            |entry: &Entry| entry.hash == hash && self.get(entry.index as usize).borrow() == key;
        shard
            .find(widen(hash), matches)
            .map(|entry| entry.index as usize)
    }

    fn record(shard: &mut HashTable<Entry>, hash: u32, index: usize) -> usize {
        let entry = Entry {
            hash,
            index: index as u32,
        };
        shard.insert_unique(widen(hash), entry, |entry| widen(entry.hash));
        index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_agree_on_each_index_while_the_shards_are_made() {
        for _ in 0..200 {
            let interner = Interner::new();
            let all = || Vec::from_iter((0..2 * SHARDED_FROM).map(|it| interner.intern(it)));
            let (ours, theirs) = std::thread::scope(|scope| {
                let other = scope.spawn(all);
                (all(), other.join().unwrap())
            });
            assert_eq!((&ours, interner.len()), (&theirs, 2 * SHARDED_FROM));
            assert!(
                (0..)
                    .zip(ours)
                    .all(|(it, index)| *interner.get(index) == it)
            );
        }
    }
}
