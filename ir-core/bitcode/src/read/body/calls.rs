//! `call`, `invoke` and `callbr`, and their operand bundles.

use passmill_ir::{Bundle, CallingConv, Details, Flags, InstData, Opcode, Type, Value};
use smallvec::SmallVec;

use super::{BodyReader, flagged};
use crate::codes::{call, function};
use crate::read::attributes::with_pointees;
use crate::read::bitstream::{Fields, entry};
use crate::read::error::{Error, Result};

/// What the three records have in front of their function type.
struct Head {
    data: InstData,
    attrs: u64,
    convention: u64,
    states_type: bool,
}

impl Head {
    /// That of a `call` or a `callbr`.
    #[inline(always)]
    fn new(data: InstData, attrs: u64, markers: u64) -> Self {
        Self {
            data,
            attrs,
            convention: markers >> call::CONVENTION_SHIFT,
            states_type: markers & call::EXPLICIT_TYPE != 0,
        }
    }
}

impl BodyReader<'_> {
    #[inline(always)]
    pub(super) fn call(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let [attrs, markers] = fields.array()?;
        let bits = match markers & call::HAS_FLAGS {
            0 => 0,
            _ => fields.next()?,
        };
        let mut data = flagged(Opcode::Call, Type::VOID, bits);
        data.flags |= match markers {
            _ if markers & call::NO_TAIL != 0 => Flags::NOTAIL,
            _ if markers & call::MUST_TAIL != 0 => Flags::MUSTTAIL,
            _ if markers & call::TAIL != 0 => Flags::TAIL,
            _ => Flags::empty(),
        };
        if self.context.is_before_7 && self.calls_debug_intrinsic(*fields)? {
            fields.rest();
            self.insts.push(None);
            return Ok(());
        }
        self.any_call(Head::new(data, attrs, markers), &[], fields)
    }

    #[cold]
    fn calls_debug_intrinsic(&self, mut fields: Fields<'_>) -> Result<bool> {
        let [_, callee] = fields.array()?;
        let callee = self.values.constant(self.number(callee).into()).ok();
        let symbol = callee.and_then(|callee| self.tables.const_as_symbol(callee));
        Ok(symbol.is_some_and(|symbol| crate::read::is_debug_intrinsic(self.tables, symbol)))
    }

    pub(super) fn invoke(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let [attrs, markers, normal, unwind] = fields.array()?;
        let head = Head {
            data: InstData::new(Opcode::Invoke, Type::VOID),
            attrs,
            convention: markers,
            states_type: markers & call::INVOKE_EXPLICIT_TYPE != 0,
        };
        self.any_call(head, &[normal, unwind], fields)
    }

    pub(super) fn call_br(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let [attrs, markers, default] = fields.array()?;
        let mut destinations = SmallVec::<[u64; 8]>::from_slice(fields.counted()?);
        destinations.insert(0, default);
        let head = Head::new(InstData::new(Opcode::CallBr, Type::VOID), attrs, markers);
        self.any_call(head, &destinations, fields)
    }

    #[inline(never)]
    fn any_call(
        &mut self,
        head: Head,
        destinations: &[u64],
        fields: &mut Fields<'_>,
    ) -> Result<()> {
        if !head.states_type {
            return Err(Error::unsupported("a call does not state its type"));
        }
        self.add_with(|reader, operands| {
            let function_type = reader.context.ty(fields.next()?)?;
            let signature = reader.tables.signature(function_type);
            let signature = signature.ok_or_else(|| Error::new("a call needs a function type"))?;
            let callee = reader.typed(fields)?;
            let mut data = head.data;
            for &ty in &signature.params {
                operands.push(match ty {
                    Type::METADATA => {
                        reader.metadata_operand(reader.number(fields.next()?).into())?
                    }
                    Type::LABEL if data.opcode == Opcode::Invoke => {
                        reader.block(reader.number(fields.next()?).into())?
                    }
                    Type::LABEL => reader.block(fields.next()?)?,
                    _ => reader.value(fields, ty)?,
                });
            }
            let mut extra_types = SmallVec::<[Type; 8]>::new();
            while signature.variadic && !fields.is_empty() {
                let extra = reader.typed(fields)?;
                operands.push(extra.value);
                extra_types.push(extra.ty);
            }
            (data.ty, data.stored_type) = (signature.result, Some(function_type));
            let convention = (head.convention & call::CONVENTION_MASK) as u32;
            data.details =
                reader.call_details(head.attrs, convention, [&signature.params, &extra_types])?;
            if !reader.bundles.0.is_empty() {
                data.details = reader.take_bundles(data.details, operands);
            }
            for &block in destinations {
                operands.push(reader.block(block)?);
            }
            operands.push(callee.value);
            Ok(data)
        })
    }

    #[inline(always)]
    fn call_details(
        &mut self,
        field: u64,
        convention: u32,
        types: [&[Type]; 2],
    ) -> Result<Details> {
        if let Ok(Some((cached, details))) = entry(&self.caches.calls, "attribute list", field)
            && cached == convention
        {
            return Ok(details);
        }
        let mut attrs = self.context.attribute_list(field)?;
        let is_untyped = self.context.untyped_lists.contains(&attrs);
        if is_untyped {
            attrs = with_pointees(self.tables, attrs, &types.concat())?;
        }
        let details = self.tables.edit_details(Details::NONE, |details| {
            (details.attrs, details.calling_conv) = (attrs, CallingConv::Number(convention));
        });
        self.caches.calls[field as usize] = (!is_untyped).then_some((convention, details));
        Ok(details)
    }

    fn take_bundles(&mut self, details: Details, operands: &mut Vec<Value>) -> Details {
        let (bundles, bundled) = &mut self.bundles;
        operands.append(bundled);
        (self.tables).edit_details(details, |details| {
            details.bundles = bundles.drain(..).collect()
        })
    }

    pub(super) fn bundle(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let tag = entry(
            &self.context.names.bundle_tags,
            "bundle tag",
            fields.next()?,
        )?;
        let mut bundle = Bundle { tag, len: 0 };
        while let Some(&first) = fields.0.first() {
            let operand = match first {
                function::BUNDLE_METADATA => {
                    let [_, field] = fields.array()?;
                    self.metadata_operand(self.number(field).into())?
                }
                _ => self.typed(fields)?.value,
            };
            self.bundles.1.push(operand);
            bundle.len += 1;
        }
        self.bundles.0.push(bundle);
        Ok(())
    }
}
