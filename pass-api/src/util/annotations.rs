//! What `__attribute__((annotate("...")))` leaves in the IR.

use super::calls_intrinsic;
use super::globals::{read_list, read_string, strip_constant_casts};
use crate::{Function, Module, Text, Type, Value};

/// One `annotate` attribute from the source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Annotation {
    /// The function or global variable, or the address of the local variable or field.
    pub subject: Value,
    /// The attribute's string.
    pub text: Text,
    /// The file that it is written in. It is empty if that is not known.
    pub file: Text,
    /// Its line, or 0.
    pub line: u32,
}

/// The annotations of functions and global variables, from `llvm.global.annotations`.
pub fn annotations(_module: Module) -> Vec<Annotation> {
    let (_, entries) = read_list("llvm.global.annotations", Type::void());
    let entries = entries.into_iter();
    entries.filter_map(|e| read(&e.operands())).collect()
}

/// The annotations of a function's local variables, and of the fields that it accesses.
pub fn local_annotations(function: Function) -> Vec<Annotation> {
    let mut calls = function.instructions();
    calls.retain(|&call| calls_intrinsic(call, &["llvm.var.annotation", "llvm.ptr.annotation"]));
    calls.iter().filter_map(|c| read(&c.operands())).collect()
}

fn read(parts: &[Value]) -> Option<Annotation> {
    let &[subject, text, file, line, ..] = parts else {
        return None;
    };
    Some(Annotation {
        subject: strip_constant_casts(subject).strip_bitcasts(),
        text: read_string(text)?,
        file: read_string(file).unwrap_or_default(),
        line: line.as_u64().unwrap_or(0) as u32,
    })
}
