//! The attributes by which a function or a call promises to have few effects.

use crate::{AttrData, AttrList, AttrPlace, AttrSet, Tables};

/// What a function says of the memory that it touches.
const ABOUT_MEMORY: &[&str] = &[
    "argmemonly",
    "inaccessiblemem_or_argmemonly",
    "inaccessiblememonly",
    "memory",
    "readnone",
    "readonly",
    "writeonly",
];

/// What else it says that it does not do.
const ABOUT_CONDUCT: &[&str] = &[
    "mustprogress",
    "nocallback",
    "nofree",
    "norecurse",
    "nosync",
    "speculatable",
    "willreturn",
];

/// What it says that it does not do with a pointer that it is given.
const ABOUT_A_PARAMETER: &[&str] = &[
    "captures",
    "initializes",
    "nocapture",
    "nofree",
    "readnone",
    "readonly",
    "writeonly",
];

/// The attributes of a function or call, less all that new code in the function could break, but
/// for `nounwind`.
pub fn without_effects(tables: &Tables, list: AttrList) -> AttrList {
    let mut data = tables.attr_list(list).clone();
    data.function = without(tables, data.function, ABOUT_MEMORY);
    data.function = without(tables, data.function, ABOUT_CONDUCT);
    for set in &mut data.params {
        *set = without(tables, *set, ABOUT_A_PARAMETER);
    }
    tables.intern_attr_list(data)
}

/// The attributes of a function or call, less `nounwind`.
pub fn without_no_unwind(tables: &Tables, list: AttrList) -> AttrList {
    let set = without(tables, tables.attr_list(list).function, &["nounwind"]);
    tables.with_attrs_at(list, AttrPlace::Function, set)
}

/// Whether the attributes of a function or call limit the memory that it touches.
pub fn promises_little_memory(tables: &Tables, list: AttrList) -> bool {
    let mut attrs = tables.attr_set(tables.attr_list(list).function).iter();
    attrs.any(|&attr| is_among(tables, tables.attr(attr), ABOUT_MEMORY))
}

fn without(tables: &Tables, set: AttrSet, keywords: &[&str]) -> AttrSet {
    tables.filter_attrs(set, |attr| !is_among(tables, attr, keywords))
}

fn is_among(tables: &Tables, attr: &AttrData, keywords: &[&str]) -> bool {
    let name = tables.bytes(attr.name());
    !attr.is_string() && keywords.iter().any(|keyword| keyword.as_bytes() == name)
}
