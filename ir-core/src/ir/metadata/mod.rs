//! Metadata.
//!
//! A tuple and a specialised node are stored alike, as a kind and a list of fields. Nodes of the
//! input keep their numbers, and are not uniqued against each other.

mod field;
mod lists;
mod location;
mod node;
mod rules;
mod scalars;
mod store;
mod table;
mod uses;

use super::Str;

pub use field::{Md, MdField, MdName};
pub use lists::ListCheck;
pub use location::DebugLoc;
pub use node::{MdKind, MdNodeData};
pub use rules::NodeError;
pub use store::MdBatch;
pub(super) use table::MdTable;

id! {
    /// A metadata node.
    MdNode
}

/// `!kind !node` on an instruction or a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attachment {
    /// The name, without the `!`.
    pub kind: Str,
    /// The node.
    pub node: MdNode,
}

/// `!name = !{...}`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedMetadata {
    /// The name, without the `!`.
    pub name: Str,
    /// The nodes.
    pub operands: Vec<MdNode>,
}
