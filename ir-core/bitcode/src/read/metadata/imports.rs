//! A function's `using` was once listed by its compile unit, and is now retained by its subprogram.
//! LLVM moves it as it reads bitcode, and not as it reads text.

use passmill_ir::{DiField, DiKind, Md, MdField, MdNode, Tables};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::read::error::Result;
use crate::read::limits::Budget;

/// Many nodes may share a list, of which each gets a copy, so that is paid from `budget`.
pub(super) fn move_local_imports(tables: &mut Tables, budget: &mut Budget) -> Result<()> {
    let units = tables.find_named_metadata("llvm.dbg.cu");
    let mut subprograms = FxHashMap::default();
    let mut moved: FxHashMap<MdNode, Vec<Md>> = FxHashMap::default();
    let mut order = Vec::new();
    for unit in units.unwrap_or_default().to_vec() {
        let (mut kept, mut is_moved) = (Vec::new(), FxHashSet::default());
        for import in list(tables, unit, DiField::Imports, budget)? {
            let subprogram = import
                .as_node()
                .and_then(|it| around(tables, it, &mut subprograms));
            match subprogram {
                None => kept.push(import),
                Some(subprogram) if is_moved.insert(import) => {
                    order.push(subprogram);
                    moved.entry(subprogram).or_default().push(import);
                }
                Some(_) => {}
            }
        }
        if !is_moved.is_empty() {
            set_list(tables, unit, DiField::Imports, &kept);
        }
    }
    for subprogram in order {
        if let Some(imports) = moved.remove(&subprogram) {
            let retained = list(tables, subprogram, DiField::RetainedNodes, budget)?;
            let all = [retained, imports].concat();
            set_list(tables, subprogram, DiField::RetainedNodes, &all);
        }
    }
    Ok(())
}

/// The subprogram in which the scope of `node` lies, if it is local. `known` has earlier answers.
fn around(
    tables: &Tables,
    mut node: MdNode,
    known: &mut FxHashMap<MdNode, Option<MdNode>>,
) -> Option<MdNode> {
    let mut path = Vec::new();
    let found = loop {
        let Some(Md::Node(scope)) = tables.md_node(node).field(DiField::Scope) else {
            break None;
        };
        match tables.md_node(scope).debug_kind() {
            Some(DiKind::Subprogram) => break Some(scope),
            Some(DiKind::LexicalBlock | DiKind::LexicalBlockFile) => node = scope,
            _ => break None,
        }
        if let Some(&earlier) = known.get(&scope) {
            break earlier;
        }
        // This ends a cycle.
        known.insert(scope, None);
        path.push(scope);
    };
    known.extend(path.into_iter().map(|block| (block, found)));
    found
}

fn list(tables: &Tables, node: MdNode, name: DiField, budget: &mut Budget) -> Result<Vec<Md>> {
    let tuple = tables.md_node(node).field(name).and_then(Md::as_node);
    let fields = tuple.map_or(&[][..], |it| tables.md_node(it).fields());
    budget.spend(fields.len())?;
    Ok(fields.iter().map(|field| field.value()).collect())
}

/// Sets a field, at the place where LLVM prints it.
fn set_list(tables: &mut Tables, node: MdNode, name: DiField, elements: &[Md]) {
    let data = tables.md_node(node);
    let mut fields = data.fields().to_vec();
    fields.retain(|field| !field.is(name));
    fields.push(MdField::new(
        name,
        Md::Node(tables.intern_md_tuple(elements)),
    ));
    let rows = data.debug_kind().map_or(&[][..], |kind| kind.row().fields);
    fields.sort_by_key(|field| rows.iter().position(|row| field.is(row.name)));
    tables.set_md_fields(node, &fields);
}
