//! Remarks, counters and printed output. The user sees them in function order.
//!
//! A remark is about a value, whose function and source place the host adds. Its message is
//! formatted only if the user will see it, so `format_args!` costs nothing otherwise.

use std::fmt::Display;

use passmill_abi::{Handle, Property, RemarkKind};

use crate::boundary::calls;
use crate::ir::Entity;
use crate::{Module, Value};

/// What a remark is about: any value, or the module.
#[derive(Clone, Copy, Debug)]
pub struct Subject(pub(crate) Handle);

impl<V: Into<Value>> From<V> for Subject {
    fn from(value: V) -> Self {
        Subject(value.into().handle())
    }
}

impl From<Module> for Subject {
    fn from(_: Module) -> Self {
        Subject(Handle::NULL)
    }
}

/// Whether the user will see remarks, for a pass whose reasons take work to find.
pub fn remarks_wanted() -> bool {
    Module::current().truth(Property::REMARKS_WANTED)
}

/// Says what the pass changed.
pub fn applied(subject: impl Into<Subject>, message: impl Display) {
    remark(RemarkKind::APPLIED, subject.into(), &message);
}

/// Says what the pass left, and why.
pub fn missed(subject: impl Into<Subject>, message: impl Display) {
    remark(RemarkKind::MISSED, subject.into(), &message);
}

/// States a fact that the pass found.
pub fn note(subject: impl Into<Subject>, message: impl Display) {
    remark(RemarkKind::NOTE, subject.into(), &message);
}

/// Says something that the user sees even without `--remarks`.
pub fn warning(subject: impl Into<Subject>, message: impl Display) {
    remark(RemarkKind::WARNING, subject.into(), &message);
}

/// Adds to the pass's counter `name`, which `--stats` shows.
pub fn count(name: &str, amount: u64) {
    calls::count(name, amount);
}

/// Says that this run changes what the program does on purpose, as instrumentation does, so that
/// `--check-meaning` does not judge it.
pub fn adds_behaviour() {
    calls::count(passmill_abi::ADDS_BEHAVIOUR, 1);
}

/// Writes to standard error. No newline is added.
pub fn print(text: impl Display) {
    calls::print(&text.to_string());
}

fn remark(kind: RemarkKind, subject: Subject, message: &dyn Display) {
    if kind == RemarkKind::WARNING || remarks_wanted() {
        calls::remark(kind, subject.0, &message.to_string());
    }
}
