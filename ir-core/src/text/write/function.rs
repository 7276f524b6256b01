//! A function's blocks and values.

use super::writer::{BAD_REFERENCE, Writer};
use crate::schema::Feature;
use crate::{Body, Const, ConstKind, Inst, Md, Opcode, Type, UseListOrder, Value, ValueKind};

/// The numbers of a function's unnamed values.
#[derive(Default)]
pub(super) struct Slots {
    args: Vec<u32>,
    blocks: Vec<u32>,
    insts: Vec<u32>,
}

const NO_SLOT: u32 = u32::MAX;

impl Slots {
    pub(super) fn of(body: &Body) -> Self {
        let mut slots = Self::default();
        slots.fill(body);
        slots
    }

    pub(super) fn fill(&mut self, body: &Body) {
        for (slots, len) in [
            (&mut self.args, body.args().len()),
            (&mut self.blocks, body.block_slots()),
            (&mut self.insts, body.inst_slots()),
        ] {
            slots.clear();
            slots.resize(len, NO_SLOT);
        }
        let mut next = 0;
        let mut assign = |slot: &mut u32, name: &[u8]| {
            if name.is_empty() {
                *slot = next;
                next += 1;
            }
        };
        body.args()
            .for_each(|arg| assign(&mut self.args[arg.index()], body.name(arg)));
        for block in body.blocks() {
            assign(&mut self.blocks[block.index()], body.name(block));
            for inst in body
                .block_insts(block)
                .filter(|&inst| body.inst(inst).ty != Type::VOID)
            {
                assign(&mut self.insts[inst.index()], body.name(inst));
            }
        }
    }

    #[inline]
    pub(super) fn get(&self, value: Value) -> Option<u32> {
        let slot = match value.kind() {
            ValueKind::Inst(inst) => self.insts.get(inst.index()),
            ValueKind::Arg(arg) => self.args.get(arg.index()),
            ValueKind::Block(block) => self.blocks.get(block.index()),
            ValueKind::Const(_) | ValueKind::Metadata(_) => None,
        };
        slot.copied().filter(|&slot| slot != NO_SLOT)
    }
}

impl Writer<'_> {
    pub(super) fn blocks(&mut self, body: &Body) -> &mut Self {
        let has_numbers = self.tables.dialect.all_read(Feature::NumberedLabels);
        for block in body.blocks() {
            let is_entry = body.entry_block() == Some(block);
            if !is_entry || !body.name(block).is_empty() {
                self.put_if(!is_entry, "\n")
                    .put_if(!has_numbers && body.name(block).is_empty(), "; <label>:")
                    .local_name(body, block.into())
                    .put(":\n");
            }
            self.block_contents(body, block);
        }
        self.paragraph(&body.use_list_orders, |writer, order| {
            writer.put("  ").use_list_order(Some(body), order)
        });
        self
    }

    #[inline]
    pub(super) fn block_contents(&mut self, body: &Body, block: crate::Block) -> &mut Self {
        for inst in body.block_insts(block) {
            self.put("  ")
                .put_if(body.opcode(inst).is_debug_record(), "  ")
                .instruction(body, inst)
                .put("\n");
        }
        self
    }

    pub(super) fn use_list_order(&mut self, body: Option<&Body>, order: &UseListOrder) {
        match (order.value.as_const(), body) {
            (Some(constant), _) => match *self.tables.const_kind(constant) {
                ConstKind::BlockAddress { function, block } if order.is_for_block => self
                    .put("uselistorder_bb ")
                    .function_and_block(function, block),
                _ => self.put("uselistorder ").typed_constant(constant),
            },
            (None, Some(body)) => self.put("uselistorder ").typed_value(body, order.value),
            (None, None) => self.put(BAD_REFERENCE),
        };
        self.put(", { ")
            .list(order.indexes.iter().copied(), Self::number)
            .put(" }\n");
    }

    /// The name or number of a local value, without the `%`.
    #[inline]
    pub(super) fn local_name(&mut self, body: &Body, value: Value) -> &mut Self {
        match self.slots.get(value) {
            Some(number) => self.number(number),
            None => match body.name(value) {
                [] => self.put(BAD_REFERENCE),
                name => self.name(name),
            },
        }
    }

    pub(super) fn typed_value(&mut self, body: &Body, value: Value) -> &mut Self {
        // Most operands are these.
        if let Some(inst) = value.as_inst()
            && let Some(number) = self.slots.get(value)
        {
            return self.ty(body.inst(inst).ty).put(" %").number(number);
        }
        self.ty(body.value_type(self.tables, value))
            .put(" ")
            .value(body, value)
    }

    /// An operand without its type.
    pub(super) fn value(&mut self, body: &Body, value: Value) -> &mut Self {
        match value.kind() {
            ValueKind::Inst(inst) if body.opcode(inst).is_metadata_wrapper() => {
                self.metadata_wrapper(body, inst)
            }
            ValueKind::Inst(_) | ValueKind::Arg(_) | ValueKind::Block(_) => {
                self.put("%").local_name(body, value)
            }
            ValueKind::Const(constant) => self.constant(constant),
            ValueKind::Metadata(Md::Const(constant)) => self.wrapped_constant(constant),
            ValueKind::Metadata(metadata) => self.metadata(metadata),
        }
    }

    pub(super) fn metadata_wrapper(&mut self, body: &Body, wrapper: Inst) -> &mut Self {
        let is_list = body.opcode(wrapper) == Opcode::ArgList;
        self.put_if(is_list, "!DIArgList(")
            .list(body.operands(wrapper), |writer, &value| {
                match value.as_const() {
                    Some(constant) => writer.wrapped_constant(constant),
                    None if body.as_metadata_wrapper(value).is_some() => writer.put(BAD_REFERENCE),
                    None => writer.typed_value(body, value),
                }
            });
        self.put_if(is_list, ")")
    }

    /// A constant as a metadata operand, which does not keep a symbol from being erased.
    fn wrapped_constant(&mut self, constant: Const) -> &mut Self {
        match self.is_dangling(constant) {
            true => self.ty(self.tables.const_type(constant)).put(" undef"),
            false => self.typed_constant(constant),
        }
    }
}
