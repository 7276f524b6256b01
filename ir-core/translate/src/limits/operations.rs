//! The rules for casts, addresses and constants.

use passmill_ir::schema::Feature;
use passmill_ir::{Body, Const, ConstKind, Inst, Opcode, Tables, Type, TypeKind, Value};

use super::Rules;

impl Rules<'_> {
    pub(super) fn of_inst(&self, tables: &Tables, body: &Body, inst: Inst) -> Option<Feature> {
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

    pub(super) fn of_constant(&self, tables: &Tables, constant: Const) -> Option<Feature> {
        match tables.const_kind(constant) {
            ConstKind::Expr(expr) if expr.opcode.is_cast() => {
                let from = tables.const_type(expr.operands[0]);
                self.of_cast(tables, expr.opcode, from, tables.const_type(constant))
            }
            ConstKind::InlineAsm(asm) => {
                let mut pairs = tables.bytes(asm.constraints).windows(2);
                let is_long = pairs.any(|pair| matches!(pair, [b'@', b'1'..=b'9']));
                self.check(Feature::LongConstraints, || is_long)
            }
            ConstKind::Zero => self.check(Feature::NullImage, || {
                let ty = tables.type_kind(tables.const_type(constant));
                matches!(ty, TypeKind::Target { name, .. } if tables.bytes(*name) == b"spirv.Image")
            }),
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
