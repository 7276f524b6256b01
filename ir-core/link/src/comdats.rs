//! Comdats, which stay or go as a whole.

use passmill_ir::map::{MapError, comdat_prevails};
use passmill_ir::{Comdat, Module, Symbol, Tables};
use rustc_hash::FxHashSet;

use crate::prune::make_declaration;

/// Empties the module's comdats that those of `source` replace. Returns the comdats of `source`
/// that give way.
pub(crate) fn settle(module: &mut Module, source: &Tables) -> Result<FxHashSet<Comdat>, MapError> {
    let (mut replaced, mut beaten) = (FxHashSet::default(), FxHashSet::default());
    let tables = &module.tables;
    for theirs in source.comdats() {
        // One whose key is local, or gone, is no copy of the same thing.
        let name = source.bytes(source.comdat(theirs).name);
        let key = tables
            .find_symbol(name)
            .filter(|&it| !tables.symbol(it).linkage.is_local());
        let ours = key.and_then(|key| tables.comdat_of(key));
        if let Some(ours) = ours.filter(|&it| Some(it) == tables.find_comdat(name)) {
            match comdat_prevails(tables, source, theirs)? {
                Some(true) => _ = replaced.insert(ours),
                Some(false) => _ = beaten.insert(theirs),
                None => {}
            }
        }
    }
    if !replaced.is_empty() {
        let is_replaced = |&it: &Symbol| {
            tables
                .comdat_of(it)
                .is_some_and(|it| replaced.contains(&it))
        };
        for symbol in tables.symbols().filter(is_replaced).collect::<Vec<_>>() {
            match module.tables.symbol(symbol).linkage.is_local() {
                true => module.tables.symbol_mut(symbol).comdat = None,
                false => make_declaration(module, symbol),
            }
        }
    }
    Ok(beaten)
}
