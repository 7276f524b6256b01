//! What passmill knows of LLVM and of its versions: one row for each construct.
//!
//! A row has the construct's spellings, the LLVMs that read it, its shape, its numbers in bitcode,
//! and its meaning. Nothing else states such a fact. `docs/schema.md` says how to add an LLVM.

#[macro_use]
mod macros;

pub mod arrivals;
mod attributes;
mod conventions;
pub mod debug;
mod effects;
mod features;
mod flags;
pub mod intrinsics;
mod layouts;
mod objects;
mod opcodes;
mod operations;
mod producers;
mod symbols;
mod types;
mod versions;

pub use attributes::{
    AttrKind, AttrRole, AttrShape, Carriers, Places, packed, string_attribute_readers,
};
pub use conventions::NamedConvention;
pub use effects::{Access, Effects, Location, MemoryEffects};
pub use features::Feature;
pub use flags::Flags;
pub use layouts::{Actor, layout_for, layout_parts, upgrade_layout};
pub use objects::{has_comdats, is_mach_o};
pub use opcodes::{Opcode, OpcodeClass};
pub use operations::{AtomicOrdering, Predicate, RmwOp};
pub use producers::{llvm_of_names, llvm_of_producer};
pub use symbols::{ComdatKind, DllStorage, Linkage, TlsMode, UnnamedAddr, Visibility};
pub use types::{FloatKind, TypeForm, storable_target_type};
pub use versions::Versions;
