//! Named structs.

use passmill_ir::{AttrList, ConstKind, Md, Module, Tables, Type};

use crate::edit::{all_insts, constants_of, nodes_in_use, walk_constants};

/// The types that the module names outside other types, some many times.
fn roots(module: &Module) -> Vec<Type> {
    let tables = &*module.tables;
    let (mut types, mut constants) = (Vec::new(), Vec::new());
    let in_attrs = |list: AttrList| {
        let attrs = tables
            .attr_list(list)
            .params
            .iter()
            .flat_map(|&it| tables.attrs(it));
        attrs.filter_map(|attr| attr.stored_type())
    };
    for symbol in tables.symbols() {
        let data = tables.symbol(symbol);
        types.push(data.value_type);
        types.extend(
            data.function()
                .into_iter()
                .flat_map(|it| in_attrs(it.attrs)),
        );
        constants.extend(constants_of(module, symbol));
        let body = module.bodies.get(symbol).into_iter();
        for data in body.flat_map(|body| all_insts(body).map(|inst| body.inst(inst))) {
            types.extend(data.stored_type.into_iter().chain([data.ty]));
            types.extend(in_attrs(tables.details(data.details).attrs));
        }
    }
    for node in nodes_in_use(module) {
        constants.extend(tables.md_node(node).operands().filter_map(|it| match it {
            Md::Const(constant) => Some(constant),
            _ => None,
        }));
    }
    walk_constants(
        tables,
        constants,
        &mut vec![false; tables.const_count()],
        |constant| {
            types.push(tables.const_type(constant));
            if let ConstKind::Expr(expr) = tables.const_kind(constant) {
                types.extend(expr.stored_type);
            }
        },
    );
    types
}

/// The named structs, split into those that `roots` lead to and the others. The way leads through
/// the types that `enter` accepts.
fn split(
    tables: &Tables,
    mut roots: Vec<Type>,
    enter: impl Fn(Type) -> bool,
) -> (Vec<Type>, Vec<Type>) {
    let mut is_seen = vec![false; tables.type_count()];
    while let Some(ty) = roots.pop() {
        if !std::mem::replace(&mut is_seen[ty.index()], true) && enter(ty) {
            tables.for_each_inner_type(ty, |inner| roots.push(inner));
        }
    }
    tables
        .named_structs()
        .into_iter()
        .partition(|ty| is_seen[ty.index()])
}

pub(super) fn unused(module: &Module) -> Vec<Type> {
    split(&module.tables, roots(module), |_| true).1
}

pub(super) fn erase(module: &mut Module, structs: &[Type]) {
    structs
        .iter()
        .for_each(|&ty| module.tables.erase_struct(ty));
}

/// The structs with fields that only typed pointers lead to.
pub(super) fn pointees(module: &Module) -> Vec<Type> {
    let tables = &*module.tables;
    let (_, mut structs) = split(tables, roots(module), |ty| tables.pointee(ty).is_none());
    structs.retain(|&ty| tables.struct_body(ty).is_some());
    structs
}

pub(super) fn make_opaque(module: &mut Module, structs: &[Type]) {
    structs
        .iter()
        .for_each(|&ty| module.tables.set_struct_body(ty, None));
}
