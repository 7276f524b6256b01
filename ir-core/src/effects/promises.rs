//! The attributes by which a function or a call promises to have few effects.

use crate::schema::{Access, AttrRole, Effects, MemoryEffects};
use crate::{AttrData, AttrKind, AttrList, AttrPlace, AttrSet, AttrValue, Tables};

/// What the attributes of a whole function or call say, memory aside.
pub fn effects(tables: &Tables, set: AttrSet) -> Effects {
    let of_role = |role| match role {
        AttrRole::Promises(effects) | AttrRole::Limits(effects) => effects,
        _ => Effects::empty(),
    };
    tables
        .attrs(set)
        .filter_map(AttrData::role)
        .map(of_role)
        .collect()
}

/// The memory that the attributes of a whole function or call let it touch, in any spelling.
pub fn memory(tables: &Tables, set: AttrSet) -> MemoryEffects {
    // Of several that answer one question, LLVM keeps one. Which depends on whether each was
    // written in a group, so only what all of them say holds.
    let (mut stated, mut access, mut places) = (None, None, None);
    for attr in tables.attrs(set) {
        let (answer, effects) = match (attr, attr.kind().and_then(AttrKind::memory_limit)) {
            (&AttrData::Known(_, AttrValue::Memory(effects)), _) => (&mut stated, effects),
            (AttrData::Known(AttrKind::Memory, _), _) => (&mut stated, MemoryEffects::ANY),
            (_, Some(limit)) if limit.anywhere() == Access::all() => (&mut places, limit),
            (_, Some(limit)) => (&mut access, limit),
            (_, None) => continue,
        };
        *answer = Some(effects.union(answer.unwrap_or(effects)));
    }
    let by_keywords = access
        .into_iter()
        .chain(places)
        .reduce(MemoryEffects::intersection);
    let either = stated.into_iter().chain(by_keywords);
    either
        .reduce(MemoryEffects::union)
        .unwrap_or(MemoryEffects::ANY)
}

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
    memory(tables, tables.attr_list(list).function) != MemoryEffects::ANY
}
