//! Looking for inputs that reach the changed blocks of one function and let it end.
//!
//! Values remember the choice that they came from. A branch that was not taken thus gives a lead:
//! the same inputs with that choice at the number that it was compared with. A run that stops is
//! mended in the same way, by changing the null pointer or the large index that stopped it.

use std::collections::BTreeMap;
use std::rc::Rc;

use fastrand::Rng;
use passmill_ir::analysis::Cfg;
use passmill_ir::fold::Word;
use passmill_ir::{Block, Body, Opcode, Symbol};
use rustc_hash::FxHashSet;

use super::trial::{self, Findings, Subject, Verdict};
use crate::machine::{Clue, Fork};
use crate::program::{Kind, Leaf};
use crate::stop::Stop;
use crate::world::{Choice, Inputs, Numbers, Pointee, World};

/// What a run costs beside its steps.
const RUN_COST: u64 = 120;
/// How often a lead is followed: one towards a changed block, and another.
const ATTEMPTS: [u32; 2] = [16, 3];

/// How many steps a search may take.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub(super) total: u64,
    /// For one run, and for one that no input can shorten.
    pub(super) run: u64,
    pub(super) long_run: u64,
}

/// A way to a block that no complete run has been in.
struct Lead {
    inputs: Rc<Inputs>,
    key: u64,
    leaf: Leaf,
    values: Vec<u128>,
    attempts: u32,
}

/// Inputs with which a complete run has gone somewhere new, and the choices that it made.
struct Keeper {
    inputs: Rc<Inputs>,
    /// The key, type and value of each, and whether a branch depended on it.
    choices: Vec<(u64, Leaf, u128, bool)>,
}

pub(super) struct Search<'s, 'a> {
    subject: &'s Subject<'a>,
    body: &'a Body,
    cfg: Cfg,
    random: Rng,
    budget: Budget,
    /// The blocks of Before that have changed.
    wanted: &'s [Block],
    may_pass_poison: bool,
    /// By block of Before: a complete run was in it; it leads to a wanted one that none was in.
    is_covered: Vec<bool>,
    is_useful: Vec<bool>,
    leads: BTreeMap<Block, Lead>,
    keepers: Vec<Keeper>,
    runs: u32,
    pub(super) complete_runs: u32,
    /// The blocks of After that complete runs were in.
    pub(super) blocks: FxHashSet<(Symbol, Block)>,
    /// How often runs have stopped for each reason.
    pub(super) stops: BTreeMap<Stop, u32>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub(super) fn new(
        subject: &'s Subject<'a>,
        body: &'a Body,
        wanted: &'s [Block],
        budget: Budget,
        may_pass_poison: bool,
    ) -> Self {
        let mut search = Self {
            subject,
            body,
            cfg: Cfg::new(body),
            random: Rng::with_seed(1),
            budget,
            wanted,
            may_pass_poison,
            is_covered: vec![false; body.block_slots()],
            is_useful: Vec::new(),
            leads: BTreeMap::new(),
            keepers: Vec::new(),
            runs: 0,
            complete_runs: 0,
            blocks: FxHashSet::default(),
            stops: BTreeMap::new(),
        };
        search.find_useful_blocks();
        search
    }

