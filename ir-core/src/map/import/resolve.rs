//! Which of two definitions of one name stays.

use bstr::BStr;

use crate::data_layout::DataLayout;
use crate::map::MapError;
use crate::{Comdat, ComdatKind, Linkage, Symbol, Tables};

/// Whether the definition of `theirs` in `source` is to be used, in a module with these tables.
///
/// # Errors
///
/// If both define it and neither gives way, or their comdats contradict each other.
pub fn prevails(tables: &Tables, source: &Tables, theirs: Symbol) -> Result<bool, MapError> {
    use Linkage::*;
    let name = source.symbol_name_bytes(theirs);
    let Some(ours) = tables
        .find_symbol(name)
        .filter(|&it| !tables.is_declaration(it))
    else {
        return Ok(true);
    };
    let linkages = (tables.symbol(ours).linkage, source.symbol(theirs).linkage);
    let clash = |cause: &str| MapError::new(format_args!("`@{}` {cause}", BStr::new(name)));
    match linkages {
        (ours, theirs) if ours.is_local() || theirs.is_local() => return Ok(true),
        (Appending, Appending) => return Ok(true),
        (Appending, _) | (_, Appending) => return Err(clash("is 'appending' on one side only")),
        (_, AvailableExternally) => return Ok(false),
        (AvailableExternally, _) => return Ok(true),
        _ => {}
    }
    if let Some((a, b)) = tables.comdat_of(ours).zip(source.comdat_of(theirs))
        && tables.bytes(tables.comdat(a).name) == source.bytes(source.comdat(b).name)
        && let Some(answer) = comdat_prevails(tables, source, b)?
    {
        return Ok(answer);
    }
    Ok(match linkages {
        (External, External) => {
            return Err(clash(
                "is defined both in the module and in the imported IR",
            ));
        }
        (External, _) => false,
        (_, External) => true,
        (Common, Common) => size_of(source, theirs) > size_of(tables, ours),
        (LinkOnce | LinkOnceOdr, Weak | WeakOdr) | (_, Common) => true,
        _ => false,
    })
}

/// Whether a comdat of `source` replaces the module's of that name. There is no answer if the
/// module has none, or both stay.
///
/// # Errors
///
/// If the two contradict each other.
pub fn comdat_prevails(
    tables: &Tables,
    source: &Tables,
    theirs: Comdat,
) -> Result<Option<bool>, MapError> {
    use ComdatKind::*;
    let name = source.bytes(source.comdat(theirs).name);
    let Some(ours) = tables.find_comdat(name) else {
        return Ok(None);
    };
    let clash =
        |cause: &str| MapError::new(format_args!("the comdats `${}` {cause}", BStr::new(name)));
    // The symbol of a comdat's name stands for it.
    let sizes = || [tables, source].map(|tables| size_of(tables, tables.find_symbol(name)?));
    match (tables.comdat(ours).kind, source.comdat(theirs).kind) {
        (Any, Any) => Ok(Some(false)),
        (NoDeduplicate, NoDeduplicate) => Ok(None),
        (Any | Largest, Any | Largest) => Ok(Some(sizes()[1] > sizes()[0])),
        (SameSize, SameSize) | (ExactMatch, ExactMatch) => match sizes() {
            [a, b] if a == b => Ok(Some(false)),
            _ => Err(clash("differ in size")),
        },
        _ => Err(clash("differ in their kind")),
    }
}

fn size_of(tables: &Tables, symbol: Symbol) -> Option<u64> {
    let stated = tables.header.data_layout.as_deref().unwrap_or_default();
    let layout = DataLayout::parse(stated).ok()?;
    layout
        .alloc_size(tables, tables.symbol(symbol).value_type)?
        .fixed()
}
