//! The order of types.

use std::collections::VecDeque;

use passmill_ir::{Tables, Type, TypeKind};

use super::tally::{List, Numbers};

/// Lists `roots` and all that they are made of, each type after its parts.
///
/// Only a named struct may be used before it is defined. One that is pointed to waits until the
/// roots are done, which breaks every cycle.
pub(super) fn order(tables: &Tables, roots: Vec<Type>) -> List<Type> {
    let (mut list, mut is_entered) = (List::default(), Numbers::default());
    let (mut waiting, mut stack) = (VecDeque::from(roots), Vec::new());
    while let Some(root) = waiting.pop_front() {
        stack.push(root);
        while let Some(&ty) = stack.last() {
            if std::mem::replace(is_entered.get_mut(ty), 1) == 1 {
                list.insert(ty);
                stack.pop();
                continue;
            }
            let is_pointer = matches!(tables.type_kind(ty), TypeKind::Pointer { .. });
            tables.for_each_inner_type(ty, |inner| {
                if is_pointer && matches!(tables.type_kind(inner), TypeKind::Named(_)) {
                    waiting.push_back(inner);
                } else if is_entered.get(inner) == 0 {
                    stack.push(inner);
                }
            });
        }
    }
    list
}
