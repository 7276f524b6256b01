//! `elementtype`, which says what a pointee said where LLVM takes a meaning from that.

use passmill_ir::schema::intrinsics::element_type_argument;
use passmill_ir::schema::{Feature, Versions};
use passmill_ir::{
    AttrData, AttrKind, AttrPlace, AttrSet, AttrValue, Body, Inst, Module, Symbol, Tables,
};
use rustc_hash::FxHashMap;

use super::constraints::{called_assembly, has_assembly, indirect_arguments};
use crate::{Place, Report, Route};

/// Records the pointees that the target wants as `elementtype`. Pointers must be typed.
pub(super) fn record(module: &mut Module, route: &Route, report: &mut Report) {
    edit_arguments(
        module,
        route,
        report,
        true,
        |tables, body, call, position, set| {
            let argument = *body.call_args(tables, call).get(position)?;
            let pointee = tables.pointee(body.value_type(tables, argument))?;
            let attr = AttrData::Known(AttrKind::ElementType, AttrValue::Type(pointee));
            let attrs = [tables.attr_set(set), &[tables.intern_attr(attr)]].concat();
            (!tables.has_attr(set, AttrKind::ElementType)).then(|| tables.intern_attr_set(&attrs))
        },
    );
}

/// Drops `elementtype` where the target goes by the pointee.
pub(super) fn drop_unread(module: &mut Module, route: &Route, report: &mut Report) {
    edit_arguments(module, route, report, false, |tables, _, _, _, set| {
        let is_other = |attr: &AttrData| attr.kind() != Some(AttrKind::ElementType);
        Some(tables.filter_attrs(set, is_other)).filter(|&rest| rest != set)
    });
}

/// The declared intrinsics that go by a pointee, each with the argument and the LLVMs that want
/// `elementtype` on it.
pub(super) fn typed_by_call(tables: &Tables) -> FxHashMap<Symbol, (usize, Versions)> {
    let row = |symbol| {
        Some((
            symbol,
            element_type_argument(tables.symbol_name_bytes(symbol))?,
        ))
    };
    tables.symbols().filter_map(row).collect()
}

/// Lets `edit` replace the attributes of each argument whose pointee has a meaning, where
/// `is_wanted` is whether the target wants `elementtype` there.
fn edit_arguments(
    module: &mut Module,
    route: &Route,
    report: &mut Report,
    is_wanted: bool,
    edit: impl Fn(&Tables, &Body, Inst, usize, AttrSet) -> Option<AttrSet> + Sync,
) {
    let mut intrinsics = typed_by_call(&module.tables);
    intrinsics.retain(|_, &mut (_, versions)| route.to.some_read(versions) == is_wanted);
    let in_assembly = route.to.all_read(Feature::UntypedIndirectOperand) != is_wanted
        && has_assembly(&module.tables);
    if intrinsics.is_empty() && !in_assembly {
        return;
    }
    route.edit_bodies(module, report, |tables, body, report| {
        let is_call = |&inst: &Inst| body.opcode(inst).is_call();
        for call in body.insts().filter(is_call).collect::<Vec<_>>() {
            let intrinsic = (body.called_symbol(tables, call)).and_then(|it| intrinsics.get(&it));
            let positions = match (intrinsic, called_assembly(tables, body, call)) {
                (Some(&(position, _)), _) => vec![position],
                (None, Some(asm)) if in_assembly => indirect_arguments(tables, asm),
                _ => continue,
            };
            let old = body.inst(call).details;
            let mut attrs = tables.attr_list(tables.details(old).attrs).clone();
            let mut has_changed = false;
            for position in positions {
                let set = tables.attrs_at(tables.details(old).attrs, AttrPlace::Param(position));
                if let Some(set) = edit(tables, body, call, position, set) {
                    let len = attrs.params.len().max(position + 1);
                    attrs.params.resize(len, AttrSet::EMPTY);
                    (attrs.params[position], has_changed) = (set, true);
                    report.rewritten("the pointee of an operand", Place::inst(body, call));
                }
            }
            if has_changed {
                let attrs = tables.intern_attr_list(attrs);
                body.inst_mut(call).details = tables.edit_details(old, |it| it.attrs = attrs);
            }
        }
    });
}
