//! Disjoint sets, each with a value.

use std::marker::PhantomData;
use std::num::NonZeroU32;

/// A member of [`Sets<T>`].
pub(super) struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    #[inline]
    fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32), PhantomData)
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    /// The member that it is once `count` others have been put in front.
    #[inline]
    pub(super) fn after(self, count: usize) -> Self {
        Self::new(self.index() + count)
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

#[derive(Default)]
pub(super) struct Sets<T> {
    parents: Vec<Id<T>>,
    /// Meaningful at the root of a set.
    values: Vec<T>,
}

impl<T: Default> Sets<T> {
    pub(super) fn len(&self) -> usize {
        self.parents.len()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = Id<T>> + use<T> {
        (0..self.len()).map(Id::new)
    }

    #[inline]
    pub(super) fn add(&mut self, value: T) -> Id<T> {
        let id = Id::new(self.len());
        self.parents.push(id);
        self.values.push(value);
        id
    }

    #[inline]
    pub(super) fn root(&mut self, mut id: Id<T>) -> Id<T> {
        while self.parents[id.index()] != id {
            let above = self.parents[self.parents[id.index()].index()];
            self.parents[id.index()] = above;
            id = above;
        }
        id
    }

    /// The value of the set that `id` is in.
    #[inline]
    pub(super) fn value(&mut self, id: Id<T>) -> &mut T {
        let root = self.root(id);
        &mut self.values[root.index()]
    }

    /// The value of a set whose root is known. Any other member has the default.
    #[inline]
    pub(super) fn at(&self, root: Id<T>) -> &T {
        &self.values[root.index()]
    }

    /// Makes one set of two, with the default value, and gives the values that they had.
    #[inline]
    pub(super) fn unite(&mut self, a: Id<T>, b: Id<T>) -> Option<[T; 2]> {
        let (a, b) = (self.root(a), self.root(b));
        let (root, other) = if a.index() < b.index() {
            (a, b)
        } else {
            (b, a)
        };
        self.parents[other.index()] = root;
        (a != b).then(|| [a, b].map(|id| std::mem::take(&mut self.values[id.index()])))
    }

    /// Adds the sets of `other`, after `shift` has seen each value.
    pub(super) fn append(&mut self, mut other: Self, shift: impl FnMut(&mut T)) {
        let count = self.len();
        other.values.iter_mut().for_each(shift);
        self.values.append(&mut other.values);
        (self.parents).extend(other.parents.iter().map(|it| it.after(count)));
    }
}
