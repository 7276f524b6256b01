//! The operations that a `DIExpression` can have. The parser takes more names than these.

use std::sync::{LazyLock, OnceLock};

use super::{ALL, DiConstant, Family, between, since};
use crate::schema::Versions;

/// Where an operation can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// Anywhere.
    Any,
    /// At the end.
    Last,
    /// At the end, or before the one that has to be.
    BeforeLast,
    /// Anywhere, and LLVM looks no further.
    Final,
}

/// An operation of a `DIExpression`.
#[derive(Clone, Copy, Debug)]
pub struct OperationRow {
    /// The LLVMs whose verifier takes it.
    pub versions: Versions,
    /// For each argument, the names that it is printed with, if any.
    pub arguments: &'static [Option<Family>],
    /// Where it can be.
    pub position: Position,
}

const NONE: &[Option<Family>] = &[];
const ONE: &[Option<Family>] = &[None];
const TWO: &[Option<Family>] = &[None, None];

/// The names are without `DW_OP_`. One that ends in `*` stands for those with a number there.
#[rustfmt::skip]
const ROWS: &[(&str, Versions, &[Option<Family>], Position)] = &[
    ("deref xderef dup swap lit0", ALL, NONE, Position::Any),
    ("plus minus mul div mod and or xor not shl shr shra", ALL, NONE, Position::Any),
    ("constu plus_uconst", ALL, ONE, Position::Any),
    ("stack_value", ALL, NONE, Position::BeforeLast),
    ("LLVM_fragment", ALL, TWO, Position::Last),
    ("entry_value", between(9, 9), ONE, Position::Final),
    ("deref_size LLVM_tag_offset", since(9), ONE, Position::Any),
    ("LLVM_convert", since(9), &[None, Some(Family::Encoding)], Position::Any),
    ("reg*", since(10), NONE, Position::Final),
    ("breg* LLVM_entry_value", since(10), ONE, Position::Final),
    ("regx", since(10), ONE, Position::Any),
    ("bregx", since(10), TWO, Position::Any),
    ("push_object_address", since(11), NONE, Position::Any),
    ("over LLVM_implicit_pointer", since(12), NONE, Position::Any),
    ("consts", since(12), ONE, Position::Any),
    ("LLVM_arg", since(13), ONE, Position::Any),
    ("eq ne ge gt le lt", since(17), NONE, Position::Any),
    ("LLVM_extract_bits_sext LLVM_extract_bits_zext", since(19), TWO, Position::Any),
    ("abs neg rot", since(22), NONE, Position::Any),
];

fn row_of(constant: DiConstant) -> Option<OperationRow> {
    let name = constant.name().strip_prefix("DW_OP_")?;
    let is_named = |pattern: &str| match pattern.strip_suffix('*') {
        Some(stem) => (name.strip_prefix(stem)).is_some_and(|rest| rest.parse::<u8>().is_ok()),
        None => pattern == name,
    };
    let &(_, versions, arguments, position) =
        ROWS.iter().find(|it| it.0.split(' ').any(is_named))?;
    Some(OperationRow {
        versions,
        arguments,
        position,
    })
}

impl DiConstant {
    /// What it is as an operation, if some LLVM's verifier takes it as one.
    pub fn operation(self) -> Option<&'static OperationRow> {
        static BY_CONSTANT: LazyLock<Vec<OnceLock<Option<OperationRow>>>> =
            LazyLock::new(|| DiConstant::all().map(|_| OnceLock::new()).collect());
        let row = BY_CONSTANT[usize::from(self.0)].get_or_init(|| row_of(self));
        row.as_ref()
    }
}
