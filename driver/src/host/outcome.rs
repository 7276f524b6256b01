//! What a pass did and said.

use std::collections::BTreeMap;

use passmill_abi::RemarkKind;
use passmill_ir::Symbol;

/// The result of one pass on one module. The host, not the pass, knows what changed.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    /// The defined functions whose body or header changed, in module order.
    pub(crate) changed_functions: Vec<Symbol>,
    /// Whether anything outside the bodies changed.
    pub(crate) module_changed: bool,
    /// Whether that can have made any body invalid, also one that is as it was.
    pub(crate) all_changed: bool,
    pub(crate) remarks: Vec<Remark>,
    pub(crate) counters: BTreeMap<String, u64>,
    /// What the pass wants on standard error.
    pub(crate) printed: Vec<u8>,
    /// How many functions the pass would have run on but for `optnone`.
    pub(crate) optnone_skipped: usize,
}

impl Outcome {
    /// Whether the module differs from before.
    pub(crate) fn changed(&self) -> bool {
        self.module_changed || self.all_changed || !self.changed_functions.is_empty()
    }
}

/// Something that a pass tells its user.
#[derive(Clone, Debug)]
pub(crate) struct Remark {
    pub(crate) kind: RemarkKind,
    /// The name of the function that it is about, without the `@`.
    pub(crate) function: Option<String>,
    pub(crate) place: Option<SourcePlace>,
    /// Where the input has what it is about, in bytes.
    pub(crate) offset: Option<u32>,
    pub(crate) message: String,
}

/// A place in the program's source, as its debug information has it.
#[derive(Clone, Debug)]
pub(crate) struct SourcePlace {
    pub(crate) file: String,
    pub(crate) line: u32,
    /// From 1, or 0 if it is unknown.
    pub(crate) column: u32,
}