    /// Runs until the budget is spent, or `inspect` has found something.
    pub(super) fn run<R>(
        &mut self,
        mut inspect: impl FnMut(&Findings<'_, '_>) -> Option<R>,
    ) -> Option<R> {
        let (mut spent, mut repairs, mut next) = (0, 0, None);
        let mut fuel = self.budget.run;
        loop {
            // Some more is worth it for a first verdict, and for changed blocks that can be reached.
            let has_leads = || {
                self.leads
                    .iter()
                    .any(|(&block, lead)| self.is_useful[block.index()] && lead.attempts < 2)
            };
            let is_unfinished = || self.complete_runs == 0 || has_leads();
            if spent >= self.budget.total && (spent >= 4 * self.budget.total || !is_unfinished()) {
                return None;
            }
            repairs = if next.is_some() { repairs + 1 } else { 0 };
            let inputs = Rc::new(next.take().unwrap_or_else(|| self.propose()));
            let (found, is_exhausted) = trial::run(self.subject, &inputs, fuel, |findings| {
                spent += RUN_COST + findings.steps;
                let is_promising = self.learn(&inputs, &findings);
                let is_cut = matches!(findings.verdict, Verdict::BeforeStops(Stop::Budget));
                let is_fixed = findings.trace.forks.len() < 64;
                let may_be_long =
                    is_cut && is_fixed && self.complete_runs == 0 && fuel < self.budget.long_run;
                if may_be_long {
                    (fuel, spent) = (self.budget.long_run, 0);
                    next = Some(Inputs::clone(&inputs));
                } else if matches!(findings.verdict, Verdict::BeforeStops(_))
                    && repairs < if is_promising { 16 } else { 3 }
                {
                    next = self.repair(&inputs, &findings);
                }
                let has_no_input = findings.world.choices.is_empty() && findings.calls == 0;
                (
                    inspect(&findings),
                    has_no_input && inputs.generates_variables && !may_be_long,
                )
            });
            if found.is_some() || is_exhausted {
                return found;
            }
        }
    }

