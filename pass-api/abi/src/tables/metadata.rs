//! Metadata nodes, and their attachment to instructions and symbols.

use abi_stable::StableAbi;

use crate::views::view;
use crate::{Bytes, Context, FieldKind, Handle};

/// `passmill.metadata/1`
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct MetadataTable {
    /// A tuple if `name` is empty, else a specialised node such as `DILocation`. Unless
    /// `distinct` is 1, equal descriptions give the same node.
    pub node: unsafe extern "C" fn(
        cx: *mut Context,
        name: Bytes,
        distinct: u32,
        fields: FieldList,
    ) -> Handle,
    /// Metadata as an operand: one field, or the values of a `DIArgList` if `list` is 1.
    pub value: unsafe extern "C" fn(cx: *mut Context, list: u32, fields: FieldList) -> Handle,
    /// The fields of a node or of a metadata value.
    pub fields: unsafe extern "C" fn(cx: *mut Context, subject: Handle) -> FieldList,
    /// Sets the fields of a distinct node, which is how cycles are made. Not for function passes.
    pub set_fields: unsafe extern "C" fn(cx: *mut Context, node: Handle, fields: FieldList),
    /// The nodes attached to an instruction or symbol, each named by its kind, such as `tbaa`.
    /// An instruction's `DEBUG_LOCATION` is not among them.
    pub attachments: unsafe extern "C" fn(cx: *mut Context, holder: Handle) -> FieldList,
    /// Sets those nodes. A symbol may have several of one kind.
    pub set_attachments:
        unsafe extern "C" fn(cx: *mut Context, holder: Handle, attachments: FieldList),
}

/// An operand of a tuple, a field of a specialised node, or an attachment.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Field {
    /// The name, such as `line`. It is empty in a tuple or a `DIExpression`.
    pub name: Bytes,
    /// What it holds.
    pub kind: FieldKind,
    /// A node or a value.
    pub handle: Handle,
    /// A string or a literal.
    pub text: Bytes,
}

/// A list of fields.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct FieldList {
    /// The first item.
    pub pointer: *const Field,
    /// How many items there are.
    pub length: u64,
}
view!(FieldList of Field);
