//! What is local to a function was once listed by its compile unit, and is now retained by its
//! subprogram. LLVM moves it as it reads bitcode, and not as it reads text.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{DiField, DiKind, Md, MdField, MdNode, Tables};

/// Moves what is local in the units' lists `field`. Many nodes may share a list, of which each gets
/// a copy, so `spend` is told the length of each.
///
/// # Errors
/// Those of `spend`.
pub fn retain_local_entities<E>(
    tables: &mut Tables,
    field: DiField,
    mut spend: impl FnMut(usize) -> Result<(), E>,
) -> Result<(), E> {
    let mut list = |tables: &Tables, node: MdNode, name: DiField| {
        let tuple = tables.md_node(node).field(name).and_then(Md::as_node);
        let fields = tuple.map_or(&[][..], |it| tables.md_node(it).fields());
        spend(fields.len())?;
        Ok(fields.iter().map(|field| field.value()).collect::<Vec<_>>())
    };
    let units = tables.find_named_metadata("llvm.dbg.cu");
    let mut subprograms = FxHashMap::default();
    let mut moved: FxHashMap<MdNode, Vec<Md>> = FxHashMap::default();
    let mut order = Vec::new();
    for unit in units.unwrap_or_default().to_vec() {
        let (mut kept, mut is_moved) = (Vec::new(), FxHashSet::default());
        for entity in list(tables, unit, field)? {
            let subprogram = entity
                .as_node()
                .and_then(|node| subprogram_around(tables, node, &mut subprograms));
            match subprogram {
                None => kept.push(entity),
                Some(subprogram) if is_moved.insert(entity) => {
                    order.push(subprogram);
                    moved.entry(subprogram).or_default().push(entity);
                }
                Some(_) => {}
            }
        }
        if !is_moved.is_empty() {
            set_list(tables, unit, field, tables.intern_md_tuple(&kept));
        }
    }
    for subprogram in order {
        if let Some(entities) = moved.remove(&subprogram) {
            let retained = list(tables, subprogram, DiField::RetainedNodes)?;
            let all = [retained, entities].concat();
            set_list(
                tables,
                subprogram,
                DiField::RetainedNodes,
                tables.intern_md_tuple(&all),
            );
        }
    }
    Ok(())
}

/// The subprogram in which the scope of `node`, or of its variable, lies, if it is local. `known` has earlier answers.
pub fn subprogram_around(
    tables: &Tables,
    mut node: MdNode,
    known: &mut FxHashMap<MdNode, Option<MdNode>>,
) -> Option<MdNode> {
    let variable = tables.md_node(node).field(DiField::Var);
    node = variable.and_then(Md::as_node).unwrap_or(node);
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

/// Sets a field, at the place where LLVM prints it.
pub fn set_list(tables: &mut Tables, node: MdNode, name: DiField, list: MdNode) {
    let data = tables.md_node(node);
    let mut fields = data.fields().to_vec();
    fields.retain(|field| !field.is(name));
    fields.push(MdField::new(name, Md::Node(list)));
    let rows = data.debug_kind().map_or(&[][..], |kind| kind.row().fields);
    fields.sort_by_key(|field| rows.iter().position(|row| field.is(row.name)));
    tables.set_md_fields(node, &fields);
}
