//! The use-list orders of bitcode.

use super::Value;

/// The use-list orders that bitcode states, kept only to be written to bitcode again.
///
/// Each is a shuffle of the order in which LLVM's bitcode reader meets a value's uses. For
/// constants its text reader meets them in another order, and `llvm-dis` prints none of them.
#[derive(Clone, Debug, Default)]
pub struct UseOrders {
    /// Each value, and how many indexes it has.
    values: Vec<(Value, u32)>,
    indexes: Vec<u32>,
}

impl UseOrders {
    /// Adds the order of the uses of `value`.
    #[inline]
    pub fn push(&mut self, value: Value, indexes: impl ExactSizeIterator<Item = u32>) {
        self.values.push((value, indexes.len() as u32));
        self.indexes.extend(indexes);
    }

    /// Each value with its order, as they were added.
    pub fn iter(&self) -> impl Iterator<Item = (Value, &[u32])> {
        let mut rest = &self.indexes[..];
        self.values.iter().map(move |&(value, len)| {
            let indexes = rest.split_off(..len as usize).unwrap_or_default();
            (value, indexes)
        })
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Drops them all, and keeps the memory.
    pub fn clear(&mut self) {
        self.values.clear();
        self.indexes.clear();
    }
}
