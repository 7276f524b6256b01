//! The `DIExpression`s that the target cannot take as they are.

use passmill_ir::schema::Versions;
use passmill_ir::schema::debug::{DiConstant, Family, Position};
use passmill_ir::{DiKind, Md, MdField, MdNode, MdNodeData, Tables};
use rustc_hash::FxHashMap;

use crate::Route;

/// What becomes of an expression.
struct Fate {
    elements: Vec<MdField>,
    /// It now says only which part of the variable it is about.
    is_lost: bool,
}

pub(super) struct Expressions(FxHashMap<MdNode, Fate>);

impl Expressions {
    pub(super) fn new(tables: &Tables, route: &Route) -> Self {
        let fates = route.survey_nodes(tables, |_, data| {
            (data.is(DiKind::Expression)).then(|| fate(tables, route, data.fields()))?
        });
        Self(fates.into_iter().collect())
    }

    /// Whether the target cannot compute what a node does.
    pub(super) fn is_lost(&self, node: MdNode) -> bool {
        self.0.get(&node).is_some_and(|fate| fate.is_lost)
    }

    /// Whether a node began with `DW_OP_LLVM_arg, 0`, or changes in another way, and is not lost.
    pub(super) fn is_rewritten(&self, node: MdNode) -> bool {
        self.0.get(&node).is_some_and(|fate| !fate.is_lost)
    }

    pub(super) fn replacement(&self, node: MdNode) -> Option<MdNodeData> {
        let elements = &self.0.get(&node)?.elements;
        Some(MdNodeData::new(DiKind::Expression.into(), false, elements))
    }
}

/// Each operation with its elements, as far as they are known. The first is the operation itself.
pub(super) fn operations<'a>(
    tables: &Tables,
    mut rest: &'a [MdField],
) -> impl Iterator<Item = (DiConstant, &'a [MdField])> {
    std::iter::from_fn(move || {
        let name = match rest.first()?.value() {
            Md::Named(name) => name,
            number => {
                let number = tables.md_number(number)?.try_into().ok()?;
                DiConstant::of(Family::Operation, number, Versions::NEWEST)?
            }
        };
        Some((name, rest.split_off(..=name.operation()?.arguments.len())?))
    })
}

pub(super) fn is_fragment(name: DiConstant) -> bool {
    (name.operation()).is_some_and(|row| row.position == Position::Last)
}

pub(super) fn operation(name: &str) -> MdField {
    let name = DiConstant::from_name(name.as_bytes()).expect("an operation of the schema");
    MdField::unnamed(Md::Named(name))
}

fn fate(tables: &Tables, route: &Route, old: &[MdField]) -> Option<Fate> {
    let is_read = |name: DiConstant| name.operation().is_some_and(|row| route.has(row.versions));
    if operations(tables, old).all(|(name, _)| is_read(name)) {
        return None;
    }
    let (mut elements, mut fragment, mut is_lost) = (Vec::new(), &[][..], false);
    for (position, (name, own)) in operations(tables, old).enumerate() {
        match name.name() {
            _ if is_fragment(name) => fragment = own,
            _ if is_read(name) => elements.extend(own),
            "DW_OP_LLVM_arg" if position == 0 && own[1].value() == Md::Int(0) => {}
            // The two have the same bits.
            "DW_OP_consts" => elements.extend([operation("DW_OP_constu"), own[1]]),
            _ => is_lost = true,
        }
    }
    if is_lost {
        elements.clear();
    }
    elements.extend(fragment);
    Some(Fate { elements, is_lost })
}
