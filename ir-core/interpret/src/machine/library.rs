//! The C library's functions on the heap and on strings.

use std::cmp::Ordering;

use passmill_ir::fold::Word;

use super::intrinsics::labelled;
use super::memory::Fill;
use super::{Event, Machine, Manner, ObjectKind};
use crate::program::{Call, Leaf, Library};
use crate::stop::{Result, Stop};
use crate::value::{Byte, Piece, Scalar, State};

pub(super) const PASSES: &str = "passes poison or `undef` to the C library";

/// A larger allocation may fail, which is not modelled.
const MOST_ALLOCATED: u128 = 1 << 26;

fn plus(pointer: Scalar, offset: u128) -> Scalar {
    let mut moved = pointer;
    moved.bits += offset;
    moved
}

impl<'a> Machine<'a> {
    pub(super) fn call_library(
        &mut self,
        function: Library,
        call: &Call,
        arguments: &[Scalar],
    ) -> Result<(Scalar, Option<Event<'a>>)> {
        for &argument in arguments {
            self.trace.culprit = argument.origin;
            argument.definite(PASSES)?;
        }
        let first = arguments[0];
        let limit = |position| {
            arguments
                .get(position)
                .map_or(u128::MAX, |it: &Scalar| it.bits)
        };
        let null = Scalar::known(0);
        let result = match function {
            Library::Write(writer) => return self.write_text(writer, call, arguments),
            Library::Allocate {
                size: (size, count),
                is_zeroed,
            } => {
                let count = count.map_or(1, |position| arguments[position].bits);
                self.allocate_on_heap(arguments[size], count, is_zeroed)?
            }
            Library::Reallocate { size } => {
                let new = self.allocate_on_heap(arguments[size], 1, false)?;
                if first.bits != 0 {
                    let (from, to) = (self.find(first, 0)?, self.find(new, 0)?);
                    let len =
                        (self.object_at(from).size - from.offset).min(self.object_at(to).size);
                    self.copy(to, from, len)?;
                }
                self.free(first).map(|()| new)?
            }
            Library::Free => self.free(first).map(|()| null)?,
            Library::Length => {
                let (text, last) = self.text(first, limit(1), call)?;
                Scalar::known(text.len() as u128).with_origin(last.origin)
            }
            Library::Compare { ends_at_zero } => {
                self.compare_bytes(call, arguments, limit(2), ends_at_zero)?
            }
            Library::FindByte => {
                let mut found = null;
                for pointer in (0..limit(2)).map(|offset| plus(first, offset)) {
                    if self.character(pointer, call)?.bits == arguments[1].bits.cut(8) {
                        found = pointer;
                        break;
                    }
                }
                found
            }
            Library::FindCharacter { last } => {
                let text = [self.text(first, u128::MAX, call)?.0, vec![0]].concat();
                let mut offsets = (0..text.len()).filter(|&it| text[it] == arguments[1].bits as u8);
                let offset = if last {
                    offsets.next_back()
                } else {
                    offsets.next()
                };
                offset.map_or(null, |offset| plus(first, offset as u128))
            }
            Library::CopyString { gives_end } => {
                let text = self.text(arguments[1], u128::MAX, call)?.0;
                if first.bits.abs_diff(arguments[1].bits) <= text.len() as u128 {
                    return Err(Stop::Undefined("copies between ranges that overlap"));
                }
                self.put_text(first, &text, call)?;
                plus(first, if gives_end { text.len() as u128 } else { 0 })
            }
        };
        Ok((result, None))
    }

    fn allocate_on_heap(&mut self, size: Scalar, count: u128, is_zeroed: bool) -> Result<Scalar> {
        let fill = if is_zeroed { Fill::Zero } else { Fill::Undef };
        match self.decisive(size, PASSES)?.saturating_mul(count) {
            size @ 1..=MOST_ALLOCATED => self.allocate(ObjectKind::Heap, size, 0, fill),
            _ => Err(Stop::Unmodelled("an allocation that may fail")),
        }
    }

    fn free(&mut self, pointer: Scalar) -> Result {
        if pointer.bits == 0 {
            return Ok(());
        }
        let spot = self.reach(pointer, 0, Manner::plain(true))?;
        let object = self.object_at(spot);
        if object.kind != ObjectKind::Input && (object.kind, spot.offset) != (ObjectKind::Heap, 0) {
            return Err(Stop::Undefined("frees what was not allocated"));
        }
        object.is_live = false;
        self.forget(spot.object);
        Ok(())
    }

    fn character(&mut self, pointer: Scalar, call: &Call) -> Result<Scalar> {
        self.spend(1)?;
        let spot = self.reach(pointer, 1, labelled(call, false))?;
        let character = self.read(spot, Leaf::BYTE, None)?;
        self.decisive(character, PASSES).map(|_| character)
    }

    /// The bytes before a zero, or the first `most`, and the last one that was read.
    pub(super) fn text(
        &mut self,
        pointer: Scalar,
        most: u128,
        call: &Call,
    ) -> Result<(Vec<u8>, Scalar)> {
        let (mut text, mut last) = (Vec::new(), Scalar::default());
        for offset in 0..most {
            last = self.character(plus(pointer, offset), call)?;
            match last.bits {
                0 => break,
                bits => text.push(bits as u8),
            }
        }
        Ok((text, last))
    }

    /// Exactly `len` bytes.
    pub(super) fn data(&mut self, pointer: Scalar, len: u128, call: &Call) -> Result<Vec<u8>> {
        let byte = |offset| Ok(self.character(plus(pointer, offset), call)?.bits as u8);
        (0..len).map(byte).collect()
    }

    /// Writes bytes and a zero.
    pub(super) fn put_text(&mut self, pointer: Scalar, text: &[u8], call: &Call) -> Result {
        let spot = self.reach(pointer, text.len() as u128 + 1, labelled(call, true))?;
        let bytes = self.bytes(spot, text.len() as u32 + 1)?;
        for (byte, &bits) in bytes.iter_mut().zip(text.iter().chain(&[0])) {
            *byte = Byte::Known(Piece::known(bits));
        }
        Ok(())
    }

    /// Only the sign of the result is specified.
    fn compare_bytes(
        &mut self,
        call: &Call,
        arguments: &[Scalar],
        len: u128,
        ends_at_zero: bool,
    ) -> Result<Scalar> {
        let (first, second) = (arguments[0], arguments[1]);
        // A compiler may read all bytes at once.
        if !ends_at_zero && self.is_before {
            self.data(first, len, call)?;
            self.data(second, len, call)?;
        }
        let width = call.signature.result.shape.leaves[0].width();
        let mut origin = Default::default();
        for offset in 0..len {
            let left = self.character(plus(first, offset), call)?;
            let right = self.character(plus(second, offset), call)?;
            origin = left.origin.or(right.origin);
            if let Some(clue) = self.clue(origin) {
                clue.compared = if origin == left.origin {
                    [left.bits, right.bits]
                } else {
                    [right.bits, left.bits]
                };
            }
            match left.bits.cmp(&right.bits) {
                Ordering::Equal if ends_at_zero && left.bits == 0 => break,
                Ordering::Equal => {}
                _ => {
                    let difference =
                        Scalar::known(left.bits.wrapping_sub(right.bits)).with_origin(origin);
                    let open = if self.is_before {
                        u128::ones(width) >> 1
                    } else {
                        0
                    };
                    return Ok(difference.opened(open, State::NonZero));
                }
            }
        }
        Ok(Scalar::known(0).with_origin(origin))
    }
}