    fn find_useful_blocks(&mut self) {
        self.is_useful = vec![false; self.body.block_slots()];
        let missing = self
            .wanted
            .iter()
            .filter(|block| !self.is_covered[block.index()]);
        let mut pending: Vec<Block> = missing.copied().collect();
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut self.is_useful[block.index()], true) {
                pending.extend(self.cfg.predecessors(block));
            }
        }
    }

    fn pick<'v, T>(&mut self, options: &'v [T]) -> Option<&'v T> {
        options.get(self.random.u32(..options.len().max(1) as u32) as usize)
    }

    fn fresh(&mut self) -> Inputs {
        use Numbers::*;
        let random = &mut self.random;
        Inputs {
            seed: random.u64(..),
            numbers: [Small, Mixed, Extreme, Zeros, Small, Mixed, Extreme]
                [random.u32(..7) as usize],
            has_aliases: self.subject.has_flat_memory && random.u32(..4) == 0,
            has_poison: self.may_pass_poison && random.u32(..8) == 0,
            generates_variables: random.u32(..4) != 0,
            ..Inputs::default()
        }
    }

    fn propose(&mut self) -> Inputs {
        self.runs += 1;
        if self.runs == 1 {
            return Inputs {
                numbers: self.subject.first_numbers,
                ..Inputs::default()
            };
        }
        let proposal = match self.runs % 8 {
            2 => None,
            5 => self.vary(),
            turn => self
                .follow_lead()
                .or_else(|| (turn % 2 == 0).then(|| self.vary()).flatten()),
        };
        proposal.unwrap_or_else(|| self.fresh())
    }

    fn follow_lead(&mut self) -> Option<Inputs> {
        let is_useful = &self.is_useful;
        let ranked = self.leads.iter_mut().filter_map(|(block, lead)| {
            let class = usize::from(!is_useful[block.index()]);
            (lead.attempts < ATTEMPTS[class]).then_some((lead.attempts + 4 * class as u32, lead))
        });
        let (_, lead) = ranked.min_by_key(|(rank, _)| *rank)?;
        let attempt = lead.attempts as usize % (lead.values.len() + 1);
        lead.attempts += 1;
        let (mut inputs, key, leaf) = (Inputs::clone(&lead.inputs), lead.key, lead.leaf);
        let value = lead.values.get(attempt).copied();
        inputs
            .overrides
            .insert(key, value.unwrap_or_else(|| self.any_value(leaf)));
        Some(inputs)
    }

    fn any_value(&mut self, leaf: Leaf) -> u128 {
        match self.random.u32(..4) {
            draw if leaf.is_pointer => if draw == 0 {
                Pointee::Null
            } else {
                Pointee::New
            }
            .into(),
            0 => self.random.u32(..128).into(),
            _ => Inputs::extreme(&mut self.random, leaf.format, &self.subject.constants),
        }
    }

    /// Takes the path of an earlier run with other values: in one choice, or in all that no branch
    /// depended on.
    fn vary(&mut self) -> Option<Inputs> {
        let keepers = std::mem::take(&mut self.keepers);
        let varied = self.pick(&keepers).and_then(|keeper| {
            let mut inputs = Inputs::clone(&keeper.inputs);
            if self.random.bool() {
                let &(key, leaf, ..) = self.pick(&keeper.choices)?;
                inputs.overrides.insert(key, self.any_value(leaf));
                return Some(inputs);
            }
            let decisive = keeper.choices.iter().filter(|it| it.3);
            inputs
                .overrides
                .extend(decisive.map(|&(key, _, value, _)| (key, value)));
            Some(Inputs {
                overrides: inputs.overrides,
                generates_variables: inputs.generates_variables,
                ..self.fresh()
            })
        });
        self.keepers = keepers;
        varied
    }

    /// Says whether the run was in a block that no complete one was in.
    fn learn(&mut self, inputs: &Rc<Inputs>, findings: &Findings<'_, '_>) -> bool {
        let (function, trace) = (self.body.function(), findings.trace);
        let blocks = trace
            .blocks
            .iter()
            .filter(|it| it.0 == function)
            .map(|it| it.1);
        let new: Vec<Block> = blocks
            .filter(|block| !self.is_covered[block.index()])
            .collect();
        let is_complete = matches!(findings.verdict, Verdict::Agrees);
        if let Verdict::BeforeStops(stop) | Verdict::AfterStops(stop) = findings.verdict {
            *self.stops.entry(stop).or_default() += 1;
        }
        if is_complete {
            self.complete_runs += 1;
            self.blocks.extend(findings.blocks);
        }
        if is_complete && !new.is_empty() {
            for block in &new {
                self.is_covered[block.index()] = true;
                self.leads.remove(block);
            }
            self.find_useful_blocks();
            let decisive: FxHashSet<_> = trace
                .forks
                .iter()
                .filter_map(|it| it.value.origin.choice())
                .collect();
            let choices = findings.world.choices.iter().enumerate();
            self.keepers.push(Keeper {
                inputs: inputs.clone(),
                choices: choices
                    .map(|(index, it)| (it.key, it.leaf, it.value, decisive.contains(&index)))
                    .collect(),
            });
        }
        let mut seen = FxHashSet::default();
        for fork in trace
            .forks
            .iter()
            .filter(|it| it.code.function == Some(function))
        {
            if seen.insert(fork.op.inst) {
                self.note_leads(inputs, findings.world, fork, is_complete);
            }
        }
        !new.is_empty()
    }

    fn note_leads(
        &mut self,
        inputs: &Rc<Inputs>,
        world: &World<'_>,
        fork: &Fork<'_>,
        is_complete: bool,
    ) {
        let (Kind::Branch { cases, default, .. }, Some(choice)) =
            (&fork.op.kind, choice_of(world, fork))
        else {
            return;
        };
        let is_switch = self.body.opcode(fork.op.inst) == Opcode::Switch;
        let beyond = cases.last().map_or(0, |case| case.0.wrapping_add(1));
        let taken = cases
            .iter()
            .find(|case| case.0 == fork.value.bits)
            .map_or(default, |it| &it.1);
        for (case, edge) in cases
            .iter()
            .map(|it| (it.0, &it.1))
            .chain([(beyond, default)])
        {
            let attempts = self.leads.get(&edge.block).map(|lead| lead.attempts);
            if self.is_covered[edge.block.index()]
                || edge.block == taken.block
                || (attempts.is_some() && self.random.u32(..if is_complete { 3 } else { 12 }) != 0)
            {
                continue;
            }
            let values = match is_switch {
                true => vec![
                    choice
                        .value
                        .wrapping_add(case.wrapping_sub(fork.value.bits)),
                    case,
                ],
                false => flips(world, choice, fork.clue),
            };
            let lead = Lead {
                inputs: inputs.clone(),
                key: choice.key,
                leaf: choice.leaf,
                values,
                attempts: attempts.unwrap_or(0),
            };
            self.leads.insert(edge.block, lead);
        }
    }

    /// Changes what has stopped a run, or else makes one of its last branches go the other way.
    fn repair(&mut self, inputs: &Inputs, findings: &Findings<'_, '_>) -> Option<Inputs> {
        let (world, forks) = (findings.world, &findings.trace.forks);
        let mut inputs = inputs.clone();
        let is_undefined = matches!(findings.verdict, Verdict::BeforeStops(Stop::Undefined(_)));
        let culprit = findings
            .trace
            .culprit
            .choice()
            .and_then(|it| world.choices.get(it));
        let (key, value) = match culprit {
            Some(choice) if forks.is_empty() || (is_undefined && self.random.u32(..4) != 0) => {
                (choice.key, self.tame(choice))
            }
            _ if forks.is_empty() || (!inputs.generates_variables && self.random.u32(..3) == 0) => {
                return (!std::mem::replace(&mut inputs.generates_variables, true))
                    .then_some(inputs);
            }
            _ => {
                let depth = [1, 2, 4, 12][self.random.u32(..4) as usize];
                let fork = self.pick(&forks[forks.len().saturating_sub(depth)..])?;
                let choice = choice_of(world, fork)?;
                let flips = flips(world, choice, fork.clue);
                let flip = self.pick(&flips).copied().filter(|_| self.random.bool());
                (choice.key, flip.unwrap_or_else(|| self.tame(choice)))
            }
        };
        inputs.overrides.insert(key, value);
        Some(inputs)
    }

    /// Another value, which is less likely to stop a run.
    fn tame(&mut self, choice: &Choice) -> u128 {
        let options: &[u128] = match choice.leaf.is_pointer {
            true => &[Pointee::Null.into(), Pointee::New.into()],
            false => &[0, 0, 1, 1, 2, 3, 8],
        };
        let options: Vec<u128> = options
            .iter()
            .copied()
            .filter(|&it| it != choice.value)
            .collect();
        self.pick(&options).copied().unwrap_or(0)
    }
}

