//! The numbers of a function's unnamed values.

use crate::{Body, Type, Value};

/// What is printed for an unnamed value.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) number: u32,
    pub(super) ty: Type,
}

/// The slots of one body.
#[derive(Default)]
pub(super) struct Slots {
    /// By [`Value::slot`].
    tables: [Vec<Option<Slot>>; 3],
}

impl Slots {
    pub(super) fn of(body: &Body) -> Self {
        let mut slots = Self::default();
        slots.fill(body);
        slots
    }

    pub(super) fn fill(&mut self, body: &Body) {
        body.fetch();
        let lens = [body.inst_slots(), body.args().len(), body.block_slots()];
        for (table, len) in self.tables.iter_mut().zip(lens) {
            table.clear();
            table.resize(len, None);
        }
        let mut number = 0;
        let mut assign = |value: Value, ty: Type, is_named: bool| {
            let ((table, index), is_numbered) = (value.slot(), ty != Type::VOID && !is_named);
            self.tables[table][index] = is_numbered.then_some(Slot { number, ty });
            number += u32::from(is_numbered);
        };
        for arg in body.args() {
            assign(arg.into(), body.arg_type(arg), body.is_named(arg));
        }
        for block in body.blocks() {
            assign(block.into(), Type::LABEL, body.is_named(block));
            for inst in body.block_insts(block) {
                assign(inst.into(), body.inst(inst).ty, body.is_named(inst));
            }
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, value: Value) -> Option<Slot> {
        let (table, index) = value.slot();
        *self.tables.get(table)?.get(index)?
    }
}
