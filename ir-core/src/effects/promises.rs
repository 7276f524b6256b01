//! The attributes by which a function or a call promises to have few effects.

use crate::schema::{AttrRole, MemoryEffects};
use crate::{AttrData, AttrKind, AttrList, AttrPlace, Tables};

/// Whether new code in a function could break what an attribute says of it or of a parameter.
fn is_about_effects(attr: &AttrData) -> bool {
    use AttrKind::*;
    match attr.kind() {
        Some(NoUnwind | NoReturn) | None => false,
        Some(MustProgress | Captures | NoCapture | Initializes) => true,
        Some(kind) => matches!(kind.role(), AttrRole::Memory | AttrRole::Promises(_)),
    }
}

/// The attributes of a function or call, less all that new code in the function could break, but
/// for `nounwind`.
pub fn without_effects(tables: &Tables, list: AttrList) -> AttrList {
    let mut data = tables.attr_list(list).clone();
    for set in data.params.iter_mut().chain([&mut data.function]) {
        *set = tables.filter_attrs(*set, |attr| !is_about_effects(attr));
    }
    tables.intern_attr_list(data)
}

/// The attributes of a function or call, less `nounwind`.
pub fn without_no_unwind(tables: &Tables, list: AttrList) -> AttrList {
    let is_kept = |attr: &AttrData| attr.kind() != Some(AttrKind::NoUnwind);
    let set = tables.filter_attrs(tables.attr_list(list).function, is_kept);
    tables.with_attrs_at(list, AttrPlace::Function, set)
}

/// Whether the attributes of a function or call limit the memory that it touches.
pub fn promises_little_memory(tables: &Tables, list: AttrList) -> bool {
    tables.stated_memory(tables.attr_list(list).function) != MemoryEffects::ANY
}
