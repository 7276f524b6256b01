//! What the analysis needs to know of a loop's blocks and of what they do.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{MAX_LOOP_DEPTH, ScalarEvolution};
use crate::{Block, Flags, Guarantees, Instruction, Loop, Metadata, Opcode};

/// A loop with more loops inside it is not proved to run to its exit.
const MAX_INNER_LOOPS: usize = 32;

/// Each part is found when it is first needed.
pub(super) struct Shape {
    lp: Loop,
    /// Its [`Loop::latch_dominator`].
    pub(super) last: Block,
    blocks: OnceCell<Vec<Block>>,
    exiting: OnceCell<Vec<Block>>,
    inner_loops: OnceCell<Option<Vec<Loop>>>,
    effects: OnceCell<Effects>,
    must_progress: OnceCell<bool>,
}

#[derive(Clone, Copy)]
struct Effects {
    /// No instruction unwinds, ends the program or runs for ever.
    continues: bool,
    /// Nothing that it does can be seen from outside while it runs.
    is_silent: bool,
}

impl Shape {
    fn new(lp: Loop) -> Shape {
        Shape {
            lp,
            last: lp.latch_dominator(),
            blocks: OnceCell::new(),
            exiting: OnceCell::new(),
            inner_loops: OnceCell::new(),
            effects: OnceCell::new(),
            must_progress: OnceCell::new(),
        }
    }

    fn blocks(&self) -> &[Block] {
        self.blocks.get_or_init(|| self.lp.blocks())
    }

    /// Its blocks with an edge that leaves it, each after its dominators. A loop that is too deep
    /// is not looked into.
    pub(super) fn exiting(&self) -> Option<&[Block]> {
        let lp = self.lp;
        let find = || {
            let leaves = |from: &Block| from.successors().into_iter().any(|to| !lp.has_block(to));
            self.blocks().iter().copied().filter(leaves).collect()
        };
        (lp.depth() <= MAX_LOOP_DEPTH).then(|| &self.exiting.get_or_init(find)[..])
    }

    /// The loops inside it at any depth, if they are few and there is no other cycle.
    fn inner_loops(&self) -> Option<&[Loop]> {
        let find = || {
            let mut loops = Vec::new();
            for &block in self.blocks() {
                let inner = block.innermost_loop().filter(|&inner| inner != self.lp);
                loops.extend(inner.filter(|inner| inner.header() == block));
                if block.is_in_irreducible_cycle() || loops.len() > MAX_INNER_LOOPS {
                    return None;
                }
            }
            Some(loops)
        };
        self.inner_loops.get_or_init(find).as_deref()
    }

    fn effects(&self) -> Effects {
        *self.effects.get_or_init(|| {
            let mut effects = Effects {
                continues: true,
                is_silent: true,
            };
            for instruction in self.blocks().iter().flat_map(|block| block.instructions()) {
                if matches!(instruction.opcode(), Opcode::BR | Opcode::SWITCH) {
                    continue;
                }
                let guarantees = instruction.guarantees();
                if !guarantees.contains(Guarantees::CONTINUES) {
                    effects.continues = false;
                    break;
                }
                effects.is_silent &=
                    guarantees.contains(Guarantees::NO_WRITE) || is_plain_store(instruction);
            }
            effects
        })
    }

    /// Whether behaviour is undefined unless it comes to an end.
    pub(super) fn must_end(&self) -> bool {
        let is_mark = |option: &Metadata| {
            let name = option
                .as_node()
                .and_then(|node| node.operands().into_iter().next());
            name.is_some_and(|name| name == Metadata::string("llvm.loop.mustprogress"))
        };
        let is_marked = |latch: Block| {
            let options = latch
                .terminator()
                .and_then(|end| end.attachment("llvm.loop"));
            options.is_some_and(|options| options.operands().iter().any(is_mark))
        };
        let must_progress = *self.must_progress.get_or_init(|| {
            self.lp.header().function().attributes().has("mustprogress")
                || self.lp.latches().into_iter().all(is_marked)
        });
        must_progress && self.effects().continues && self.effects().is_silent
    }
}

fn is_plain_store(instruction: Instruction) -> bool {
    instruction.opcode() == Opcode::STORE
        && !instruction.flags().contains(Flags::VOLATILE)
        && instruction.ordering().is_none()
}

impl ScalarEvolution {
    pub(super) fn shape(&mut self, lp: Loop) -> Rc<Shape> {
        let entry = self.shapes.entry(lp);
        entry.or_insert_with(|| Rc::new(Shape::new(lp))).clone()
    }

    /// Whether nothing stops `lp` but its one exiting block: no other exit, no call that may not
    /// return, and no inner cycle that may go on for ever.
    pub fn runs_to_its_exit(&mut self, lp: Loop) -> bool {
        let shape = self.shape(lp);
        let ends = |&inner: &Loop| {
            self.counts(inner).max.is_some()
                || inner.depth() <= MAX_LOOP_DEPTH && self.shape(inner).must_end()
        };
        matches!(shape.exiting(), Some([_]))
            && shape.effects().continues
            && (shape.inner_loops()).is_some_and(|loops| loops.iter().all(ends))
    }
}
