//! Turning the accesses of a slot into accesses of its pieces.

use std::ops::Range;

use passmill_api::prelude::*;

use super::accesses::{Access, AccessKind, Uses};
use super::pieces::{Piece, is_aggregate, members_of};

/// Replaces a slot by one for each piece, and returns those.
pub(super) fn split(slot: Instruction, uses: Uses, pieces: &[Piece]) -> Vec<Instruction> {
    let (builder, name) = (Builder::before(slot), slot.name());
    let make = |Piece { bytes, ty }: &Piece| {
        let ty = ty.unwrap_or_else(|| Type::int(8).array_of(bytes.end - bytes.start));
        let space = slot.ty().address_space().unwrap_or(0);
        let alloca = Operation::new(Opcode::ALLOCA, [Constant::i32(1)]).with_stored_type(ty);
        let piece = builder.insert(alloca.with_result_type(ty.pointer_to(space)));
        if !name.is_empty() {
            piece.set_name(name.with_suffix(format!(".{}", bytes.start)));
        }
        piece
    };
    let slots: Vec<Instruction> = pieces.iter().map(make).collect();
    let offsets = pieces.iter().map(|piece| piece.bytes.start);
    util::split_debug_variables(
        slot,
        &offsets.zip(slots.iter().copied()).collect::<Vec<_>>(),
    );

    for access in &uses.accesses {
        let builder = Builder::before(access.instruction).folding();
        Rewriter {
            builder,
            pieces,
            slots: &slots,
        }
        .rewrite(access);
    }
    let accesses = uses.accesses.iter().map(|access| access.instruction);
    Value::erase_all(accesses.chain(uses.rest).chain([slot]));
    slots
}

struct Rewriter<'a> {
    builder: FoldingBuilder,
    pieces: &'a [Piece],
    slots: &'a [Instruction],
}

