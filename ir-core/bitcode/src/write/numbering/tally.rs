//! Counting the uses of things that have ids.
//!
//! Ids depend on the timing of threads, so nothing that is written may depend on their order.
//! The order of first use does not, however the bodies are shared out.

use passmill_ir::{AttrList, AttrSet, Comdat, Const, Details, Str, Type};

/// A dense id.
pub(in crate::write) trait Id: Copy {
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($id:ty),*) => {$(
        impl Id for $id {
            #[inline]
            fn index(self) -> usize {
                <$id>::index(self)
            }
        }
    )*};
}

ids!(AttrList, AttrSet, Comdat, Const, Details, Str, Type);

/// A number for each id, which is 0 until it is set.
#[derive(Clone, Default)]
pub(in crate::write) struct Numbers(Vec<u32>);

impl Numbers {
    #[inline]
    pub(in crate::write) fn get(&self, id: impl Id) -> u32 {
        self.0.get(id.index()).copied().unwrap_or(0)
    }

    #[inline]
    pub(in crate::write) fn get_mut(&mut self, id: impl Id) -> &mut u32 {
        if id.index() >= self.0.len() {
            self.grow(id.index());
        }
        &mut self.0[id.index()]
    }

    pub(in crate::write) fn as_slice(&self) -> &[u32] {
        &self.0
    }

    #[cold]
    fn grow(&mut self, index: usize) {
        self.0.resize(index + 64, 0);
    }
}

/// How often each thing is used, in order of first use.
pub(super) struct Tally<T> {
    counts: Numbers,
    order: Vec<T>,
}

impl<T> Default for Tally<T> {
    fn default() -> Self {
        Self {
            counts: Numbers::default(),
            order: Vec::new(),
        }
    }
}

impl<T: Id> Tally<T> {
    #[inline]
    pub(super) fn note(&mut self, id: T) {
        self.add(id, 1);
    }

    #[inline]
    pub(super) fn add(&mut self, id: T, uses: u32) {
        let count = self.counts.get_mut(id);
        if *count == 0 {
            self.order.push(id);
        }
        *count = count.saturating_add(uses);
    }

    /// Adds the uses that come after these.
    pub(super) fn append(&mut self, later: &Self) {
        later.iter().for_each(|(id, uses)| self.add(id, uses));
    }

    pub(super) fn items(&self) -> &[T] {
        &self.order
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (T, u32)> {
        self.order.iter().map(|&id| (id, self.counts.get(id)))
    }

    /// The most used first, so that they get the shortest numbers.
    pub(super) fn by_frequency(mut self) -> Vec<T> {
        let counts = &self.counts;
        self.order
            .sort_by_key(|&id| std::cmp::Reverse(counts.get(id)));
        self.order
    }
}

/// Things that are numbered in the order in which they were added.
pub(in crate::write) struct List<T> {
    /// One more than each position.
    numbers: Numbers,
    items: Vec<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self {
            numbers: Numbers::default(),
            items: Vec::new(),
        }
    }
}

impl<T: Id> List<T> {
    /// Adds `id` unless it is there.
    pub(in crate::write) fn insert(&mut self, id: T) {
        let number = self.numbers.get_mut(id);
        if *number == 0 {
            self.items.push(id);
            *number = self.items.len() as u32;
        }
    }

    pub(in crate::write) fn contains(&self, id: T) -> bool {
        self.numbers.get(id) != 0
    }

    /// The position of what was added, counted from 0.
    #[inline]
    pub(in crate::write) fn position(&self, id: T) -> u64 {
        debug_assert!(self.contains(id));
        self.numbers.get(id).wrapping_sub(1).into()
    }

    /// The position counted from 1, or 0 for what was not added.
    #[inline]
    pub(in crate::write) fn number_or_zero(&self, id: Option<T>) -> u64 {
        id.map_or(0, |id| self.numbers.get(id).into())
    }

    pub(in crate::write) fn items(&self) -> &[T] {
        &self.items
    }
}

impl<T: Id> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(ids: I) -> Self {
        let mut list = Self::default();
        ids.into_iter().for_each(|id| list.insert(id));
        list
    }
}
