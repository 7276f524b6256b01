//! Walks and edits that several steps need.

use passmill_ir::map::ConstMap;
use passmill_ir::{
    Body, Const, InsertPoint, Inst, InstData, Md, MdNode, Module, Opcode, Symbol, Tables, Type,
    TypeKind, Value,
};

/// Something in the body of a function.
pub(crate) type In<T> = (Symbol, T);

/// What `list` finds in each body.
pub(crate) fn in_bodies<'a, T, I: IntoIterator<Item = T>>(
    module: &'a Module,
    list: impl Fn(&'a Body) -> I,
) -> Vec<In<T>> {
    let bodies = module.bodies.in_order(&module.tables).into_iter();
    let found = bodies.flat_map(|body| list(body).into_iter().map(|it| (body.function(), it)));
    found.collect()
}

/// What `list` finds for each instruction.
pub(crate) fn in_insts<'a, T, I: IntoIterator<Item = T>>(
    module: &'a Module,
    list: impl Fn(&'a Body, Inst) -> I,
) -> Vec<In<(Inst, T)>> {
    let list = &list;
    in_bodies(module, |body| {
        let of_inst = move |inst| list(body, inst).into_iter().map(move |it| (inst, it));
        body.insts().flat_map(of_inst)
    })
}

/// Calls `edit` with each body that has sites, and those sites.
pub(crate) fn edit_bodies<T: Copy>(
    module: &mut Module,
    sites: &[In<T>],
    mut edit: impl FnMut(&Tables, &mut Body, Vec<T>),
) {
    for group in sites.chunk_by(|a, b| a.0 == b.0) {
        if let Some(body) = module.bodies.get_mut(group[0].0) {
            edit(&module.tables, body, group.iter().map(|it| it.1).collect());
        }
    }
}

/// Calls `edit` for each site, with its body.
pub(crate) fn edit_sites<T: Copy>(
    module: &mut Module,
    sites: &[In<T>],
    mut edit: impl FnMut(&Tables, &mut Body, T),
) {
    edit_bodies(module, sites, |tables, body, sites| {
        sites.into_iter().for_each(|site| edit(tables, body, site));
    });
}

/// The plainest value of a type. Unlike poison, a zero lets no optimiser erase its users.
pub(crate) fn filler(tables: &Tables, ty: Type) -> Const {
    match tables.type_kind(ty) {
        TypeKind::Target { .. } | TypeKind::X86Amx | TypeKind::X86Mmx => tables.const_poison(ty),
        _ => tables.const_zero(ty),
    }
}

/// Whether the name of a symbol makes it LLVM's own.
pub(crate) fn is_reserved(tables: &Tables, symbol: Symbol) -> bool {
    tables.symbol_name_bytes(symbol).starts_with(b"llvm.")
}

/// The name of what an instruction calls, or nothing.
pub(crate) fn callee_name<'a>(tables: &'a Tables, body: &Body, inst: Inst) -> &'a [u8] {
    let callee = body.called_symbol(tables, inst);
    callee.map_or(&[], |callee| tables.symbol_name_bytes(callee))
}

/// Erases an instruction, whose users get `value`.
pub(crate) fn replace_inst(tables: &Tables, body: &mut Body, inst: Inst, value: Value) {
    // These take nothing but an `alloca`.
    let is_marker = |&user: &Inst| callee_name(tables, body, user).starts_with(b"llvm.lifetime.");
    let markers: Vec<_> = body
        .uses(inst)
        .map(|it| it.user)
        .filter(is_marker)
        .collect();
    markers.iter().for_each(|&it| body.erase_inst(tables, it));
    body.replace_all_uses(inst.into(), value);
    body.erase_inst(tables, inst);
}

/// Erases an instruction, whose users get a filler.
pub(crate) fn erase_inst(tables: &Tables, body: &mut Body, inst: Inst) {
    match body.has_uses(inst) {
        true => replace_inst(
            tables,
            body,
            inst,
            filler(tables, body.inst(inst).ty).into(),
        ),
        false => body.erase_inst(tables, inst),
    }
}

/// Puts another terminator in the place of `old`. Phis are left as they are.
pub(crate) fn replace_terminator(
    tables: &Tables,
    body: &mut Body,
    old: Inst,
    opcode: Opcode,
    operands: &[Value],
) {
    let mut data = InstData::new(opcode, Type::VOID);
    data.debug_loc = body.inst(old).debug_loc;
    let new = body.create_inst(data, operands);
    body.insert_inst(new, InsertPoint::After(old));
    erase_inst(tables, body, old);
}

