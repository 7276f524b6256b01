//! The memory that an instruction reads and writes, and whether it may be instrumented.

use passmill_abi::{self as abi, AccessFlags, AccessShape};

use super::{Entity, Function, Instruction, Type, Use, Value};
use crate::boundary::calls;

/// One access of memory, from [`Instruction::accesses`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// The address, or for scattered lanes a vector of them.
    pub address: Value,
    /// Where the instruction has the address.
    pub operand: Use,
    /// What it covers.
    pub extent: Extent,
    /// The alignment in bytes that the address is known to have, or each of them.
    pub alignment: Option<u64>,
    /// Whether it reads.
    pub reads: bool,
    /// Whether it writes, or as `cmpxchg` may.
    pub writes: bool,
    /// Whether it is volatile.
    pub is_volatile: bool,
    /// Whether it is atomic, as a whole or element by element.
    pub is_atomic: bool,
}

/// What an access covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// The [store size](Type::store_size) of this type.
    Value(Type),
    /// This unsigned number of bytes, which may be zero.
    Bytes(Value),
    /// Some lanes of a vector.
    Lanes(Lanes),
    /// Any bytes of the object, or none, as for `va_arg` and a target's intrinsics. The address may
    /// be a vector of them.
    Unknown,
}

/// The lanes of a masked access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lanes {
    /// The type of the vector.
    pub vector: Type,
    /// Which lanes count.
    pub mask: Value,
    /// Only those below this number count, for `llvm.vp.*`.
    pub limit: Option<Value>,
    /// Where they are.
    pub layout: LaneLayout,
}

/// Where in memory the lanes of a vector are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LaneLayout {
    /// As in a whole vector at the address.
    Consecutive,
    /// Those that count follow each other from the address on.
    Packed,
    /// Each at its own address.
    Scattered,
    /// Each this signed number of bytes after the one before.
    Strided(Value),
}

/// Instrumenting. In passmill 0.1.0, which cannot say, these fail the pass.
impl Instruction {
    /// The accesses that it makes itself, in the order of its operands: those of loads, stores,
    /// atomics, `memcpy` and its kin, and masked intrinsics. A call of a function has only the
    /// copies of its `byval` arguments, and inline assembly only its operands in memory.
    pub fn accesses(self) -> Vec<Access> {
        let records = calls::accesses(self.handle());
        records.iter().map(|it| Access::new(self, it)).collect()
    }

    /// Whether instrumentation may look at it: its [function allows that](Function::may_instrument),
    /// and it is no debug marker, has no `!nosanitize` and accesses no `swifterror` slot.
    pub fn may_instrument(self) -> bool {
        calls::may_instrument(self.handle())
    }
}

impl Function {
    /// Whether instrumentation may add code to it: it has a body, and neither `naked` nor
    /// `disable_sanitizer_instrumentation`. In passmill 0.1.0 this fails the pass.
    pub fn may_instrument(self) -> bool {
        calls::may_instrument(self.handle())
    }
}

impl Access {
    fn new(instruction: Instruction, record: &abi::Access) -> Self {
        let lanes = |layout| {
            Extent::Lanes(Lanes {
                vector: Type::wrap(record.value_type),
                mask: Value::wrap(record.mask),
                limit: Value::wrap_optional(record.count),
                layout,
            })
        };
        Self {
            address: instruction.operand(record.operand as usize),
            operand: Use::new(instruction, record.operand as usize),
            extent: match record.shape {
                AccessShape::VALUE => Extent::Value(Type::wrap(record.value_type)),
                AccessShape::BYTES => Extent::Bytes(Value::wrap(record.count)),
                AccessShape::LANES => lanes(LaneLayout::Consecutive),
                AccessShape::PACKED_LANES => lanes(LaneLayout::Packed),
                AccessShape::SCATTERED_LANES => lanes(LaneLayout::Scattered),
                AccessShape::STRIDED_LANES => {
                    lanes(LaneLayout::Strided(Value::wrap(record.stride)))
                }
                _ => Extent::Unknown,
            },
            alignment: Some(record.alignment).filter(|&bytes| bytes != 0),
            reads: record.flags.contains(AccessFlags::READ),
            writes: record.flags.contains(AccessFlags::WRITE),
            is_volatile: record.flags.contains(AccessFlags::VOLATILE),
            is_atomic: record.flags.contains(AccessFlags::ATOMIC),
        }
    }
}
