//! Walks over bodies.

use passmill_ir::{Block, Body, ConstKind, Inst, Tables, Value};

/// The instructions of a body, with the metadata wrappers that are in no block.
pub(crate) fn all_insts(body: &Body) -> impl Iterator<Item = Inst> {
    (0..body.inst_slots()).filter_map(|index| body.inst_from_index(index))
}

/// The instructions of a block that are no debug markers.
pub(crate) fn real_insts(tables: &Tables, body: &Body, block: Block) -> impl Iterator<Item = Inst> {
    let insts = body.block_insts(block);
    insts.filter(move |&inst| !body.is_debug_marker(tables, inst))
}

pub(crate) fn calls_in(body: &Body) -> impl Iterator<Item = Inst> {
    body.insts().filter(|&inst| body.opcode(inst).is_call())
}

pub(crate) fn calls_assembly(tables: &Tables, body: &Body, call: Inst) -> bool {
    let callee = body.callee(call).and_then(|callee| callee.as_const());
    callee.is_some_and(|callee| matches!(tables.const_kind(callee), ConstKind::InlineAsm(_)))
}

/// The name after `llvm.`, if `inst` calls an intrinsic.
pub(crate) fn intrinsic<'a>(tables: &'a Tables, body: &Body, inst: Inst) -> Option<&'a [u8]> {
    let callee = body.called_symbol(tables, inst)?;
    tables.symbol_name_bytes(callee).strip_prefix(b"llvm.")
}

/// The uses by instructions, which leaves out the wrappers behind debug markers.
pub(crate) fn real_uses(body: &Body, value: Value) -> impl Iterator<Item = passmill_ir::Use> {
    body.uses(value)
        .filter(|used| body.inst_block(used.user).is_some())
}
