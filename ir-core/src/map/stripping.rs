//! Leaving out debug info.

use rustc_hash::FxHashMap;

use crate::{Body, DiKind, Inst, Md, MdField, MdKind, MdNode, Module, Str, Tables};

/// Leaves out all debug info, as LLVM does when it finds a fault in it. The nodes that nothing
/// reaches any more are no longer printed.
pub fn strip_debug_info(module: &mut Module) {
    let tables = &mut *module.tables;
    for body in module.bodies.in_order_mut(tables) {
        strip_body(tables, body);
    }
    for symbol in tables.symbols().collect::<Vec<_>>() {
        (tables.symbol_mut(symbol).attachments).retain(|it| it.kind != Str::DBG);
    }
    let mut named = std::mem::take(&mut tables.named_metadata);
    named.retain(|it| {
        let name = tables.bytes(it.name);
        !name.starts_with(b"llvm.dbg.") && name != b"llvm.gcov"
    });
    tables.named_metadata = named;
    tables.forget_input_numbers();
}

/// Takes the debug markers and locations out of one body.
pub fn strip_body(tables: &Tables, body: &mut Body) {
    drop_loop_locations(tables, body, |_| true);
    for inst in body.insts().collect::<Vec<_>>() {
        if body.is_debug_marker(tables, inst) {
            body.discard(inst);
            continue;
        }
        body.inst_mut(inst).debug_loc = None;
        let mut attachments = body.attachments(inst).to_vec();
        attachments.retain(|it| tables.md_node(it.node).debug_kind().is_none());
        body.set_attachments(inst, &attachments);
    }
}

/// Gives loops new ids that lack the unwanted locations, since other functions may share the old.
/// Returns a branch of each loop that has lost one.
pub fn drop_loop_locations(
    tables: &Tables,
    body: &mut Body,
    mut is_unwanted: impl FnMut(MdNode) -> bool,
) -> Vec<Inst> {
    let (kind, mut ids, mut changed) =
        (tables.intern("llvm.loop"), FxHashMap::default(), Vec::new());
    let ends: Vec<_> = body.blocks().filter_map(|it| body.terminator(it)).collect();
    for end in ends {
        let Some(id) = body.attachment(end, kind) else {
            continue;
        };
        let new = *ids.entry(id).or_insert_with(|| {
            let mut kept: Vec<Md> = tables.md_node(id).operands().collect();
            kept.retain(|operand| {
                let node = operand.as_node();
                !node.is_some_and(|it| tables.md_node(it).is(DiKind::Location) && is_unwanted(it))
            });
            if kept.len() == tables.md_node(id).fields().len() {
                return Some(id);
            }
            changed.push(end);
            // As in LLVM, an id that has nothing left to say goes.
            if kept.len() <= 1 {
                return None;
            }
            Some(tables.create_distinct_md_node(MdKind::Tuple, |new| {
                let own = |it| {
                    if it == Md::Node(id) {
                        Md::Node(new)
                    } else {
                        it
                    }
                };
                kept.into_iter().map(own).map(MdField::unnamed).collect()
            }))
        });
        body.set_attachment(end, kind, new);
    }
    changed
}
