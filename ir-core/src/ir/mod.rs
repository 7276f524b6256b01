//! The IR's data types and storage.

#[macro_use]
mod macros;

mod attributes;
mod body;
mod comdats;
mod constants;
mod dialect;
mod instruction;
mod interner;
mod metadata;
mod module;
mod opcode;
mod result_type;
mod strings;
mod symbols;
mod tables;
mod types;
mod value;

pub use attributes::{Attr, AttrData, AttrList, AttrListData, AttrPlace, AttrSet, Term};
pub use body::{Body, InsertPoint, Use};
pub use comdats::{Comdat, ComdatData, ComdatKind};
pub(crate) use constants::sign_extend;
pub use constants::{AsmFlags, Const, ConstExpr, ConstKind, InRange, InlineAsm};
pub use dialect::{DebugFormat, Dialect, PointerStyle};
pub use instruction::{
    Align, AtomicOrdering, Bundle, Details, DetailsData, Flags, InstData, Predicate, RmwOp,
};
pub(crate) use interner::{run_hash, widen};
pub use metadata::{Attachment, Md, MdField, MdNode, MdNodeData, NamedMetadata};
pub(crate) use module::UseListOrder;
pub use module::{Bodies, Dropped, Module};
pub use opcode::Opcode;
pub use result_type::TypeError;
pub use strings::{Str, unique_name};
pub use symbols::{
    DllStorage, FunctionData, Linkage, NameTaken, SanitizerFlags, Symbol, SymbolData, SymbolKind,
    TlsMode, UnnamedAddr, VariableData, Visibility,
};
pub use tables::{Header, Tables};
pub use types::{FloatKind, FunctionType, NamedStruct, StructBody, Type, TypeKind};
pub use value::{Arg, Block, Inst, Value, ValueKind};
