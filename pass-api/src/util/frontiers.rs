//! A function's dominator tree in numbers, with its dominance frontiers.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Block, Function};

/// A reachable block, numbered so that those it dominates follow it at once. The entry is 0.
pub(super) type Number = usize;

pub(super) struct Tree {
    pub(super) blocks: Vec<Block>,
    numbers: FxHashMap<Block, Number>,
    /// The immediate dominators. The entry is its own.
    pub(super) parents: Vec<Number>,
    /// For each block, the first after it that it does not dominate.
    pub(super) ends: Vec<Number>,
    frontiers: OnceCell<Vec<SmallVec<[Number; 2]>>>,
}

impl Tree {
    pub(super) fn new(function: Function) -> Self {
        let order = function.reverse_post_order();
        let mut numbers: FxHashMap<Block, Number> = order.iter().copied().zip(0..).collect();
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
            frontiers: OnceCell::new(),
        }
    }

    /// `None` for an unreachable block.
    pub(super) fn number(&self, block: Block) -> Option<Number> {
        self.numbers.get(&block).copied()
    }

    /// The blocks where paths from `block` meet others.
    pub(super) fn frontier(&self, block: Number) -> &[Number] {
        let compute = || {
            let mut frontiers = vec![SmallVec::new(); self.blocks.len()];
            for (join, block) in self.blocks.iter().enumerate() {
                for mut from in block
                    .predecessors()
                    .into_iter()
                    .filter_map(|it| self.number(it))
                {
                    while from != self.parents[join] && frontiers[from].last() != Some(&join) {
                        frontiers[from].push(join);
                        from = self.parents[from];
                    }
                }
            }
            frontiers
        };
        &self.frontiers.get_or_init(compute)[block]
    }
}
