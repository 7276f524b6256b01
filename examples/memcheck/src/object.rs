//! Objects whose bounds are known without the runtime.

use passmill_api::prelude::*;

/// Unreachable code may compute an address from itself.
const MOST_OFFSETS: usize = 32;

/// A stack slot or a variable.
pub struct Object {
    start: Value,
    size: u64,
    /// What leads from `start` to the address that is accessed.
    offsets: Vec<Operator>,
}

impl Object {
    /// The object that `address` is an offset from.
    pub fn around(address: Value) -> Option<Self> {
        let (mut start, mut offsets) = (address.strip_bitcasts(), Vec::new());
        while let Some(offset) = start.as_operator_with(Opcode::GEP)
            && offsets.len() < MOST_OFFSETS
        {
            start = offset.operand(0).strip_bitcasts();
            offsets.push(offset);
        }
        let size = size_of(start)?;
        Some(Self {
            start,
            size,
            offsets,
        })
    }

    /// Whether an access needs no check, as that of a whole local variable does not.
    pub fn surely_holds(&self, access: Access) -> bool {
        let size = match access.extent {
            Extent::Value(ty) => ty.store_size(),
            Extent::Bytes(count) => count.as_u64(),
            _ => None,
        };
        self.offsets.is_empty() && size.is_some_and(|size| size <= self.size)
    }

    /// Adds code that says whether any of `size` bytes at `address` is outside the object.
    pub fn lacks(&self, builder: &Builder, address: Value, size: Value) -> Value {
        // `inbounds` would let the optimiser take the answer for granted.
        for offset in self.offsets.iter().filter_map(|it| it.as_instruction()) {
            offset.drop_assumptions(Assumptions::POISON);
        }
        let ty = size.ty();
        let number = |pointer: Value| builder.cast(Opcode::PTR_TO_INT, pointer, ty);
        let offset = builder.sub(number(address), number(self.start));
        let whole = Constant::int(ty, self.size);
        let is_past = builder.icmp(Predicate::UGT, offset, whole);
        let room = builder.select(is_past, Constant::zero(ty), builder.sub(whole, offset));
        builder.icmp(Predicate::UGT, size, room).into()
    }
}

fn size_of(object: Value) -> Option<u64> {
    if let Some(slot) = object.as_operator_with(Opcode::ALLOCA) {
        let count = slot.operand(0).as_u64()?;
        return slot.stored_type()?.alloc_size()?.checked_mul(count);
    }
    // The linker may choose a larger definition, and programs walk through a whole section.
    let variable = object.as_variable()?;
    let is_open =
        variable.is_declaration() || variable.is_interposable() || variable.section().is_some();
    variable.stored_type().alloc_size().filter(|_| !is_open)
}
