//! Dominance and post-dominance.

use std::sync::OnceLock;

use super::Cfg;
use super::graph::{self, Dominators, Graph, Node};
use crate::schema::Feature;
use crate::{Block, Body, Inst, Opcode, Tables, Use, Value};

/// Which blocks lie on every path from the entry to which. Tests take constant time.
///
/// As in LLVM, everything dominates an unreachable block, which itself dominates no reachable one.
#[derive(Clone, Debug)]
pub struct DominatorTree {
    pub(super) tree: Dominators,
    children: OnceLock<Graph<Block>>,
    /// For each block, whether exactly one edge enters it from outside what it dominates. It is
    /// empty if no value is defined on an edge.
    has_one_way_in: Vec<bool>,
}

impl DominatorTree {
    /// Computes the tree.
    pub fn new(cfg: &Cfg) -> Self {
        let tree = cfg.entry.map_or_else(Dominators::default, |entry| {
            Dominators::new(&cfg.successors, &cfg.predecessors, entry.number())
        });
        let mut this = Self {
            tree,
            children: OnceLock::new(),
            has_one_way_in: Vec::new(),
        };
        if cfg.has_call_edges {
            let ways_in = |block| {
                cfg.predecessors(block)
                    .iter()
                    .filter(|&&from| !this.dominates(block, from))
                    .count()
            };
            this.has_one_way_in = (0..cfg.successors.len())
                .map(|index| ways_in(Block::new(index)) == 1)
                .collect();
        }
        this
    }

    /// Whether a path leads from the entry to `block`.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.tree.is_reachable(block.number())
    }

    /// Whether every path from the entry to `block` passes `dominator`. A block dominates itself.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.tree.dominates(dominator.number(), block.number()) || !self.is_reachable(block)
    }

    /// Like [`dominates`](Self::dominates), but false if either block is unreachable.
    #[inline]
    pub(crate) fn dominates_reachable(&self, dominator: Block, block: Block) -> bool {
        self.tree.dominates(dominator.number(), block.number())
    }

    /// The parent in the tree. The entry and unreachable blocks have none.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        self.tree.parent(block.number()).map(Block::from_number)
    }

    /// The blocks whose immediate dominator is `block`, ordered by id.
    pub fn children(&self, block: Block) -> &[Block] {
        self.children
            .get_or_init(|| self.tree.children())
            .of(block.number())
    }

    /// The deepest block that dominates both, if both are reachable. This walks up from `a`.
    pub fn common_dominator(&self, a: Block, b: Block) -> Option<Block> {
        self.tree
            .common_dominator(a.number(), b.number())
            .map(Block::from_number)
    }

    /// Whether `value` is available just before `inst`, so never if it is `inst` in reachable
    /// code. An unplaced instruction neither dominates nor is dominated.
    #[inline]
    pub fn dominates_inst(&self, tables: &Tables, body: &Body, value: Value, inst: Inst) -> bool {
        let Some(definition) = value.as_inst() else {
            return true;
        };
        match (body.inst_block(definition), body.inst_block(inst)) {
            (Some(from), Some(to)) if from == to => {
                body.comes_before(definition, inst) || !self.is_reachable(to)
            }
            (Some(from), Some(to)) => self.reaches_block(tables, body, definition, from, to),
            _ => false,
        }
    }

    /// Whether `value` may be the operand `used`. A phi uses its value on the incoming edge.
    #[inline]
    pub fn dominates_use(&self, tables: &Tables, body: &Body, value: Value, used: Use) -> bool {
        let Some(definition) = value.as_inst() else {
            return true;
        };
        if body.opcode(used.user) != Opcode::Phi {
            return self.dominates_inst(tables, body, value, used.user);
        }
        let incoming = body
            .operands(used.user)
            .get(used.index | 1)
            .and_then(|block| block.as_block());
        let (Some(from), Some(incoming)) = (body.inst_block(definition), incoming) else {
            return false;
        };
        match defining_edge(tables, body, definition, from) {
            Some(destination) if from == incoming => {
                body.inst_block(used.user) == Some(destination) || !self.is_reachable(from)
            }
            _ => self.reaches_block(tables, body, definition, from, incoming),
        }
    }

    /// Whether `definition`, which is in `from`, has been computed on every path to the end of `to`.
    #[inline]
    fn reaches_block(
        &self,
        tables: &Tables,
        body: &Body,
        definition: Inst,
        from: Block,
        to: Block,
    ) -> bool {
        let Some(destination) = defining_edge(tables, body, definition, from) else {
            return self.dominates(from, to);
        };
        let is_only_way_in = self.has_one_way_in.get(destination.index()) == Some(&true)
            && !self.dominates(destination, from);
        !self.is_reachable(to) || (is_only_way_in && self.dominates(destination, to))
    }
}

/// The one successor of `block` on the way to which `inst` has a result, if there is just one.
#[inline]
fn defining_edge(tables: &Tables, body: &Body, inst: Inst, block: Block) -> Option<Block> {
    match body.opcode(inst) {
        Opcode::Invoke => body.successors(block).next(),
        // From LLVM 17, the outputs of a `callbr` are there on every edge.
        Opcode::CallBr if !tables.dialect.some_read(Feature::CallBrResultEverywhere) => {
            body.successors(block).next()
        }
        _ => None,
    }
}

/// Which blocks lie on every path from which to an end of the function.
///
/// An end is a block without successors, or the last block of a cycle that cannot be left. So
/// every block is in the tree, whose root is an imagined block behind all ends.
#[derive(Clone, Debug)]
pub struct PostDominatorTree {
    tree: Dominators,
    children: OnceLock<Graph<Block>>,
    exit: u32,
}

impl PostDominatorTree {
    /// Computes the tree.
    pub fn new(cfg: &Cfg) -> Self {
        Self {
            tree: graph::post_dominators(&cfg.successors),
            children: OnceLock::new(),
            exit: cfg.successors.len() as u32,
        }
    }

    /// Whether every path from `block` to an end passes `post_dominator`, which may be `block`.
    pub fn post_dominates(&self, post_dominator: Block, block: Block) -> bool {
        post_dominator == block
            || (post_dominator.number() != self.exit
                && self.tree.dominates(post_dominator.number(), block.number()))
    }

    /// The parent in the tree, unless that is the imagined root.
    pub fn immediate_post_dominator(&self, block: Block) -> Option<Block> {
        self.tree
            .parent(block.number())
            .filter(|&parent| parent != self.exit)
            .map(Block::from_number)
    }

    /// The blocks whose immediate post-dominator is `block`, ordered by id.
    pub fn children(&self, block: Block) -> &[Block] {
        if block.number() == self.exit {
            return &[];
        }
        self.children
            .get_or_init(|| self.tree.children())
            .of(block.number())
    }
}
