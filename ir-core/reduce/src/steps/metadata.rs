//! Named metadata, attachments, and the members of nodes. What nothing names is not printed.

use passmill_ir::{Inst, Md, MdKind, MdNode, Module, Str, Symbol};
use rustc_hash::FxHashSet;

use crate::edit::{in_insts, nodes_in_use};

/// A field of a node, by its position.
pub(super) type Field = (MdNode, usize);

pub(super) fn names(module: &Module) -> Vec<Str> {
    module
        .tables
        .named_metadata
        .iter()
        .map(|it| it.name)
        .collect()
}

pub(super) fn erase_named(module: &mut Module, names: &[Str]) {
    let names: FxHashSet<_> = names.iter().collect();
    (module.tables.named_metadata).retain(|it| !names.contains(&it.name));
}

/// Each operand of each named metadata, by its position.
pub(super) fn named_operands(module: &Module) -> Vec<(Str, usize)> {
    let named = module.tables.named_metadata.iter();
    (named.flat_map(|it| (0..it.operands.len()).map(|position| (it.name, position)))).collect()
}

pub(super) fn erase_named_operands(module: &mut Module, operands: &[(Str, usize)]) {
    let doomed: FxHashSet<_> = operands.iter().copied().map(Some).collect();
    for named in &mut module.tables.named_metadata {
        let mut sites = (0..).map(|position| (named.name, position));
        named.operands.retain(|_| !doomed.contains(&sites.next()));
    }
}

/// The attachments of one kind on a symbol, or on an instruction in its body.
pub(super) type Attached = (Symbol, Option<Inst>, Str);

/// Those of one kind are together. A function's own `!dbg` goes only with all its debug info.
pub(super) fn attachments(module: &Module) -> Vec<Attached> {
    let tables = &*module.tables;
    let of_symbols = tables.symbols().flat_map(|symbol| {
        let kinds = tables.symbol(symbol).attachments.iter().map(|it| it.kind);
        (kinds.filter(|&kind| kind != Str::DBG)).map(move |kind| (symbol, None, kind))
    });
    let of_insts = in_insts(module, |body, inst| {
        let location = body.inst(inst).debug_loc.map(|_| Str::DBG);
        let location = location.filter(|_| !body.is_debug_marker(tables, inst));
        body.attachments(inst)
            .iter()
            .map(|it| it.kind)
            .chain(location)
    });
    let of_insts = (of_insts.into_iter()).map(|(symbol, (inst, kind))| (symbol, Some(inst), kind));
    let mut sites: Vec<_> = of_symbols.chain(of_insts).collect();
    sites.sort_by_key(|&(.., kind)| tables.bytes(kind));
    sites
}

pub(super) fn detach(module: &mut Module, sites: &[Attached]) {
    for &(symbol, inst, kind) in sites {
        match inst.and_then(|inst| Some((module.bodies.get_mut(symbol)?, inst))) {
            Some((body, inst)) => body.set_attachment(inst, kind, None),
            None => (module.tables.symbol_mut(symbol).attachments).retain(|it| it.kind != kind),
        }
    }
}

/// The members of the tuples that are plain lists: those in debug info, the properties of loops,
/// and whatever a vendor's named metadata leads to. The others have shapes that LLVM checks.
pub(super) fn elements(module: &Module) -> Vec<Field> {
    let tables = &*module.tables;
    let is_tuple = |node: &MdNode| tables.md_node(*node).kind() == MdKind::Tuple;
    let mut lists = Vec::new();
    for node in nodes_in_use(module) {
        let data = tables.md_node(node);
        if data.debug_kind().is_some() {
            lists.extend(data.operands().filter_map(Md::as_node));
        }
    }
    let loops = tables.find_str("llvm.loop");
    let loops = in_insts(module, |body, inst| body.attachment(inst, loops?));
    lists.extend(loops.into_iter().map(|(_, (_, node))| node));

    let (mut seen, mut fields) = (FxHashSet::default(), Vec::new());
    let mut add = |list: MdNode| {
        let is_new = is_tuple(&list) && seen.insert(list);
        let members = tables.md_node(list).operands().enumerate();
        let members = members.filter(|&(_, member)| is_new && member != Md::Node(list));
        fields.extend(members.map(|(position, _)| (list, position)));
        is_new
    };
    lists.into_iter().for_each(|list| _ = add(list));
    let named = tables.named_metadata.iter();
    let foreign = named.filter(|it| !tables.bytes(it.name).starts_with(b"llvm."));
    let mut stack: Vec<_> = foreign.flat_map(|it| &it.operands).copied().collect();
    while let Some(node) = stack.pop() {
        if add(node) {
            stack.extend(tables.md_node(node).operands().filter_map(Md::as_node));
        }
    }
    fields
}

pub(super) fn erase_fields(module: &mut Module, fields: &[Field]) {
    for group in fields.chunk_by(|a, b| a.0 == b.0) {
        let (node, mut doomed) = (group[0].0, group.iter().map(|it| it.1).peekable());
        let old = module.tables.md_node(node).fields().iter().enumerate();
        let kept = old.filter(|(position, _)| doomed.next_if_eq(position).is_none());
        let kept: Vec<_> = kept.map(|(_, &field)| field).collect();
        module.tables.set_md_fields(node, &kept);
    }
}
