//! The records of `call`, `invoke` and `callbr`.

use passmill_ir::schema::Versions;
use passmill_ir::{Bundle, Flags, Inst, InstData, Opcode, Type, Value};

use super::BodyWriter;
use super::instructions::{CALL, malformed};
use crate::codes::{call, function};
use crate::write::error::{Result, WriteError};

impl BodyWriter<'_> {
    /// `before` is the operands in front of the callee.
    pub(super) fn call(
        &mut self,
        inst: Inst,
        data: &InstData,
        before: &[Value],
        callee: Value,
    ) -> Result {
        let tables = self.numbering.tables;
        let details = tables.details(data.details);
        let ty = data.stored_type.ok_or_else(|| malformed(data))?;
        let signature = tables.signature(ty).ok_or_else(|| malformed(data))?;
        let (mut args, destinations) =
            before.split_at(before.len() - self.body.call_destination_count(inst));
        if !details.bundles.is_empty() {
            let count = self.body.call_args(tables, inst).len();
            self.bundles(&details.bundles, &args[count..])?;
            args = &args[..count];
        }

        let convention = self.numbering.llvm.convention(details.calling_conv)?;
        let markers = convention << call::CONVENTION_SHIFT | call::EXPLICIT_TYPE;
        self.push(
            self.numbering
                .attr_lists
                .number_or_zero(Some(details.attrs)),
        );
        match (data.opcode, destinations) {
            (Opcode::Call, _) => self.call_markers(data, markers)?,
            (Opcode::Invoke, [_, _]) => {
                self.push(convention | call::INVOKE_EXPLICIT_TYPE);
                self.blocks(destinations);
            }
            (Opcode::CallBr, [default, indirect @ ..]) => {
                self.push(markers);
                self.block(*default);
                self.push(indirect.len() as u64);
                self.blocks(indirect);
            }
            _ => return Err(malformed(data)),
        }
        self.ty(ty);
        self.typed(callee);
        let (fixed, variadic) = args.split_at(signature.params.len().min(args.len()));
        for (&arg, &ty) in fixed.iter().zip(&signature.params) {
            match ty == Type::LABEL && data.opcode != Opcode::Invoke {
                true => self.block(arg),
                false => self.value(arg),
            }
        }
        for &arg in variadic {
            self.require_plain(arg)?;
            self.typed(arg);
        }
        match data.opcode {
            Opcode::Call => self.emit(&CALL),
            opcode => self.out.record(opcode.record().into(), &self.fields),
        }
        Ok(())
    }

    fn call_markers(&mut self, data: &InstData, markers: u64) -> Result {
        let marker = |flags, bit| if data.flags.intersects(flags) { bit } else { 0 };
        self.push(
            markers
                | marker(Flags::TAIL | Flags::MUSTTAIL, call::TAIL)
                | marker(Flags::MUSTTAIL, call::MUST_TAIL)
                | marker(Flags::NOTAIL, call::NO_TAIL)
                | marker(Flags::FAST, call::HAS_FLAGS),
        );
        if data.flags.intersects(Flags::FAST) {
            let flags = self.flags(data)?;
            self.push(flags);
        }
        Ok(())
    }

    fn bundles(&mut self, bundles: &[Bundle], mut operands: &[Value]) -> Result {
        let numbering = self.numbering;
        for bundle in bundles {
            self.push(numbering.bundle_tags.position(bundle.tag));
            for &input in operands
                .split_off(..bundle.len as usize)
                .unwrap_or_default()
            {
                if self.body.value_type(numbering.tables, input) == Type::METADATA {
                    (numbering.llvm).require(Versions::since(20), "metadata in a bundle")?;
                    self.push(function::BUNDLE_METADATA);
                    self.value(input);
                } else {
                    self.require_plain(input)?;
                    self.typed(input);
                }
            }
            self.out.record(function::BUNDLE, &self.fields);
            self.fields.clear();
        }
        Ok(())
    }

    /// Labels and metadata are numbered apart, so a reader must know that it is to get one.
    fn require_plain(&self, value: Value) -> Result {
        match self.body.value_type(self.numbering.tables, value) {
            Type::LABEL | Type::METADATA => Err(WriteError::new(
                "bitcode cannot hold a label or metadata for which a call has no parameter",
            )),
            _ => Ok(()),
        }
    }
}
