//! Addresses: byte offsets under opaque pointers, and indices into the pointee under typed ones.

use super::Expander;
use crate::scev::expr::Operands;
use crate::scev::number::Number;
use crate::scev::{Expr, Form};
use crate::{Builder, Constant, Instruction, Type, TypeKind, Value};

impl Expander<'_> {
    /// A sum with a pointer in it. What is invariant is added first, so that it leaves the loop,
    /// and a constant last, so that an addressing mode can take it.
    pub(super) fn address(&mut self, parts: Operands, before: Instruction) -> Value {
        let evolution = &*self.evolution;
        let is_typed = |part: &Expr| evolution.base(*part).and_then(|base| base.ty().pointee());
        let is_typed = parts.iter().find_map(is_typed).is_some();
        let is_constant = |part: Expr| evolution.number(part).is_some();
        let lp = before.block().innermost_loop();
        let varies = |part: Expr| lp.is_some_and(|lp| !evolution.is_invariant(part, lp));
        let is_offset = |part: Expr| evolution.base(part).is_none();
        let is_split = parts.iter().all(|&part| is_offset(part) || !varies(part))
            && parts.iter().any(|&part| varies(part));
        let is_last = |&part: &Expr| match is_constant(parts[0]) && !is_typed {
            true => is_constant(part),
            false => is_offset(part) && (!is_split || varies(part) || is_constant(part)),
        };
        let (last, first): (Operands, Operands) = parts.iter().copied().partition(is_last);
        let (pointer, offset) = (self.evolution.sum(&first), self.evolution.sum(&last));
        let pointer = self.value(pointer, before);
        self.offset_pointer(pointer, offset, before)
    }

    pub(super) fn offset_pointer(
        &mut self,
        pointer: Value,
        bytes: Expr,
        before: Instruction,
    ) -> Value {
        let builder = Builder::before(before);
        let (mut pointer, mut bytes) = (pointer, bytes);
        if let Some(pointee) = pointer.ty().pointee()
            && let Some((indices, rest)) = self.descend(pointee, bytes)
        {
            let value = |index| match index {
                Index::Element(index) => self.value(index, before),
                Index::Field(field) => Constant::i32(field).into(),
            };
            let indices: Vec<Value> = indices.into_iter().map(value).collect();
            (pointer, bytes) = (builder.gep(pointee, pointer, &indices).into(), rest);
        }
        if self.evolution.is_zero(bytes) {
            return pointer;
        }
        builder
            .byte_offset(pointer, self.value(bytes, before))
            .into()
    }

    /// The indices that cover as much of `bytes` as they can, and the bytes that are left. There
    /// are none if all would be zero.
    fn descend(&mut self, pointee: Type, bytes: Expr) -> Option<(Vec<Index>, Expr)> {
        let (first, mut rest) = self.divide(bytes, size_of(pointee)?);
        let mut indices = vec![Index::Element(first)];
        let mut ty = pointee;
        while !self.evolution.is_zero(rest) {
            let Some((index, inner, left)) = self.descend_once(ty, rest) else {
                break;
            };
            indices.push(index);
            (ty, rest) = (inner, left);
        }
        let is_useful = |index: &Index| match *index {
            Index::Element(index) => !self.evolution.is_zero(index),
            Index::Field(field) => field != 0,
        };
        indices.truncate(indices.iter().rposition(is_useful)? + 1);
        Some((indices, rest))
    }

    fn descend_once(&mut self, ty: Type, bytes: Expr) -> Option<(Index, Type, Expr)> {
        if ty.kind() == TypeKind::ARRAY {
            let element = ty.element()?;
            let (index, rest) = self.divide(bytes, size_of(element)?);
            return Some((Index::Element(index), element, rest));
        }
        let constant = u64::try_from(self.evolution.split_constant(bytes).1).ok()?;
        let offsets = self.evolution.field_offsets(ty)?;
        let field = (offsets.partition_point(|&offset| offset <= constant)).checked_sub(1)?;
        let back = Number::Small(-i128::from(offsets[field]));
        let rest = self.evolution.plus(bytes, &back);
        Some((
            Index::Field(field.try_into().ok()?),
            ty.member(field)?,
            rest,
        ))
    }

    /// A quotient and a remainder with `quotient * size + remainder == bytes`.
    fn divide(&mut self, bytes: Expr, size: u64) -> (Expr, Expr) {
        let width = self.evolution.width(bytes);
        let zero = self.evolution.constant(width, 0);
        let divisor = Number::Small(size.into());
        let quotient = match self.evolution.form(bytes) {
            _ if size == 1 => bytes,
            Form::Constant => {
                let constant = self.evolution.as_i64(bytes).map_or(0, i128::from);
                let quotient = Number::Small(constant.div_euclid(size.into()));
                self.evolution.literal(width, &quotient)
            }
            Form::Add => {
                let parts = self.evolution.copy_operands(bytes).into_iter();
                let parts: Operands = parts.map(|part| self.divide(part, size).0).collect();
                self.evolution.sum(&parts)
            }
            Form::Recurrence(lp) => {
                let [start, step] = [0, 1].map(|index| self.evolution.operand(bytes, index));
                let (step, uneven) = self.divide(step, size);
                let start = self.divide(start, size).0;
                match uneven == zero {
                    true => self.evolution.recur(start, step, lp),
                    false => zero,
                }
            }
            _ => match self.evolution.as_term(bytes) {
                (factor, rest) if (&factor % &divisor).is_zero() => {
                    self.evolution.scale(rest, &(&factor / &divisor))
                }
                _ => zero,
            },
        };
        let covered = self.evolution.scale(quotient, &divisor);
        (quotient, self.evolution.minus(bytes, covered))
    }

    /// The type of a phi that starts with this type and takes `step`. A typed pointer gets a
    /// pointee whose size divides the step, so that stepping needs no cast.
    pub(super) fn stepping_type(&mut self, start: Type, wanted: Option<Type>, step: Expr) -> Type {
        let (Some(own), Some(space)) = (start.pointee(), start.address_space()) else {
            return start;
        };
        let suits = |&pointee: &Type| {
            let remainder = size_of(pointee).map(|size| self.divide(step, size).1);
            remainder.is_some_and(|remainder| self.evolution.is_zero(remainder))
        };
        let pointee = [Some(own), wanted].into_iter().flatten().find(suits);
        pointee.unwrap_or_else(|| Type::int(8)).pointer_to(space)
    }
}

#[derive(Clone, Copy)]
enum Index {
    Element(Expr),
    Field(i32),
}

fn size_of(ty: Type) -> Option<u64> {
    ty.has_stable_size()
        .then(|| ty.alloc_size())?
        .filter(|&size| size > 0)
}
