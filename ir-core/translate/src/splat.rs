//! A vector constant with one value in all lanes.

use passmill_ir::schema::Feature;
use passmill_ir::{Const, ConstExpr, ConstKind, Opcode, Tables, Type, TypeKind};

/// A `splat` of more lanes than this is not spelled out.
const MOST_LANES: u32 = 1 << 20;

/// `lane` in each lane of `ty`, as the module's LLVM spells that. A scalar is itself.
pub(crate) fn splat(tables: &Tables, ty: Type, lane: Const) -> Const {
    let &TypeKind::Vector { len, scalable, .. } = tables.type_kind(ty) else {
        return lane;
    };
    if tables.dialect.all_read(Feature::Splat) || (len > MOST_LANES && !scalable) {
        return tables.intern_const(ty, ConstKind::Splat(lane));
    }
    if !scalable {
        return tables.intern_const(ty, ConstKind::Aggregate(vec![lane; len as usize].into()));
    }
    let (nothing, first) = (tables.const_poison(ty), tables.const_zero(Type::I32));
    let single = ConstExpr::new(Opcode::InsertElement, &[nothing, lane, first]);
    let mask = tables.const_zero(tables.with_shape_of(ty, Type::I32));
    let operands = [tables.const_expr(ty, single), nothing, mask];
    tables.const_expr(ty, ConstExpr::new(Opcode::ShuffleVector, &operands))
}
