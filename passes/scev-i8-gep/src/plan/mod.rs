//! Decides which counters a loop should have, and how each use gets its value from them.
//!
//! # The idea
//!
//! A loop stores to `a[i]` and `b[i]`, and ends when `i` is `n`. It could step two pointers and
//! compare one with its end, or keep `i` and compute both addresses, or count down to zero. The
//! plan is whichever makes one iteration cheapest.
//!
//! Each use can get its value by one of several *formulas*: as it does now, or as
//! `base + factor * counter` for some counter that the loop has or could have. The *price* of a
//! formula has two parts:
//!
//! - its *own* cost, such as the comparison of an exit test;
//! - the *shared* things that it needs: a counter with its increment, a register for `base`, a
//!   product that another use needs too. Each is paid for once, however many formulas need it.
//!
//! For RISC-V, where an access adds only a constant, the store to `a[i]` has these:
//!
//! | Formula | Shared things that it needs |
//! | --- | --- |
//! | as it is | the counter `i`, a register for `a`, the shift and the sum |
//! | a new pointer `p` | the counter `p` |
//!
//! Because of the sharing no use can choose alone: `i` goes only when its last use leaves it.
//!
//! # The steps
//!
//! 1. `groups` gathers the uses that should choose together.
//! 2. `current` prices them as they are, in the terms of `prices`.
//! 3. `counters` lists the counters worth trying, and `formulas` prices each group with each.
//! 4. `search` looks for the choice with the lowest total.
//! 5. `safety` strikes out the formulas that could change what the program does.
//! 6. `progress` drops a plan that would only build again what is there.

mod counters;
mod current;
mod formulas;
mod groups;
mod prices;
mod progress;
mod safety;
mod search;

use passmill_api::prelude::*;
use passmill_api::scev::{Expander, Expr};
use rustc_hash::FxHashMap;

pub(crate) use self::counters::Counter;
pub(crate) use self::groups::UseGroup;
use self::prices::SharedValue;
use self::search::{Price, Problem, SharedCost, SharedId};
use crate::inductions::{Inductions, Role};
use crate::obstacle::Obstacle;
use crate::target::{Cost, INSTRUCTION, Target};

/// How many iterations the code before a counted loop is spread over, unless it has fewer.
const EXPECTED_ITERATIONS: u64 = 8;
/// The rest of a loop is taken to hold one register for so many of its blocks.
const BLOCKS_PER_REGISTER: usize = 2;
/// A smaller gain is within the error of the cost model.
const MIN_GAIN: Cost = INSTRUCTION / 4;

/// How a group of uses gets its value.
#[derive(Clone, Copy)]
pub(crate) enum Formula {
    /// As it does now.
    Unchanged,
    /// `base + factor * counter + displacement`, where the counter is truncated if need be.
    Counter {
        counter: usize,
        base: Expr,
        factor: Expr,
        displacement: i64,
    },
    /// The exit test compares this counter with its value in iteration `count`.
    Comparison { counter: usize, count: Expr },
    /// The value after the loop is this invariant.
    Closed(Expr),
}

pub(crate) struct Plan {
    /// All that were tried. Only those that a formula names are built.
    pub(crate) counters: Vec<Counter>,
    pub(crate) groups: Vec<(UseGroup, Formula)>,
}

impl Plan {
    pub(crate) fn make(
        inductions: &Inductions,
        target: &Target,
        expander: &mut Expander,
    ) -> Result<Plan, Obstacle> {
        let header = inductions.lp.header();
        let taken = (inductions.block_count / BLOCKS_PER_REGISTER) as u32;
        let mut planner = Planner {
            inductions,
            target,
            expander,
            start: header.first_insertion_point().ok_or(Obstacle::NoRoom)?,
            free_registers: target.registers.saturating_sub(taken),
            instruction_before_loop: 0,
            expansion_sizes: FxHashMap::default(),
            count_bounds: FxHashMap::default(),
            shared: Vec::new(),
            shared_ids: FxHashMap::default(),
            counters: Vec::new(),
            safe_stride: None,
        };
        let groups = planner.group_uses()?;
        let formulas = planner.choose(&groups)?;
        Ok(Plan {
            counters: planner.counters,
            groups: groups.into_iter().zip(formulas).collect(),
        })
    }
}

