//! A function's blocks and values.

use super::writer::{BAD_REFERENCE, Writer};
use crate::schema::Feature;
use crate::{Body, Const, ConstKind, Inst, Md, Opcode, Type, UseListOrder, Value, ValueKind};

impl Writer<'_> {
    pub(super) fn blocks(&mut self, body: &Body) -> &mut Self {
        let has_numbers = self.tables.dialect.all_read(Feature::NumberedLabels);
        for block in body.blocks() {
            let is_entry = body.entry_block() == Some(block);
            if !is_entry || body.is_named(block) {
                self.put_if(!is_entry, "\n")
                    .put_if(!has_numbers && !body.is_named(block), "; <label>:")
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
            Some(slot) => self.numbered("", slot.number),
            None => match body.name(value) {
                [] => self.put(BAD_REFERENCE),
                name => self.name(name),
            },
        }
    }

    pub(super) fn typed_value(&mut self, body: &Body, value: Value) -> &mut Self {
        if let Some(slot) = self.slots.get(value) {
            return self.ty(slot.ty).numbered(" %", slot.number);
        }
        match value.as_const() {
            Some(constant) => self.typed_constant(constant),
            None => self.other_typed_value(body, value),
        }
    }

    #[inline(never)]
    fn other_typed_value(&mut self, body: &Body, value: Value) -> &mut Self {
        self.ty(body.value_type(self.tables, value))
            .put(" ")
            .other_value(body, value)
    }

    /// An operand's type, which for most is at hand.
    #[inline]
    pub(super) fn type_of(&self, body: &Body, value: Value) -> Type {
        match (self.slots.get(value), value.as_const()) {
            (Some(slot), _) => slot.ty,
            (_, Some(constant)) => self.tables.const_type(constant),
            _ => body.value_type(self.tables, value),
        }
    }

    /// An operand without its type.
    #[inline]
    pub(super) fn value(&mut self, body: &Body, value: Value) -> &mut Self {
        match (self.slots.get(value), value.as_const()) {
            (Some(slot), _) => self.numbered("%", slot.number),
            (_, Some(constant)) => self.constant(constant),
            _ => self.other_value(body, value),
        }
    }

    #[inline(never)]
    fn other_value(&mut self, body: &Body, value: Value) -> &mut Self {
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
