//! What the user has configured.

use std::sync::Arc;

use passmill_ir::Tables;
use passmill_ir::data_layout::{DataLayout, OutputLayout};

/// What passes are told, and how they are run.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The LLVM that will read the output, if it is configured.
    pub llvm: Option<u32>,
    /// `llvm`, if the user has stated it. The LLVM that wrote a module says nothing of its reader.
    pub reader: Option<u32>,
    /// Whether nothing outside the module can use its symbols.
    pub whole_program: bool,
    /// The layout to go by if the module states none.
    pub data_layout: Option<DataLayout>,
    /// Whether to keep remarks that are no warnings.
    pub remarks_wanted: bool,
    /// Whether the thread pool may be used.
    pub parallel: bool,
}

impl Settings {
    /// The layout that sizes come from. A triple without one leaves them unknown.
    pub(crate) fn layout_of(&self, tables: &Tables) -> Option<Arc<OutputLayout>> {
        OutputLayout::of(tables, self.data_layout.as_ref(), self.reader).map(Arc::new)
    }
}
