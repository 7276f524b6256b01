//! Adding the contents of one module to another.

mod link;
mod resolve;
mod structs;
mod transfer;

pub use link::Importer;
pub use resolve::{comdat_prevails, prevails};

use super::MapError;
use crate::{MdNode, Module, Symbol};

/// What an import has done.
#[derive(Clone, Debug, Default)]
pub struct Imported {
    /// The symbols that the source defines.
    pub defined: Vec<Symbol>,
    /// The module's symbols for which the source has another signature, or another kind.
    pub mismatched: Vec<Symbol>,
    /// The module flags of the source, as nodes of the module.
    pub flags: Vec<MdNode>,
}

/// Adds the contents of `source` to `module`.
///
/// Symbols are resolved by name, much as a linker does, and those of `module` keep their ids.
/// A declaration binds to a local symbol only if `is_meant` holds for that, which else gets a suffix.
/// Named structs of one name and one body are one type. The source must be in the module's dialect.
///
/// # Errors
///
/// If both define a symbol.
pub fn import(
    module: &mut Module,
    mut source: Module,
    is_meant: &dyn Fn(Symbol) -> bool,
) -> Result<Imported, MapError> {
    let mut importer = Importer::default();
    let imported = importer.add(module, &mut source, is_meant)?;
    importer.finish(module);
    // Of two module flags with one key, the module's stays.
    let tables = &mut module.tables;
    let key = |&flag: &MdNode| tables.md_node(flag).operands().nth(1);
    let ours = tables.find_named_metadata(link::FLAGS).unwrap_or_default();
    let keys: rustc_hash::FxHashSet<_> = ours.iter().map(key).collect();
    let mut added = imported.flags.clone();
    added.retain(|flag| !keys.contains(&key(flag)));
    if !added.is_empty() {
        tables.named_metadata_mut(link::FLAGS).extend(added);
    }
    Ok(imported)
}
