//! Traces a generic pointer through GEPs, casts, selects and phis to the space that it came from.

use passmill_api::prelude::*;
use rustc_hash::FxHashMap;

use crate::scan::is_generic_stack_slot;
use crate::target::{Space, Target};

/// Where the paths into a pointer start.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// No path has been followed to its start yet.
    Pending,
    One(Space),
    Unknown,
}

impl Origin {
    fn join(self, other: Origin) -> Origin {
        match (self, other) {
            (Origin::Pending, origin) | (origin, Origin::Pending) => origin,
            _ if self == other => self,
            _ => Origin::Unknown,
        }
    }
}

/// Remembers every value that it has traced, so that many questions cost no more than one.
pub(crate) struct Tracer {
    target: Target,
    origins: FxHashMap<Value, Origin>,
}

impl Tracer {
    pub(crate) fn new(target: Target) -> Tracer {
        Tracer {
            target,
            origins: FxHashMap::default(),
        }
    }

    /// The space that `pointer` comes from on every path, if there is one.
    pub(crate) fn space_of(&mut self, pointer: Value) -> Option<Space> {
        let mut derived: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        let mut unseen = vec![pointer];
        while let Some(value) = unseen.pop() {
            if self.origins.contains_key(&value) {
                continue;
            }
            let inputs = inputs(value);
            let origin = if inputs.is_empty() {
                self.own_origin(value)
            } else {
                Origin::Pending
            };
            self.origins.insert(value, origin);
            for input in inputs {
                derived.entry(input).or_default().push(value);
                unseen.push(input);
            }
        }
        // The result does not depend on this order.
        let mut changed: Vec<Value> = derived.keys().copied().collect();
        while let Some(input) = changed.pop() {
            let origin = self.origins[&input];
            for &value in derived.get(&input).into_iter().flatten() {
                let joined = self.origins[&value].join(origin);
                if self.origins.insert(value, joined) != Some(joined) {
                    changed.push(value);
                }
            }
        }
        match self.origins[&pointer] {
            Origin::One(space) => Some(space),
            Origin::Pending | Origin::Unknown => None,
        }
    }

    fn own_origin(&self, value: Value) -> Origin {
        let space = match value.as_operator_with(Opcode::ADDR_SPACE_CAST) {
            Some(cast) => self.target.space_of(cast.operand(0).ty()),
            None => is_generic_stack_slot(value, self.target).then_some(Space::Private),
        };
        space.map_or(Origin::Unknown, Origin::One)
    }
}

/// The generic pointers that `value` is computed from, if it stays in their space.
fn inputs(value: Value) -> Vec<Value> {
    let Some(operator) = value.as_operator() else {
        return Vec::new();
    };
    match operator.opcode() {
        // The source of a `bitcast` may be of a byte type, and hold any pointer.
        Opcode::GEP | Opcode::BITCAST if operator.operand(0).ty().scalar().is_pointer() => {
            vec![operator.operand(0)]
        }
        Opcode::SELECT => operator.operands().split_off(1),
        Opcode::PHI => operator.operands().into_iter().step_by(2).collect(),
        _ => Vec::new(),
    }
}
