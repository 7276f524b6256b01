//! Takes back what calls and callers promise on behalf of a function that now has more effects.

use passmill_ir::{AttrList, Inst, Module, Symbol, Tables, effects};
use rustc_hash::{FxHashMap, FxHashSet};

use super::before::Before;
use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::base::walks::{calls_assembly, calls_in};
use crate::run::Run;

/// A call, with the function that it is in.
type Site = (Symbol, Inst);

#[derive(Default)]
struct Calls {
    by_callee: FxHashMap<Symbol, Vec<Site>>,
    /// The calls through a pointer that the optimiser may remove, alone or with their function.
    pure_indirect: Vec<Site>,
}

impl Calls {
    fn of(Module { tables, bodies, .. }: &Module) -> Self {
        let mut calls = Self::default();
        for body in bodies.in_order(tables) {
            let function = tables.symbol(body.function()).function();
            let is_pure =
                function.is_some_and(|it| effects::promises_little_memory(tables, it.attrs));
            for call in calls_in(body).filter(|&call| !calls_assembly(tables, body, call)) {
                let (site, details) = (
                    (body.function(), call),
                    tables.details(body.inst(call).details),
                );
                if let Some(callee) = effects::callee_behind_casts(tables, body, call) {
                    calls.by_callee.entry(callee).or_default().push(site);
                } else if is_pure || effects::promises_little_memory(tables, details.attrs) {
                    calls.pure_indirect.push(site);
                }
            }
        }
        calls
    }
}

/// Drops the effects of all that leads to a function whose own have been dropped.
pub(super) fn spread_to_callers(run: &mut Run<'_>, before: &Before) -> Result<()> {
    let mut impure = std::mem::take(&mut run.changes.impure);
    impure.retain(|&function| run.tables().is_listed(function));
    if impure.is_empty() {
        return Ok(());
    }
    let module = run.module()?;
    let calls = Calls::of(module);
    let throwing = newly_throwing(module, before, &impure);
    // Any of them may reach any of the functions, also by a pointer from another module.
    for &(function, call) in &calls.pure_indirect {
        run.map_attrs(Entity::Inst(function, call), effects::without_effects)?;
        impure.push(function);
    }
    spread(run, &calls, impure, effects::without_effects)?;
    spread(run, &calls, throwing, effects::without_no_unwind)
}

/// Those of `functions` that have a new call from which an exception can come.
///
/// In a module that handles no exceptions there are none. `nounwind` removes no handler there, and
/// without it a program that has no unwinder may need one to link.
fn newly_throwing(module: &Module, before: &Before, functions: &[Symbol]) -> Vec<Symbol> {
    let tables = &module.tables;
    let personality = |symbol| tables.symbol(symbol).function()?.personality;
    if tables.symbols().find_map(personality).is_none() {
        return Vec::new();
    }
    let mut seen = FxHashSet::default();
    let functions = functions.iter().filter(|&&function| seen.insert(function));
    let bodies = functions.filter_map(|&function| module.bodies.get(function));
    let throwing = bodies.filter(|body| {
        calls_in(body)
            .any(|call| before.is_new(body, call) && effects::may_unwind(tables, body, call))
    });
    throwing.map(|body| body.function()).collect()
}

/// Weakens the attributes of the `pending` functions, of their calls, and so on for the callers.
fn spread(
    run: &mut Run<'_>,
    calls: &Calls,
    mut pending: Vec<Symbol>,
    weaken: fn(&Tables, AttrList) -> AttrList,
) -> Result<()> {
    let mut seen = FxHashSet::default();
    while let Some(function) = pending.pop() {
        if !seen.insert(function) {
            continue;
        }
        run.map_attrs(Entity::Symbol(function), weaken)?;
        for &(caller, call) in calls.by_callee.get(&function).into_iter().flatten() {
            run.map_attrs(Entity::Inst(caller, call), weaken)?;
            pending.push(caller);
        }
    }
    Ok(())
}
