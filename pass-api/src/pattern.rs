//! Recognising a tree of operations in one line.
//!
//! A pattern is a function from a value to what it finds there. One with two parts finds a pair.
//!
//! ```
//! use passmill_api::pattern::*;
//! use passmill_api::prelude::*;
//!
//! /// `(x << a) + b`, with the operands of the sum in either order.
//! fn scaled(value: Value) -> Option<(Value, i64, i64)> {
//!     let ((x, a), b) = commuted(Opcode::ADD, one_use(shl(any, int)), int)(value)?;
//!     Some((x, a, b))
//! }
//! ```
//!
//! Instructions and constant expressions match alike. Any closure of that shape is a pattern too.

use crate::{Flags, Opcode, Predicate, Value};

/// A function that looks at a value, and may find a `T` there.
pub trait Pattern<T>: Fn(Value) -> Option<T> {}

impl<T, F: Fn(Value) -> Option<T>> Pattern<T> for F {}

/// Any value.
pub fn any(value: Value) -> Option<Value> {
    Some(value)
}

/// An integer constant, or a vector with the same in every lane, read as signed.
pub fn int(value: Value) -> Option<i64> {
    let lane = || {
        value
            .as_constant()
            .filter(|_| value.ty().is_vector())?
            .splat_value()
    };
    value.as_i64().or_else(|| lane()?.as_i64())
}

/// Zero, `null` or `zeroinitializer`.
pub fn zero(value: Value) -> Option<()> {
    value.as_constant()?.is_zero().then_some(())
}

/// This very value.
pub fn same(wanted: impl Into<Value>) -> impl Pattern<()> {
    let wanted = wanted.into();
    move |value| (value == wanted).then_some(())
}

/// The value itself, with what `inner` finds in it.
pub fn whole<T>(inner: impl Pattern<T>) -> impl Pattern<(Value, T)> {
    move |value| Some((value, inner(value)?))
}

/// `inner`, if the value has no second use.
pub fn one_use<T>(inner: impl Pattern<T>) -> impl Pattern<T> {
    move |value| inner(value).filter(|_| value.has_at_most_uses(1))
}

/// `inner`, if the value has all these flags.
pub fn with_flags<T>(flags: Flags, inner: impl Pattern<T>) -> impl Pattern<T> {
    move |value: Value| {
        value
            .as_operator()?
            .flags()
            .contains(flags)
            .then(|| inner(value))?
    }
}

/// The first of two patterns that matches.
pub fn either<T>(first: impl Pattern<T>, second: impl Pattern<T>) -> impl Pattern<T> {
    move |value| first(value).or_else(|| second(value))
}

/// An operation, by its first operand.
pub fn unary<T>(opcode: Opcode, operand: impl Pattern<T>) -> impl Pattern<T> {
    move |value: Value| operand(*value.as_operator_with(opcode)?.operands().first()?)
}

/// An operation with two operands.
pub fn binary<L, R>(
    opcode: Opcode,
    left: impl Pattern<L>,
    right: impl Pattern<R>,
) -> impl Pattern<(L, R)> {
    move |value| {
        let [a, b] = operands(opcode, value)?;
        Some((left(a)?, right(b)?))
    }
}

/// An operation with two operands, in either order.
pub fn commuted<L, R>(
    opcode: Opcode,
    left: impl Pattern<L>,
    right: impl Pattern<R>,
) -> impl Pattern<(L, R)> {
    move |value| {
        let [a, b] = operands(opcode, value)?;
        let in_order = |a, b| Some((left(a)?, right(b)?));
        in_order(a, b).or_else(|| in_order(b, a))
    }
}

/// `xor` with all ones.
pub fn not<T>(operand: impl Pattern<T>) -> impl Pattern<T> {
    let all_ones = |value| int(value).filter(|&number| number == -1);
    let xor = commuted(Opcode::XOR, operand, all_ones);
    move |value| Some(xor(value)?.0)
}

/// `icmp`, with its predicate.
pub fn icmp<L, R>(
    left: impl Pattern<L>,
    right: impl Pattern<R>,
) -> impl Pattern<(Predicate, L, R)> {
    comparison(binary(Opcode::ICMP, left, right))
}

/// `fcmp`, with its predicate.
pub fn fcmp<L, R>(
    left: impl Pattern<L>,
    right: impl Pattern<R>,
) -> impl Pattern<(Predicate, L, R)> {
    comparison(binary(Opcode::FCMP, left, right))
}

/// `select`
pub fn select<C, T, E>(
    condition: impl Pattern<C>,
    then: impl Pattern<T>,
    otherwise: impl Pattern<E>,
) -> impl Pattern<(C, T, E)> {
    move |value| {
        let [a, b, c] = operands(Opcode::SELECT, value)?;
        Some((condition(a)?, then(b)?, otherwise(c)?))
    }
}

macro_rules! named {
    ($($binary:ident = $first:ident)+; $($unary:ident = $second:ident)+) => {
        $(#[doc = concat!("`", stringify!($binary), "`")]
        pub fn $binary<L, R>(left: impl Pattern<L>, right: impl Pattern<R>) -> impl Pattern<(L, R)> {
            binary(Opcode::$first, left, right)
        })+
        $(#[doc = concat!("`", stringify!($unary), "`")]
        pub fn $unary<T>(operand: impl Pattern<T>) -> impl Pattern<T> {
            unary(Opcode::$second, operand)
        })+
    };
}

named! {
    add = ADD sub = SUB mul = MUL udiv = UDIV sdiv = SDIV urem = UREM srem = SREM
    shl = SHL lshr = LSHR ashr = ASHR and = AND or = OR xor = XOR
    fadd = FADD fsub = FSUB fmul = FMUL fdiv = FDIV;
    fneg = FNEG trunc = TRUNC zext = ZEXT sext = SEXT bitcast = BITCAST load = LOAD
}

fn comparison<L, R>(operands: impl Pattern<(L, R)>) -> impl Pattern<(Predicate, L, R)> {
    move |value: Value| {
        let (left, right) = operands(value)?;
        Some((value.as_operator()?.predicate()?, left, right))
    }
}

fn operands<const N: usize>(opcode: Opcode, value: Value) -> Option<[Value; N]> {
    let operator = value.as_operator_with(opcode)?;
    (operator.operand_count() == N).then(|| std::array::from_fn(|index| operator.operand(index)))
}
