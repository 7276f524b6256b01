//! The typed form of each constant.

use passmill_ir::map::casts::{Caster, pointing_to};
use passmill_ir::{
    Const, ConstExpr, ConstKind, Md, MdField, MdNode, Opcode, Symbol, Tables, Type, Value,
    ValueKind,
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Plain;
use super::offsets::Step;
use crate::Route;
use crate::pointers::sizes::Sizes;
use crate::pointers::{all_constants, is_pointer};

/// By constant. Each has the type that comes to it, and its users cast it.
pub(super) struct Constants(Vec<Const>);

impl Constants {
    /// Symbols must have their types. `merged` has those that others stand for.
    pub(super) fn new(
        tables: &Tables,
        plain: &Plain,
        sizes: &Sizes,
        merged: &FxHashMap<Symbol, Symbol>,
    ) -> Self {
        let mut builder = Builder {
            tables,
            plain,
            sizes,
            caster: Caster::with_leading_members(tables),
            done: Self(Vec::with_capacity(tables.const_count())),
        };
        for constant in all_constants(tables) {
            let typed = match tables.const_as_symbol(constant) {
                Some(symbol) => tables.const_symbol(*merged.get(&symbol).unwrap_or(&symbol)),
                None => builder.build(constant),
            };
            builder.done.0.push(typed);
        }
        builder.done
    }

    #[inline]
    pub(super) fn get(&self, constant: Const) -> Const {
        self.0.get(constant.index()).copied().unwrap_or(constant)
    }

    #[inline]
    pub(super) fn operand(&self, operand: Value) -> Value {
        match operand.kind() {
            ValueKind::Const(constant) => self.get(constant).into(),
            ValueKind::Metadata(Md::Const(constant)) => {
                Value::metadata(Md::Const(self.get(constant))).unwrap_or(operand)
            }
            _ => operand,
        }
    }

    /// Replaces the constants in metadata nodes.
    pub(super) fn apply_to_metadata(&self, tables: &mut Tables, route: &Route) {
        let changed = |index: usize| {
            let node = tables.md_node_from_index(index)?;
            let changes = |it: Md| matches!(it, Md::Const(old) if self.get(old) != old);
            let data = tables.md_node(node);
            (data.as_location().is_none() && data.operands().any(changes)).then_some(node)
        };
        let indices = 0..tables.md_node_count();
        let nodes: Vec<MdNode> = match route.is_parallel {
            true => indices.into_par_iter().filter_map(changed).collect(),
            false => indices.filter_map(changed).collect(),
        };
        let replace = |&field: &MdField| match field.value() {
            Md::Const(old) => MdField::new(field.name(), Md::Const(self.get(old))),
            _ => field,
        };
        for node in nodes {
            let fields: Vec<_> = tables.md_node(node).fields().iter().map(replace).collect();
            tables.set_md_fields(node, &fields);
        }
    }
}

struct Builder<'a> {
    tables: &'a Tables,
    plain: &'a Plain,
    sizes: &'a Sizes,
    caster: Caster<'a>,
    done: Constants,
}

impl Builder<'_> {
    fn build(&self, old: Const) -> Const {
        let tables = self.tables;
        let (old_kind, old_type) = (tables.const_kind(old), tables.const_type(old));
        let mut ty = self.plain.get(old_type);
        let stays = |&operand: &Const| self.done.get(operand) == operand;
        if ty == old_type && old_kind.operands().iter().all(stays) {
            return old;
        }
        let mut kind = old_kind.clone();
        (kind.operands_mut().iter_mut()).for_each(|it| *it = self.done.get(*it));
        match &mut kind {
            ConstKind::Zero => return tables.const_zero(ty),
            ConstKind::Expr(expr) => return self.expression(expr, old_kind.operands(), ty),
            ConstKind::DsoLocalEquivalent(symbol) | ConstKind::NoCfi(symbol) => {
                ty = tables.const_type(*symbol);
            }
            ConstKind::InlineAsm(asm) => {
                asm.function_type = self.plain.get(asm.function_type);
                ty = pointing_to(tables, ty, asm.function_type);
            }
            ConstKind::Aggregate(_) | ConstKind::Splat(_) => {
                for (index, member) in (0..).zip(kind.operands_mut()) {
                    let member_type = tables.member_type(ty, index);
                    *member = member_type.map_or(*member, |to| self.caster.constant(*member, to));
                }
            }
            _ => {}
        }
        tables.intern_const(ty, kind)
    }

    /// `expr` has the typed forms of the operands `old`, and `ty` is its plain type.
    fn expression(&self, expr: &mut ConstExpr, old: &[Const], mut ty: Type) -> Const {
        let tables = self.tables;
        let first = tables.const_type(expr.operands[0]);
        let pointee = tables.pointee(tables.scalar_type(first));
        match expr.opcode {
            Opcode::GetElementPtr => self.fit_gep(expr, ty, pointee.unwrap_or(Type::I8)),
            Opcode::BitCast
                if is_pointer(tables, ty)
                    && tables.scalar_type(ty) == ty
                    && tables.scalar_type(first) == first =>
            {
                return expr.operands[0];
            }
            Opcode::AddrSpaceCast => ty = pointing_to(tables, ty, pointee.unwrap_or(Type::I8)),
            Opcode::InsertValue => {
                let member = tables.aggregate_indexed_type(ty, &expr.indices);
                let value = &mut expr.operands[1];
                *value = member.map_or(*value, |to| self.caster.constant(*value, to));
            }
            opcode if opcode.is_cast() => {}
            _ => {
                for (operand, &old) in expr.operands.iter_mut().zip(old) {
                    let to = self.plain.get(tables.const_type(old));
                    *operand = self.caster.constant(*operand, to);
                }
            }
        }
        let ty = tables.expr_result_type(expr, ty).unwrap_or(ty);
        tables.const_expr(ty, expr.clone())
    }

    fn fit_gep(&self, gep: &mut ConstExpr, ty: Type, pointee: Type) {
        let (tables, base) = (self.tables, gep.operands[0]);
        let mut source = self.plain.get(gep.stored_type.unwrap_or(Type::I8));
        if let (&[_, index], None) = (&gep.operands[..], gep.in_range)
            && let Some(step) = self.sizes.byte_step(tables, source, ty, &[index.into()])
        {
            let step = Step {
                tables,
                sizes: self.sizes,
                step,
                index: (index.into(), tables.const_type(index)),
            };
            if let Some(path) = step.path(pointee, None) {
                let indices = path.indices.iter().filter_map(|it| it.as_const());
                gep.operands = std::iter::once(base).chain(indices).collect();
                source = path.source;
            }
        } else if super::differs_in_pointees(tables, pointee, source) {
            source = pointee;
        }
        let address = pointing_to(tables, tables.const_type(base), source);
        gep.operands[0] = self.caster.constant(base, address);
        gep.stored_type = Some(source);
    }
}
