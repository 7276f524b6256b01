//! What LLVM leaves to each pass, and the host does for all of them once a pass has ended.
//!
//! The IR has not been verified yet. Each step leaves alone what it does not understand.

pub(crate) mod before;

mod coroutines;
mod effects;
mod funclets;
mod hardening;
mod leaders;

use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::Run;
use before::Before;

/// Completes the work of a pass. `run` has the whole module, and the pass's changes.
pub(crate) fn complete(run: &mut Run<'_>, before: &Before) -> Result<()> {
    hardening::give_to_added_functions(run, before)?;
    let module = run.module()?;
    let has = |name| module.tables.find_symbol(name).is_some();
    let (has_escapes, has_hearts) = (has("llvm.localescape"), has(leaders::LOOP_HEART));
    let has_coroutines = has("llvm.coro.suspend");
    let bodies = module.bodies.in_order(&module.tables).into_iter();
    let edited = bodies.filter(|body| before.is_edited(body));
    for function in edited.map(|body| body.function()).collect::<Vec<_>>() {
        let (tables, body) = run.body_mut(function)?;
        let mut warnings = Vec::new();
        let led = body.blocks().take(if has_hearts { usize::MAX } else { 1 });
        for block in led.collect::<Vec<_>>() {
            leaders::restore(tables, body, before, block);
        }
        if let Some(entry) = body.entry_block().filter(|_| has_escapes) {
            leaders::lead_with_escaped_slots(tables, body, entry);
        }
        if has_coroutines {
            warnings.extend(coroutines::clear_suspensions(tables, body, before));
        }
        warnings.extend(funclets::name_pads_in_calls(tables, body));
        for (inst, message) in warnings {
            run.warn(Entity::Inst(function, inst), message);
        }
    }
    effects::spread_to_callers(run, before)
}
