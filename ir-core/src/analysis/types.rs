//! The types that a module uses.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::{
    AttrList, AttrSet, Const, ConstKind, Md, MdNode, Module, Symbol, Tables, Type, Value, ValueKind,
};

/// `roots`, the types that the module mentions, and all that those are made of, as first met.
/// Only the symbols for which `counts` holds are looked into.
pub fn used_types(
    module: &Module,
    roots: Vec<Type>,
    counts: &dyn Fn(Symbol) -> bool,
) -> IndexSet<Type, FxBuildHasher> {
    let tables = &module.tables;
    let mut walk = TypeWalk {
        tables,
        types: roots.into_iter().collect(),
        pending: Vec::new(),
        seen: FxHashSet::default(),
    };
    for symbol in tables.symbols().filter(|&symbol| counts(symbol)) {
        let data = tables.symbol(symbol);
        walk.types
            .extend([data.value_type, tables.symbol_type(symbol)]);
        data.constants()
            .for_each(|constant| walk.add(Part::Const(constant)));
        data.attachments
            .iter()
            .for_each(|attachment| walk.add(Part::Node(attachment.node)));
        data.function()
            .into_iter()
            .for_each(|function| walk.add(Part::Attrs(function.attrs)));
        let Some(body) = module.bodies.get(symbol) else {
            continue;
        };
        for inst in body.insts() {
            let data = body.inst(inst);
            walk.types
                .extend(data.stored_type.into_iter().chain([data.ty]));
            walk.add(Part::Attrs(tables.details(data.details).attrs));
            body.attachments(inst)
                .iter()
                .for_each(|attachment| walk.add(Part::Node(attachment.node)));
            for operand in body.operands(inst) {
                let wrapped = body
                    .as_metadata_wrapper(*operand)
                    .map(|wrapper| body.operands(wrapper));
                wrapped
                    .unwrap_or(std::slice::from_ref(operand))
                    .iter()
                    .for_each(|&value| walk.add_value(value));
            }
        }
    }
    let named = tables
        .named_metadata
        .iter()
        .flat_map(|named| &named.operands);
    named.for_each(|&node| walk.add(Part::Node(node)));
    walk.finish()
}

/// Something other than a type that can have types in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Const(Const),
    Node(MdNode),
    Attrs(AttrList),
}

struct TypeWalk<'a> {
    tables: &'a Tables,
    types: IndexSet<Type, FxBuildHasher>,
    pending: Vec<Part>,
    seen: FxHashSet<Part>,
}

impl TypeWalk<'_> {
    fn add(&mut self, part: Part) {
        if self.seen.insert(part) {
            self.pending.push(part);
        }
    }

    fn add_value(&mut self, value: Value) {
        match value.kind() {
            ValueKind::Const(constant) => self.add(Part::Const(constant)),
            ValueKind::Metadata(metadata) => self.add_metadata(metadata),
            _ => {}
        }
    }

    fn add_metadata(&mut self, metadata: Md) {
        match metadata {
            Md::Const(constant) => self.add(Part::Const(constant)),
            Md::Node(node) => self.add(Part::Node(node)),
            _ => {}
        }
    }

    fn add_attrs(&mut self, set: AttrSet) {
        for attr in self.tables.attrs(set) {
            attr.clone()
                .for_each_type_mut(&mut |ty| _ = self.types.insert(*ty));
        }
    }

    fn finish(mut self) -> IndexSet<Type, FxBuildHasher> {
        let tables = self.tables;
        while let Some(part) = self.pending.pop() {
            match part {
                Part::Const(constant) => {
                    let kind = tables.const_kind(constant);
                    if tables
                        .const_as_symbol(constant)
                        .is_some_and(|symbol| tables.is_erased_symbol(symbol))
                    {
                        continue;
                    }
                    self.types.insert(tables.const_type(constant));
                    self.types.extend(match kind {
                        ConstKind::Expr(expr) => expr.stored_type,
                        ConstKind::InlineAsm(asm) => Some(asm.function_type),
                        _ => None,
                    });
                    kind.operands()
                        .iter()
                        .for_each(|&operand| self.add(Part::Const(operand)));
                }
                Part::Node(node) => tables
                    .md_node(node)
                    .operands()
                    .for_each(|operand| self.add_metadata(operand)),
                Part::Attrs(list) => {
                    let list = tables.attr_list(list);
                    [list.function, list.result]
                        .iter()
                        .chain(&list.params)
                        .for_each(|&set| self.add_attrs(set));
                }
            }
        }
        let mut position = 0;
        while let Some(&ty) = self.types.get_index(position) {
            tables.for_each_inner_type(ty, |inner| _ = self.types.insert(inner));
            position += 1;
        }
        self.types
    }
}
