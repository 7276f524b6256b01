//! What the bodies use of the module's tables.

use passmill_ir::{
    Attachment, Body, Const, Details, Inst, Md, MdNode, Module, Str, Symbol, Type, ValueKind,
};

use super::Dangling;
use super::tally::Tally;
use crate::write::metadata;

/// The uses in a run of bodies.
#[derive(Default)]
pub(in crate::write) struct Survey {
    pub(super) types: Tally<Type>,
    pub(super) constants: Tally<Const>,
    pub(super) details: Tally<Details>,
    attachment_kinds: Tally<Str>,
    /// Each kind of attachment, with the function that first has it.
    pub(super) first_attachments: Vec<(Symbol, Str)>,
    pub(in crate::write) metadata: metadata::Survey,
    pub(super) wraps_values: bool,
    last_location: Option<MdNode>,
}

impl Survey {
    pub(in crate::write) fn of(module: &Module, dangling: &Dangling, bodies: &[&Body]) -> Self {
        let mut survey = Self::default();
        bodies
            .iter()
            .for_each(|body| survey.body(module, dangling, body));
        survey
    }

    fn body(&mut self, module: &Module, dangling: &Dangling, body: &Body) {
        body.fetch();
        self.attachments(&module.tables.symbol(body.function()).attachments);
        for block in body.blocks() {
            for inst in body.block_insts(block) {
                self.instruction(module, dangling, body, inst);
            }
        }
        let new_kinds = &self.attachment_kinds.items()[self.first_attachments.len()..];
        (self.first_attachments).extend(new_kinds.iter().map(|&kind| (body.function(), kind)));
    }

    #[inline]
    fn instruction(&mut self, module: &Module, dangling: &Dangling, body: &Body, inst: Inst) {
        let data = body.inst(inst);
        self.types.note(data.ty);
        if let Some(ty) = data.stored_type {
            self.types.note(ty);
        }
        if data.details != Details::NONE {
            self.details.note(data.details);
        }
        if takes_metadata(body, inst) {
            self.metadata_operands(module, dangling, body, inst);
        }
        for operand in body.operands(inst) {
            if let Some(constant) = operand.as_const() {
                self.constants.note(constant);
            }
        }
        match data.debug_loc {
            Some(node) if data.opcode.is_debug_record() => self.metadata.note(Md::Node(node)),
            Some(node) if self.last_location.replace(node) != Some(node) => {
                self.metadata.note_location(&module.tables, node);
            }
            _ => {}
        }
        self.attachments(body.attachments(inst));
    }

    fn metadata_operands(&mut self, module: &Module, dangling: &Dangling, body: &Body, inst: Inst) {
        for &operand in body.operands(inst) {
            match operand.kind() {
                ValueKind::Metadata(Md::Const(constant)) => {
                    self.wraps_values = true;
                    self.constants
                        .note(dangling.or_undef(&module.tables, constant));
                }
                ValueKind::Metadata(metadata) => self.metadata.note(metadata),
                ValueKind::Inst(wrapper) if body.opcode(wrapper).is_metadata_wrapper() => {
                    self.wraps_values = true;
                    let wrapped = body.operands(wrapper).iter();
                    for constant in wrapped.filter_map(|value| value.as_const()) {
                        self.constants
                            .note(dangling.or_undef(&module.tables, constant));
                    }
                }
                _ => {}
            }
        }
    }

    #[inline]
    fn attachments(&mut self, attachments: &[Attachment]) {
        for attachment in attachments {
            self.attachment_kinds.note(attachment.kind);
            self.metadata.note(Md::Node(attachment.node));
        }
    }
}

/// Whether an instruction can have operands that are metadata.
#[inline]
pub(in crate::write) fn takes_metadata(body: &Body, inst: Inst) -> bool {
    let opcode = body.opcode(inst);
    opcode.is_call() || opcode.is_debug_record() || opcode.is_exception_pad()
}