/// What the steps have in common.
struct Planner<'a, 'b> {
    inductions: &'a Inductions,
    target: &'a Target,
    expander: &'a mut Expander<'b>,
    /// A place where all of the loop's invariants are at hand.
    start: Instruction,
    /// How many registers counters and invariants may take before something is spilled.
    free_registers: u32,
    /// What an instruction before or after the loop adds to each iteration.
    instruction_before_loop: Cost,
    /// How many instructions each invariant takes, if it can be expanded.
    expansion_sizes: FxHashMap<Expr, Option<u32>>,
    /// See [`Planner::bound_of`].
    count_bounds: FxHashMap<Expr, Option<u64>>,
    /// The inductions come first, in their order.
    shared: Vec<SharedCost>,
    shared_ids: FxHashMap<SharedValue, SharedId>,
    counters: Vec<Counter>,
    /// See [`Planner::reaches_end_only_once`].
    safe_stride: Option<(u32, u64)>,
}

impl Planner<'_, '_> {
    /// The formula of each group.
    fn choose(&mut self, groups: &[UseGroup]) -> Result<Vec<Formula>, Obstacle> {
        self.price_inductions();
        let current: Vec<Price> = groups.iter().map(|it| self.current_price(it)).collect();
        if !self.could_gain(groups, &current) {
            return Err(Obstacle::NoGain);
        }
        self.instruction_before_loop = INSTRUCTION / self.expected_iterations(groups) as Cost;
        self.propose_counters(groups);
        let (mut prices, mut formulas) = (Vec::new(), Vec::new());
        for (group, current) in groups.iter().zip(current) {
            let (own_prices, own_formulas) = self.formulas(group, current, groups);
            prices.push(own_prices);
            formulas.push(own_formulas);
        }
        // Proofs about poison are slow, so only the formulas of a group that would change get them.
        loop {
            let (chosen, gain) = self.problem(&prices).solve();
            if gain < MIN_GAIN {
                return Err(Obstacle::NoGain);
            }
            let chosen = formulas.iter().zip(chosen).map(|(all, index)| all[index]);
            let chosen: Vec<Formula> = chosen.collect();
            let mut is_sound = true;
            for (index, group) in groups.iter().enumerate() {
                if self.may_add_poison(group, chosen[index]) {
                    is_sound = false;
                    let all = prices[index].drain(..).zip(formulas[index].drain(..));
                    let sound = all.filter(|&(_, formula)| !self.may_add_poison(group, formula));
                    (prices[index], formulas[index]) = sound.unzip();
                }
            }
            if is_sound {
                let mut plan = groups.iter().zip(&chosen);
                let is_progress = plan.any(|(group, &formula)| self.is_progress(group, formula));
                return is_progress.then_some(chosen).ok_or(Obstacle::NoGain);
            }
        }
    }

    fn problem<'p>(&'p self, prices: &'p [Vec<Price>]) -> Problem<'p> {
        Problem {
            shared: &self.shared,
            prices,
            free_registers: self.free_registers,
        }
    }

    /// Whether the loop costs enough more than the one counter that any use inside it needs. Many
    /// loops do not, least of all those that have been reduced, and so need no search.
    fn could_gain(&self, groups: &[UseGroup], current: &[Price]) -> bool {
        let needs_counter = groups.iter().any(|group| group.role != Role::Result);
        let problem = self.problem(&[]);
        let least = problem.with_registers(
            Cost::from(needs_counter) * INSTRUCTION,
            needs_counter.into(),
        );
        problem.total_of(current) >= least + MIN_GAIN
    }

    fn expected_iterations(&mut self, groups: &[UseGroup]) -> u64 {
        let (lp, evolution) = (self.inductions.lp, self.expander.evolution());
        // A loop with no count is most often a search, which ends early.
        let expected = match evolution.backedge_count(lp) {
            Some(_) => EXPECTED_ITERATIONS,
            None => EXPECTED_ITERATIONS / 2,
        };
        let bounds = groups.iter().filter_map(|group| match group.role {
            Role::Test(count) => self.bound_of(count),
            _ => None,
        });
        bounds.fold(expected - 1, u64::min) + 1
    }

    /// The most that the count of an exit can be. It is asked again for each counter.
    fn bound_of(&mut self, count: Expr) -> Option<u64> {
        let find = || (self.expander.evolution()).upper_bound(count, self.inductions.lp);
        *self.count_bounds.entry(count).or_insert_with(find)
    }
}
