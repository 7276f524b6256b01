//! A function's dominator tree in numbers, with its dominance frontiers.

use std::ops::Range;

use smallvec::SmallVec;

use super::HandleMap;
use crate::{Block, Function};

/// A reachable block, numbered so that those it dominates follow it at once. The entry is 0.
pub(super) type Number = usize;
type Numbers = SmallVec<[Number; 16]>;

pub(super) struct Tree {
    pub(super) blocks: Vec<Block>,
    numbers: HandleMap<Block, Number>,
    /// The immediate dominators. The entry is its own.
    pub(super) parents: Vec<Number>,
    /// For each block, the first after it that it does not dominate.
    pub(super) ends: Vec<Number>,
    edges: Option<JoinEdges>,
    /// All false between searches.
    is_join: Vec<bool>,
}

impl Tree {
    pub(super) fn new(function: Function) -> Self {
        let order = function.reverse_post_order();
        let mut numbers: HandleMap<Block, Number> = order.iter().copied().zip(0..).collect();
        let rank_of_parent = |block: &Block| block.dominator().map_or(0, |it| numbers[&it]);
        let parent_ranks: Vec<usize> = order.iter().map(rank_of_parent).collect();
        let mut sizes = vec![1; order.len()];
        for rank in (1..order.len()).rev() {
            sizes[parent_ranks[rank]] += sizes[rank];
        }

        let (mut blocks, mut parents) = (order.clone(), vec![0; order.len()]);
        let mut ends = vec![order.len(); order.len()];
        // By rank: each block's number, and the next that is free for a child of it.
        let mut assigned = vec![(0, 1); order.len()];
        for rank in 1..order.len() {
            let (parent, number) = assigned[parent_ranks[rank]];
            assigned[parent_ranks[rank]].1 += sizes[rank];
            assigned[rank] = (number, number + 1);
            (blocks[number], parents[number]) = (order[rank], parent);
            ends[number] = number + sizes[rank];
        }
        numbers
            .values_mut()
            .for_each(|rank| *rank = assigned[*rank].0);
        Self {
            blocks,
            numbers,
            parents,
            ends,
            edges: None,
            is_join: vec![false; order.len()],
        }
    }

    /// `None` for an unreachable block.
    pub(super) fn number(&self, block: Block) -> Option<Number> {
        self.numbers.get(&block).copied()
    }

    /// The blocks of `scope` where paths from `blocks`, or from such a block, meet others.
    pub(super) fn joins(
        &mut self,
        blocks: impl Iterator<Item = Number>,
        scope: Range<Number>,
    ) -> Numbers {
        if scope.is_empty() {
            return Numbers::new();
        }
        let mut edges = (self.edges.take()).unwrap_or_else(|| JoinEdges::new(self));
        let (mut blocks, mut joins) = (Numbers::from_iter(blocks), Numbers::new());
        while let Some(block) = blocks.pop() {
            edges.take_leaving(block..self.ends[block], &mut |join| {
                if scope.contains(&join) && !std::mem::replace(&mut self.is_join[join], true) {
                    joins.push(join);
                    blocks.push(join);
                }
            });
        }
        joins.iter().for_each(|&join| self.is_join[join] = false);
        edges.put_back();
        self.edges = Some(edges);
        joins
    }
}

/// The edges that do not come from their target's immediate dominator. A frontier is searched for
/// among them, since to list all frontiers takes quadratic space.
struct JoinEdges {
    /// Sources and targets, in order.
    edges: Vec<(Number, Number)>,
    /// A binary tree, with its root at 1 and the edges as its leaves. A leaf has the greater of the
    /// target's dominator and its previous source, and a node has the least below it. So an edge is
    /// the first from the subtree of a block to a block of its frontier if its key is less.
    keys: Vec<Number>,
    /// The nodes that a search has changed, with their keys from before.
    changes: Vec<(usize, Number)>,
}

impl JoinEdges {
    fn new(tree: &Tree) -> Self {
        let mut edges = Vec::new();
        for (to, block) in tree.blocks.iter().enumerate() {
            let sources = block.predecessors().into_iter();
            let sources = sources.filter_map(|from| tree.number(from));
            edges.extend(
                sources
                    .filter(|&from| from != tree.parents[to])
                    .map(|from| (from, to)),
            );
        }
        edges.sort_unstable();
        let leaves = edges.len().next_power_of_two();
        let (mut keys, mut previous) = (vec![Number::MAX; 2 * leaves], tree.parents.clone());
        for (key, &(from, to)) in keys[leaves..].iter_mut().zip(&edges) {
            *key = std::mem::replace(&mut previous[to], from);
        }
        for node in (1..leaves).rev() {
            keys[node] = keys[2 * node].min(keys[2 * node + 1]);
        }
        let changes = Vec::new();
        Self {
            edges,
            keys,
            changes,
        }
    }

    /// Takes out an edge to each block of a subtree's frontier, unless that one is out already.
    fn take_leaving(&mut self, subtree: Range<Number>, found: &mut dyn FnMut(Number)) {
        self.take_below(1, 0..self.keys.len() / 2, &subtree, found);
    }

    fn take_below(
        &mut self,
        node: usize,
        leaves: Range<usize>,
        subtree: &Range<Number>,
        found: &mut dyn FnMut(Number),
    ) {
        let source = |leaf: usize| self.edges.get(leaf).map_or(Number::MAX, |edge| edge.0);
        if self.keys[node] >= subtree.start
            || source(leaves.start) >= subtree.end
            || source(leaves.end - 1) < subtree.start
        {
            return;
        }
        self.changes.push((node, self.keys[node]));
        self.keys[node] = if leaves.len() == 1 {
            found(self.edges[leaves.start].1);
            Number::MAX
        } else {
            let middle = leaves.start.midpoint(leaves.end);
            self.take_below(2 * node, leaves.start..middle, subtree, found);
            self.take_below(2 * node + 1, middle..leaves.end, subtree, found);
            self.keys[2 * node].min(self.keys[2 * node + 1])
        };
    }

    fn put_back(&mut self) {
        for (node, key) in self.changes.drain(..).rev() {
            self.keys[node] = key;
        }
    }
}
