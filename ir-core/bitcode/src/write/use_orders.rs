//! Use-list orders.
//!
//! One shuffles the uses that the reader has met so far. LLVM's two readers meet those of a local
//! value in the same order, and those in instructions of a constant that is already defined. For
//! other uses a directive gives another order than in text, which changes no meaning.

use passmill_ir::{ConstKind, Module, Symbol, Value};
use rustc_hash::FxHashMap;

use super::bits::BitWriter;
use crate::codes::{block, use_list};

type Order<'a> = (Value, &'a [u32]);

/// The directives from outside the bodies, by the function after which they are to hold.
pub(super) struct Directives<'a>(FxHashMap<Option<Symbol>, Vec<Order<'a>>>);

impl<'a> Directives<'a> {
    pub(super) fn of(module: &'a Module, symbols: &[Symbol]) -> Self {
        let has_body = |&symbol: &Symbol| module.bodies.get(symbol).is_some();
        let last = symbols.iter().copied().rfind(has_body);
        let mut by_function = FxHashMap::<_, Vec<_>>::default();
        for order in module.use_list_directives() {
            let address = order.value.as_const().filter(|_| order.is_for_block);
            let (function, value) = match address.map(|it| module.tables.const_kind(it)) {
                Some(&ConstKind::BlockAddress { function, block }) => {
                    (Some(function), block.into())
                }
                _ => (last, order.value),
            };
            (by_function.entry(function).or_default()).push((value, &*order.indexes));
        }
        Self(by_function)
    }

    /// Those for the end of a function, or for a module that defines none.
    pub(super) fn after(&self, function: Option<Symbol>) -> impl Iterator<Item = Order<'a>> {
        self.0.get(&function).into_iter().flatten().copied()
    }
}

/// Writes a block with those of the `orders` whose values have a `number`, if there are any.
pub(super) fn write<'a>(
    out: &mut BitWriter,
    orders: impl Iterator<Item = Order<'a>>,
    number: impl Fn(Value) -> Option<u32>,
) {
    let (mut open, mut fields) = (None, Vec::new());
    for (value, indexes) in orders {
        let Some(number) = number(value) else {
            continue;
        };
        open.get_or_insert_with(|| out.enter(block::USE_LISTS, 2));
        fields.clear();
        fields.extend(
            indexes
                .iter()
                .chain([&number])
                .map(|&field| u64::from(field)),
        );
        let code = value
            .as_block()
            .map_or(use_list::VALUE, |_| use_list::BLOCK);
        out.record(code, &fields);
    }
    if let Some(open) = open {
        out.end(open);
    }
}
