//! The constraints of inline assembly.

use passmill_ir::{Body, ConstKind, InlineAsm, Inst, Tables};

use super::all_constants;

/// The inline assembly that an instruction calls.
pub(super) fn called_assembly<'a>(
    tables: &'a Tables,
    body: &Body,
    inst: Inst,
) -> Option<&'a InlineAsm> {
    match tables.const_kind(body.callee(inst)?.as_const()?) {
        ConstKind::InlineAsm(asm) => Some(asm),
        _ => None,
    }
}

/// Whether the module may call inline assembly.
pub(super) fn has_assembly(tables: &Tables) -> bool {
    all_constants(tables).any(|it| matches!(tables.const_kind(it), ConstKind::InlineAsm(_)))
}

pub(super) fn constraints<'a>(
    tables: &'a Tables,
    asm: &InlineAsm,
) -> impl Iterator<Item = &'a [u8]> {
    tables.bytes(asm.constraints).split(|&byte| byte == b',')
}

/// The positions of the arguments that assembly accesses in memory, such as that of `=*m`.
pub(super) fn indirect_arguments(tables: &Tables, asm: &InlineAsm) -> Vec<usize> {
    let arguments = constraints(tables, asm).filter(|it| takes_argument(it));
    let indirect = arguments.enumerate().filter(|(_, it)| is_indirect(it));
    indirect.map(|(position, _)| position).collect()
}

/// A direct output is the result, and a clobber or a `!` label has no argument either.
pub(super) fn takes_argument(constraint: &[u8]) -> bool {
    is_indirect(constraint) || !matches!(constraint, [] | [b'=' | b'~' | b'!', ..])
}

fn is_indirect(constraint: &[u8]) -> bool {
    matches!(constraint, [b'=', b'*', ..] | [b'*', ..])
}
