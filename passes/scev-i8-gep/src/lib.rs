//! Loop strength reduction, and a printer for the scalar evolution that it rests on.
//!
//! `schedule` takes the loops from the inside out. For each:
//!
//! 1. `inductions` finds the instructions that advance by a fixed step, and who uses them.
//! 2. `plan` picks the counters that make an iteration cheapest, at the prices of `target`.
//! 3. `rewrite` builds that and erases what is dead, after `debug` has described it anew.

#![forbid(unsafe_code)]

mod debug;
mod inductions;
mod obstacle;
mod plan;
mod preheader;
mod print;
mod rewrite;
mod schedule;
mod target;

use passmill_api::prelude::*;
use passmill_api::scev::{Form, ScalarEvolution};

use crate::obstacle::Obstacle;
use crate::print::PrintScev;
use crate::schedule::subject;
use crate::target::{Addressing, Target};

export_plugin!(function ScevI8Gep, function PrintScev);

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct ScevI8Gep {
    addressing: Addressing,
}

impl Pass for ScevI8Gep {
    const NAME: &str = "scev-i8-gep";
    const SUMMARY: &str = "Replaces address arithmetic in loops with pointer recurrences";
    const DESCRIPTION: &str = "\
Loop strength reduction. Addresses that advance with a loop become pointer recurrences, or share
one scaled index where the target has such addressing. The exit test is rewritten so that the old
counter can go. A loop is changed only if that makes an iteration cheaper, and each loop gets a
remark. Run it after the optimiser, and generate code with `llc -disable-lsr`.";
    const OPTIONS: &[OptionHelp] = &[OptionHelp::new(
        "addressing",
        "\"auto\"",
        "What a memory access adds for free: `base` (a constant), `scaled` (also a scaled index), \
         or `auto` (as the triple says)",
    )];
}

impl FunctionPass for ScevI8Gep {
    fn run(&self, function: Function) -> Result {
        let loops = function.loops();
        if loops.is_empty() {
            return Ok(());
        }
        let module = Module::current();
        if !module.knows_sizes() {
            (loops.into_iter()).for_each(|lp| leave(lp, Obstacle::NoSizes));
            return Ok(());
        }
        let target = Target::new(module.triple().as_deref(), self.addressing);
        if report::remarks_wanted() {
            report_unstable_addresses(function, &mut ScalarEvolution::new());
        }
        for turn in schedule::reduce(loops, &target)?.into_iter().rev() {
            match (turn.summary, turn.obstacle) {
                (Some(summary), _) => {
                    report::applied(subject(turn.lp), summary);
                    report::count("loops reduced", 1);
                }
                (None, Some(obstacle)) => leave(turn.lp, obstacle),
                // A limit on rewrites has stopped the pass before it.
                (None, None) => {}
            }
        }
        Ok(())
    }
}

/// Names the GEPs in loops that scalar evolution leaves alone because of their types.
fn report_unstable_addresses(function: Function, evolution: &mut ScalarEvolution) {
    let is_unstable = |ty: Type| {
        let has_fixed_size = ty.alloc_size().is_some();
        has_fixed_size
            && (!ty.has_stable_size() || ty.kind() == TypeKind::STRUCT && !ty.has_stable_offsets())
    };
    for gep in function.instructions() {
        if gep.opcode() == Opcode::GEP
            && gep.block().innermost_loop().is_some()
            && (gep.stored_type().is_some_and(is_unstable)
                || !gep.ty().has_stable_addresses() && Module::current().triple().is_some())
            && (evolution.of(gep))
                .is_none_or(|expr| evolution.form(expr) == Form::Unknown(gep.into()))
        {
            report::missed(
                gep,
                "address left as it is: its type's layout depends on the target or on the LLVM that reads it",
            );
        }
    }
}

fn leave(lp: Loop, obstacle: Obstacle) {
    report::missed(subject(lp), format_args!("loop left as it is: {obstacle}"));
    report::count("loops left", 1);
}
