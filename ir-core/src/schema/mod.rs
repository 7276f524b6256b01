//! What passmill knows of LLVM and of its versions: one row for each construct.
//!
//! A row has the construct's spellings, the LLVMs that read it, its shape, its numbers in bitcode,
//! and its meaning. Nothing else states such a fact. `docs/schema.md` says how to add an LLVM.

mod effects;
mod layouts;
mod versions;

pub use effects::{Access, Effects, Location, MemoryEffects};
pub use layouts::{Actor, upgrade_layout};
pub use versions::Versions;
