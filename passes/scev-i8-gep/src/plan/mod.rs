//! Decides which counters a loop should have, and how each use gets its value from them.

mod counters;
mod kept;
mod ways;

use passmill_api::prelude::*;
use passmill_api::scev::{Expander, Expr, Form};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::counters::Counter;
use crate::Obstacle;
use crate::search::{Problem, Resource, ResourceId, ResourceKind, Way};
use crate::target::{Cost, INSTRUCTION, Target};
use crate::web::{Member, Role, Site, Web};

const MAX_GROUPS: usize = 64;
/// How many iterations the code before a counted loop is spread over, unless it has fewer.
const EXPECTED_ITERATIONS: u64 = 8;
/// The rest of a loop is taken to hold one register for so many of its blocks.
const BLOCKS_PER_REGISTER: usize = 2;
/// A smaller gain is within the error of the cost model.
const MIN_GAIN: Cost = INSTRUCTION / 4;

/// Uses that are served together: accesses that differ by constants, the operands of one test, or
/// other uses of one value.
pub(crate) struct Group {
    pub(crate) role: Role,
    /// The first use's member.
    pub(crate) leader: Member,
    /// Each use, with the bytes by which it is past the leader.
    pub(crate) sites: SmallVec<[(Site, i64); 2]>,
}

/// How a group gets its value.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    /// As it does now.
    Kept,
    /// `base + factor * counter + displacement`, where the counter is truncated if need be.
    Counter {
        counter: usize,
        base: Expr,
        factor: Expr,
        displacement: i64,
    },
    /// The test compares this counter with its last value.
    Comparison { counter: usize, count: Expr },
    /// The value after the loop is this invariant.
    Closed(Expr),
}

pub(crate) struct Plan {
    pub(crate) counters: Vec<Counter>,
    pub(crate) groups: Vec<(Group, Source)>,
}

impl Plan {
    pub(crate) fn make(
        web: &Web,
        target: &Target,
        expander: &mut Expander,
    ) -> Result<Plan, Obstacle> {
        let groups = group_sites(web, target, expander)?;
        let start = (web.lp.header().first_insertion_point()).ok_or(Obstacle::NoRoom)?;
        let iterations = expected_iterations(web, &groups, expander);
        let mut planner = Planner {
            web,
            target,
            expander,
            start,
            setup: INSTRUCTION / iterations as Cost,
            setup_sizes: FxHashMap::default(),
            resources: Vec::new(),
            shared: FxHashMap::default(),
            counters: Vec::new(),
            safe_stride: None,
        };
        planner.price_members();
        let kept: Vec<Way> = groups.iter().map(|group| planner.kept(group)).collect();
        planner.propose_counters(&groups);

        let (mut demands, mut sources) = (Vec::new(), Vec::new());
        for (group, kept) in groups.iter().zip(kept) {
            let all = [(kept, Source::Kept)]
                .into_iter()
                .chain(planner.ways(group, &groups));
            let (ways, group_sources): (Vec<_>, Vec<_>) = all.unzip();
            demands.push(ways);
            sources.push(group_sources);
        }
        let taken = (web.block_count / BLOCKS_PER_REGISTER) as u32;
        let mut problem = Problem {
            resources: std::mem::take(&mut planner.resources),
            demands,
            registers: target.registers.saturating_sub(taken),
        };
        // Proofs about poison are slow, so only the ways of a group that would change get them.
        let chosen = loop {
            let (chosen, gain) = problem.solve();
            if gain < MIN_GAIN {
                return Err(Obstacle::NoGain);
            }
            let mut is_sound = true;
            for (index, group) in groups.iter().enumerate() {
                let (ways, sources) = (&mut problem.demands[index], &mut sources[index]);
                if planner.may_add_poison(group, sources[chosen[index]]) {
                    is_sound = false;
                    let all = ways.drain(..).zip(sources.drain(..));
                    let sound = all.filter(|&(_, source)| !planner.may_add_poison(group, source));
                    (*ways, *sources) = sound.unzip();
                }
            }
            if is_sound {
                break chosen;
            }
        };
        let sources = sources
            .iter()
            .zip(chosen)
            .map(|(sources, way)| sources[way]);
        Ok(Plan {
            counters: planner.counters,
            groups: groups.into_iter().zip(sources).collect(),
        })
    }
}

