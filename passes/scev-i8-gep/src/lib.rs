//! Loop strength reduction, and a printer for the scalar evolution that it rests on.
//!
//! Loops are reduced from the inside out. For each:
//!
//! 1. `web` finds the instructions that compute its affine recurrences, and who uses them.
//! 2. `plan` lists the counters that it could have, and the ways to serve each use from them, at
//!    the prices of `target`. Leaving a use as it is is always one way.
//! 3. `search` picks the cheapest mix that it can find.
//! 4. `rewrite` builds that and erases what is dead, after `debug` has described it anew.

#![forbid(unsafe_code)]

mod debug;
mod plan;
mod preheader;
mod print;
mod rewrite;
mod search;
mod target;
mod web;

use std::fmt;

use passmill_api::prelude::*;
use passmill_api::scev::{Expander, Form, ScalarEvolution};
use rustc_hash::FxHashSet;

use crate::plan::Plan;
use crate::preheader::hides_counter;
use crate::print::PrintScev;
use crate::target::{Addressing, Target};
use crate::web::Web;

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
        let mut loops = function.loops();
        if loops.is_empty() {
            return Ok(());
        }
        let module = Module::current();
        if !module.knows_sizes() {
            (loops.into_iter()).for_each(|lp| leave(lp, Obstacle::NoSizes));
            return Ok(());
        }
        let target = Target::new(module.triple().as_deref(), self.addressing);
        let mut evolution = ScalarEvolution::new();
        if report::remarks_wanted() {
            report_unstable_addresses(function, &mut ScalarEvolution::new());
        }
        loops.reverse();
        let left = add_preheaders(&loops, &target, &mut evolution);
        for lp in loops.into_iter().filter(|lp| !left.contains(lp)) {
            let mut expander = Expander::new(&mut evolution);
            match plan(lp, &target, &mut expander) {
                Ok(_) if !transform::may_rewrite(subject(lp)) => break,
                Ok((web, plan)) => {
                    let summary = rewrite::apply(&web, &plan, &mut expander)?;
                    report::applied(subject(lp), summary);
                    report::count("loops reduced", 1);
                    evolution.forget_values();
                }
                Err(obstacle) => leave(lp, obstacle),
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

/// Gives a preheader to each loop that lacks one and would gain, and returns the others that lack
/// one. All edges change at once, because the host analyses the function anew after that.
fn add_preheaders(
    loops: &[Loop],
    target: &Target,
    evolution: &mut ScalarEvolution,
) -> FxHashSet<Loop> {
    let mut left = FxHashSet::default();
    let mut entries = Vec::new();
    for &lp in loops {
        if util::plain_preheader(lp).is_some() {
            continue;
        }
        let obstacle = match plan(lp, target, &mut Expander::new(evolution)) {
            Err(Obstacle::NoRecurrence | Obstacle::NoGain) if hides_counter(lp) => None,
            result => result.err(),
        };
        match obstacle.or_else(|| (!util::can_have_preheader(lp)).then_some(Obstacle::NoPreheader))
        {
            Some(obstacle) => {
                leave(lp, obstacle);
                left.insert(lp);
            }
            None if transform::may_rewrite(subject(lp)) => entries.push(lp),
            None => _ = left.insert(lp),
        }
    }
    if !entries.is_empty() {
        report::count("preheaders added", entries.len() as u64);
        util::add_preheaders(&entries, "sr.preheader");
        *evolution = ScalarEvolution::new();
    }
    left
}

fn plan(lp: Loop, target: &Target, expander: &mut Expander) -> Result<(Web, Plan), Obstacle> {
    let web = Web::find(lp, expander.evolution())?;
    let plan = Plan::make(&web, target, expander)?;
    Ok((web, plan))
}

fn leave(lp: Loop, obstacle: Obstacle) {
    report::missed(subject(lp), format_args!("loop left as it is: {obstacle}"));
    report::count("loops left", 1);
}

/// The header's branch, since a phi has no place in the source.
fn subject(lp: Loop) -> Value {
    let header = lp.header();
    header.terminator().map_or(header.into(), Value::from)
}

/// Why a loop is left as it is.
#[derive(Clone, Copy, Debug)]
enum Obstacle {
    NoSizes,
    Irreducible,
    SeveralLatches,
    NoRoom,
    NoPreheader,
    NoRecurrence,
    TooLarge,
    NoGain,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoSizes => "the module has a triple and no data layout, so sizes are unknown",
            Self::Irreducible => "it is part of an irreducible cycle, or has one",
            Self::SeveralLatches => "more than one block goes back to its header",
            Self::NoRoom => "its header or latch handles exceptions",
            Self::NoPreheader => "an edge into it cannot be given a preheader",
            Self::NoRecurrence => "nothing in it advances by a fixed step",
            Self::TooLarge => "it has too many recurrences",
            Self::NoGain => "no other counters would make it cheaper",
        })
    }
}
