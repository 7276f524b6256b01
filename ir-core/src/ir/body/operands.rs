//! Reading and editing operands.

use std::ops::Range;

use super::Body;
use crate::{Inst, Value};

impl Body {
    /// The operands of an instruction, in the order that its [`Opcode`](crate::Opcode) states.
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        &self.pool[self.slots(inst)]
    }

    /// Replaces one operand.
    pub fn set_operand(&mut self, inst: Inst, index: usize, value: Value) {
        let old = self.operands(inst)[index];
        if old == value {
            return;
        }
        let is_edge = old.as_block().is_some() || value.as_block().is_some();
        self.note_edit(is_edge && self.opcode(inst).is_terminator());
        let slot = self.slots(inst).start + index;
        self.pool[slot] = value;
        if let Some(lists) = self.use_lists.get_mut() {
            lists.unlink(slot, old);
            lists.link(slot, value, inst);
        }
    }

    /// Replaces all the operands.
    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        self.splice_operands(inst, 0..self.operands(inst).len(), operands);
    }

    /// Appends operands, such as a phi's entry or a switch's case, in amortised constant time.
    pub fn push_operands(&mut self, inst: Inst, operands: &[Value]) {
        let len = self.operands(inst).len();
        self.splice_operands(inst, len..len, operands);
    }

    /// Replaces a range of the operands by any number of others.
    pub fn splice_operands(&mut self, inst: Inst, range: Range<usize>, operands: &[Value]) {
        self.note_edit(self.opcode(inst).is_terminator());
        let tail = self.operands(inst)[range.end..].to_vec();
        self.truncate_operands(inst, range.start);
        self.extend_operands(inst, operands);
        self.extend_operands(inst, &tail);
    }

    #[inline]
    pub(super) fn slots(&self, inst: Inst) -> Range<usize> {
        let record = &self.insts[inst.index()];
        let start = record.first_operand as usize;
        start..start + record.operand_count as usize
    }

    /// The whole pool, in which the reader resolves forward references.
    pub(crate) fn all_operands_mut(&mut self) -> &mut [Value] {
        debug_assert!(self.use_lists.get().is_none());
        &mut self.pool
    }

    pub(super) fn truncate_operands(&mut self, inst: Inst, len: usize) {
        for slot in self.slots(inst).skip(len) {
            let old = std::mem::replace(&mut self.pool[slot], Value::VACANT);
            if let Some(lists) = self.use_lists.get_mut() {
                lists.unlink(slot, old);
            }
        }
        self.insts[inst.index()].operand_count = len as u32;
    }

    /// Grows into vacant slots if they follow, and else moves to the end of the pool with as
    /// much room again.
    fn extend_operands(&mut self, inst: Inst, operands: &[Value]) {
        let slots = self.slots(inst);
        let room = self.pool.get(slots.end..slots.end + operands.len());
        if room.is_some_and(|room| room.iter().all(|&slot| slot == Value::VACANT)) {
            self.pool[slots.end..][..operands.len()].copy_from_slice(operands);
            self.insts[inst.index()].operand_count += operands.len() as u32;
            self.link_operands(inst, slots.len());
        } else {
            let (start, len) = (self.pool.len(), slots.len() + operands.len());
            self.pool.extend_from_within(slots);
            self.pool.extend_from_slice(operands);
            self.pool.resize(start + 2 * len, Value::VACANT);
            self.truncate_operands(inst, 0);
            let record = &mut self.insts[inst.index()];
            (record.first_operand, record.operand_count) = (start as u32, len as u32);
            self.link_operands(inst, 0);
        }
    }

    /// Enters the operands from position `from` on in the use lists, if there are any.
    pub(super) fn link_operands(&mut self, inst: Inst, from: usize) {
        let slots = self.slots(inst);
        if let Some(lists) = self.use_lists.get_mut() {
            slots
                .skip(from)
                .for_each(|slot| lists.link(slot, self.pool[slot], inst));
        }
    }
}
