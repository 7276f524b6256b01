//! The LLVMs that read an instruction.

use super::shared::Lazy;
use super::symbols::is_huge;
use super::{Place, Readers};
use crate::data_layout::is_under_aligned;
use crate::schema::Feature;
use crate::verify::context::Context;
use crate::verify::report::Problem;
use crate::verify::types::Class;
use crate::{AtomicOrdering, Body, Inst, InstData, Md, Opcode, RmwOp, Type, ValueKind};

impl Context<'_> {
    /// The instruction must be valid but for its debug info.
    #[inline]
    pub(in crate::verify) fn note_inst(&self, readers: &mut Readers, body: &Body, inst: Inst) {
        let data = body.inst(inst);
        let is_plain = self.versions.is_none()
            && readers.all_read(
                data.opcode.versions()
                    & data.flags.versions(data.opcode)
                    & Opcode::ArgList.versions(),
            )
            && data.ordering.is_none()
            && data.opcode != Opcode::Alloca
            && !is_huge(data.align);
        if !is_plain {
            self.note_any_inst(readers, body, inst);
        }
    }

    #[inline(never)]
    fn note_any_inst(&self, readers: &mut Readers, body: &Body, inst: Inst) {
        let (data, place) = (body.inst(inst), &|problem: Problem| {
            problem.at_inst(body, inst)
        });
        let name = data.opcode.keyword();
        readers.note(data.opcode.versions(), format_args!("'{name}'"), place);
        let are_flags_read = readers.all_read(data.flags.versions(data.opcode));
        for flag in (!are_flags_read)
            .then(|| data.flags.iter())
            .into_iter()
            .flatten()
        {
            let text = || format!("'{}' on '{name}'", flag.keyword().unwrap_or_default());
            readers.note(flag.versions(data.opcode), Lazy(text), place);
        }
        readers.note_if(is_huge(data.align), Feature::HugeAlignment, place);
        for ty in data.stored_type.into_iter().chain([data.ty]) {
            self.note_type(readers, ty, place);
        }
        if data.opcode.is_call() {
            self.note_attrs(readers, self.tables.details(data.details).attrs, place);
        }
        for &operand in body.operands(inst) {
            let wrapper = body.as_metadata_wrapper(operand);
            if let Some(wrapper) = wrapper {
                readers.note(body.opcode(wrapper).versions(), "'DIArgList'", place);
            }
            let values = wrapper.map_or(std::slice::from_ref(&operand), |it| body.operands(it));
            for value in values {
                if let ValueKind::Const(constant) | ValueKind::Metadata(Md::Const(constant)) =
                    value.kind()
                {
                    self.note_constant(readers, constant, place);
                }
            }
        }
        let operand_type =
            |position: usize| body.value_type(self.tables, body.operands(inst)[position]);
        match data.opcode {
            Opcode::Alloca => self.note_alloca(readers, data, place),
            Opcode::Load | Opcode::Store if data.ordering.is_some() => {
                let ty = if data.opcode == Opcode::Load {
                    data.ty
                } else {
                    operand_type(0)
                };
                readers.note_if(
                    self.facts(ty).is_vector(),
                    Feature::AtomicVectorAccess,
                    place,
                );
            }
            Opcode::CmpXchg | Opcode::AtomicRmw => {
                self.note_update(readers, data, operand_type(1), place)
            }
            _ => {}
        }
    }

    fn note_alloca(&self, readers: &mut Readers, data: &InstData, place: Place<'_>) {
        let (header, space) = (&self.tables.header, self.facts(data.ty).width);
        let is_amdgpu = header
            .triple
            .as_ref()
            .is_some_and(|triple| triple.starts_with(b"amdgcn"));
        readers.note_if(is_amdgpu && space != 5, Feature::AmdgpuGenericAlloca, place);
        let is_elsewhere =
            !readers.all_read(Feature::AllocaAnywhere) && space != header.address_space(b'A');
        readers.note_if(is_elsewhere, Feature::AllocaAnywhere, place);
    }

    fn note_update(&self, readers: &mut Readers, data: &InstData, ty: Type, place: Place<'_>) {
        use AtomicOrdering::{Acquire, Monotonic, SeqCst};
        let facts = self.facts(ty);
        if let Some(op) = data.rmw_op {
            readers.note(
                op.versions(),
                format_args!("'atomicrmw {}'", op.keyword()),
                place,
            );
            let feature = match (facts.class, facts.is_vector()) {
                (Class::Float, true) => Some(Feature::FloatVectorUpdate),
                (_, true) => Some(Feature::IntVectorUpdate),
                (Class::Float, _) if op == RmwOp::Xchg => Some(Feature::FloatExchange),
                (Class::Pointer, _) => Some(Feature::PointerExchange),
                _ => None,
            };
            if let Some(feature) = feature {
                readers.note_if(true, feature, place);
            }
        }
        let is_stronger = match data.failure_ordering {
            Some(SeqCst) => data.ordering != Some(SeqCst),
            failure => failure == Some(Acquire) && data.ordering == Some(Monotonic),
        };
        readers.note_if(is_stronger, Feature::StrongerFailure, place);
        let is_needed =
            !readers.all_read(Feature::AtomicAlignment) && is_under_aligned(self.tables, data);
        readers.note_if(is_needed, Feature::AtomicAlignment, place);
    }
}
