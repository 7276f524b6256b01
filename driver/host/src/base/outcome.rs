//! What a pass did and said.

use std::collections::BTreeMap;

use passmill_abi::RemarkKind;
use passmill_ir::{Symbol, Value};

/// The result of one pass on one module. The host, not the pass, knows what changed.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The defined functions whose body or header changed, in module order.
    pub changed_functions: Vec<Symbol>,
    /// Whether anything outside the bodies changed.
    pub module_changed: bool,
    /// Whether that can have made any body invalid, also one that is as it was.
    pub all_changed: bool,
    /// Its warnings, and its other remarks if they are wanted.
    pub remarks: Vec<Remark>,
    /// Its counters by name.
    pub counters: BTreeMap<String, u64>,
    /// What the pass wants on standard error.
    pub printed: Vec<u8>,
    /// How many functions the pass would have run on but for `optnone`.
    pub optnone_skipped: usize,
    /// The rewrites that a limit has counted.
    pub rewrites: Rewrites,
}

/// What a pass has asked to rewrite where there was a limit on that.
#[derive(Debug, Default)]
pub struct Rewrites {
    /// How often it has asked, also in vain.
    pub asked: u64,
    /// Where the one is that reached the limit. It has no message.
    pub last: Option<Remark>,
}

impl Outcome {
    /// Whether the module differs from before.
    pub fn changed(&self) -> bool {
        self.module_changed || self.all_changed || !self.changed_functions.is_empty()
    }
}

/// Something that a pass tells its user.
#[derive(Clone, Debug)]
pub struct Remark {
    /// Whether it is a warning, or which other kind.
    pub kind: RemarkKind,
    /// The name of the function that it is about, without the `@`.
    pub function: Option<String>,
    /// The instruction or block of that function that it is about.
    pub local: Option<Value>,
    /// The source of what it is about.
    pub place: Option<SourcePlace>,
    /// Where the input has what it is about, in bytes.
    pub offset: Option<u32>,
    /// What the pass says.
    pub message: String,
}

/// A place in the program's source, as its debug information has it.
#[derive(Clone, Debug)]
pub struct SourcePlace {
    /// The name of the file.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, or 0 if it is unknown.
    pub column: u32,
}

/// What one run has said.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) remarks: Vec<Remark>,
    pub(crate) counters: BTreeMap<String, u64>,
    pub(crate) printed: Vec<u8>,
    pub(crate) rewrites: Rewrites,
    /// The first reason why the pass has failed.
    pub(crate) failure: Option<Remark>,
}

impl Report {
    pub(crate) fn count(&mut self, name: &str, amount: u64) {
        match self.counters.get_mut(name) {
            Some(count) => *count = count.saturating_add(amount),
            None => _ = self.counters.insert(name.to_owned(), amount),
        }
    }
}
