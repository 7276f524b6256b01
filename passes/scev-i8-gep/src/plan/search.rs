//! Picks one price for each group of uses, so that the total is low.
//!
//! Prices share things that are paid for once. That is facility location, which is NP-hard. A local
//! search does well on it: take up or give up one counter, let every group move to what is then
//! cheapest for it, and keep the result if it is better.

use smallvec::SmallVec;

use crate::target::{Cost, INSTRUCTION, REGISTER};

const MAX_ROUNDS: usize = 4;

/// The index of something that prices share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SharedId(pub(super) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SharedKind {
    /// A result that is soon used up.
    Temporary,
    /// A value that holds a register throughout the loop.
    Invariant,
    /// A phi, which holds one too.
    Counter,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SharedCost {
    pub(super) kind: SharedKind,
    pub(super) cost: Cost,
}

/// What one formula costs in each iteration.
#[derive(Clone, Debug, Default)]
pub(super) struct Price {
    pub(super) own: Cost,
    /// What it needs, and pays for unless another does.
    pub(super) shared: SmallVec<[SharedId; 6]>,
}

impl Price {
    /// Adds something shared, and says whether that is new.
    pub(super) fn need(&mut self, id: SharedId) -> bool {
        let is_new = !self.shared.contains(&id);
        if is_new {
            self.shared.push(id);
        }
        is_new
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Problem<'a> {
    pub(super) shared: &'a [SharedCost],
    /// The prices that each group can choose from. The first is what it pays now.
    pub(super) prices: &'a [Vec<Price>],
    /// Each register past these costs an instruction.
    pub(super) free_registers: u32,
}

impl Problem<'_> {
    /// A cost with what so many registers add to it.
    pub(super) fn with_registers(self, cost: Cost, registers: u32) -> Cost {
        let spilled = registers.saturating_sub(self.free_registers);
        cost + registers * REGISTER + spilled * INSTRUCTION
    }

    /// What some prices come to together.
    pub(super) fn total_of(self, prices: &[Price]) -> Cost {
        let mut state = State::new(self);
        prices.iter().for_each(|price| state.take(price));
        state.total()
    }

    /// Which price each group should take, and how much less that costs than the first prices.
    pub(super) fn solve(self) -> (Vec<usize>, Cost) {
        let mut best = State::new(self);
        self.prices.iter().for_each(|prices| best.take(&prices[0]));
        let current = best.total();
        best.settle(None);
        let is_counter = |&id: &SharedId| self.shared[id.0].kind == SharedKind::Counter;
        let mut trial = best.clone();
        for _ in 0..MAX_ROUNDS {
            let before = best.total();
            for counter in (0..self.shared.len()).map(SharedId).filter(is_counter) {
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
        let gain = current - best.total();
        (best.chosen, gain)
    }
}

#[derive(Clone)]
struct State<'a> {
    problem: Problem<'a>,
    chosen: Vec<usize>,
    /// How many of the chosen prices need each shared thing.
    users: Vec<u32>,
    cost: Cost,
    registers: u32,
}

impl<'a> State<'a> {
    /// Nothing is paid for yet.
    fn new(problem: Problem<'a>) -> Self {
        State {
            problem,
            chosen: vec![0; problem.prices.len()],
            users: vec![0; problem.shared.len()],
            cost: 0,
            registers: 0,
        }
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
        (self.problem).with_registers(self.cost + cost, self.registers + registers)
    }

    /// The cost of a shared thing, and how many registers it holds.
    fn cost_of(&self, id: SharedId) -> (Cost, u32) {
        let SharedCost { kind, cost } = self.problem.shared[id.0];
        (cost, (kind != SharedKind::Temporary).into())
    }

    fn take(&mut self, price: &Price) {
        self.cost += price.own;
        for &id in &price.shared {
            self.users[id.0] += 1;
            if self.users[id.0] == 1 {
                let (cost, registers) = self.cost_of(id);
                self.cost += cost;
                self.registers += registers;
            }
        }
    }

    fn release(&mut self, price: &Price) {
        self.cost -= price.own;
        for &id in &price.shared {
            self.users[id.0] -= 1;
            if self.users[id.0] == 0 {
                let (cost, registers) = self.cost_of(id);
                self.cost -= cost;
                self.registers -= registers;
            }
        }
    }

    /// Moves a group to the cheapest of the prices that `allows` accepts, if there is one.
    fn choose(&mut self, group: usize, allows: impl Fn(&Price) -> bool) {
        let prices = &self.problem.prices[group];
        self.release(&prices[self.chosen[group]]);
        let total = |price: &Price| {
            let unused = price.shared.iter().filter(|id| self.users[id.0] == 0);
            let costs = unused.map(|&id| self.cost_of(id));
            let (cost, registers) = costs.fold((price.own, 0), |a, b| (a.0 + b.0, a.1 + b.1));
            self.total_with(cost, registers)
        };
        let allowed = prices.iter().enumerate().filter(|(_, price)| allows(price));
        if let Some((cheapest, _)) = allowed.min_by_key(|(_, price)| total(price)) {
            self.chosen[group] = cheapest;
        }
        self.take(&prices[self.chosen[group]]);
    }

    /// Moves each group to its cheapest price that does not need `banned`.
    fn settle(&mut self, banned: Option<SharedId>) {
        for group in 0..self.chosen.len() {
            self.choose(group, |price| {
                banned.is_none_or(|id| !price.shared.contains(&id))
            });
        }
    }

    /// Gives up a counter that is in use, or moves all that can to one that is not.
    fn toggle(&mut self, counter: SharedId) {
        if self.users[counter.0] > 0 {
            self.settle(Some(counter));
        } else {
            for group in 0..self.chosen.len() {
                self.choose(group, |price| price.shared.contains(&counter));
            }
        }
        self.settle(None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three groups share counter 0 at `each`, and could share counter 1 for nothing.
    fn solve(each: Cost, other_counter: Cost) -> (Vec<usize>, Cost) {
        let counter = |cost| SharedCost {
            kind: SharedKind::Counter,
            cost,
        };
        let price = |own, id| Price {
            own,
            shared: [SharedId(id)].into_iter().collect(),
        };
        let problem = Problem {
            shared: &[counter(16), counter(other_counter)],
            prices: &vec![vec![price(each, 0), price(0, 1)]; 3],
            free_registers: 8,
        };
        problem.solve()
    }

    #[test]
    fn groups_move_together_where_none_would_gain_alone() {
        assert_eq!(solve(4, 20), (vec![1, 1, 1], 8));
    }

    #[test]
    fn nothing_moves_without_a_gain() {
        assert_eq!(solve(4, 28), (vec![0, 0, 0], 0));
    }
}
