//! What a body says of its values beside their meaning: their names and the order of their uses.

use passmill_ir::Value;

use super::BodyWriter;
use crate::codes::{block, names};
use crate::write::bits::Operand::{Char6Array, FixedArray, Vbr};
use crate::write::bits::{Abbreviation, BitWriter, is_char6};
use crate::write::use_orders;

const VALUE: Abbreviation<'_> = Abbreviation::new(0, names::VALUE, &[Vbr(8), FixedArray(8)]);
const CHAR6_VALUE: Abbreviation<'_> = Abbreviation::new(1, names::VALUE, &[Vbr(8), Char6Array]);
const BLOCK: Abbreviation<'_> = Abbreviation::new(2, names::BLOCK, &[Vbr(6), FixedArray(8)]);
const CHAR6_BLOCK: Abbreviation<'_> = Abbreviation::new(3, names::BLOCK, &[Vbr(6), Char6Array]);
const ASCII_VALUE: Abbreviation<'_> = Abbreviation::new(4, names::VALUE, &[Vbr(8), FixedArray(7)]);
pub(super) const ABBREVIATIONS: [Abbreviation<'_>; 5] =
    [VALUE, CHAR6_VALUE, BLOCK, CHAR6_BLOCK, ASCII_VALUE];

impl BodyWriter<'_> {
    pub(super) fn names(&mut self) {
        let body = self.body;
        let mut open = None;
        let insts = self.named.iter().map(|&inst| Value::from(inst));
        let blocks = body.blocks().map(Value::from);
        for value in body.args().map(Value::from).chain(insts).chain(blocks) {
            let name = body.name(value);
            if name.is_empty() {
                continue;
            }
            let (number, out) = (&[self.number(value).into()], &mut self.out);
            open.get_or_insert_with(|| out.enter(block::VALUE_NAMES, 4));
            match (value.as_block(), is_char6(name)) {
                (None, true) => out.abbreviated_with_text(&CHAR6_VALUE, number, name),
                (None, _) if name.is_ascii() => {
                    out.abbreviated_with_text(&ASCII_VALUE, number, name)
                }
                (None, _) => out.abbreviated_with_text(&VALUE, number, name),
                (Some(_), true) => out.abbreviated_with_text(&CHAR6_BLOCK, number, name),
                (Some(_), false) => out.abbreviated_with_text(&BLOCK, number, name),
            }
        }
        if let Some(open) = open {
            self.out.end(open);
        }
    }

    pub(super) fn use_list_orders(&mut self) {
        let body = self.body;
        let directives = body.use_list_directives().iter();
        let orders = (body.use_orders().iter())
            .chain(directives.map(|order| (order.value, &*order.indexes)))
            .chain(self.numbering.directives.after(Some(body.function())));
        let mut out = std::mem::replace(&mut self.out, BitWriter::new(0));
        use_orders::write(&mut out, orders, |value| match value.is_local() {
            true => Some(self.number(value)),
            false => self.numbering.defined_constant(value),
        });
        self.out = out;
    }
}
