//! Adding the contents of one module to another.

mod link;
mod resolve;
mod structs;
mod transfer;

pub use link::Importer;
pub use resolve::prevails;

use super::MapError;
use crate::schema::TypeForm;
use crate::{Body, MdNode, Module, Opcode, Symbol};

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
/// Named structs of one name and one body are one type. The source is converted to the module's
/// kind of pointers: `ptr` becomes `i8*`, with casts where an instruction needs another pointee.
///
/// # Errors
///
/// If both define a symbol, or the source needs another LLVM than the module is for.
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

fn reconcile_dialects(module: &mut Module, source: &Module) -> Result<(), MapError> {
    let (ours, theirs) = (module.tables.dialect, source.tables.dialect);
    let newest = *ours.versions().end();
    // Pointers are converted, so the need for opaque ones does not count.
    let opaque = TypeForm::Pointer.versions().first();
    if theirs.min_llvm > newest.max(opaque.unwrap_or(newest)) {
        let needed = theirs.min_llvm;
        return Err(MapError::new(format_args!(
            "the imported IR needs LLVM {needed}, and the module is for LLVM {newest}"
        )));
    }
    let has_markers = |module: &Module| {
        let has_records = |body: &&Body| {
            body.insts()
                .map(|inst| body.opcode(inst))
                .any(Opcode::is_debug_record)
        };
        let tables = &module.tables;
        (tables.symbols()).any(|symbol| tables.symbol_name_bytes(symbol).starts_with(b"llvm.dbg."))
            || module.bodies.in_order(tables).iter().any(has_records)
    };
    if ours.debug_format != theirs.debug_format && has_markers(source) {
        if has_markers(module) {
            return Err(MapError::new(
                "a module cannot have both debug records and debug intrinsics",
            ));
        }
        module.tables.dialect.debug_format = theirs.debug_format;
    }
    Ok(())
}
