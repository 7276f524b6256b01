//! The order of blocks, and of the instructions in each.

use std::iter::successors;

use super::names::Name;
use super::{ABSENT, BlockRecord, BlockState, Body, ERASED, Use};
use crate::{Block, Inst, Tables};

/// The gap between the sequence numbers of instructions that are appended.
pub(super) const STRIDE: u32 = 1 << 4;

/// A place for an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertPoint {
    /// In front of a placed instruction.
    Before(Inst),
    /// Behind a placed instruction.
    After(Inst),
    /// At the start of a block.
    Start(Block),
    /// At the end of a block.
    End(Block),
}

/// Walking the layout.
impl Body {
    /// The first block.
    #[inline]
    pub fn entry_block(&self) -> Option<Block> {
        self.first_block
    }

    /// The last block.
    pub fn last_block(&self) -> Option<Block> {
        self.last_block
    }

    /// The block behind this one.
    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block.index()].next
    }

    /// The block in front of this one.
    pub fn prev_block(&self, block: Block) -> Option<Block> {
        self.blocks[block.index()].prev
    }

    /// The placed blocks, in order.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = Block> + Clone + '_ {
        successors(self.first_block, |&block| self.next_block(block))
    }

    /// Whether a block has a place in the function.
    #[inline]
    pub fn is_block_placed(&self, block: Block) -> bool {
        self.blocks[block.index()].state == BlockState::Placed
    }

    /// Whether `block`, which may be another body's, names a placed block of this one.
    #[inline]
    pub fn has_block(&self, block: Block) -> bool {
        block.index() < self.blocks.len() && self.is_block_placed(block)
    }

    /// The first instruction of a block.
    #[inline]
    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block.index()].first
    }

    /// The last instruction of a block.
    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block.index()].last
    }

    /// The instruction behind this one in its block.
    #[inline]
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst.index()].next
    }

    /// The instruction in front of this one in its block.
    #[inline]
    pub fn prev_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst.index()].prev
    }

    /// The instructions of a block in order, debug records among them.
    #[inline]
    pub fn block_insts(&self, block: Block) -> impl Iterator<Item = Inst> + Clone + '_ {
        successors(self.first_inst(block), |&inst| self.next_inst(inst))
    }

    /// The instructions of all placed blocks, in order.
    #[inline]
    pub fn insts(&self) -> impl Iterator<Item = Inst> + Clone + '_ {
        self.blocks().flat_map(|block| self.block_insts(block))
    }

    /// The block that an instruction is in, if it is placed.
    #[inline]
    pub fn inst_block(&self, inst: Inst) -> Option<Block> {
        self.insts[inst.index()].block
    }

    /// Whether `first` is strictly in front of `second`, which must be in the same block.
    #[inline]
    pub fn comes_before(&self, first: Inst, second: Inst) -> bool {
        self.insts[first.index()].sequence < self.insts[second.index()].sequence
    }
}

/// Placing instructions.
impl Body {
    /// Puts an instruction at `point`, taking it from where it was.
    ///
    /// # Panics
    /// If it is erased, or `point` is beside an unplaced instruction.
    pub fn insert_inst(&mut self, inst: Inst, point: InsertPoint) {
        if matches!(point, InsertPoint::Before(other) | InsertPoint::After(other) if other == inst)
        {
            return;
        }
        assert!(
            !self.is_erased(inst),
            "an erased instruction cannot be placed"
        );
        self.detach_inst(inst);
        let block_of = |other: Inst| self.inst_block(other).expect("a placed instruction");
        let (block, prev, next) = match point {
            InsertPoint::Before(next) => (block_of(next), self.prev_inst(next), Some(next)),
            InsertPoint::After(prev) => (block_of(prev), Some(prev), self.next_inst(prev)),
            InsertPoint::Start(block) => (block, None, self.first_inst(block)),
            InsertPoint::End(block) => (block, self.last_inst(block), None),
        };
        self.link_inst(inst, block, prev, next);
    }

    /// Puts an unplaced instruction at the end of a block.
    #[inline]
    pub fn append_inst(&mut self, block: Block, inst: Inst) {
        debug_assert!(self.inst_block(inst).is_none() && !self.is_erased(inst));
        self.link_inst(inst, block, self.last_inst(block), None);
    }

    /// Takes an instruction out of its block. It keeps its operands and its users.
    pub fn detach_inst(&mut self, inst: Inst) {
        let record = &mut self.insts[inst.index()];
        let Some(block) = record.block.take() else {
            return;
        };
        let (prev, next) = (record.prev.take(), record.next.take());
        self.join_insts(block, prev, next);
        self.note_edit(next.is_none() || self.opcode(inst).is_terminator());
    }

    #[inline]
    fn join_insts(&mut self, block: Block, first: Option<Inst>, second: Option<Inst>) {
        match first {
            Some(first) => self.insts[first.index()].next = second,
            None => self.blocks[block.index()].first = second,
        }
        match second {
            Some(second) => self.insts[second.index()].prev = first,
            None => self.blocks[block.index()].last = first,
        }
    }

    #[inline(always)]
    fn link_inst(&mut self, inst: Inst, block: Block, prev: Option<Inst>, next: Option<Inst>) {
        self.note_edit(next.is_none() || self.opcode(inst).is_terminator());
        self.join_insts(block, prev, Some(inst));
        self.join_insts(block, Some(inst), next);
        let low = prev.map_or(0, |prev| self.insts[prev.index()].sequence);
        let high = next.map_or(ERASED, |next| self.insts[next.index()].sequence);
        let step = ((high - low) / 2).min(STRIDE);
        let record = &mut self.insts[inst.index()];
        (record.block, record.sequence) = (Some(block), low + step);
        if step == 0 {
            self.renumber_around(inst);
        }
    }