fn choice_of<'w>(world: &'w World<'_>, fork: &Fork<'_>) -> Option<&'w Choice> {
    world.choices.get(fork.value.origin.choice()?)
}

/// Values of a choice that may make its last test come out the other way, the likeliest first.
fn flips(world: &World<'_>, choice: &Choice, clue: Clue) -> Vec<u128> {
    let (
        Clue {
            compared: [own, other],
            mask,
        },
        value,
    ) = (clue, choice.value);
    let mut values = Vec::new();
    if choice.leaf.is_pointer {
        let equal = world.pointee_at(other).filter(|_| world.inputs.has_aliases);
        values.extend(
            equal
                .into_iter()
                .chain([Pointee::New, Pointee::Null])
                .map(u128::from),
        );
    } else {
        if mask != 0 && own & !mask == 0 {
            values.extend([
                value & !mask | other,
                value | (mask & mask.wrapping_neg()),
                value ^ mask,
            ]);
        }
        let equal = value.wrapping_add(other.wrapping_sub(own));
        values.extend(
            [0, 1, u128::MAX, 3].map(|near| equal.wrapping_add(near).cut(choice.leaf.width())),
        );
    }
    values.retain(|&it| it != value);
    values.dedup();
    values
}

/// Sets the choices of a run that differs to zero, as far as it then still does.
pub(super) fn simplify(
    subject: &Subject<'_>,
    mut inputs: Inputs,
    choices: &[(u64, u128)],
    fuel: u64,
) -> Inputs {
    for &(key, _) in choices.iter().filter(|it| it.1 != 0) {
        let mut simpler = inputs.clone();
        simpler.overrides.insert(key, 0);
        if trial::run(subject, &simpler, fuel, |it| {
            matches!(it.verdict, Verdict::Differs(_))
        }) {
            inputs = simpler;
        }
    }
    inputs
}
