//! What the analysis needs to know of a loop's blocks and of what they do.

use std::cell::OnceCell;
use std::rc::Rc;

use super::ScalarEvolution;
use crate::{Block, Flags, Guarantees, Instruction, Loop, Metadata, Opcode};

pub(super) struct Shape {
    lp: Loop,
    blocks: Vec<Block>,
    /// Its only block with a backedge.
    pub(super) latch: Option<Block>,
    /// Its blocks with an edge that leaves it, each after its dominators.
    pub(super) exiting: Vec<Block>,
    effects: OnceCell<Effects>,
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
        let blocks = lp.blocks();
        let mut latches = lp.latches();
        latches.dedup();
        let leaves = |block: &Block| block.successors().into_iter().any(|to| !lp.has_block(to));
        Shape {
            lp,
            latch: latches.first().copied().filter(|_| latches.len() == 1),
            exiting: blocks.iter().copied().filter(leaves).collect(),
            blocks,
            effects: OnceCell::new(),
        }
    }

    fn effects(&self) -> Effects {
        *self.effects.get_or_init(|| {
            let mut effects = Effects {
                continues: true,
                is_silent: true,
            };
            for instruction in self.blocks.iter().flat_map(|block| block.instructions()) {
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
        let options = self
            .latch
            .and_then(|latch| latch.terminator()?.attachment("llvm.loop"));
        let attributes = self.lp.header().function().attributes();
        let must_progress = attributes.has("mustprogress")
            || options.is_some_and(|options| options.operands().iter().any(is_mark));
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
        if shape.exiting.len() != 1 || !shape.effects().continues {
            return false;
        }
        shape.blocks.iter().all(|&block| {
            let inner = block.innermost_loop().filter(|&inner| inner != lp);
            let inner = inner.filter(|inner| inner.header() == block);
            !block.is_in_irreducible_cycle()
                && inner.is_none_or(|inner| {
                    self.counts(inner).max.is_some() || self.shape(inner).must_end()
                })
        })
    }
}
