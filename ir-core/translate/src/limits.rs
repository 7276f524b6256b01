//! Rules that only a few LLVMs have, and that our verifier leaves to them.

use passmill_ir::data_layout::DataLayout;
use passmill_ir::schema::Feature;
use passmill_ir::{Body, Const, ConstKind, Inst, Module, Opcode, Tables, Type, TypeKind, Value};

use crate::{Place, Report, Route};

/// A target that has all of these needs no look at any instruction.
const FEATURES: [Feature; 4] = [
    Feature::NonIntegralCasts,
    Feature::SinglePointerVectorCast,
    Feature::LongConstraints,
    Feature::IndexedBitVectors,
];

pub(crate) fn refuse(module: &mut Module, route: &Route, report: &mut Report) {
    let tables = &module.tables;
    let stated = tables.header.data_layout.as_deref().unwrap_or_default();
    let layout = DataLayout::parse(stated).unwrap_or_default();
    if !route.has(Feature::OversizedVariables) {
        for symbol in tables
            .symbols()
            .filter(|&it| tables.symbol(it).variable().is_some())
        {
            let data = tables.symbol(symbol);
            let size = layout
                .alloc_size(tables, data.value_type)
                .map_or(0, |it| it.min);
            if size.checked_shr(layout.index_bits(data.address_space)) > Some(0) {
                let cause = route.lacks(Feature::OversizedVariables.keyword());
                report.refused(cause, Place::symbol(tables, symbol));
            }
        }
    }
    if FEATURES.into_iter().all(|feature| route.has(feature)) {
        return;
    }
    let rules = Rules {
        layout: &layout,
        route,
    };
    let mut of_constants: Vec<Option<Feature>> = Vec::with_capacity(tables.const_count());
    for constant in (0..tables.const_count()).filter_map(|it| tables.const_from_index(it)) {
        let mut operands = tables.const_kind(constant).operands().iter();
        let inherited = operands.find_map(|it| *of_constants.get(it.index())?);
        of_constants.push(inherited.or_else(|| rules.of_constant(tables, constant)));
    }
    let of_constant = |constant: Const| of_constants[constant.index()];
    for symbol in tables.symbols() {
        if let Some(feature) = tables.symbol(symbol).constants().find_map(of_constant) {
            report.refused(
                route.lacks(feature.keyword()),
                Place::symbol(tables, symbol),
            );
        }
    }
    route.edit_bodies(module, report, |tables, body, report| {
        for inst in body.insts() {
            let mut constants = body.operands(inst).iter().filter_map(|it| it.as_const());
            let feature = rules.of_inst(tables, body, inst);
            if let Some(feature) = feature.or_else(|| constants.find_map(of_constant)) {
                report.refused(route.lacks(feature.keyword()), Place::inst(body, inst));
            }
        }
    });
}

/// Finds the feature that something needs and that the target lacks.
struct Rules<'a> {
    layout: &'a DataLayout,
    route: &'a Route,
}

impl Rules<'_> {
    fn of_inst(&self, tables: &Tables, body: &Body, inst: Inst) -> Option<Feature> {
        let (data, operands) = (body.inst(inst), body.operands(inst));
        match data.opcode {
            Opcode::GetElementPtr => self.of_indices(tables, data.stored_type?, &operands[1..]),
            opcode if opcode.is_cast() => self.of_cast(
                tables,
                opcode,
                body.value_type(tables, operands[0]),
                data.ty,
            ),
            _ => None,
        }
    }

    fn of_constant(&self, tables: &Tables, constant: Const) -> Option<Feature> {
        match tables.const_kind(constant) {
            ConstKind::Expr(expr) if expr.opcode.is_cast() => {
                let from = tables.const_type(expr.operands[0]);
                self.of_cast(tables, expr.opcode, from, tables.const_type(constant))
            }
            ConstKind::InlineAsm(asm) => {
                let mut pairs = tables.bytes(asm.constraints).windows(2);
                let is_long = pairs.any(|pair| matches!(pair, [b'@', b'1'..=b'9']));
                Some(Feature::LongConstraints).filter(|&it| is_long && !self.route.has(it))
            }
            _ => None,
        }
    }

    fn of_cast(&self, tables: &Tables, opcode: Opcode, from: Type, to: Type) -> Option<Feature> {
        let space = |ty| tables.address_space(tables.scalar_type(ty));
        let is_vector = |ty| tables.scalar_type(ty) != ty;
        let feature = match opcode {
            Opcode::PtrToInt | Opcode::IntToPtr => {
                let space = space(from).or(space(to))?;
                (self.layout.is_non_integral(space)).then_some(Feature::NonIntegralCasts)
            }
            Opcode::BitCast if is_vector(from) != is_vector(to) => {
                space(from).and(Some(Feature::SinglePointerVectorCast))
            }
            _ => None,
        };
        feature.filter(|&it| !self.route.has(it))
    }

    fn of_indices(&self, tables: &Tables, source: Type, indices: &[Value]) -> Option<Feature> {
        let (_, outer) = indices.split_last().filter(|_| indices.len() > 1)?;
        let feature = Some(Feature::IndexedBitVectors).filter(|&it| !self.route.has(it))?;
        match *tables.type_kind(tables.gep_indexed_type(source, outer).ok()?) {
            TypeKind::Vector { element, .. } => {
                (tables.int_width(element)? % 8 != 0).then_some(feature)
            }
            _ => None,
        }
    }
}
