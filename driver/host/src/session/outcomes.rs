//! Joins the outcomes of the runs of a function pass and of its steps on the whole module.

use passmill_ir::Module;
use rustc_hash::FxHashSet;

use crate::base::outcome::Outcome;

/// Adds to `all` the outcome of the stage that has just ended on `module`.
pub(super) fn absorb(all: &mut Outcome, mut stage: Outcome, module: &Module) {
    if !all.changed_functions.is_empty() {
        let changed = all.changed_functions.iter().chain(&stage.changed_functions);
        let changed: FxHashSet<_> = changed.collect();
        let bodies = module.bodies.in_order(&module.tables).into_iter();
        let functions = bodies.map(|body| body.function());
        stage.changed_functions = functions.filter(|it| changed.contains(it)).collect();
    }
    let Outcome {
        changed_functions,
        module_changed,
        all_changed,
        remarks,
        counters,
        printed,
        optnone_skipped,
        rewrites,
    } = stage;
    all.changed_functions = changed_functions;
    all.module_changed |= module_changed;
    all.all_changed |= all_changed;
    all.remarks.extend(remarks);
    for (name, amount) in counters {
        let count = all.counters.entry(name).or_default();
        *count = count.saturating_add(amount);
    }
    all.printed.extend(printed);
    all.optnone_skipped = all.optnone_skipped.max(optnone_skipped);
    all.rewrites.asked += rewrites.asked;
    all.rewrites.last = rewrites.last.or(all.rewrites.last.take());
}
