//! A GEP's offset as a sum of terms.
//!
//! `inbounds` and `nusw` promise that no product of an index and a stride wraps as a signed
//! number, nor any sum of the first so many terms; `nuw` promises the same as unsigned numbers.
//! So the terms keep their order, and only constants that are neighbours are added up.

use passmill_api::prelude::*;

/// The bytes that a GEP adds to its pointer.
pub(super) struct Offset {
    /// The integer type in which the GEP computes.
    pub(super) index_type: Type,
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

#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub(super) bytes: u64,
    /// Whether `bytes` is multiplied by `vscale`.
    pub(super) is_scalable: bool,
}

/// Why a GEP is left.
pub(super) type Reason = &'static str;

impl Offset {
    pub(super) fn of(gep: Operator) -> Result<Offset, Reason> {
        let operands = gep.operands();
        let pointer = operands[0].ty();
        let width = pointer
            .scalar()
            .index_width()
            .ok_or("the width of its index is unknown")?;
        let index_type = Type::int(width);
        let mut offset = Offset {
            index_type,
            sum_type: if pointer.is_vector() {
                index_type
            } else {
                gep.ty().with_scalar(index_type)
            },
            flags: gep.flags(),
            terms: Vec::new(),
        };
        // The type that the next index goes into. The first one steps over the source type.
        let mut outer: Option<Type> = None;
        for &index in &operands[1..] {
            outer = Some(match outer {
                Some(structure) if structure.kind() == TypeKind::STRUCT => {
                    offset.add_field(structure, index, width)?
                }
                _ => {
                    let element = outer
                        .map_or(gep.stored_type(), Type::element)
                        .ok_or("it indexes an unknown kind of type")?;
                    offset.add_element(
                        element,
                        outer.is_some_and(Type::is_vector),
                        index,
                        width,
                    )?;
                    element
                }
            });
        }
        Ok(offset)
    }

    /// Returns the field's type.
    fn add_field(&mut self, structure: Type, index: Value, width: u32) -> Result<Type, Reason> {
        let field = uniform_number(index).and_then(|field| usize::try_from(field).ok());
        let (field, ty) = field
            .and_then(|field| Some((field, structure.member(field)?)))
            .ok_or("it names no one field")?;
        if field > 0 {
            let bytes = structure
                .field_offset(field)
                .ok_or("the offsets in a scalable struct are not fixed")?;
            self.add_bytes(bytes.into(), width);
        }
        Ok(ty)
    }

    fn add_element(
        &mut self,
        element: Type,
        is_lane: bool,
        index: Value,
        width: u32,
    ) -> Result<(), Reason> {
        let number = uniform_number(index);
        if number == Some(0) {
            return Ok(());
        }
        let stride = match (element.alloc_size(), element.scalable_size()) {
            (Some(bytes), _) => Stride {
                bytes,
                is_scalable: false,
            },
            (_, Some(bytes)) => Stride {
                bytes,
                is_scalable: true,
            },
            _ => return Err("the size of its element is unknown"),
        };
        // Lanes have no padding, and versions of LLVM disagree on whether a GEP knows that.
        if is_lane && element.size_in_bits() != stride.bytes.checked_mul(8) {
            return Err("it indexes a vector whose elements are not whole, unpadded bytes");
        }
        self.check_fits(stride.bytes.into(), width);
        match number {
            _ if stride.bytes == 0 => {}
            Some(number) if !stride.is_scalable => {
                self.add_bytes(i128::from(number) * i128::from(stride.bytes), width)
            }
            _ => self.terms.push(Term::Scaled(index, stride)),
        }
        Ok(())
    }

    fn add_bytes(&mut self, mut bytes: i128, width: u32) {
        self.check_fits(bytes, width);
        if let Some(&Term::Bytes(before)) = self.terms.last()
            && let Some(sum) = before.checked_add(bytes)
        {
            self.terms.pop();
            self.check_fits(sum, width);
            bytes = sum;
        }
        self.terms
            .extend((bytes != 0).then_some(Term::Bytes(bytes)));
    }

    /// A number that wraps in the index type voids what the flags say of the original terms.
    fn check_fits(&mut self, number: i128, width: u32) {
        if !matches!(number >> (width - 1).min(127), 0 | -1) {
            self.flags = Flags::NONE;
        }
    }

    /// The flags for the multiplications and additions.
    pub(super) fn arithmetic_flags(&self) -> Flags {
        let is_signed = self.flags.contains(Flags::INBOUNDS) || self.flags.contains(Flags::NUSW);
        Flags::NSW.only_if(is_signed) | (self.flags & Flags::NUW)
    }
}

/// A constant index, or the one in every lane.
fn uniform_number(index: Value) -> Option<i64> {
    let constant = index.as_constant()?;
    match constant.is_zero() {
        true => Some(0),
        false => constant
            .as_i64()
            .or_else(|| constant.splat_value()?.as_i64()),
    }
}
