//! The order in which a function's loops are reduced, until none would gain any more.
//!
//! Inner loops go first, since what they hoist is a use in the loop around them. A rewrite can also
//! open a gain in a loop that has had its turn. Such loops get another, so that a second run of the
//! pass finds nothing. Each plan starts from a blank analysis for the same reason: it must depend
//! on the code alone, and not on what was asked before.

use passmill_api::prelude::*;
use passmill_api::scev::{Expander, MAX_LOOP_DEPTH, ScalarEvolution};

use crate::inductions::Inductions;
use crate::obstacle::Obstacle;
use crate::plan::Plan;
use crate::preheader::hides_counter;
use crate::rewrite::{self, Summary};
use crate::target::Target;

/// Nearly all functions are done after two. The limit keeps time linear whatever the prices say.
const MAX_SWEEPS: usize = 8;

/// A loop, and what has become of it.
pub(crate) struct Turn {
    pub(crate) lp: Loop,
    /// What was done to it, if anything.
    pub(crate) summary: Option<Summary>,
    /// Why its last plan came to nothing.
    pub(crate) obstacle: Option<Obstacle>,
    depth: u32,
    has_preheader: bool,
    /// Whether the next sweep looks at it.
    is_due: bool,
}

impl Turn {
    /// Whether no rewrite of another loop would remove its obstacle.
    fn is_hopeless(&self) -> bool {
        !matches!(
            self.obstacle,
            None | Some(Obstacle::NoGain | Obstacle::TooLarge)
        )
    }
}

/// The header's branch, since a phi has no place in the source.
pub(crate) fn subject(lp: Loop) -> Value {
    let header = lp.header();
    header.terminator().map_or(header.into(), Value::from)
}

/// Reduces `loops`, of which each must be followed by those inside it.
pub(crate) fn reduce(loops: Vec<Loop>, target: &Target) -> Result<Vec<Turn>> {
    let turn = |lp: Loop| {
        let depth = lp.depth();
        let obstacle = (depth > MAX_LOOP_DEPTH).then_some(Obstacle::TooDeep);
        Turn {
            lp,
            summary: None,
            obstacle,
            depth,
            has_preheader: util::plain_preheader(lp).is_some(),
            is_due: obstacle.is_none(),
        }
    };
    let mut turns: Vec<Turn> = loops.into_iter().map(turn).collect();
    let mut evolution = ScalarEvolution::new();
    for sweep in 0..MAX_SWEEPS {
        add_preheaders(&mut turns, target, &mut evolution);
        for turn in turns.iter_mut().rev().filter(|turn| turn.is_due) {
            turn.is_due = false;
            evolution.forget_values();
            let mut expander = Expander::new(&mut evolution);
            match plan(turn.lp, target, &mut expander) {
                Ok(_) if !transform::may_rewrite(subject(turn.lp)) => return Ok(turns),
                Ok((inductions, plan)) => {
                    let summary = turn.summary.get_or_insert_default();
                    rewrite::apply(&inductions, &plan, &mut expander, summary)?;
                    turn.is_due = true;
                }
                Err(obstacle) => turn.obstacle = Some(obstacle),
            }
        }
        match sweep {
            _ if !turns.iter().any(|turn| turn.is_due) => break,
            0 => recall_neighbours(&mut turns),
            _ => (turns.iter_mut()).for_each(|turn| turn.is_due |= !turn.is_hopeless()),
        }
    }
    Ok(turns)
}

/// After the first sweep, adds to the loops that it has changed those that were planned before a
/// change that concerns them. Taking all would nearly double the time of the pass.
fn recall_neighbours(turns: &mut [Turn]) {
    // The loops around the current one, each with whether it or one around it has changed.
    let mut around: Vec<(usize, bool)> = Vec::new();
    let mut follows_new_result = false;
    for index in 0..turns.len() {
        around.truncate(turns[index].depth as usize - 1);
        let is_changed = turns[index].summary.is_some();
        if is_changed {
            // Those without a preheader were planned first of all.
            for &(outer, _) in &around {
                let outer = &mut turns[outer];
                outer.is_due |= !outer.has_preheader && !outer.is_hopeless();
            }
        }
        let is_in_changed = around.last().is_some_and(|outer| outer.1);
        around.push((index, is_changed || is_in_changed));
        let turn = &mut turns[index];
        turn.is_due |= (is_in_changed || follows_new_result) && !turn.is_hopeless();
        follows_new_result |= turn.summary.as_ref().is_some_and(Summary::has_new_result);
    }
}

/// Gives a preheader to each loop that is due, lacks one and would gain. The others that lack one
/// have had their turn. All edges change at once, because the host analyses the function anew
/// after that.
fn add_preheaders(turns: &mut [Turn], target: &Target, evolution: &mut ScalarEvolution) {
    let mut entries = Vec::new();
    let lacks_one = |turn: &&mut Turn| turn.is_due && !turn.has_preheader;
    for turn in turns.iter_mut().rev().filter(lacks_one) {
        let lp = turn.lp;
        evolution.forget_values();
        turn.obstacle = match plan(lp, target, &mut Expander::new(evolution)) {
            Err(Obstacle::NoRecurrence | Obstacle::NoGain) if hides_counter(lp) => None,
            result => result.err(),
        }
        .or_else(|| (!util::can_have_preheader(lp)).then_some(Obstacle::NoPreheader));
        turn.has_preheader = turn.obstacle.is_none() && transform::may_rewrite(subject(lp));
        turn.is_due = turn.has_preheader;
        entries.extend(turn.has_preheader.then_some(lp));
    }
    if !entries.is_empty() {
        report::count("preheaders added", entries.len() as u64);
        util::add_preheaders(&entries, "sr.preheader");
        *evolution = ScalarEvolution::new();
    }
}

fn plan(
    lp: Loop,
    target: &Target,
    expander: &mut Expander,
) -> Result<(Inductions, Plan), Obstacle> {
    let inductions = Inductions::find(lp, expander.evolution())?;
    let plan = Plan::make(&inductions, target, expander)?;
    Ok((inductions, plan))
}
