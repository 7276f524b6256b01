//! Analyses of control flow, computed on demand and kept until a body's edges change.

use std::cell::OnceCell;

use passmill_ir::analysis::{Cfg, DominatorTree, Loop, Loops, PostDominatorTree};
use passmill_ir::{Block, Body, Symbol};
use rustc_hash::FxHashMap;

/// The analyses of some functions.
#[derive(Default)]
pub(crate) struct Cache {
    /// Those that were last asked for. A function pass has no others.
    recent: Option<(Symbol, Box<Analyses>)>,
    others: FxHashMap<Symbol, Box<Analyses>>,
}

impl Cache {
    /// The analyses of a body as it is now.
    #[inline]
    pub(crate) fn of(&mut self, body: &Body) -> &mut Analyses {
        let is_current = |(function, analyses): &(Symbol, Box<Analyses>)| {
            *function == body.function() && analyses.cfg_edits == body.cfg_edit_count()
        };
        if !self.recent.as_ref().is_some_and(is_current) {
            let kept = self.take(body.function()).recent.filter(is_current);
            let new = kept.unwrap_or_else(|| (body.function(), Box::new(Analyses::new(body))));
            self.others.extend(self.recent.replace(new));
        }
        &mut self.recent.as_mut().expect("it has just been set").1
    }

    /// Moves those of one function to a cache of their own.
    pub(crate) fn take(&mut self, function: Symbol) -> Self {
        let recent = self.recent.take_if(|recent| recent.0 == function);
        Self {
            recent: recent.or_else(|| self.others.remove_entry(&function)),
            others: FxHashMap::default(),
        }
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        let all = other.others.into_iter().chain(other.recent);
        self.others
            .extend(self.recent.take().into_iter().chain(all));
    }

    pub(crate) fn clear(&mut self) {
        *self = Self::default();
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
    ranks: OnceCell<Vec<u32>>,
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

    #[inline]
    pub(crate) fn dominators(&self) -> &DominatorTree {
        self.dominators
            .get_or_init(|| DominatorTree::new(&self.cfg))
    }

    pub(crate) fn post_dominators(&self) -> &PostDominatorTree {
        self.post_dominators
            .get_or_init(|| PostDominatorTree::new(&self.cfg))
    }

    #[inline]
    pub(crate) fn loops(&self) -> &Loops {
        self.loops
            .get_or_init(|| Loops::new(&self.cfg, self.dominators()))
    }

    pub(crate) fn loop_of_header(&self, header: Block) -> Option<Loop> {
        self.loops()
            .innermost(header)
            .filter(|&found| self.loops().header(found) == header)
    }

    /// Whether `header` is that of a loop which has `block`.
    pub(crate) fn loop_contains(&self, header: Block, block: Block) -> bool {
        (self.loop_of_header(header)).is_some_and(|found| self.loops().contains(found, block))
    }

    /// The blocks of a loop and of those inside it, each after its dominators.
    pub(crate) fn loop_blocks(&self, the_loop: Loop) -> Vec<Block> {
        let ranks = self.ranks.get_or_init(|| {
            let order = self.cfg.reverse_post_order();
            let mut ranks = vec![0; order.iter().map(|it| it.index() + 1).max().unwrap_or(0)];
            (order.iter().zip(0..)).for_each(|(block, rank)| ranks[block.index()] = rank);
            ranks
        });
        let mut blocks = self.loops().blocks(the_loop).to_vec();
        blocks.sort_unstable_by_key(|block| ranks[block.index()]);
        blocks
    }
}
