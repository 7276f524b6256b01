//! Use-list orders.

use passmill_ir::Value;

use super::bits::BitWriter;
use crate::codes::{block, use_list};

/// Writes a block with those of the `orders` whose values have a `number`, if there are any.
pub(super) fn write<'a>(
    out: &mut BitWriter,
    orders: impl Iterator<Item = (Value, &'a [u32])>,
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
