//! From a block to the `blockaddress` constant that names it.

use passmill_ir::{Block, Const, ConstKind, Symbol, Tables};
use rustc_hash::FxHashMap;

use crate::run::Run;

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
        if let ConstKind::BlockAddress { function, block } = *tables.const_kind(constant) {
            self.by_block.insert((function, block), constant);
        }
    }

    fn scan(&mut self, tables: &Tables, end: usize) {
        for index in std::mem::replace(&mut self.scanned, end)..end {
            if let Some(constant) = tables.const_from_index(index) {
                self.enter(tables, constant);
            }
        }
    }
}

impl Run<'_> {
    /// The `blockaddress` of a block, if there is one and it may be in use.
    pub(crate) fn address_of_block(&self, function: Symbol, block: Block) -> Option<Const> {
        let tables = self.tables();
        let before = self.shared.block_addresses.get_or_init(|| {
            let mut addresses = BlockAddresses::after(0);
            addresses.scan(tables, self.shared.const_count);
            addresses
        });
        let mut own = self.block_addresses.borrow_mut();
        let is_module_pass = self.own_function().is_none();
        if is_module_pass {
            own.scan(tables, tables.const_count());
        }
        let key = (function, block);
        match (own.by_block.get(&key), before.by_block.get(&key)) {
            // Other functions, which are out of sight, may use it.
            (_, Some(&address)) if !is_module_pass => Some(address),
            (own, before) => own
                .into_iter()
                .chain(before)
                .copied()
                .find(|&address| self.is_const_used(address)),
        }
    }
}
