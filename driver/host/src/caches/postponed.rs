//! Replacements that large tables are still to get.
//!
//! Constants do not change, so replacing one symbol in a table makes the whole table anew, and
//! replacing each in turn would take quadratic time. The replacements in a large initialiser are
//! therefore collected, and made all at once before a call that could tell the difference, or when
//! the pass ends.

use indexmap::IndexMap;
use passmill_ir::{Const, Symbol};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

#[derive(Default)]
pub(crate) struct Postponed {
    /// For each variable, what stands for the symbols that its initialiser still has.
    pub(crate) tables: IndexMap<Symbol, FxHashMap<Const, Const>, FxBuildHasher>,
    /// The addresses that are still to be taken out of some table.
    pub(crate) leaving: FxHashSet<Const>,
    /// What is still to be put into some table, with all its parts.
    pub(crate) arriving: FxHashSet<Const>,
}

impl Postponed {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    /// Whether `variable` has `address` only because it has not caught up.
    pub(crate) fn is_leaving(&self, variable: Symbol, address: Const) -> bool {
        (self.tables.get(&variable)).is_some_and(|map| map.contains_key(&address))
    }

    pub(crate) fn is_arriving(&self, constant: Const) -> bool {
        self.arriving.contains(&constant)
    }
}
