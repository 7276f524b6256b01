//! Picks one way to meet each demand, where ways share resources that are paid for once.
//!
//! This is facility location, which is NP-hard. A local search does well on it: take up or give up
//! one counter, let every demand settle on what is then cheapest, and keep the result if it is
//! better.

use smallvec::SmallVec;

use crate::target::{Cost, INSTRUCTION, REGISTER};

const MAX_ROUNDS: usize = 4;

/// The index of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ResourceId(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResourceKind {
    /// A result that is soon used up.
    Temporary,
    /// A value that holds a register throughout the loop.
    Invariant,
    /// A phi, which holds one too.
    Counter,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Resource {
    pub(crate) kind: ResourceKind,
    pub(crate) cost: Cost,
}

/// One way to meet a demand.
#[derive(Clone, Debug, Default)]
pub(crate) struct Way {
    pub(crate) cost: Cost,
    pub(crate) needs: SmallVec<[ResourceId; 6]>,
}

#[derive(Debug)]
pub(crate) struct Problem {
    pub(crate) resources: Vec<Resource>,
    /// The ways of each demand. The first is how it is met now.
    pub(crate) demands: Vec<Vec<Way>>,
    /// Each register past these costs an instruction.
    pub(crate) registers: u32,
}

impl Problem {
    /// Which way each demand should take, and how much less that costs than the first ways.
    pub(crate) fn solve(&self) -> (Vec<usize>, Cost) {
        let mut best = State::new(self);
        let present = best.total();
        best.settle(None);
        let is_counter = |&id: &ResourceId| self.resources[id.0].kind == ResourceKind::Counter;
        let mut trial = best.clone();
        for _ in 0..MAX_ROUNDS {
            let before = best.total();
            for counter in (0..self.resources.len()).map(ResourceId).filter(is_counter) {
                trial.copy_from(&best);
                trial.toggle(counter);
                if trial.total() < best.total() {
                    best.copy_from(&trial);
                }
            }
            if best.total() == before {
                break;
            }
        }
        let gain = present - best.total();
        (best.chosen, gain)
    }
}

#[derive(Clone)]
struct State<'a> {
    problem: &'a Problem,
    chosen: Vec<usize>,
    /// How many chosen ways need each resource.
    users: Vec<u32>,
    cost: Cost,
    registers: u32,
}

impl<'a> State<'a> {
    fn new(problem: &'a Problem) -> Self {
        let mut state = State {
            problem,
            chosen: vec![0; problem.demands.len()],
            users: vec![0; problem.resources.len()],
            cost: 0,
            registers: 0,
        };
        problem.demands.iter().for_each(|ways| state.take(&ways[0]));
        state
    }

    fn copy_from(&mut self, other: &Self) {
        self.chosen.copy_from_slice(&other.chosen);
        self.users.copy_from_slice(&other.users);
        (self.cost, self.registers) = (other.cost, other.registers);
    }

    fn total(&self) -> Cost {
        self.total_with(0, 0)
    }

    fn total_with(&self, cost: Cost, registers: u32) -> Cost {
        let registers = self.registers + registers;
        let spilled = registers.saturating_sub(self.problem.registers);
        self.cost + cost + registers * REGISTER + spilled * INSTRUCTION
    }

    fn price(&self, id: ResourceId) -> (Cost, u32) {
        let resource = self.problem.resources[id.0];
        (
            resource.cost,
            (resource.kind != ResourceKind::Temporary).into(),
        )
    }

    fn take(&mut self, way: &Way) {
        self.cost += way.cost;
        for &id in &way.needs {
            self.users[id.0] += 1;
            if self.users[id.0] == 1 {
                let (cost, registers) = self.price(id);
                self.cost += cost;
                self.registers += registers;
            }
        }
    }

    fn release(&mut self, way: &Way) {
        self.cost -= way.cost;
        for &id in &way.needs {
            self.users[id.0] -= 1;
            if self.users[id.0] == 0 {
                let (cost, registers) = self.price(id);
                self.cost -= cost;
                self.registers -= registers;
            }
        }
    }

    /// Moves a demand to the cheapest of the ways that `allows` accepts, if there is one.
    fn choose(&mut self, demand: usize, allows: impl Fn(&Way) -> bool) {
        let ways = &self.problem.demands[demand];
        self.release(&ways[self.chosen[demand]]);
        let total = |way: &Way| {
            let unused = way.needs.iter().filter(|id| self.users[id.0] == 0);
            let prices = unused.map(|&id| self.price(id));
            let (cost, registers) = prices.fold((way.cost, 0), |a, b| (a.0 + b.0, a.1 + b.1));
            self.total_with(cost, registers)
        };
        let allowed = ways.iter().enumerate().filter(|(_, way)| allows(way));
        if let Some((cheapest, _)) = allowed.min_by_key(|(_, way)| total(way)) {
            self.chosen[demand] = cheapest;
        }
        self.take(&ways[self.chosen[demand]]);
    }

    fn settle(&mut self, banned: Option<ResourceId>) {
        for demand in 0..self.chosen.len() {
            self.choose(demand, |way| {
                banned.is_none_or(|id| !way.needs.contains(&id))
            });
        }
    }

    fn toggle(&mut self, counter: ResourceId) {
        if self.users[counter.0] > 0 {
            self.settle(Some(counter));
        } else {
            for demand in 0..self.chosen.len() {
                self.choose(demand, |way| way.needs.contains(&counter));
            }
        }
        self.settle(None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three demands share counter 0 at `each`, and could share counter 1 for nothing.
    fn solve(each: Cost, other_counter: Cost) -> (Vec<usize>, Cost) {
        let counter = |cost| Resource {
            kind: ResourceKind::Counter,
            cost,
        };
        let way = |cost, id| Way {
            cost,
            needs: [ResourceId(id)].into_iter().collect(),
        };
        let problem = Problem {
            resources: vec![counter(16), counter(other_counter)],
            demands: vec![vec![way(each, 0), way(0, 1)]; 3],
            registers: 8,
        };
        problem.solve()
    }

    #[test]
    fn demands_move_together_where_none_would_gain_alone() {
        assert_eq!(solve(4, 20), (vec![1, 1, 1], 8));
    }

    #[test]
    fn nothing_moves_without_a_gain() {
        assert_eq!(solve(4, 28), (vec![0, 0, 0], 0));
    }
}
