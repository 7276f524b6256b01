//! Applying a rule to every constant of a module.
//!
//! The operands of a constant have lower ids than it has, so one sweep fills a table, which all
//! threads then read.

use passmill_ir::{
    Body, Const, DiKind, Inst, Md, MdField, MdNodeData, Module, Tables, Value, ValueKind,
};

use super::expansion::Expansion;
use crate::builder::Builder;
use crate::report::Tally;
use crate::{Action, Place, Report, Route};

/// What a rule makes of a constant whose operands it has seen.
pub(crate) enum Verdict {
    /// Another constant, with what that means and what it was.
    Becomes(Const, Action, &'static str),
    /// Only instructions can compute it.
    NeedsCode(&'static str),
    /// The target cannot express it, for this cause.
    Impossible(&'static str),
}

#[derive(Clone, Copy)]
struct Change {
    to: Const,
    needs_code: bool,
    /// What was done to it or, failing that, the gravest thing that was done to a part of it.
    deed: (Action, &'static str),
}

struct Changes {
    /// By constant: one more than the position in `list`, or 0.
    positions: Vec<u32>,
    list: Vec<Change>,
}

/// Replaces constants wherever the module has one.
pub(crate) fn rewrite(
    module: &mut Module,
    route: &Route,
    report: &mut Report,
    rule: impl Fn(&Tables, Const) -> Option<Verdict>,
) {
    let changes = Changes::new(&module.tables, rule);
    if changes.list.is_empty() {
        return;
    }
    changes.apply_to_symbols(&mut module.tables, report);
    changes.apply_to_nodes(&mut module.tables, route);
    route.edit_bodies(module, report, |tables, body, report| {
        changes.apply_to_body(tables, body, report);
    });
}

impl Changes {
    fn new(tables: &Tables, rule: impl Fn(&Tables, Const) -> Option<Verdict>) -> Self {
        let mut changes = Self {
            positions: vec![0; tables.const_count()],
            list: Vec::new(),
        };
        for constant in (0..tables.const_count()).filter_map(|it| tables.const_from_index(it)) {
            let inner = changes.of_operands(tables, constant);
            let to = inner.map_or(constant, |inner| inner.to);
            let needs_code = inner.is_some_and(|inner| inner.needs_code);
            let change = match rule(tables, to) {
                Some(Verdict::Becomes(to, action, what)) => Some(Change {
                    to,
                    needs_code,
                    deed: (action, what),
                }),
                Some(Verdict::NeedsCode(what)) => Some(Change {
                    to,
                    needs_code: true,
                    deed: (Action::Rewritten, what),
                }),
                Some(Verdict::Impossible(what)) => Some(Change {
                    to,
                    needs_code,
                    deed: (Action::Refused, what),
                }),
                None => inner,
            };
            // No change to the whole mends a part.
            let change = inner.filter(|it| it.deed.0 == Action::Refused).or(change);
            if let Some(change) = change {
                changes.list.push(change);
                changes.positions[constant.index()] = changes.list.len() as u32;
            }
        }
        changes
    }

    #[inline]
    fn of(&self, constant: Const) -> Option<Change> {
        let position = self.positions.get(constant.index())?.checked_sub(1)?;
        Some(self.list[position as usize])
    }

    /// How a constant changes with its operands.
    fn of_operands(&self, tables: &Tables, constant: Const) -> Option<Change> {
        let kind = tables.const_kind(constant);
        let mut whole = kind.operands().iter().find_map(|&it| self.of(it))?;
        let mut kind = kind.clone();
        for operand in kind.operands_mut() {
            if let Some(change) = self.of(*operand) {
                *operand = change.to;
                whole.needs_code |= change.needs_code;
                whole.deed = whole.deed.max(change.deed);
            }
        }
        whole.to = tables.intern_const(tables.const_type(constant), kind);
        Some(whole)
    }

    /// Metadata cannot wait for instructions.
    fn in_metadata(&self, tables: &Tables, constant: Const) -> Option<Const> {
        self.of(constant).map(|change| match change.needs_code {
            true => tables.const_undef(tables.const_type(constant)),
            false => change.to,
        })
    }

    /// What needs code is left for the verifier to refuse.
    fn apply_to_symbols(&self, tables: &mut Tables, report: &mut Report) {
        for symbol in tables.symbols().collect::<Vec<_>>() {
            let place = Place::symbol(tables, symbol);
            for constant in tables.symbol_mut(symbol).constants_mut() {
                if let Some(change) = self.of(*constant) {
                    *constant = change.to;
                    let count = (!change.needs_code).into();
                    report.add(change.deed.0, change.deed.1, place, count);
                }
            }
        }
    }

    fn apply_to_nodes(&self, tables: &mut Tables, route: &Route) {
        let new_field = |field: &MdField| match field.value() {
            Md::Const(old) => {
                let new = self.in_metadata(tables, old)?;
                Some(MdField::new(field.name(), Md::Const(new)))
            }
            _ => None,
        };
        let nodes = route.survey_nodes(tables, |_, data| {
            if data.is(DiKind::Location) {
                return None;
            }
            data.fields().iter().find_map(new_field)?;
            let fields = data.fields().iter();
            let fields: Vec<_> = fields.map(|it| new_field(it).unwrap_or(*it)).collect();
            Some(MdNodeData::new(data.kind(), data.is_distinct(), &fields))
        });
        tables.replace_md_nodes(nodes);
    }

    fn apply_to_body(&self, tables: &Tables, body: &mut Body, report: &mut Report) {
        let mut tally = Tally::new();
        let mut to_expand: Vec<(Inst, usize)> = Vec::new();
        for index in 0..body.inst_slots() {
            let inst = body.inst_from_index(index).expect("it is a slot");
            for position in 0..body.operands(inst).len() {
                let (ValueKind::Const(old) | ValueKind::Metadata(Md::Const(old))) =
                    body.operands(inst)[position].kind()
                else {
                    continue;
                };
                let Some(change) = self.of(old) else { continue };
                let described = self.in_metadata(tables, old).unwrap_or(old);
                let new = if body.operands(inst)[position].as_const().is_none() {
                    Value::metadata(Md::Const(described)).expect("a constant can be an operand")
                } else if body.inst_block(inst).is_none() {
                    described.into()
                } else {
                    to_expand.extend(change.needs_code.then_some((inst, position)));
                    change.to.into()
                };
                body.set_operand(inst, position, new);
                tally.count(change.deed, || Place::inst(body, inst));
            }
        }
        for ((action, what), place, count) in tally.into_entries() {
            report.add(action, what, place, count);
        }
        let mut expansion = Expansion::new(Builder::new(tables, body));
        (to_expand.into_iter()).for_each(|(inst, position)| expansion.operand(inst, position));
    }
}
