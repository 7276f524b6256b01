//! The rules for one debug node by itself, and the LLVMs that read it.
//!
//! Nodes are judged straight from their table. Only if one is suspect is the module walked, to
//! learn whether that one is in use.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::context::Context;
use super::report::{Checked, Problem};
use super::{Readers, Report};
use crate::schema::Versions;
use crate::schema::debug::{DiConstant, Family, Position};
use crate::{Const, DiField, DiKind, ListCheck, Md, MdNode, MdNodeData, Module, Tables};

/// With fewer nodes than this, starting threads costs more than it saves.
const PARALLEL_NODES: usize = 20_000;

/// What refers to a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// Named metadata that stays when LLVM strips debug info, so that stripping mends nothing.
    Lasting,
    Other,
    /// Nothing does. It has a number, so it is printed and parsed, but LLVM does not verify it.
    Unused,
}

/// Checks every node, or else only those that were made since the module was read.
pub(super) fn check(context: &Context, is_whole: bool, report: &mut Report) {
    let lists = &ListCheck::default();
    let (module, tables, readers) = (context.module, context.tables, &report.readers);
    let is_suspect = |node: &MdNode| {
        let data = tables.md_node(*node);
        is_suspect(tables, lists, readers, data)
            || context.versions.as_ref().is_some_and(|shared| {
                constants_in(data).any(|it| !readers.all_read(shared.of_constant(it)))
            })
    };
    let all = |index| tables.md_node_from_index(index).filter(is_suspect);
    let suspects: FxHashSet<MdNode> = match tables.md_node_count() {
        _ if !is_whole => tables.single_md_nodes().filter(is_suspect).collect(),
        count if count < PARALLEL_NODES || crate::threads::count() == 1 => {
            (0..count).filter_map(all).collect()
        }
        count => {
            let indices = (0..count).into_par_iter().with_min_len(PARALLEL_NODES / 4);
            indices.filter_map(all).collect()
        }
    };
    if !suspects.is_empty() {
        walk(module, |node, used| {
            if suspects.contains(&node) {
                report_node(tables, lists, node, used, report);
                let place = &|problem: Problem| problem.at_node(tables, node);
                for constant in constants_in(tables.md_node(node)) {
                    context.note_constant(&mut report.readers, constant, place);
                }
            }
        });
    }
}

fn constants_in(data: &MdNodeData) -> impl Iterator<Item = Const> {
    data.operands().filter_map(|operand| match operand {
        Md::Const(constant) => Some(constant),
        _ => None,
    })
}

#[inline]
fn is_suspect(tables: &Tables, lists: &ListCheck, readers: &Readers, data: &MdNodeData) -> bool {
    !(tables.md_node_versions(data)).is_ok_and(|versions| readers.all_read(versions))
        || !data.is(DiKind::Location) && check_meaning(tables, lists, data).is_err()
}

/// Visits each node that is printed, once and in an order that does not depend on ids.
fn walk(module: &Module, mut visit: impl FnMut(MdNode, Use)) {
    let tables = &module.tables;
    let (mut is_seen, mut stack) = (vec![false; tables.md_node_count()], Vec::new());
    let mut from = |root: MdNode, used: Use| {
        stack.push(root);
        while let Some(node) = stack.pop() {
            if !std::mem::replace(&mut is_seen[node.index()], true) {
                visit(node, used);
                let operands = tables.md_node(node).operands().rev();
                stack.extend(operands.filter_map(Md::as_node));
            }
        }
    };
    for used in [Use::Lasting, Use::Other] {
        for named in &tables.named_metadata {
            let name = tables.bytes(named.name);
            if used == Use::Other || !(name.starts_with(b"llvm.dbg.") || name == b"llvm.gcov") {
                named.operands.iter().for_each(|&root| from(root, used));
            }
        }
    }
    for symbol in tables.symbols() {
        module.for_each_md_node_of(symbol, |root| from(root, Use::Other));
    }
    (0..tables.numbered_md_nodes().len()).for_each(|index| from(MdNode::new(index), Use::Unused));
}

