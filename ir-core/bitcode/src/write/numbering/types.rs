//! The order of types.

use std::collections::VecDeque;

use passmill_ir::{Tables, Type, TypeKind};

use super::tally::{List, Numbers};

/// Lists `roots` and all that they are made of, each type after its parts.
///
/// Typed pointers make cycles. Each has a named struct, which alone may be used before it is
/// defined. One that is only pointed to waits until the roots are done.
pub(super) fn order(tables: &Tables, roots: Vec<Type>) -> List<Type> {
    let is_named = |ty| matches!(tables.type_kind(ty), TypeKind::Named(_));
    let (mut list, mut is_entered) = (List::default(), Numbers::default());
    let (mut waiting, mut stack) = (VecDeque::from(roots), Vec::new());
    while let Some(root) = waiting.pop_front() {
        stack.push((root, false));
        while let Some((ty, has_its_parts)) = stack.pop() {
            if has_its_parts || list.contains(ty) {
                list.insert(ty);
            } else if let Some(pointee) = tables.pointee(ty).filter(|&it| is_named(it)) {
                waiting.push_back(pointee);
                list.insert(ty);
            } else if !is_named(ty) || std::mem::replace(is_entered.get_mut(ty), 1) == 0 {
                stack.push((ty, true));
                tables.for_each_inner_type(ty, |inner| stack.push((inner, false)));
            }
        }
    }
    list
}
