//! The IR's data types and storage.

#[macro_use]
mod macros;

mod attr_summary;
mod attributes;
mod body;
mod comdats;
mod constants;
mod convention;
mod dialect;
mod instruction;
mod interner;
mod intrinsics;
mod lto_records;
mod metadata;
mod module;
mod result_type;
mod strings;
mod symbols;
mod tables;
mod types;
mod use_orders;
mod value;

pub use attributes::{Attr, AttrData, AttrList, AttrListData, AttrPlace, AttrSet, AttrValue, Term};
pub use body::{Body, BodyBuilder, InsertPoint, Use};
pub use comdats::{Comdat, ComdatData};
pub(crate) use constants::sign_extend;
pub use constants::{AsmFlags, Const, ConstExpr, ConstKind, InRange, InlineAsm};
pub use convention::CallingConv;
pub use dialect::{DebugFormat, Dialect, PointerStyle};
pub use instruction::{Align, Bundle, Details, DetailsData, InstData};
pub(crate) use interner::{name_hash, run_hash, widen};
pub use intrinsics::{Overloads, Reading};
pub use lto_records::{LtoRecords, SummaryRecord};
pub use metadata::{
    Attachment, DebugLoc, ListCheck, Md, MdBatch, MdField, MdKind, MdName, MdNode, MdNodeData,
    NamedMetadata, NodeError,
};
pub use module::{Bodies, Dropped, Module, UseListOrder};
pub use result_type::TypeError;
pub use strings::{Str, unique_name};
pub use symbols::{
    FunctionData, NameTaken, SanitizerFlags, Symbol, SymbolData, SymbolKind, VariableData,
};
pub use tables::{Assembly, AssemblyTarget, Header, Tables};
pub use types::{FunctionType, NamedStruct, StructBody, Type, TypeKind};
pub use use_orders::UseOrders;
pub use value::{Arg, Block, Inst, Value, ValueKind};

pub use crate::schema::{
    AtomicOrdering, AttrKind, ComdatKind, DllStorage, Flags, FloatKind, Linkage, Opcode, Predicate,
    RmwOp, TlsMode, UnnamedAddr, Visibility,
};