/// Addresses come first and tests last, so that a test can pick among the counters of the others.
fn group_sites(
    web: &Web,
    target: &Target,
    expander: &mut Expander,
) -> Result<Vec<Group>, Obstacle> {
    let evolution = expander.evolution();
    let mut groups: Vec<(Expr, i64, Group)> = Vec::new();
    for &site in &web.sites {
        let member = web.members[site.member];
        let (core, constant) = match site.role {
            Role::Address(_) => evolution.split_constant(member.expr),
            _ => (member.expr, 0),
        };
        let fits = |(own_core, own_constant, group): &&mut (Expr, i64, Group)| {
            let first = group.sites[0].0;
            match (group.role, site.role) {
                (Role::Test(_), Role::Test(_)) => first.user == site.user,
                (Role::Address(_), Role::Address(_)) => {
                    let distance = constant.checked_sub(*own_constant);
                    *own_core == core && distance.is_some_and(|bytes| target.reaches(bytes))
                }
                (Role::Result, Role::Result) => *own_core == core && first.before == site.before,
                (own, role) => own == role && *own_core == core,
            }
        };
        if let Some((_, own_constant, group)) = groups.iter_mut().find(fits) {
            group.sites.push((site, constant - *own_constant));
        } else if groups.len() == MAX_GROUPS {
            return Err(Obstacle::TooLarge);
        } else {
            let group = Group {
                role: site.role,
                leader: member,
                sites: [(site, 0)].into_iter().collect(),
            };
            groups.push((core, constant, group));
        }
    }
    let mut groups: Vec<Group> = groups.into_iter().map(|(_, _, group)| group).collect();
    groups.sort_by_key(|group| match group.role {
        Role::Address(_) => 0,
        Role::Fixed | Role::Operand => 1,
        Role::Result => 2,
        Role::Test(_) => 3,
    });
    Ok(groups)
}

fn expected_iterations(web: &Web, groups: &[Group], expander: &mut Expander) -> u64 {
    // A loop with no count is most often a search, which ends early.
    let expected = match expander.evolution().backedge_count(web.lp) {
        Some(_) => EXPECTED_ITERATIONS,
        None => EXPECTED_ITERATIONS / 2,
    };
    let bounds = groups.iter().filter_map(|group| match group.role {
        Role::Test(count) => expander.evolution().upper_bound(count, web.lp),
        _ => None,
    });
    bounds.fold(expected - 1, u64::min) + 1
}

/// A resource that several ways may need.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shared {
    Invariant(Expr),
    /// A member times a constant, as a GEP computes it now.
    Scaled(usize, i64),
    /// A counter times a factor.
    Product(usize, Expr),
    /// That plus a base.
    Sum(usize, Expr, Expr),
}

struct Planner<'a, 'b> {
    web: &'a Web,
    target: &'a Target,
    expander: &'a mut Expander<'b>,
    /// A place where all of the loop's invariants are at hand.
    start: Instruction,
    /// What an instruction before the loop costs.
    setup: Cost,
    /// How many instructions each invariant takes, if it can be expanded.
    setup_sizes: FxHashMap<Expr, Option<u32>>,
    /// The web's members come first, in their order.
    resources: Vec<Resource>,
    shared: FxHashMap<Shared, ResourceId>,
    counters: Vec<Counter>,
    /// See [`Planner::is_distinct`].
    safe_stride: Option<(u32, u64)>,
}

impl Planner<'_, '_> {
    fn add_resource(&mut self, kind: ResourceKind, cost: Cost) -> ResourceId {
        self.resources.push(Resource { kind, cost });
        ResourceId(self.resources.len() - 1)
    }

    fn share(&mut self, shared: Shared, kind: ResourceKind, cost: Cost) -> ResourceId {
        let next = ResourceId(self.resources.len());
        let id = *self.shared.entry(shared).or_insert(next);
        if id == next {
            self.add_resource(kind, cost);
        }
        id
    }

    /// What computing an invariant before the loop costs, if it can be done.
    fn setup_cost(&mut self, invariant: Expr) -> Option<Cost> {
        let count = || self.expander.cost(invariant, self.start);
        let instructions = (*self.setup_sizes.entry(invariant).or_insert_with(count))?;
        Some(instructions.min(1 << 12) * self.setup)
    }

    /// Makes a way hold an invariant in a register. A constant needs none.
    fn hold(&mut self, way: &mut Way, invariant: Expr) -> Option<()> {
        if self.expander.evolution().form(invariant) == Form::Constant {
            return Some(());
        }
        // That the loop has it in a register now does not mean that it can be expanded.
        let cost = self.setup_cost(invariant)?;
        let id = self.share(Shared::Invariant(invariant), ResourceKind::Invariant, cost);
        if !way.needs.contains(&id) {
            way.needs.push(id);
        }
        Some(())
    }

    /// What a cost in `block` comes to in each iteration.
    fn weighted(&self, cost: Cost, block: Block) -> Cost {
        if self.web.always_runs(block) {
            cost
        } else {
            cost / 2
        }
    }
}
