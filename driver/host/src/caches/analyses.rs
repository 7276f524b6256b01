//! Analyses of control flow, computed on demand and kept until a body's edges change.

use std::cell::OnceCell;

use passmill_ir::analysis::{Cfg, DominatorTree, Loop, Loops, PostDominatorTree};
use passmill_ir::{Block, Body, Symbol};
use rustc_hash::FxHashMap;

/// The analyses of some functions.
#[derive(Default)]
pub(crate) struct Cache(FxHashMap<Symbol, Box<Analyses>>);

impl Cache {
    /// The analyses of a body as it is now.
    pub(crate) fn of(&mut self, body: &Body) -> &mut Analyses {
        let entry = self.0.entry(body.function());
        let analyses = entry.or_insert_with(|| Box::new(Analyses::new(body)));
        if analyses.cfg_edits != body.cfg_edit_count() {
            **analyses = Analyses::new(body);
        }
        analyses
    }

    /// Moves those of one function to a cache of their own.
    pub(crate) fn take(&mut self, function: Symbol) -> Self {
        Self(self.0.remove_entry(&function).into_iter().collect())
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

/// The analyses of one body.
pub(crate) struct Analyses {
    /// The body's count when `cfg` was made.
    cfg_edits: u64,
    cfg: Cfg,
    dominators: OnceCell<DominatorTree>,
    post_dominators: OnceCell<PostDominatorTree>,
    loops: OnceCell<Loops>,
    /// Each reachable block's position in reverse post-order.
    ranks: OnceCell<FxHashMap<Block, usize>>,
}

impl Analyses {
    fn new(body: &Body) -> Self {
        Self {
            cfg_edits: body.cfg_edit_count(),
            cfg: Cfg::new(body),
            dominators: OnceCell::new(),
            post_dominators: OnceCell::new(),
            loops: OnceCell::new(),
            ranks: OnceCell::new(),
        }
    }

    pub(crate) fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    pub(crate) fn dominators(&self) -> &DominatorTree {
        self.dominators
            .get_or_init(|| DominatorTree::new(&self.cfg))
    }

    pub(crate) fn post_dominators(&self) -> &PostDominatorTree {
        self.post_dominators
            .get_or_init(|| PostDominatorTree::new(&self.cfg))
    }

    pub(crate) fn loops(&self) -> &Loops {
        self.loops
            .get_or_init(|| Loops::new(&self.cfg, self.dominators()))
    }

    pub(crate) fn loop_of_header(&self, header: Block) -> Option<Loop> {
        self.loops()
            .innermost(header)
            .filter(|&found| self.loops().header(found) == header)
    }

    /// The blocks of a loop and of those inside it, each after its dominators.
    pub(crate) fn loop_blocks(&self, the_loop: Loop) -> Vec<Block> {
        let ranks = self.ranks.get_or_init(|| {
            self.cfg
                .reverse_post_order()
                .iter()
                .copied()
                .zip(0..)
                .collect()
        });
        let mut blocks = self.loops().blocks(the_loop).to_vec();
        blocks.sort_by_key(|block| ranks.get(block));
        blocks
    }
}
