//! The control-flow graph of a body.

use std::sync::OnceLock;

use super::graph::{Graph, Node};
use crate::{Block, Body};

impl Node for Block {
    #[inline]
    fn number(self) -> u32 {
        self.index() as u32
    }

    #[inline]
    fn from_number(number: u32) -> Self {
        Self::new(number as usize)
    }
}

/// The edges between the placed blocks of a body. A block without a terminator has no successor.
#[derive(Clone, Debug)]
pub struct Cfg {
    pub(super) entry: Option<Block>,
    pub(super) successors: Graph<Block>,
    pub(super) predecessors: Graph<Block>,
    /// Whether an `invoke` or a `callbr` defines a value on an edge.
    pub(super) has_call_edges: bool,
    reverse_post_order: OnceLock<Vec<Block>>,
}

impl Cfg {
    /// Collects the edges of `body`.
    pub fn new(body: &Body) -> Self {
        let len = body.block_slots();
        let mut successors = Graph::with_capacity(len, 2 * len);
        let mut has_call_edges = false;
        for block in (0..len).map(Block::new) {
            match body
                .terminator(block)
                .filter(|_| body.is_block_placed(block))
            {
                Some(terminator) => {
                    has_call_edges |= body.opcode(terminator).is_call();
                    successors.push(body.successors(block).filter(|&to| body.has_block(to)));
                }
                None => successors.push([]),
            }
        }
        Self {
            entry: body.entry_block(),
            predecessors: successors.reversed(),
            successors,
            has_call_edges,
            reverse_post_order: OnceLock::new(),
        }
    }

    /// Where a block can go, once for each edge, in operand order.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        self.successors.of(block.number())
    }

    /// The blocks that can go to `block`, reachable or not, once for each edge, ordered by id.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.predecessors.of(block.number())
    }

    /// The reachable blocks, each before its successors except along a cycle.
    pub fn reverse_post_order(&self) -> &[Block] {
        self.reverse_post_order.get_or_init(|| {
            self.entry.map_or(Vec::new(), |entry| {
                self.successors.reverse_post_order(entry.number())
            })
        })
    }
}