impl Rewriter<'_> {
    fn rewrite(
        &self,
        Access {
            instruction,
            bytes,
            kind,
        }: &Access,
    ) {
        match *kind {
            AccessKind::Load(ty) => instruction.replace_uses(self.read(bytes.start, ty)),
            AccessKind::Store(_) => self.write(bytes.start, instruction.operand(0)),
            kind => {
                for (piece, slot) in self.within(bytes) {
                    self.rewrite_block(
                        *instruction,
                        kind,
                        piece.bytes.start - bytes.start,
                        piece,
                        slot,
                    );
                }
            }
        }
    }

    /// Does to one piece, `offset` bytes into them, what a call does to many bytes.
    fn rewrite_block(
        &self,
        call: Instruction,
        kind: AccessKind,
        offset: u64,
        piece: &Piece,
        slot: Instruction,
    ) {
        let builder = &self.builder;
        let length = || Constant::int(call.operand(2).ty(), piece.bytes.end - piece.bytes.start);
        match (kind, piece.ty) {
            (AccessKind::CopyIn, Some(ty)) => {
                let (source, alignment) = self.other_end(call, 1, offset);
                let load = builder.load(ty, source);
                load.set_alignment(Some(alignment));
                builder.store(load, slot);
            }
            (AccessKind::CopyOut, Some(ty)) => {
                let (target, alignment) = self.other_end(call, 0, offset);
                builder
                    .store(builder.load(ty, slot), target)
                    .set_alignment(Some(alignment));
            }
            (AccessKind::CopyIn, None) => {
                _ = builder.memcpy((slot.into(), 1), self.other_end(call, 1, offset), length())
            }
            (AccessKind::CopyOut, None) => {
                _ = builder.memcpy(self.other_end(call, 0, offset), (slot.into(), 1), length())
            }
            (AccessKind::Fill, Some(ty)) => {
                _ = builder.store(self.filled(ty, call.operand(1)), slot)
            }
            (AccessKind::Fill, None) => {
                _ = builder.memset((slot.into(), 1), call.operand(1), length())
            }
            (_, Some(ty)) => _ = builder.store(Constant::undef(ty), slot),
            (_, None) => {}
        }
    }

    /// An address `offset` bytes into an argument of a copy, and its alignment.
    fn other_end(&self, copy: Instruction, argument: usize, offset: u64) -> (Value, u64) {
        let stated = copy
            .as_call()
            .and_then(|it| it.argument_attributes(argument).get("align"));
        let stated = stated.and_then(Attribute::number_argument).unwrap_or(1);
        let pointer = copy.operand(argument);
        let index = Constant::int(Type::int(pointer.ty().index_width().unwrap_or(64)), offset);
        let address = if offset == 0 {
            pointer
        } else {
            self.builder.byte_offset(pointer, index)
        };
        (address, 1 << (stated | offset).trailing_zeros())
    }

    fn filled(&self, ty: Type, byte: Value) -> Value {
        if byte.as_u64() == Some(0) {
            return Constant::zero(ty).into();
        }
        // All ones over 255 is a 1 in every byte.
        let (builder, integer) = (&self.builder, integer_like(ty));
        let ones = builder.udiv(Constant::int(integer, -1), Constant::int(integer, 255));
        self.convert(builder.mul(builder.zext_or_trunc(byte, integer), ones), ty)
    }

    fn within(&self, bytes: &Range<u64>) -> impl Iterator<Item = (&Piece, Instruction)> + Clone {
        let position = |offset| {
            self.pieces
                .partition_point(|piece| piece.bytes.start < offset)
        };
        let range = position(bytes.start)..position(bytes.end);
        self.pieces[range.clone()]
            .iter()
            .zip(self.slots[range].iter().copied())
    }

    /// The pieces under a scalar or a vector, each with its type and its position in bits there.
    fn under(&self, start: u64, ty: Type) -> Vec<(Instruction, Type, u64)> {
        let bytes = start..start + ty.store_size().unwrap_or(0);
        let is_big_endian = Module::current().is_big_endian();
        let place = |(piece, slot): (&Piece, Instruction)| {
            let lower = if is_big_endian {
                bytes.end - piece.bytes.end
            } else {
                piece.bytes.start - start
            };
            Some((slot, piece.ty?, 8 * lower))
        };
        self.within(&bytes).filter_map(place).collect()
    }

    fn read(&self, start: u64, ty: Type) -> Value {
        let (builder, under) = (&self.builder, self.under(start, ty));
        if let Some(members) = members_to_access(ty, &under) {
            let insert = |whole: Value, (index, (offset, member)): (u64, (u64, Type))| {
                let member = self.read(start + offset, member);
                match ty.is_vector() {
                    true => builder.insert_element(whole, member, Constant::i32(index as i32)),
                    false => builder.insert_value(whole, member, &[index]),
                }
            };
            return (0..).zip(members).fold(Constant::undef(ty).into(), insert);
        } else if let [(slot, own, _)] = under[..] {
            return self.convert(builder.load(own, slot).into(), ty);
        }
        let integer = integer_like(ty);
        let add = |bits: Value, (slot, own, position)| {
            let piece = self.convert(builder.load(own, slot).into(), integer_like(own));
            let piece = builder.zext_or_trunc(piece, integer);
            builder.or(bits, builder.shl(piece, Constant::int(integer, position)))
        };
        self.convert(
            under.into_iter().fold(Constant::zero(integer).into(), add),
            ty,
        )
    }

    fn write(&self, start: u64, value: Value) {
        let (builder, ty) = (&self.builder, value.ty());
        let under = self.under(start, ty);
        if under.is_empty() {
            return;
        } else if let Some(members) = members_to_access(ty, &under) {
            for (index, (offset, _)) in (0..).zip(members) {
                let member = match ty.is_vector() {
                    true => builder.extract_element(value, Constant::i32(index as i32)),
                    false => builder.extract_value(value, &[index]),
                };
                self.write(start + offset, member);
            }
            return;
        }
        let mut bits = None;
        for (slot, own, position) in under {
            let mut piece = value;
            if own.store_size() != ty.store_size() {
                let bits = *bits.get_or_insert_with(|| self.convert(value, integer_like(ty)));
                let shifted = builder.lshr(bits, Constant::int(bits.ty(), position));
                piece = builder.zext_or_trunc(shifted, integer_like(own));
            }
            builder.store(self.convert(piece, own), slot);
        }
    }

    /// The same bytes as another type.
    fn convert(&self, value: Value, to: Type) -> Value {
        let (builder, from) = (&self.builder, value.ty());
        match (from.is_pointer(), to.is_pointer()) {
            _ if from == to => value,
            (true, false) => self.convert(
                builder.cast(Opcode::PTR_TO_INT, value, integer_like(from)),
                to,
            ),
            (false, true) => builder.cast(
                Opcode::INT_TO_PTR,
                self.convert(value, integer_like(to)),
                to,
            ),
            _ => builder.cast(Opcode::BITCAST, value, to),
        }
    }
}

/// The members of a type, if it is accessed through them: an aggregate, or a vector that is cut.
fn members_to_access(ty: Type, under: &[(Instruction, Type, u64)]) -> Option<Vec<(u64, Type)>> {
    let is_cut = || {
        under
            .iter()
            .any(|piece| piece.1 == ty.scalar() || piece.1.store_size() != ty.store_size())
    };
    (is_aggregate(ty) || ty.is_vector() && is_cut()).then(|| members_of(ty))?
}

fn integer_like(ty: Type) -> Type {
    Type::int(8 * ty.store_size().unwrap_or(0) as u32)
}
