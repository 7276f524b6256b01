//! Everything that is done with a slot.

use std::ops::Range;

use passmill_api::prelude::*;

use super::Obstacle;

pub(super) struct Uses {
    pub(super) accesses: Vec<Access>,
    /// The casts and offsets of its address, and the markers that say nothing of its contents.
    pub(super) rest: Vec<Instruction>,
}

pub(super) struct Access {
    pub(super) instruction: Instruction,
    pub(super) bytes: Range<u64>,
    pub(super) kind: AccessKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AccessKind {
    Load(Type),
    Store(Type),
    /// `memset`
    Fill,
    /// `memcpy` or `memmove`, into the slot.
    CopyIn,
    CopyOut,
    /// The start of its lifetime, after which it is undefined.
    Start,
}

impl Uses {
    pub(super) fn of(slot: Instruction) -> Result<Uses, Obstacle> {
        let size = size_of(slot).ok_or("its size is not fixed")?;
        if slot.flags() != Flags::NONE {
            return Err("a calling convention needs it");
        }
        let (mut accesses, mut rest) = (Vec::new(), Vec::new());
        let mut pending = vec![(Value::from(slot), 0)];
        while let Some((address, offset)) = pending.pop() {
            for place in address.uses() {
                let instruction = place.user.as_instruction().ok_or(OTHER_USE)?;
                if let Opcode::GEP | Opcode::BITCAST | Opcode::ADDR_SPACE_CAST =
                    instruction.opcode()
                {
                    let (base, offset) = instruction
                        .ty()
                        .is_pointer()
                        .then(|| instruction.base_and_offset())
                        .ok_or(OTHER_USE)?;
                    (base == slot.into())
                        .then_some(())
                        .ok_or("an offset into it is not constant")?;
                    pending.push((instruction.into(), offset));
                    rest.push(instruction);
                    continue;
                }
                let Some((kind, length)) = classify(instruction, place.index, size)? else {
                    rest.push(instruction);
                    continue;
                };
                let start = u64::try_from(offset).unwrap_or(u64::MAX);
                let bytes = start..start.saturating_add(length);
                if bytes.end > size {
                    return Err("an access is out of its bounds");
                }
                // Each end of a copy is rewritten on its own.
                if kind == AccessKind::CopyIn
                    && instruction.operand(1).base_and_offset().0 == slot.into()
                {
                    return Err("it is copied into itself");
                }
                accesses.push(Access {
                    instruction,
                    bytes,
                    kind,
                });
            }
        }
        Ok(Uses { accesses, rest })
    }
}

const OTHER_USE: Obstacle = "its address is used for more than accesses";

fn size_of(slot: Instruction) -> Option<u64> {
    let ty = slot.stored_type().filter(|ty| ty.has_stable_size())?;
    ty.alloc_size()?.checked_mul(slot.operand(0).as_u64()?)
}

/// What an instruction does through its operand `index`, and to how many bytes.
fn classify(
    user: Instruction,
    index: usize,
    whole: u64,
) -> Result<Option<(AccessKind, u64)>, Obstacle> {
    use AccessKind::*;
    const SPECIAL: Obstacle = "an access is volatile or atomic, or has no fixed size";
    if user
        .accessed_pointer()
        .is_some_and(|pointer| pointer.index == index)
    {
        let size = user
            .region()
            .and_then(Region::size)
            .filter(|_| user.is_plain_access());
        let kind = if index == 0 {
            Load(user.ty())
        } else {
            Store(user.operand(0).ty())
        };
        return Ok(Some((kind, size.ok_or(SPECIAL)?)));
    }
    let call = user
        .as_call()
        .filter(|call| call.opcode() == Opcode::CALL)
        .ok_or(OTHER_USE)?;
    let (name, arguments) = (
        call.called_function().ok_or(OTHER_USE)?.name(),
        call.arguments(),
    );
    let is = |base: &str| name.starts_with(base) && index < arguments.len();
    let kind = match index {
        _ if is("llvm.lifetime.start") => {
            // Up to LLVM 21 a marker has a size, which is -1 for all.
            let is_whole = arguments[0].as_u64().is_none_or(|size| size >= whole)
                && arguments[index].base_and_offset().1 == 0;
            return Ok(is_whole.then_some((Start, whole)));
        }
        _ if is("llvm.lifetime.end") => return Ok(None),
        0 if is("llvm.memset.p") => Fill,
        0 if is("llvm.memcpy.p") || is("llvm.memmove.p") => CopyIn,
        1 if is("llvm.memcpy.p") || is("llvm.memmove.p") => CopyOut,
        _ => return Err(OTHER_USE),
    };
    match arguments[..] {
        [_, _, length, is_volatile] if is_volatile.as_u64() == Some(0) => {
            Ok(Some((kind, length.as_u64().ok_or(SPECIAL)?)))
        }
        _ => Err(SPECIAL),
    }
}