    /// Spreads out the smallest aligned range of numbers around `inst` that is sparse enough.
    ///
    /// A larger range has to be sparser, which makes an insertion cost a logarithmic number of
    /// steps on average (the list labelling of Bender and others, 2002).
    #[cold]
    fn renumber_around(&mut self, inst: Inst) {
        let sequence = |body: &Self, inst: Inst| u64::from(body.insts[inst.index()].sequence);
        let (mut first, mut last, mut count) = (inst, inst, 1);
        for bits in 2..=32 {
            let start = sequence(self, inst) >> bits << bits;
            let end = (start + (1 << bits)).min(ERASED.into());
            while let Some(prev) = self
                .prev_inst(first)
                .filter(|&prev| sequence(self, prev) >= start)
            {
                (first, count) = (prev, count + 1);
            }
            while let Some(next) = self
                .next_inst(last)
                .filter(|&next| sequence(self, next) < end)
            {
                (last, count) = (next, count + 1);
            }
            if bits == 32 || (count + 1) as f64 <= 1.6_f64.powi(bits) {
                let gap = (end - start) / (count + 1);
                for position in 1..=count {
                    self.insts[first.index()].sequence = (start + position * gap) as u32;
                    first = self.next_inst(first).unwrap_or(first);
                }
                return;
            }
        }
    }
}

/// Placing blocks.
impl Body {
    /// Makes an empty, unplaced block.
    pub fn create_block(&mut self) -> Block {
        self.note_edit(true);
        self.blocks.push(BlockRecord {
            first: None,
            last: None,
            prev: None,
            next: None,
            name: Name::NONE,
            offset: ABSENT,
            state: BlockState::Unplaced,
        });
        Block::new(self.blocks.len() - 1)
    }

    /// Puts a block in front of the placed block `before`, or last, taking it from where it was.
    pub fn insert_block(&mut self, block: Block, before: Option<Block>) {
        if before == Some(block) {
            return;
        }
        assert!(!self.is_erased(block), "an erased block cannot be placed");
        assert!(
            before.is_none_or(|before| self.is_block_placed(before)),
            "a placed block"
        );
        self.detach_block(block);
        let prev = before.map_or(self.last_block, |before| self.prev_block(before));
        self.join_blocks(prev, Some(block));
        self.join_blocks(Some(block), before);
        self.blocks[block.index()].state = BlockState::Placed;
    }

    /// Takes a block out of the function. It keeps its instructions and its users.
    pub fn detach_block(&mut self, block: Block) {
        let record = &mut self.blocks[block.index()];
        if record.state == BlockState::Placed {
            record.state = BlockState::Unplaced;
            let (prev, next) = (record.prev.take(), record.next.take());
            self.join_blocks(prev, next);
        }
    }

    /// Erases a block and its instructions. A use of either that is left, in a phi too, makes
    /// the body invalid.
    pub fn erase_block(&mut self, tables: &Tables, block: Block) {
        while let Some(inst) = self.last_inst(block) {
            self.erase_inst(tables, inst);
        }
        self.detach_block(block);
        self.set_name(block, b"");
        self.blocks[block.index()].state = BlockState::Erased;
    }

    /// Moves `inst` and all behind it to a new block, which is placed behind the old one and
    /// takes its place in the successors' phis. The old block is left without a terminator.
    pub fn split_block(&mut self, inst: Inst) -> Block {
        let old = self.inst_block(inst).expect("a placed instruction");
        let new = self.create_block();
        self.insert_block(new, self.next_block(old));
        let mut moving = Some(inst);
        while let Some(inst) = moving {
            moving = self.next_inst(inst);
            self.insert_inst(inst, InsertPoint::End(new));
        }
        for entry in self.entries_behind(new, old) {
            self.set_operand(entry.user, entry.index, new.into());
        }
        new
    }

    /// The uses of `old` by the phis in the successors of `new`.
    fn entries_behind(&self, new: Block, old: Block) -> Vec<Use> {
        let successors: rustc_hash::FxHashSet<Block> = self.successors(new).collect();
        let is_phi = |inst: &Inst| self.opcode(*inst) == crate::Opcode::Phi;
        let phis = (successors.iter()).flat_map(|&it| self.block_insts(it).take_while(is_phi));
        let operand_count = phis.clone().map(|phi| self.operands(phi).len()).sum();
        // A pad can have many edges, and a phi many entries. The shorter list is searched.
        if self.uses(old).nth(operand_count).is_none() {
            let is_next = |user| {
                self.inst_block(user)
                    .is_some_and(|it| successors.contains(&it))
            };
            (self
                .uses(old)
                .filter(|it| is_phi(&it.user) && is_next(it.user)))
            .collect()
        } else {
            let all = phis.flat_map(|user| {
                (0..self.operands(user).len()).map(move |index| Use { user, index })
            });
            (all.filter(|it| self.operands(it.user)[it.index] == old.into())).collect()
        }
    }

    fn join_blocks(&mut self, first: Option<Block>, second: Option<Block>) {
        self.note_edit(true);
        match first {
            Some(first) => self.blocks[first.index()].next = second,
            None => self.first_block = second,
        }
        match second {
            Some(second) => self.blocks[second.index()].prev = first,
            None => self.last_block = first,
        }
    }
}
