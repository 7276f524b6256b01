//! Natural loops.

use super::graph::{Graph, LoopData, LoopForest, Node};
use super::{Cfg, DominatorTree};
use crate::Block;

/// A natural loop of one [`Loops`]: a header, and the blocks that it dominates and that lead back
/// to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loop(u32);

impl Loop {
    /// The position in [`Loops::all`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The natural loops among the reachable blocks of a body.
#[derive(Clone, Debug)]
pub struct Loops {
    forest: LoopForest,
    /// The blocks whose innermost loop each loop is. Those of a nest are next to each other.
    own_blocks: Graph<Block>,
}

impl Loops {
    /// Finds the loops.
    pub fn new(cfg: &Cfg, dominators: &DominatorTree) -> Self {
        let order = cfg.reverse_post_order();
        let forest = LoopForest::new(&cfg.successors, &cfg.predecessors, &dominators.tree, order);
        let members = order
            .iter()
            .filter_map(|&block| Some((forest.innermost(block.number())?, block)));
        Self {
            own_blocks: Graph::from_edges(forest.loops.len(), members),
            forest,
        }
    }

    /// Every loop, each followed by those inside it.
    pub fn all(&self) -> impl ExactSizeIterator<Item = Loop> + DoubleEndedIterator + use<> {
        (0..self.forest.loops.len() as u32).map(Loop)
    }

    /// The loops directly inside `parent`, or the outermost ones.
    pub fn children(&self, parent: Option<Loop>) -> impl Iterator<Item = Loop> + '_ {
        let (first, end) = match parent {
            Some(parent) => (parent.0 + 1, self.data(parent).nest.end),
            None => (0, self.forest.loops.len() as u32),
        };
        let within = move |number| (number < end).then_some(Loop(number));
        std::iter::successors(within(first), move |&child| {
            within(self.data(child).nest.end)
        })
    }

    /// The innermost loop that a block is in.
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.forest.innermost(block.number()).map(Loop)
    }

    /// The only block through which a loop is entered.
    pub fn header(&self, the_loop: Loop) -> Block {
        Block::from_number(self.data(the_loop).header)
    }

    /// The loop directly around this one.
    pub fn parent(&self, the_loop: Loop) -> Option<Loop> {
        self.data(the_loop).parent.map(Loop)
    }

    /// 1 for an outermost loop, 2 for one inside it, and so on.
    pub fn depth(&self, the_loop: Loop) -> u32 {
        self.data(the_loop).depth
    }

    /// A loop's own blocks in reverse post-order, so the header first, and then those of the
    /// loops inside it.
    pub fn blocks(&self, the_loop: Loop) -> &[Block] {
        self.own_blocks.of_all(self.data(the_loop).nest.clone())
    }

    /// Whether a block is in the loop or in one inside it, in constant time.
    pub fn contains(&self, the_loop: Loop, block: Block) -> bool {
        self.forest.contains(the_loop.0, block.number())
    }

    /// Whether a block is on a cycle with several entries, or in a loop that is. Such a block
    /// can run more often than the loops around it account for.
    pub fn is_in_irreducible_cycle(&self, block: Block) -> bool {
        self.forest.is_irreducible(block.number())
    }

    fn data(&self, the_loop: Loop) -> &LoopData {
        &self.forest.loops[the_loop.index()]
    }
}
