//! Metadata in a body: operands, locations, debug records and attachments.

use passmill_ir::{Attachment, Inst, Md, MdNode, Opcode, Value, ValueKind};
use rustc_hash::FxHashMap;

use super::BodyWriter;
use super::instructions::{ATOM_LOCATION, LOCATION, SAME_LOCATION, SIMPLE_VALUE, malformed};
use crate::codes::{block, metadata};
use crate::write::bits::Operand::Vbr;
use crate::write::bits::{Abbreviation, OpenBlock};
use crate::write::error::Result;

const ONE_ATTACHMENT: Abbreviation<'_> =
    Abbreviation::new(0, metadata::ATTACHMENT, &[Vbr(7), Vbr(3), Vbr(7)]);
pub(super) const ATTACHMENT_ABBREVIATIONS: [Abbreviation<'_>; 1] = [ONE_ATTACHMENT];

/// The values that a body passes as metadata. They are numbered after its nodes.
#[derive(Default)]
pub(super) struct LocalMetadata {
    /// From a value's number to its number as metadata.
    numbers: FxHashMap<u32, u32>,
    next: u32,
    block: Option<OpenBlock>,
}

impl BodyWriter<'_> {
    /// Defines and numbers what the operands wrap.
    pub(super) fn local_metadata(&mut self) -> Result {
        let body = self.body;
        if !self.locals.numbers.is_empty() {
            self.locals.numbers = FxHashMap::default();
        }
        self.locals.next = self.metadata.count();
        for position in 0..self.metadata_users.len() {
            let user = self.metadata_users[position];
            let skipped = usize::from(self.simple_value(user).is_some());
            for &operand in &body.operands(user)[skipped..] {
                if let Some(value) = self.wrapped(operand) {
                    let number = self.define_value(value);
                    if let Some(wrapper) = operand.as_inst() {
                        self.set_number(wrapper, number);
                    }
                } else if let Some(list) = body.as_metadata_wrapper(operand) {
                    self.define_list(list)?;
                }
            }
        }
        if let Some(open) = self.locals.block.take() {
            self.out.end(open);
        }
        Ok(())
    }

    /// The one value that a metadata operand stands for.
    #[inline]
    fn wrapped(&self, operand: Value) -> Option<Value> {
        match operand.kind() {
            ValueKind::Metadata(Md::Const(constant)) => Some(self.live(constant.into())),
            ValueKind::Inst(inst) if self.body.opcode(inst) == Opcode::LocalMetadata => self
                .body
                .operands(inst)
                .first()
                .map(|&value| self.live(value)),
            _ => None,
        }
    }

    fn live(&self, value: Value) -> Value {
        let live = |constant| {
            (self.numbering.dangling)
                .or_undef(self.numbering.tables, constant)
                .into()
        };
        value.as_const().map_or(value, live)
    }

    /// The value of a `#dbg_value`, if its record can name it directly.
    #[inline]
    fn simple_value(&self, inst: Inst) -> Option<Value> {
        let first = self.body.operands(inst).first();
        let value = self.wrapped(*first.filter(|_| self.body.opcode(inst) == Opcode::DbgValue)?)?;
        (self.number(value) < self.number(inst.into())).then_some(value)
    }

    fn define_value(&mut self, value: Value) -> u32 {
        let number = self.number(value);
        if let Some(&defined) = self.locals.numbers.get(&number) {
            return defined;
        }
        let ty = self.body.value_type(self.numbering.tables, value);
        let defined = self.define(metadata::VALUE, &[self.numbering.ty(ty), number.into()]);
        self.locals.numbers.insert(number, defined);
        defined
    }

    fn define_list(&mut self, list: Inst) -> Result {
        self.require_opcode(Opcode::ArgList)?;
        let values = self.body.operands(list).iter();
        let fields: Vec<u64> = values
            .map(|&value| self.define_value(self.live(value)).into())
            .collect();
        let number = self.define(metadata::ARG_LIST, &fields);
        self.set_number(list, number);
        Ok(())
    }

    fn define(&mut self, code: u32, fields: &[u64]) -> u32 {
        (self.locals.block).get_or_insert_with(|| self.out.enter(block::METADATA, 2));
        self.out.record(code, fields);
        self.locals.next += 1;
        self.locals.next - 1
    }

    fn set_number(&mut self, wrapper: Inst, number: u32) {
        let (kind, index) = Value::from(wrapper).slot();
        self.numbers[kind][index] = number;
    }

    pub(super) fn metadata_number(&self, value: Value) -> u32 {
        match value.kind() {
            ValueKind::Metadata(Md::Const(constant)) => {
                let number = self.number(self.live(constant.into()));
                self.locals.numbers.get(&number).copied().unwrap_or(0)
            }
            ValueKind::Metadata(metadata) => self.metadata.number(metadata),
            _ => unreachable!("the other kinds have tables"),
        }
    }

    #[inline]
    pub(super) fn location(&mut self, node: MdNode, last: Option<MdNode>) -> Result {
        self.fields.clear();
        if last == Some(node) {
            self.emit(&SAME_LOCATION);
        } else {
            (self.metadata).location(self.numbering.tables, node, &mut self.fields)?;
            match self.fields.len() {
                5 => self.emit(&LOCATION),
                _ => self.emit(&ATOM_LOCATION),
            }
        }
        Ok(())
    }

    /// Writes the records that were in front of the last instruction.
    pub(super) fn debug_records(&mut self) -> Result {
        for position in 0..self.records.len() {
            self.debug_record(self.records[position])?;
        }
        self.records.clear();
        Ok(())
    }

    fn debug_record(&mut self, inst: Inst) -> Result {
        let data = self.body.inst(inst);
        self.require_opcode(data.opcode)?;
        self.fields.clear();
        let location = data.debug_loc.ok_or_else(|| malformed(data))?;
        self.push(self.metadata.number(Md::Node(location)));
        match *self.body.operands(inst) {
            [label] => self.numbers([label]),
            [value, variable, expression] => {
                self.numbers([variable, expression]);
                if let Some(value) = self.simple_value(inst) {
                    self.value(value);
                    self.emit(&SIMPLE_VALUE);
                    return Ok(());
                }
                self.numbers([value]);
            }
            [value, variable, expression, id, address, address_expression] => {
                self.numbers([variable, expression, value, id, address_expression, address]);
            }
            _ => return Err(malformed(data)),
        }
        self.out.record(data.opcode.record().into(), &self.fields);
        Ok(())
    }

    #[inline]
    fn numbers<const N: usize>(&mut self, values: [Value; N]) {
        for value in values {
            self.push(self.number(value));
        }
    }

    pub(super) fn attachments(&mut self) {
        let body = self.body;
        let own = &self.numbering.tables.symbol(body.function()).attachments;
        if own.is_empty() && self.attached.is_empty() {
            return;
        }
        let open = self.out.enter(block::ATTACHMENTS, 3);
        if !own.is_empty() {
            self.fields.clear();
            self.attachment_record(own);
        }
        for index in 0..self.attached.len() {
            let (position, inst) = self.attached[index];
            self.fields.clear();
            self.push(position);
            self.attachment_record(body.attachments(inst));
        }
        self.out.end(open);
    }

    #[inline]
    fn attachment_record(&mut self, attachments: &[Attachment]) {
        for attachment in attachments {
            self.push(self.numbering.attachment_kinds.position(attachment.kind));
            self.push(self.metadata.number(Md::Node(attachment.node)));
        }
        self.emit(&ONE_ATTACHMENT);
    }
}
