//! Which symbols a linker keeps or discards together.

use passmill_api::prelude::*;

/// How many aliases, casts and offsets are followed.
const MOST_STEPS: usize = 64;

/// An alias is in the comdat of the object that it points into.
pub(crate) fn comdat_of(symbol: Symbol) -> Option<Comdat> {
    let source = |value: &Value| match value.kind() {
        Kind::ALIAS => value.as_symbol()?.initializer().map(Value::from),
        _ => Some(value.as_operator()?.operand(0)),
    };
    let sources = std::iter::successors(Some(symbol.into()), source);
    sources.take(MOST_STEPS).last()?.as_symbol()?.comdat()
}
