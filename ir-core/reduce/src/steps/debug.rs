//! Debug info.

use passmill_ir::map::strip_body;
use passmill_ir::{DiField, DiKind, MdName, MdNodeData, Module, Str, Symbol};

use super::metadata::Field;
use crate::edit::nodes_in_use;

/// The symbols that have any.
pub(super) fn described(module: &Module) -> Vec<Symbol> {
    let tables = &module.tables;
    let is_described = |&symbol: &Symbol| {
        let has_locations = || {
            let body = module.bodies.get(symbol);
            body.is_some_and(|body| body.insts().any(|it| body.inst(it).debug_loc.is_some()))
        };
        tables
            .symbol(symbol)
            .attachments
            .iter()
            .any(|it| it.kind == Str::DBG)
            || has_locations()
    };
    tables.symbols().filter(is_described).collect()
}

pub(super) fn strip(module: &mut Module, symbols: &[Symbol]) {
    for &symbol in symbols {
        (module.tables.symbol_mut(symbol).attachments).retain(|it| it.kind != Str::DBG);
        if let Some(body) = module.bodies.get_mut(symbol) {
            strip_body(&module.tables, body);
        }
    }
}

fn fields_where(module: &Module, is_wanted: impl Fn(&MdNodeData, DiField) -> bool) -> Vec<Field> {
    let mut fields = Vec::new();
    for node in nodes_in_use(module) {
        let data = module.tables.md_node(node);
        for (position, field) in data.fields().iter().enumerate() {
            if matches!(field.name(), MdName::Known(name) if is_wanted(data, name)) {
                fields.push((node, position));
            }
        }
    }
    fields
}

/// The lists that hold on to most of the nodes.
pub(super) fn lists(module: &Module) -> Vec<Field> {
    use DiField::*;
    fields_where(module, |data, name| match name {
        Enums | RetainedTypes | Globals | Imports | Macros | RetainedNodes => true,
        TemplateParams | ThrownTypes | Annotations => true,
        // A vector needs its one subrange.
        Elements => data.field(Flags).is_none() || data.field(BaseType).is_none(),
        _ => false,
    })
}

/// Other fields that every LLVM's verifier can do without. Ours does not know all of its rules.
pub(super) fn details(module: &Module) -> Vec<Field> {
    use DiField::*;
    fields_where(module, |data, name| match name {
        Producer | Cc | LinkageName | Declaration | ContainingType | VtableHolder | ScopeLine => {
            true
        }
        Name | Type => data.is(DiKind::LocalVariable),
        Scope => [
            DiKind::DerivedType,
            DiKind::CompositeType,
            DiKind::Subprogram,
        ]
        .iter()
        .any(|&kind| data.is(kind)),
        _ => false,
    })
}
