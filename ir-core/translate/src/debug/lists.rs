//! What units, subprograms and symbols list.

use std::convert::Infallible;

use passmill_ir::map::upgrades::{self, retain_local_entities};
use passmill_ir::schema::{Feature, Versions};
use passmill_ir::{DiField, DiKind, Md, MdField, MdKind, MdNode, Str, Tables};
use rustc_hash::FxHashMap;

use super::expressions::Expressions;
use crate::{Action, Place, Report, Route};

/// The lists of a unit whose local entries went to their subprograms, and the LLVMs that have so.
const MOVED: [(DiField, Versions); 3] = [
    (DiField::Imports, DiKind::RETAINED_IMPORTS),
    (DiField::Enums, DiKind::RETAINED_TYPES),
    (DiField::Globals, DiKind::RETAINED_TYPES),
];

pub(super) fn translate(
    tables: &mut Tables,
    route: &Route,
    expressions: &Expressions,
    report: &mut Report,
) {
    for (field, _) in MOVED.into_iter().filter(|row| route.has(row.1)) {
        let Ok(()) = retain_local_entities(tables, field, |_| Ok::<_, Infallible>(()));
    }
    if !route.has(DiKind::RETAINED_TYPES) {
        return_to_units(tables, route, report);
    }
    drop_variables(tables, route, expressions, report);
}

fn entries(tables: &Tables, node: MdNode, field: DiField) -> impl Iterator<Item = Md> {
    let list = tables.md_node(node).field(field).and_then(Md::as_node);
    list.into_iter()
        .flat_map(|it| tables.md_node(it).operands())
}

/// The list is not looked up, which would take an index of all nodes.
fn set_list(tables: &mut Tables, node: MdNode, field: DiField, entries: &[Md]) {
    let fields = |_| entries.iter().copied().map(MdField::unnamed).collect();
    let list = tables.create_md_node(MdKind::Tuple, false, fields);
    upgrades::set_list(tables, node, field, list);
}

/// Moves to their units the entries that the target's subprograms cannot retain.
fn return_to_units(tables: &mut Tables, route: &Route, report: &mut Report) {
    let home = |tables: &Tables, entry: Md| {
        let data = tables.md_node(entry.as_node()?);
        let is_enum = matches!(data.field(DiField::Tag), Some(Md::Named(it)) if it.name() == "DW_TAG_enumeration_type");
        match data.debug_kind()? {
            DiKind::LocalVariable | DiKind::Label => None,
            DiKind::ImportedEntity if route.has(DiKind::RETAINED_IMPORTS) => None,
            DiKind::ImportedEntity => Some(DiField::Imports),
            DiKind::GlobalVariableExpression => Some(DiField::Globals),
            _ if is_enum => Some(DiField::Enums),
            _ => Some(DiField::RetainedTypes),
        }
    };
    let mut subprograms = route.survey_nodes(tables, |node, data| {
        let mut retained = data
            .is(DiKind::Subprogram)
            .then(|| entries(tables, node, DiField::RetainedNodes))?;
        retained
            .any(|entry| home(tables, entry).is_some())
            .then_some(())
    });
    // Ids may depend on threads, and what a subprogram says does not.
    let text = |node, field| match tables.md_node(node).field(field) {
        Some(Md::String(text)) => tables.bytes(text),
        _ => &[],
    };
    subprograms.sort_by_key(|&(node, ())| {
        let line = tables
            .md_node(node)
            .field(DiField::Line)
            .and_then(|it| tables.md_number(it));
        (
            text(node, DiField::LinkageName),
            text(node, DiField::Name),
            line,
            tables.md_node_offset(node),
        )
    });
    let (mut order, mut returned) = (Vec::new(), FxHashMap::<_, Vec<Md>>::default());
    for (subprogram, ()) in subprograms {
        let unit = tables
            .md_node(subprogram)
            .field(DiField::Unit)
            .and_then(Md::as_node);
        let mut kept = Vec::new();
        for entry in entries(tables, subprogram, DiField::RetainedNodes) {
            match (home(tables, entry), unit) {
                (None, _) => kept.push(entry),
                (Some(field), Some(unit)) => {
                    order.push((unit, field));
                    returned.entry((unit, field)).or_default().push(entry);
                    report.rewritten("what a subprogram retains", Place::MODULE);
                }
                (Some(_), None) => report.dropped("what a subprogram retains", Place::MODULE),
            }
        }
        set_list(tables, subprogram, DiField::RetainedNodes, &kept);
    }
    for (unit, field) in order {
        if let Some(added) = returned.remove(&(unit, field)) {
            let mut seen = rustc_hash::FxHashSet::default();
            let all = entries(tables, unit, field).chain(added);
            let all: Vec<Md> = all.filter(|&entry| seen.insert(entry)).collect();
            set_list(tables, unit, field, &all);
        }
    }
}

/// Leaves out the global variables that the target cannot describe, and `!dbg` on declarations.
fn drop_variables(
    tables: &mut Tables,
    route: &Route,
    expressions: &Expressions,
    report: &mut Report,
) {
    let name = DiKind::GlobalVariable.row().field(DiField::Name);
    let needs_name = name.is_some_and(|(_, row)| !route.has(row.optional));
    let is_unwanted = |tables: &Tables, node: MdNode| {
        let part = |field| tables.md_node(node).field(field).and_then(Md::as_node);
        let is_nameless = |variable| tables.md_node(variable).field(DiField::Name).is_none();
        part(DiField::Expr).is_some_and(|it| expressions.is_lost(it))
            || (needs_name && part(DiField::Var).is_some_and(is_nameless))
    };
    let units = tables
        .find_named_metadata("llvm.dbg.cu")
        .unwrap_or_default()
        .to_vec();
    for unit in units {
        let (unwanted, kept): (Vec<Md>, Vec<Md>) = entries(tables, unit, DiField::Globals)
            .partition(|entry| entry.as_node().is_some_and(|it| is_unwanted(tables, it)));
        if !unwanted.is_empty() {
            let (what, count) = ("the debug info of a global variable", unwanted.len() as u64);
            report.add(Action::Dropped, what, Place::MODULE, count);
            set_list(tables, unit, DiField::Globals, &kept);
        }
    }
    for symbol in tables.symbols().collect::<Vec<_>>() {
        let data = tables.symbol(symbol);
        let is_bare = data.function().is_some()
            && tables.is_declaration(symbol)
            && !route.has(Feature::DescribedDeclaration);
        let mut kept = data.attachments.clone();
        kept.retain(|it| it.kind != Str::DBG || !(is_bare || is_unwanted(tables, it.node)));
        if is_bare && kept != data.attachments {
            report.dropped(
                Feature::DescribedDeclaration.keyword(),
                Place::symbol(tables, symbol),
            );
        }
        tables.symbol_mut(symbol).attachments = kept;
    }
}
