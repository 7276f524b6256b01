//! Debug info. It never causes a refusal: what the target cannot say of it is left out.

mod expressions;
mod fields;
mod kinds;
mod lists;
mod loops;
mod markers;

use passmill_ir::schema::Feature;
use passmill_ir::{DebugLoc, DiField, DiKind, MdKind, MdNodeData, Module, Tables};

pub(crate) use markers::has_assignments;

use crate::report::Deed;
use crate::{Action, Place, Report, Route};
use expressions::Expressions;

/// What is known of all nodes before any is changed.
struct Survey {
    expressions: Expressions,
    /// Whether files may keep their embedded source.
    keeps_sources: bool,
}

/// An old LLVM wants the source of all files or of none.
fn keeps_sources(tables: &Tables, route: &Route) -> bool {
    route.has(Feature::MixedEmbeddedSource) || {
        let lacking = route.survey_nodes(tables, |_, data| {
            (data.is(DiKind::File) && data.field(DiField::Source).is_none()).then_some(())
        });
        lacking.is_empty()
    }
}

pub(crate) fn translate(module: &mut Module, route: &Route, report: &mut Report) {
    let expressions = Expressions::new(&module.tables, route);
    markers::translate(module, route, &expressions, report);
    loops::drop_foreign_locations(module, route, report);
    lists::translate(&mut module.tables, route, &expressions, report);

    let tables = &mut module.tables;
    let survey = Survey {
        keeps_sources: keeps_sources(tables, route),
        expressions,
    };
    let has_atoms = route.has(DiKind::ATOMS);
    let edits = route.survey_nodes(tables, |node, data| {
        let mut deeds: Vec<Deed> = Vec::new();
        let new = match (data.kind(), data.as_location()) {
            (_, Some(location)) => {
                let plain = DebugLoc {
                    atom_group: 0,
                    atom_rank: 0,
                    ..location
                };
                (!has_atoms && plain != location)
                    .then(|| MdNodeData::of_location(plain, data.is_distinct()))
            }
            (MdKind::Debug(DiKind::Expression), _) => survey.expressions.replacement(node),
            (MdKind::Debug(kind), _) => {
                fields::translate(tables, route, &survey, kind, data, &mut deeds)
            }
            (MdKind::Tuple | MdKind::Unknown(_), _) => None,
        };
        Some((new?, deeds))
    });
    // The order of ids may depend on threads, so these are told by name and with no place.
    let mut counts = std::collections::BTreeMap::<Deed, u64>::new();
    let mut atoms = 0;
    tables.replace_md_nodes(edits.into_iter().map(|(node, (new, deeds))| {
        atoms += u64::from(deeds.is_empty() && new.is(DiKind::Location));
        (deeds.into_iter()).for_each(|deed| *counts.entry(deed).or_default() += 1);
        (node, new)
    }));
    report.add(
        Action::Dropped,
        "the atom of a location",
        Place::MODULE,
        atoms,
    );
    for ((action, what), count) in counts {
        report.add(action, what, Place::MODULE, count);
    }
}
