//! Rules that only some LLVMs have, and that our verifier leaves to them.

mod calls;
mod operations;
mod scalables;
mod symbols;

use passmill_ir::data_layout::DataLayout;
use passmill_ir::schema::Feature;
use passmill_ir::{Const, Module};

use crate::{Place, Report, Route};
use scalables::Scalables;

/// Finds the feature that something needs and that the target lacks.
struct Rules<'a> {
    layout: DataLayout,
    route: &'a Route,
}

impl Rules<'_> {
    /// `feature`, if the target lacks it and it is used.
    #[inline]
    fn check(&self, feature: Feature, is_used: impl FnOnce() -> bool) -> Option<Feature> {
        (!self.route.has(feature) && is_used()).then_some(feature)
    }
}

pub(crate) fn refuse(module: &mut Module, route: &Route, report: &mut Report) {
    let tables = &module.tables;
    let stated = tables.header.data_layout.as_deref().unwrap_or_default();
    let layout = DataLayout::parse(stated).unwrap_or_default();
    let rules = Rules { layout, route };
    let refuse = |report: &mut Report, feature: Option<Feature>, place| {
        if let Some(feature) = feature {
            report.refused(route.lacks(feature.keyword()), place);
        }
    };
    refuse(report, rules.of_layout(tables), Place::MODULE);
    // A target that has no scalable vectors at all is left to the verifier.
    let scalables = (route.has(Feature::ScalableVectors)).then(|| Scalables::new(tables, &rules));
    let scalables = scalables.flatten();
    let of_type = |ty| scalables.as_ref()?.of_type(ty);
    let of_structs = tables.named_structs().into_iter().find_map(of_type);
    refuse(report, of_structs, Place::MODULE);

    let mut of_constants: Vec<Option<Feature>> = Vec::with_capacity(tables.const_count());
    for constant in (0..tables.const_count()).filter_map(|it| tables.const_from_index(it)) {
        let mut operands = tables.const_kind(constant).operands().iter();
        let inherited = operands.find_map(|it| *of_constants.get(it.index())?);
        of_constants.push(inherited.or_else(|| rules.of_constant(tables, constant)));
    }
    let of_constant = |constant: Const| of_constants[constant.index()];
    for symbol in tables.symbols() {
        let held = || tables.symbol(symbol).constants().find_map(of_constant);
        let feature = rules.of_symbol(module, symbol).or_else(held);
        let feature = feature.or_else(|| of_type(tables.symbol(symbol).value_type));
        refuse(report, feature, Place::symbol(tables, symbol));
    }
    route.edit_bodies(module, report, |tables, body, report| {
        let in_funclets = std::cell::LazyCell::new(|| calls::blocks_in_funclets(body));
        for inst in body.insts() {
            let mut constants = body.operands(inst).iter().filter_map(|it| it.as_const());
            let feature = match body.opcode(inst).is_call() {
                true => rules.of_call(tables, body, inst, |block| in_funclets.contains(&block)),
                false => rules.of_inst(tables, body, inst),
            };
            let feature = feature.or_else(|| scalables.as_ref()?.of_inst(tables, body, inst));
            if let feature @ Some(_) = feature.or_else(|| constants.find_map(of_constant)) {
                refuse(report, feature, Place::inst(body, inst));
            }
        }
    });
}
