//! Helpers that passes share.
//!
//! All of them work under typed and opaque pointers, leave valid IR around exceptions, `asm goto`
//! and `musttail` calls, and add no control dependence to existing code, so they are safe near
//! convergent calls. One that cannot do its job says so and changes nothing.

mod annotations;
mod blocks;
mod branches;
mod call_graph;
mod counted_loop;
mod dead_code;
mod debug_values;
mod edges;
mod effects;
mod expressions;
mod frontiers;
mod globals;
mod handle_map;
mod hook;
mod loop_forms;
mod promote;
mod random;
mod ssa;
mod stack;

pub use annotations::{Annotation, annotations, local_annotations};
pub use blocks::{
    branch_only_to, merge_into_predecessor, merge_target, phi_entries_from, prune_phi_entries,
};
pub use branches::{if_rarely, if_then, if_then_else, split_block};
pub use call_graph::{CallGroup, bottom_up};
pub use counted_loop::counted_loop;
pub use dead_code::{dead_code, erase_dead_code, erase_if_dead, erase_unreachable_blocks};
pub use debug_values::{forget_debug_values, hoist, split_debug_variables};
pub use edges::{can_redirect, edges_into, split_critical_edges, split_edge, split_predecessors};
pub use effects::allow_side_effects;
pub use expressions::{expand_constant_expressions, expand_constant_users};
pub use globals::{
    add_constructor, add_constructor_with_key, add_destructor, global_string, mark_compiler_used,
    mark_used, read_string,
};
pub use handle_map::{HandleHasher, HandleMap, HandleSet};
pub use hook::Hook;
pub use loop_forms::{
    add_preheaders, can_have_preheader, close_loops, entering_blocks, merge_latches,
    plain_preheader,
};
pub use promote::{Promotable, Promoter, promote_allocas};
pub use random::Random;
pub use ssa::SsaUpdater;
pub use stack::{demote_function, demote_to_stack, stack_slot};

use crate::{Instruction, Text, Value};

/// The name of the intrinsic that an instruction calls.
fn intrinsic_called(instruction: Instruction) -> Option<Text> {
    let name = instruction.as_call()?.callee().as_function()?.name();
    name.starts_with("llvm.").then_some(name)
}

/// Whether it calls an intrinsic whose name starts with one of `prefixes`.
fn calls_intrinsic(instruction: Instruction, prefixes: &[&str]) -> bool {
    intrinsic_called(instruction)
        .is_some_and(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)))
}

/// The items without repeats, in the order of their first appearance.
fn distinct<V: Copy + Into<Value>>(mut items: Vec<V>) -> Vec<V> {
    let mut seen = rustc_hash::FxHashSet::<Value>::default();
    items.retain(|&item| seen.insert(item.into()));
    items
}