/// The type that a function returns.
pub(crate) fn result_type(tables: &Tables, function: Symbol) -> Type {
    let signature = tables.signature(tables.symbol(function).value_type);
    signature.map_or(Type::VOID, |signature| signature.result)
}

/// The operands of a `ret` that gives a filler of `ty`.
pub(crate) fn plain_result(tables: &Tables, ty: Type) -> Option<Value> {
    (ty != Type::VOID).then(|| filler(tables, ty).into())
}

/// The instructions that are not erased, with the metadata wrappers that no block holds.
pub(crate) fn all_insts(body: &Body) -> impl Iterator<Item = Inst> {
    let all = (0..body.inst_slots()).filter_map(|index| body.inst_from_index(index));
    all.filter(|&inst| !body.is_erased(inst))
}

/// The nodes that the module uses, those nearest to its code first.
pub(crate) fn nodes_in_use(module: &Module) -> Vec<MdNode> {
    let tables = &module.tables;
    let (mut nodes, mut is_seen) = (Vec::new(), vec![false; tables.md_node_count()]);
    let mut is_new = |node: &MdNode| !std::mem::replace(&mut is_seen[node.index()], true);
    let named = tables.named_metadata.iter().flat_map(|it| &it.operands);
    nodes.extend(named.copied().filter(&mut is_new));
    for symbol in tables.symbols() {
        module.for_each_md_node_of(symbol, |node| nodes.extend(Some(node).filter(&mut is_new)));
    }
    let mut done = 0;
    while let Some(&node) = nodes.get(done) {
        let operands = tables.md_node(node).operands().filter_map(Md::as_node);
        nodes.extend(operands.filter(&mut is_new));
        done += 1;
    }
    nodes
}

/// Makes the replacements of `map` in code, in symbols and in metadata.
pub(crate) fn replace_constants(module: &mut Module, mut map: ConstMap) {
    for symbol in module.tables.symbols().collect::<Vec<_>>() {
        let mut data = module.tables.symbol(symbol).clone();
        (data.constants_mut()).for_each(|it| *it = map.map(&module.tables, *it));
        *module.tables.symbol_mut(symbol) = data;
    }
    let mut edits = Vec::new();
    for body in module.bodies.in_order(&module.tables) {
        for inst in all_insts(body) {
            for (index, &old) in body.operands(inst).iter().enumerate() {
                let new = map.map_value(&module.tables, old);
                edits.extend((new != old).then_some((body.function(), (inst, index, new))));
            }
        }
    }
    edit_sites(module, &edits, |_, body, (inst, index, new)| {
        body.set_operand(inst, index, new);
    });
    replace_in_nodes(module, |tables, old| map.map(tables, old));
}

/// Replaces the constants that metadata names directly.
pub(crate) fn replace_in_nodes(
    module: &mut Module,
    mut replace: impl FnMut(&Tables, Const) -> Const,
) {
    for node in nodes_in_use(module) {
        for index in 0..module.tables.md_node(node).fields().len() {
            if let Md::Const(old) = module.tables.md_node(node).fields()[index].value() {
                let new = replace(&module.tables, old);
                if new != old {
                    module.tables.set_md_operand(node, index, Md::Const(new));
                }
            }
        }
    }
}

/// Calls `visit` with each constant below `roots`, once. `is_seen` is by constant.
pub(crate) fn walk_constants(
    tables: &Tables,
    roots: impl IntoIterator<Item = Const>,
    is_seen: &mut [bool],
    mut visit: impl FnMut(Const),
) {
    let mut stack = Vec::from_iter(roots);
    while let Some(constant) = stack.pop() {
        if !std::mem::replace(&mut is_seen[constant.index()], true) {
            visit(constant);
            stack.extend(tables.const_kind(constant).operands());
        }
    }
}

/// The constants that a symbol and its body name directly.
pub(crate) fn constants_of(module: &Module, symbol: Symbol) -> impl Iterator<Item = Const> {
    let body = module.bodies.get(symbol).into_iter();
    let operands = body.flat_map(|body| all_insts(body).flat_map(|inst| body.operands(inst)));
    let own = module.tables.symbol(symbol).constants();
    own.chain(operands.filter_map(|operand| operand.as_const()))
}
