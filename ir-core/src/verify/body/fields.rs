//! Which of an instruction's optional fields its opcode has. A stray one would be printed.

use crate::verify::report::Checked;
use crate::{Details, InstData, Opcode};

const NAMES: [&str; 6] = [
    "a predicate",
    "an atomic operation",
    "an alignment",
    "an ordering",
    "an ordering on failure",
    "attributes, indices or a synchronisation scope",
];
const PREDICATE: u8 = 1;
const OPERATION: u8 = 1 << 1;
const ALIGN: u8 = 1 << 2;
const ORDERING: u8 = 1 << 3;
const FAILURE_ORDERING: u8 = 1 << 4;
const DETAILS: u8 = 1 << 5;

/// By opcode. A `match` would be one more jump that no processor foresees.
static ALLOWED: [u8; Opcode::ALL.len()] = {
    use Opcode::*;
    let (mut table, mut position) = ([0; Opcode::ALL.len()], 0);
    while position < table.len() {
        table[position] = match Opcode::ALL[position] {
            ICmp | FCmp => PREDICATE,
            Alloca => ALIGN,
            Load | Store => ALIGN | ORDERING | DETAILS,
            Fence => ORDERING | DETAILS,
            CmpXchg => ALIGN | ORDERING | FAILURE_ORDERING | DETAILS,
            AtomicRmw => OPERATION | ALIGN | ORDERING | DETAILS,
            Call | Invoke | CallBr | ExtractValue | InsertValue => DETAILS,
            _ => 0,
        };
        position += 1;
    }
    table
};

#[inline]
pub(super) fn check(data: &InstData) -> Checked {
    let present = (u8::from(data.predicate.is_some()) * PREDICATE)
        | (u8::from(data.rmw_op.is_some()) * OPERATION)
        | (u8::from(data.align.is_some()) * ALIGN)
        | (u8::from(data.ordering.is_some()) * ORDERING)
        | (u8::from(data.failure_ordering.is_some()) * FAILURE_ORDERING)
        | (u8::from(data.details != Details::NONE) * DETAILS);
    let stray = present & !ALLOWED[data.opcode as usize];
    ensure!(
        stray == 0,
        "'{}' cannot have {}",
        data.opcode.keyword(),
        NAMES[stray.trailing_zeros() as usize]
    );
    Ok(())
}
