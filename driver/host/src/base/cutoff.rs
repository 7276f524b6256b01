//! Cutting a run of a pass short, to find which part of it is wrong.

use passmill_ir::{Module, Symbol};
use rustc_hash::FxHashSet;

/// How much of its work a pass may do. The default is all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limit {
    /// Only this many of the module's defined functions may be selected, from the first on.
    pub functions: Option<usize>,
    /// Only this many rewrites are allowed. A function pass counts them in the last of
    /// `functions`, or else in each function, so that no count depends on threads. If `functions`
    /// is 0, it counts them in its steps on the module.
    pub rewrites: Option<u64>,
}

/// A [`Limit`] in terms of one module.
pub(crate) struct AppliedLimit {
    limit: Limit,
    last: Option<Symbol>,
    left_out: FxHashSet<Symbol>,
}

impl AppliedLimit {
    pub(crate) fn new(limit: Limit, module: &Module) -> Self {
        let mut applied = Self {
            limit,
            last: None,
            left_out: FxHashSet::default(),
        };
        if let Some(count) = limit.functions {
            let bodies = module.bodies.in_order(&module.tables);
            let mut functions = bodies.iter().map(|body| body.function());
            applied.last = functions.by_ref().take(count).last();
            applied.left_out = functions.collect();
        }
        applied
    }

    pub(crate) fn admits(&self, function: Symbol) -> bool {
        !self.left_out.contains(&function)
    }

    /// The limit of a function pass's run on `function`, or with none, of a module pass's.
    pub(crate) fn rewrites_in(&self, function: Option<Symbol>) -> Option<u64> {
        let applies = function.is_none() || self.last.is_none() || function == self.last;
        self.limit.rewrites.filter(|_| applies)
    }
}
