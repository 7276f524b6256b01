//! A GEP's offset as a sum of terms.
//!
//! `inbounds` and `nusw` promise that no product of an index and a stride wraps as a signed
//! number, nor any sum of the first so many terms; `nuw` promises the same as unsigned numbers.
//! So the terms keep their order, and only constants that are neighbours are added up.

use passmill_api::prelude::*;

use super::layouts::{Layouts, Members, Reason, Stride};

/// The bytes that a GEP adds to its pointer.
pub(super) struct Offset {
    /// The integer type in which the GEP computes.
    pub(super) index_type: Type,
    width: u32,
    /// The type of the sum: a vector if the indices are what makes the result one.
    pub(super) sum_type: Type,
    /// The GEP's flags, as far as they hold for the terms.
    pub(super) flags: Flags,
    pub(super) terms: Vec<Term>,
}

pub(super) enum Term {
    /// A number, never zero.
    Bytes(i128),
    /// An index times a stride, which is never zero.
    Scaled(Value, Stride),
}

impl Offset {
    pub(super) fn of(gep: Operator, layouts: &mut Layouts) -> Result<Offset, Reason> {
        let operands = gep.operands();
        let base = layouts.pointer(operands[0].ty())?;
        let result = layouts.pointer(gep.ty())?;
        let mut offset = Offset {
            index_type: base.index_type,
            width: base.index_width,
            sum_type: match result.is_vector && !base.is_vector {
                true => gep.ty().with_scalar(base.index_type),
                false => base.index_type,
            },
            flags: gep.flags(),
            terms: Vec::new(),
        };
        let mut ty = gep.stored_type().ok_or("it has no source element type")?;
        for (position, &index) in operands[1..].iter().enumerate() {
            let number = layouts.number(index);
            // The first index steps over the source type, and the others go into it.
            if position == 0 {
                offset.add_element(layouts.stride(ty), index, number)?;
                continue;
            }
            ty = match layouts.members(ty) {
                Members::Fields(types, offsets) => {
                    let field = number.and_then(|field| usize::try_from(field).ok());
                    let field = field
                        .filter(|&field| field < types.len())
                        .ok_or("it names no one field")?;
                    if field > 0 {
                        offset.add_bytes(offsets.as_ref().map_err(|&reason| reason)?[field].into());
                    }
                    types[field]
                }
                &Members::Elements(element, stride) => {
                    offset.add_element(stride, index, number)?;
                    element
                }
            };
        }
        Ok(offset)
    }

    fn add_element(
        &mut self,
        stride: Result<Stride, Reason>,
        index: Value,
        number: Option<i64>,
    ) -> Result<(), Reason> {
        if number == Some(0) {
            return Ok(());
        }
        let stride = stride?;
        self.check_fits(stride.bytes.into());
        match number {
            _ if stride.bytes == 0 => {}
            Some(number) if !stride.is_scalable => {
                self.add_bytes(i128::from(number) * i128::from(stride.bytes))
            }
            _ => self.terms.push(Term::Scaled(index, stride)),
        }
        Ok(())
    }

    fn add_bytes(&mut self, mut bytes: i128) {
        self.check_fits(bytes);
        if let Some(&Term::Bytes(before)) = self.terms.last()
            && let Some(sum) = before.checked_add(bytes)
        {
            self.terms.pop();
            self.check_fits(sum);
            bytes = sum;
        }
        self.terms
            .extend((bytes != 0).then_some(Term::Bytes(bytes)));
    }

    /// A number that wraps in the index type voids what the flags say of the original terms.
    fn check_fits(&mut self, number: i128) {
        if !matches!(number >> (self.width - 1).min(127), 0 | -1) {
            self.flags = Flags::NONE;
        }
    }

    /// The flags for the multiplications and additions.
    pub(super) fn arithmetic_flags(&self) -> Flags {
        let is_signed = self.flags.contains(Flags::INBOUNDS) || self.flags.contains(Flags::NUSW);
        Flags::NSW.only_if(is_signed) | (self.flags & Flags::NUW)
    }
}
