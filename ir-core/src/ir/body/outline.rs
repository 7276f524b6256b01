//! A byte for each instruction of a body that is still as it was read.
//!
//! Most passes start by listing the instructions and asking each for its opcode, and find nothing
//! to do in most functions. Fetching every 64-byte record for that is half of their time.

use super::Body;
use crate::{Inst, Opcode, Tables};

#[derive(Clone, Default)]
pub(super) struct Outline {
    /// By instruction. `None` stands for one that is unplaced, or may be a debug marker.
    opcodes: Vec<Option<Opcode>>,
    /// The edit count at which this was true.
    edits: u64,
}

impl Body {
    /// Notes the opcodes of a body whose instructions were made in the order of their places, debug
    /// records aside.
    pub(crate) fn make_outline(&mut self) {
        let is_real = |&inst: &Inst| !self.opcode(inst).is_debug_record();
        debug_assert!(self.insts().filter(is_real).map(Inst::index).is_sorted());
        let opcode = |inst| {
            let is_plain = self.inst_block(inst).is_some() && !self.may_be_debug_marker(inst);
            is_plain.then(|| self.opcode(inst))
        };
        self.outline = Outline {
            opcodes: (0..self.insts.len()).map(Inst::new).map(opcode).collect(),
            edits: self.edits,
        };
    }

    /// The outline, which is empty once the body has been edited.
    #[inline]
    fn outline(&self) -> &[Option<Opcode>] {
        match self.outline.edits == self.edits {
            true => &self.outline.opcodes,
            false => &[],
        }
    }

    /// The opcode of the instruction with this index, if there is one and it is placed.
    #[inline]
    pub fn placed_opcode(&self, index: usize) -> Option<Opcode> {
        self.outline().get(index).copied().flatten().or_else(|| {
            let inst = self.inst_from_index(index)?;
            self.inst_block(inst).map(|_| self.opcode(inst))
        })
    }

    /// The instructions of all placed blocks in order, without debug markers.
    pub fn real_insts(&self, tables: &Tables) -> Vec<Inst> {
        let is_real = |&inst: &Inst| !self.is_debug_marker(tables, inst);
        let is_placed = |&inst: &Inst| self.inst_block(inst).is_some();
        let slots = (0..self.insts.len()).map(Inst::new);
        let mut insts = Vec::new();
        if let outline @ [_, ..] = self.outline() {
            insts.reserve(outline.len());
            insts.extend(slots.filter(|inst| {
                outline[inst.index()].is_some() || is_placed(inst) && is_real(inst)
            }));
        } else {
            // Counting also fetches the records many at a time. Following links waits for each.
            insts.reserve(slots.filter(is_placed).count());
            (self.insts().filter(is_real)).for_each(|inst| insts.push(inst));
        }
        insts
    }
}
