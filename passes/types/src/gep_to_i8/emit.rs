//! Computing an offset, by instructions or as a constant.

use passmill_api::prelude::*;

use super::layouts::Stride;
use super::offset::{Offset, Term};

/// The offset as a constant, if every index is a number or a vector of numbers.
pub(super) fn constant(offset: &Offset) -> Option<Constant> {
    let (mut common, mut lanes) = (0_i128, Vec::<i128>::new());
    for term in &offset.terms {
        match *term {
            Term::Bytes(bytes) => common = common.checked_add(bytes)?,
            Term::Scaled(index, stride) => {
                let index = index.as_constant().filter(|_| !stride.is_scalable)?;
                let is_vector = index.constant_kind() == ConstantKind::AGGREGATE;
                let numbers = is_vector.then(|| index.operands())?;
                lanes.resize(numbers.len(), 0);
                for (lane, number) in lanes.iter_mut().zip(numbers) {
                    *lane =
                        lane.checked_add(i128::from(number.as_i64()?) * i128::from(stride.bytes))?;
                }
            }
        }
    }
    if lanes.is_empty() {
        return Some(Constant::int(offset.sum_type, common));
    }
    let lane = |&lane: &i128| Some(Constant::int(offset.index_type, lane.checked_add(common)?));
    let lanes: Vec<Constant> = lanes.iter().map(lane).collect::<Option<_>>()?;
    Some(Constant::aggregate(
        offset.index_type.vector_of(lanes.len() as u32),
        &lanes,
    ))
}

/// The offset as a value, with the instructions that it takes.
pub(super) fn instructions(builder: &Builder, offset: &Offset) -> Value {
    if let Some(constant) = constant(offset) {
        return constant.into();
    }
    let flags = offset.arithmetic_flags();
    let term = |term: &Term| match *term {
        Term::Bytes(bytes) => Constant::int(offset.index_type, bytes).into(),
        Term::Scaled(index, stride) => {
            let index = resize(builder, index, index.ty().with_scalar(offset.index_type));
            match stride.bytes == 1 && !stride.is_scalable {
                true => index,
                false => combine(
                    builder,
                    Opcode::MUL,
                    flags,
                    index,
                    stride_value(builder, stride, offset.index_type),
                ),
            }
        }
    };
    let terms = offset.terms.iter().map(term);
    let sum = terms.reduce(|sum, term| combine(builder, Opcode::ADD, flags, sum, term));
    widen(
        builder,
        sum.unwrap_or_else(|| Constant::zero(offset.index_type).into()),
        offset.sum_type,
    )
}

/// An index in the type in which the GEP computes.
fn resize(builder: &Builder, index: Value, ty: Type) -> Value {
    match index.as_i64() {
        Some(number) => Constant::int(ty, number).into(),
        None => builder.sext_or_trunc(index, ty),
    }
}

fn stride_value(builder: &Builder, stride: Stride, ty: Type) -> Value {
    let bytes = Constant::int(ty, stride.bytes);
    if !stride.is_scalable {
        return bytes.into();
    }
    let vscale = Module::current().declare_intrinsic("llvm.vscale", &[ty], Type::function(ty, &[]));
    builder.mul(builder.call(vscale, &[]), bytes).into()
}

/// A sum or a product, which is a vector if either operand is. A constant goes on the right.
fn combine(builder: &Builder, opcode: Opcode, flags: Flags, left: Value, right: Value) -> Value {
    let (left, right) = (
        widen(builder, left, right.ty()),
        widen(builder, right, left.ty()),
    );
    let (left, right) = if left.as_constant().is_some() {
        (right, left)
    } else {
        (left, right)
    };
    builder
        .insert(Operation::new(opcode, [left, right]).with_flags(flags))
        .into()
}

/// `value` in every lane, if it is a scalar and `ty` is a vector.
fn widen(builder: &Builder, value: Value, ty: Type) -> Value {
    if !ty.is_vector() || value.ty().is_vector() {
        return value;
    } else if let Some(constant) = value.as_constant() {
        return Constant::splat(ty, constant).into();
    }
    let poison = Constant::poison(ty);
    let first = builder.insert_element(poison, value, Constant::i32(0));
    builder
        .shuffle_vector(first, poison, Constant::zero(ty.with_scalar(Type::int(32))))
        .into()
}
