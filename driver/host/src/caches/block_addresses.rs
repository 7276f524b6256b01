//! From a block to the `blockaddress` constant that names it.

use passmill_ir::{Block, Const, ConstKind, Symbol, Tables, Type};
use rustc_hash::FxHashMap;

/// The `blockaddress` constants among a range of constants.
pub(crate) struct BlockAddresses {
    scanned: usize,
    by_block: FxHashMap<(Symbol, Block), Const>,
}

impl BlockAddresses {
    pub(crate) fn after(const_count: usize) -> Self {
        Self {
            scanned: const_count,
            by_block: FxHashMap::default(),
        }
    }

    pub(crate) fn enter(&mut self, tables: &Tables, constant: Const) {
        // The one that a `uselistorder_bb` holds is a label, and would hide the address.
        if let ConstKind::BlockAddress { function, block } = *tables.const_kind(constant)
            && tables.const_type(constant) != Type::LABEL
        {
            self.by_block.insert((function, block), constant);
        }
    }

    pub(crate) fn get(&self, function: Symbol, block: Block) -> Option<Const> {
        self.by_block.get(&(function, block)).copied()
    }

    /// Enters the constants below `end` that it has not seen.
    pub(crate) fn scan(&mut self, tables: &Tables, end: usize) {
        for index in std::mem::replace(&mut self.scanned, end)..end {
            if let Some(constant) = tables.const_from_index(index) {
                self.enter(tables, constant);
            }
        }
    }
}
