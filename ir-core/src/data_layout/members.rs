//! Properties of a type that follow from those of the members that it holds by value.

use rustc_hash::FxHashMap;

use crate::schema::storable_target_type;
use crate::{Tables, Type, TypeKind};

/// The results of [`fold_members`] so far.
pub(crate) type Memo<T> = FxHashMap<Type, Option<T>>;

/// Whether values of a type take up a definite amount of memory under any layout.
///
/// A target extension type does if every LLVM that may read the module lets it be in a stack slot.
pub fn is_sized(tables: &Tables, ty: Type) -> bool {
    let is_sized = |ty, _: &[()]| {
        let has_no_size = match tables.type_kind(ty) {
            TypeKind::Named(_) => tables.struct_body(ty).is_none(),
            TypeKind::Target { name, .. } => !tables
                .dialect
                .all_read(storable_target_type(tables.bytes(*name))),
            kind => matches!(
                kind,
                TypeKind::Void
                    | TypeKind::Label
                    | TypeKind::Metadata
                    | TypeKind::Token
                    | TypeKind::Function(_)
            ),
        };
        (!has_no_size).then_some(())
    };
    fold_members(tables, ty, &mut Memo::default(), is_sized).is_some()
}

/// Computes `combine(ty, results for its members)` bottom-up, once for each type and without
/// recursion. The result is `None` if it is for any member, or if the type holds itself.
pub(crate) fn fold_members<T: Copy>(
    tables: &Tables,
    root: Type,
    memo: &mut Memo<T>,
    mut combine: impl FnMut(Type, &[T]) -> Option<T>,
) -> Option<T> {
    let members = |ty| match tables.type_kind(ty) {
        TypeKind::Array { element, .. } => std::slice::from_ref(element),
        _ => tables.struct_body(ty).map_or(&[][..], |body| &body.fields),
    };
    let mut pending = vec![(root, false)];
    while let Some((ty, are_members_done)) = pending.pop() {
        if are_members_done {
            let results: Option<Vec<T>> = members(ty).iter().map(|member| memo[member]).collect();
            memo.insert(ty, results.and_then(|results| combine(ty, &results)));
        } else if let std::collections::hash_map::Entry::Vacant(entry) = memo.entry(ty) {
            // A member that leads back here finds this `None`.
            entry.insert(None);
            pending.push((ty, true));
            pending.extend(members(ty).iter().map(|&member| (member, false)));
        }
    }
    memo[&root]
}