fn report_node(tables: &Tables, lists: &ListCheck, node: MdNode, used: Use, report: &mut Report) {
    let data = tables.md_node(node);
    let place = |problem: Problem| problem.at_node(tables, node);
    match tables.md_node_versions(data) {
        Ok(versions) => {
            let what = tables.describe_md_node_for(data, tables.dialect.readers());
            report.readers.note(versions, what, &place);
        }
        Err(error) => {
            let kind = data.debug_kind().map_or("node", DiKind::name);
            return report.add([place(invalid!("in a {kind}, {error}"))]);
        }
    }
    let problem = check_meaning(tables, lists, data).err();
    report.add(problem.and_then(|problem| match used {
        Use::Lasting => Some(place(problem.into_invalid())),
        Use::Other => Some(place(problem)),
        Use::Unused => None,
    }));
}

/// The rules of LLVM's verifier, for a node that its parser takes.
fn check_meaning(tables: &Tables, lists: &ListCheck, data: &MdNodeData) -> Checked {
    use DiField::*;
    let has = |name| data.field(name).is_some_and(|value| value != Md::Null);
    if let Some(name) = lists.first_unsound(tables, data) {
        return Err(strippable!(
            "`{}` must be a list of debug nodes",
            name.name()
        ));
    }
    match data.debug_kind() {
        Some(DiKind::Expression) => check_expression(tables, data)?,
        Some(kind @ (DiKind::Subrange | DiKind::GenericSubrange)) => {
            ensure_debug!(
                !(has(Count) && has(UpperBound)),
                "a subrange cannot have both a count and an upper bound"
            );
            ensure_debug!(
                has(Count)
                    || has(UpperBound)
                    || tables.dialect.some_read(DiKind::OPEN_SUBRANGES)
                    || kind == DiKind::Subrange,
                "a DIGenericSubrange needs a count or an upper bound"
            );
            ensure_debug!(
                kind == DiKind::Subrange || has(LowerBound) && has(Stride),
                "a DIGenericSubrange needs a lower bound and a stride"
            );
            let mut bounds = data.operands().filter_map(Md::as_node);
            ensure_debug!(
                bounds.all(|bound| matches!(
                    tables.md_node(bound).debug_kind(),
                    Some(DiKind::Expression | DiKind::LocalVariable | DiKind::GlobalVariable)
                )),
                "a bound of a subrange must be a number, a variable or an expression"
            );
        }
        Some(DiKind::CompositeType) => {
            let tag = data.field(Tag).and_then(|tag| tables.md_number(tag));
            let is_array = tag.is_none_or(|tag| tag == gimli::DW_TAG_array_type.0.into());
            for name in [DataLocation, Associated, Allocated, Rank] {
                ensure_debug!(
                    is_array || !has(name),
                    "only an array has `{}`",
                    name.name()
                );
            }
        }
        _ => {}
    }
    Ok(())
}

fn check_expression(tables: &Tables, data: &MdNodeData) -> Checked {
    let row_at = |element: Md| match element {
        Md::Named(name) if name.family() == Family::Operation => name.operation(),
        _ => {
            let number = tables.md_number(element)?.try_into().ok()?;
            DiConstant::of(Family::Operation, number, Versions::NEWEST)?.operation()
        }
    };
    if data.operands().any(|it| tables.md_number(it).is_none()) {
        // It has an operation that we do not know.
        return Ok(());
    }
    let mut rest = data.fields();
    while let Some(first) = rest.split_off_first() {
        let row = row_at(first.value()).filter(|row| tables.dialect.some_read(row.versions));
        let row = row.ok_or_else(|| {
            strippable!("the DIExpression has an operation that the module's LLVM does not allow")
        })?;
        ensure_debug!(
            rest.split_off(..row.arguments.len()).is_some(),
            "an operation of the DIExpression lacks an argument"
        );
        let next = rest
            .first()
            .map(|it| row_at(it.value()).map(|row| row.position));
        match (row.position, next) {
            (Position::Final, _) => break,
            (Position::Any, _) | (_, None) | (Position::BeforeLast, Some(Some(Position::Last))) => {
            }
            _ => {
                return Err(strippable!(
                    "the DIExpression goes on after an operation that ends it"
                ));
            }
        }
    }
    Ok(())
}
