//! Alias analysis.

use passmill_abi::{self as abi, Flags, Guarantees, Handle, NO_NUMBER, Opcode, Overlap};

use super::{Entity, Instruction, Value};
use crate::boundary::calls;

/// Some memory, to ask what may touch it.
///
/// A question takes bounded time and sees the function as it is now, so questions and edits may
/// alternate. Pointers are compared as they are at one moment, not across iterations of a loop.
/// Under passmill 0.1.0, which cannot say, anything may touch anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pointer: Value,
    size: Option<u64>,
    access: Option<Instruction>,
}

impl Region {
    /// So many bytes at a pointer.
    pub fn new(pointer: impl Into<Value>, bytes: u64) -> Region {
        Region {
            size: Some(bytes),
            ..Region::around(pointer)
        }
    }

    /// All that offsets from a pointer reach, also backwards.
    pub fn around(pointer: impl Into<Value>) -> Region {
        Region {
            pointer: pointer.into(),
            size: None,
            access: None,
        }
    }

    /// Where it starts.
    pub fn pointer(self) -> Value {
        self.pointer
    }

    /// How many bytes it has, if that is known.
    pub fn size(self) -> Option<u64> {
        self.size
    }

    /// Whether a write of one may change the other.
    pub fn may_alias(self, other: Region) -> bool {
        calls::overlap(self.view(), other.view()) != Some(Overlap::DISJOINT)
    }

    /// Whether the two are certain to be the same bytes.
    pub fn must_alias(self, other: Region) -> bool {
        calls::overlap(self.view(), other.view()) == Some(Overlap::EXACT)
    }

    /// Whether an instruction may read any of it.
    pub fn may_be_read_by(self, instruction: impl Into<Instruction>) -> bool {
        !self
            .guarantees(instruction.into())
            .contains(Guarantees::NO_READ)
    }

    /// Whether an instruction may write any of it, or let another thread's write be seen.
    pub fn may_be_written_by(self, instruction: impl Into<Instruction>) -> bool {
        !self
            .guarantees(instruction.into())
            .contains(Guarantees::NO_WRITE)
    }

    fn guarantees(self, instruction: Instruction) -> Guarantees {
        calls::region_guarantees(instruction.handle(), self.view())
            .unwrap_or_else(|| instruction.guarantees())
    }

    fn view(self) -> abi::Region {
        abi::Region {
            pointer: self.pointer.handle(),
            size: self.size.unwrap_or(NO_NUMBER),
            access: self.access.map_or(Handle::NULL, Entity::handle),
        }
    }
}

/// What it does to memory. See [`Region`] for costs and for older hosts.
impl Instruction {
    /// What a load, store, `cmpxchg` or `atomicrmw` accesses, with its `!tbaa` and alias scopes.
    pub fn region(self) -> Option<Region> {
        let Some(found) = calls::region(self.handle()) else {
            return Some(Region::around(self.operand(self.accessed_pointer()?.index)));
        };
        Some(Region {
            pointer: Value::wrap_optional(found.pointer)?,
            size: Some(found.size).filter(|&size| size != NO_NUMBER),
            access: Some(self),
        })
    }

    /// Whether it is a load or a store that is neither volatile nor atomic.
    pub fn is_plain_access(self) -> bool {
        matches!(self.opcode(), Opcode::LOAD | Opcode::STORE)
            && !self.flags().contains(Flags::VOLATILE)
            && self.ordering().is_none()
    }

    /// Whether every path to this load or call passes `earlier`, and nothing after that writes what
    /// this reads. Of a store it tells the same about what that overwrites.
    pub fn reads_same_as_after(self, earlier: Instruction) -> bool {
        calls::is_unchanged_since(self.handle(), earlier.handle()) == Some(1)
    }

    /// The store whose bytes this load reads on every path. Their types may differ.
    pub fn seen_store(self) -> Option<Instruction> {
        Instruction::wrap_optional(calls::store_seen_by(self.handle())?)
    }

    /// Whether this load may also run where it did not, wherever its pointer is available. Drop its
    /// [`UNDEFINED_BEHAVIOUR`](crate::Assumptions::UNDEFINED_BEHAVIOUR) assumptions if it does.
    pub fn can_load_early(self) -> bool {
        calls::can_load_early(self.handle()) == Some(1)
    }
}

/// What it is as a pointer. See [`Region`] for costs and for older hosts.
impl Value {
    /// Whether another function may know of the memory that it points to, other than for the time
    /// of a call that is lent the address. None can of a stack slot or a new allocation whose
    /// address is only used for accesses, compared or returned.
    pub fn may_escape(self) -> bool {
        calls::is_private(self.handle()) != Some(1)
    }

    /// What is left without casts and constant offsets, and the sum of those offsets in bytes. The
    /// base may be in another address space. Only [stable](crate::Type::has_stable_size) offsets
    /// are looked through.
    pub fn base_and_offset(self) -> (Value, i64) {
        let found = calls::base_and_offset(self.handle());
        found.map_or((self, 0), |found| (Value::wrap(found.base), found.offset))
    }
}
