//! Safe handles for everything in a module.

mod access;
mod alias;
mod attachment;
mod attribute;
mod block;
mod call;
mod constant;
mod effects;
mod entity;
mod errors;
mod facts;
mod function;
mod instruction;
mod keywords;
mod known_metadata;
mod loops;
mod metadata;
mod module;
mod operation;
mod stability;
mod symbol;
mod types;
mod value;

pub use access::{Access, Extent, LaneLayout, Lanes};
pub use alias::Region;
pub(crate) use attribute::parameter_slot;
pub use attribute::{Attribute, Attributes};
pub use block::Block;
pub use call::{Bundle, Call};
pub use constant::Constant;
pub use effects::{ArgumentAccess, MemoryAccess, MemoryKind};
pub(crate) use entity::{Entity, handles, value_handles};
pub use facts::KnownInteger;
pub use function::{Argument, Function};
pub use instruction::{Instruction, Phi, Switch};
pub use keywords::{
    AtomicOperation, AtomicOrdering, CallingConvention, ComdatSelection, DllStorage, Linkage,
    ThreadLocalMode, UnnamedAddress, Visibility,
};
pub use known_metadata::FlagBehavior;
pub use loops::Loop;
pub use metadata::{Metadata, MetadataValue, NamedMetadata, Node, SourcePlace, UnknownMetadata};
pub use module::Module;
pub use operation::{Operation, Operator};
pub use symbol::{Comdat, Symbol, Variable};
pub use types::Type;
pub use value::{Use, Value};
