//! Taking back what functions promise about their effects.

use rustc_hash::FxHashSet;

use crate::{Assumptions, Function, Kind, Opcode, Value};

/// Drops [`Assumptions::EFFECTS`] from the functions, from the calls of them, and so on for their
/// callers. A function pass names its own function, and the host does the rest when the pass ends.
///
/// A pass that adds a store or a call to a function needs this, or the optimiser may remove calls
/// of a function that it still takes for `readnone`.
pub fn allow_side_effects(functions: impl IntoIterator<Item = Function>) {
    let mut pending: Vec<Value> = functions.into_iter().map(Into::into).collect();
    let mut seen = FxHashSet::default();
    while let Some(callee) = pending.pop() {
        if !seen.insert(callee) {
            continue;
        }
        if let Some(function) = callee.as_function() {
            function.drop_assumptions(Assumptions::EFFECTS);
        }
        for user in callee.uses().into_iter().map(|place| place.user) {
            if let Some(call) = user.as_call().filter(|call| call.callee() == callee) {
                call.drop_assumptions(Assumptions::EFFECTS);
                pending.push(call.function().into());
            } else if is_another_name(user) {
                pending.push(user);
            }
        }
    }
}

fn is_another_name(user: Value) -> bool {
    let opcode = user.as_operator().map(|operator| operator.opcode());
    user.kind() == Kind::ALIAS || matches!(opcode, Some(Opcode::BITCAST | Opcode::ADDR_SPACE_CAST))
}
