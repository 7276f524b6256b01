//! Alias analysis.
//!
//! Two pointers are compared as they are at one moment. An answer thus says nothing of the value
//! that one of them had in an earlier iteration of a loop, unless it is the same in all.

mod accesses;
mod addresses;
mod objects;
mod paths;
mod tags;

use std::cell::OnceCell;

use super::Code;
use crate::effects::{self, Extent};
use crate::{Inst, Opcode, Value};
use addresses::Address;
use objects::Objects;

/// Some memory.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// Where it starts.
    pub pointer: Value,
    /// How many bytes it has. `None` is all that offsets from the pointer reach, also backwards.
    pub size: Option<u64>,
    /// An access of it, whose `!tbaa`, `!alias.scope` and `!noalias` are to be believed.
    pub access: Option<Inst>,
}

impl Region {
    /// All that offsets from its pointer reach.
    pub fn unbounded(self) -> Self {
        Self { size: None, ..self }
    }
}

/// How two regions lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// They may share bytes.
    Possible,
    /// A write of one does not change the other.
    None,
    /// They start at the same address, and have the same size.
    Exact,
}

/// A region with what has been found out about it, so that it can be compared with many.
struct Place {
    region: Region,
    address: Address,
    /// Whether the alias scopes of its access count.
    has_scopes: bool,
    objects: OnceCell<Option<Objects>>,
    is_unescaped: OnceCell<bool>,
}

impl Code<'_> {
    /// How two regions lie.
    pub fn overlap(&self, a: Region, b: Region) -> Overlap {
        self.compare(&self.place(a), &self.place(b))
    }

    /// What a load, a store, a `cmpxchg` or an `atomicrmw` accesses.
    pub fn region_of(&self, inst: Inst) -> Option<Region> {
        use Opcode::*;
        matches!(self.body.opcode(inst), Load | Store | CmpXchg | AtomicRmw).then_some(())?;
        let access = *effects::memory_accesses(self.tables, self.body, inst).first()?;
        let Extent::Type(ty) = access.extent else {
            return None;
        };
        Some(Region {
            pointer: self.body.operands(inst)[access.operand],
            size: self.store_size(ty),
            access: Some(inst),
        })
    }

    fn place(&self, region: Region) -> Place {
        Place {
            region,
            address: self.address(region.pointer),
            has_scopes: true,
            objects: OnceCell::new(),
            is_unescaped: OnceCell::new(),
        }
    }

    fn compare(&self, a: &Place, b: &Place) -> Overlap {
        if a.region.size == Some(0) || b.region.size == Some(0) {
            return Overlap::None;
        }
        // What is plain from the addresses outranks the types, for the sake of unions.
        let by_address = match a.address.base == b.address.base {
            true => self.compare_offsets(a, b),
            false => self.are_in_distinct_objects(a, b).then_some(Overlap::None),
        };
        by_address.unwrap_or_else(|| match a.region.access {
            Some(access) if self.tags_tell_apart(access, b) => Overlap::None,
            _ => Overlap::Possible,
        })
    }
}
