//! What a slot points to: the class that most of the pointers which pass through it are in.

use smallvec::SmallVec;

use super::graph::{Demand, Graph};
use super::sets::Id;
use super::shape::{Node, Shape};

/// A candidate is compared with at most this many stronger ones.
const MAX_RIVALS: usize = 8;

/// The classes whose pointers are stored in a slot, loaded from it or passed through it.
pub(super) type Votes = SmallVec<[Vote; 2]>;

#[derive(Clone, Copy)]
pub(super) struct Vote {
    pub(super) node: Node,
    pub(super) count: u32,
}

impl Vote {
    /// The count of what a name or an attribute states, which no uses outvote.
    pub(super) const STATED: u32 = 1 << 30;
}

/// How far a round goes in joining the candidates of each slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Round {
    /// Those whose shapes have something in common.
    Alike,
    /// Those that can join the strongest shape, if that has a majority. A slot that has none is a
    /// `void *`, like the parameter of a function that frees, and tells nothing.
    Majority,
    /// The same, and the candidates of a slot that has no shape at all.
    Rest,
}

impl Graph<'_> {
    /// Joining classes unites the slots in their shapes, so each round can reach one level deeper.
    pub(super) fn elect(&mut self, rounds: &[Round]) {
        let mut positions = vec![0; self.classes.nodes.len()];
        let mut slots: Vec<Id<Votes>> = self.classes.slots.ids().collect();
        for &round in rounds {
            slots.retain(|&slot| self.classes.slots.root(slot) == slot);
            for &slot in &slots {
                if self.classes.slots.at(slot).len() > 1 {
                    let mut votes = std::mem::take(self.classes.slots.value(slot));
                    self.tally(&mut votes, &mut positions);
                    self.join_alike(&votes);
                    self.tally(&mut votes, &mut positions);
                    if round != Round::Alike {
                        self.join_majority(&votes, round);
                    }
                    merge_votes(self.classes.slots.value(slot), votes);
                }
            }
        }
    }

    /// The class that each slot points to, by slot, if one has at least a third of the votes.
    pub(super) fn winners(&mut self) -> Vec<Option<Node>> {
        let mut positions = vec![0; self.classes.nodes.len()];
        let mut winners: Vec<Option<Node>> = Vec::with_capacity(self.classes.slots.len());
        for slot in self.classes.slots.ids() {
            // A root comes before the rest of its set.
            let root = self.classes.slots.root(slot);
            let winner = winners.get(root.index()).copied().unwrap_or_else(|| {
                let mut votes = std::mem::take(self.classes.slots.value(slot));
                self.tally(&mut votes, &mut positions);
                let first = votes.first()?;
                (3 * u64::from(first.count) >= total(&votes)).then_some(first.node)
            });
            winners.push(winner);
        }
        winners
    }

    /// Leaves one vote for each class, the strongest first. `positions` is by node, and may hold
    /// anything.
    fn tally(&mut self, votes: &mut Votes, positions: &mut [u32]) {
        let mut len = 0;
        for index in 0..votes.len() {
            let (node, count) = (
                self.classes.nodes.root(votes[index].node),
                votes[index].count,
            );
            match votes[..len].get_mut(positions[node.index()] as usize) {
                Some(same) if same.node == node => same.count = same.count.saturating_add(count),
                _ => {
                    (votes[len], positions[node.index()]) = (Vote { node, count }, len as u32);
                    len += 1;
                }
            }
        }
        votes.truncate(len);
        votes.sort_by_key(|vote| std::cmp::Reverse(vote.count));
    }

    fn join_alike(&mut self, votes: &[Vote]) {
        let mut rivals: SmallVec<[Node; MAX_RIVALS]> = SmallVec::new();
        for &Vote { node, .. } in votes {
            if self.has_shape(node)
                && !(rivals.iter()).any(|&rival| self.join(rival, node, Demand::Evidence))
                && rivals.len() < MAX_RIVALS
            {
                rivals.push(node);
            }
        }
    }

    fn join_majority(&mut self, votes: &[Vote], round: Round) {
        let shaped: Votes = (votes.iter().copied().filter(|it| self.has_shape(it.node))).collect();
        let unshaped = votes.first().filter(|_| round == Round::Rest);
        let Some(&Vote { node: first, .. }) = shaped.first().or(unshaped) else {
            return;
        };
        let fits = |vote: &Vote| self.can_join(first, vote.node, Demand::Consistency);
        let support: Votes = shaped.iter().copied().filter(fits).collect();
        if 3 * total(&support) >= 2 * total(&shaped) {
            for vote in votes {
                self.join(first, vote.node, Demand::Consistency);
            }
        }
    }

    fn has_shape(&mut self, node: Node) -> bool {
        !matches!(self.classes.nodes.value(node), Shape::Unknown)
    }
}

/// Adds the shorter list to the longer.
#[inline]
pub(super) fn merge_votes(into: &mut Votes, mut votes: Votes) {
    if into.len() < votes.len() {
        std::mem::swap(into, &mut votes);
    }
    into.extend_from_slice(&votes);
}

fn total(votes: &[Vote]) -> u64 {
    votes.iter().map(|vote| u64::from(vote.count)).sum()
}
