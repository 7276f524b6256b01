//! Which types of the module the types of an imported one are.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::map::substitution::map_inner_types;
use crate::{StructBody, Tables, Type, TypeKind};

/// The module's type for each type of `source`, by index. Adds the structs that it lacks.
pub(super) fn import_types(tables: &mut Tables, source: &Tables) -> Vec<Type> {
    let structs = source.all_named_structs();
    let name = |ty: Type| {
        source
            .struct_name(ty)
            .map_or(&[][..], |name| source.bytes(name))
    };
    let counterpart = |&ty: &Type| {
        let found = tables.find_struct(name(ty));
        let ours = found.unwrap_or_else(|| tables.create_struct(name(ty)));
        if source.is_erased_struct(ty) {
            tables.erase_struct(ours);
        }
        (ty, ours)
    };
    let mut named: FxHashMap<Type, Type> = structs.iter().map(counterpart).collect();
    // Structs may refer to each other, so those of one name are taken to be one until their
    // bodies say otherwise.
    loop {
        let types = translate(tables, source, &named);
        let body_of = |ty: Type| {
            source.struct_body(ty).map(|body| StructBody {
                fields: body
                    .fields
                    .iter()
                    .map(|field| types[field.index()])
                    .collect(),
                packed: body.packed,
            })
        };
        let differs = |ty: &&Type| {
            let bodies = body_of(**ty).zip(tables.struct_body(named[*ty]));
            bodies.is_some_and(|(theirs, ours)| theirs != *ours)
        };
        let different: Vec<Type> = structs.iter().filter(differs).copied().collect();
        if different.is_empty() {
            for ty in structs {
                if tables.struct_body(named[&ty]).is_none() {
                    tables.set_struct_body(named[&ty], body_of(ty));
                }
            }
            return types;
        }
        let is_defined = |ty| tables.struct_body(named[&ty]).is_some();
        for ty in with_users(source, different, is_defined) {
            named.insert(ty, tables.create_struct(name(ty)));
        }
    }
}

/// Adds the structs that differ in turn, because they hold a different one and the module defines
/// their name.
fn with_users(
    source: &Tables,
    mut different: Vec<Type>,
    is_defined: impl Fn(Type) -> bool,
) -> Vec<Type> {
    let mut users = vec![Vec::new(); source.type_count()];
    for ty in (0..source.type_count()).map(Type::new) {
        source.for_each_inner_type(ty, |inner| users[inner.index()].push(ty));
    }
    let (mut pending, mut seen) = (different.clone(), FxHashSet::from_iter(different.clone()));
    while let Some(inner) = pending.pop() {
        for &user in users[inner.index()].iter().filter(|&&it| seen.insert(it)) {
            match source.type_kind(user) {
                TypeKind::Named(_) if !is_defined(user) => continue,
                TypeKind::Named(_) => different.push(user),
                _ => {}
            }
            pending.push(user);
        }
    }
    different
}

fn translate(tables: &Tables, source: &Tables, named: &FxHashMap<Type, Type>) -> Vec<Type> {
    let mut types: Vec<Type> = Vec::with_capacity(source.type_count());
    for ty in (0..source.type_count()).map(Type::new) {
        let new = match map_inner_types(source.type_kind(ty), |inner| types[inner.index()]) {
            TypeKind::Named(_) => named[&ty],
            TypeKind::Target { name, types, ints } => {
                let name = tables.intern(source.bytes(name));
                tables.intern_type(TypeKind::Target { name, types, ints })
            }
            kind => tables.intern_type(kind),
        };
        types.push(new);
    }
    types
}
