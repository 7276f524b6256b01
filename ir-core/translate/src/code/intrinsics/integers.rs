//! Intrinsics on integers.

use passmill_ir::Opcode::{self, *};
use passmill_ir::Predicate::{Eq, Ne, Sgt, Slt, Ugt, Ult};
use passmill_ir::{Type, Value};

use crate::builder::Builder;
use crate::code::Lowering;

/// No wider integer is gone through bit by bit, or doubled.
const MOST_BITS: u32 = 1 << 10;

impl Lowering<'_> {
    pub(super) fn lower_integer(&mut self, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
        let b = &mut self.b;
        let is_signed = name.starts_with('s');
        let is_narrow = b.width(ty) <= MOST_BITS;
        Some(match (name, args) {
            ("smax", &[x, y]) => b.prefer(Sgt, x, y),
            ("smin", &[x, y]) => b.prefer(Slt, x, y),
            ("umax", &[x, y]) => b.prefer(Ugt, x, y),
            ("umin", &[x, y]) => b.prefer(Ult, x, y),
            ("abs", &[x, _]) => {
                let is_negative = b.compare_with_zero(Slt, x);
                let negated = b.binary(Sub, b.zero(ty), x);
                b.select(is_negative, negated, x)
            }
            ("scmp" | "ucmp", &[x, y]) => {
                let [is_less, is_greater] = if is_signed { [Slt, Sgt] } else { [Ult, Ugt] }
                    .map(|predicate| b.compare(predicate, x, y));
                let otherwise = b.cast(ZExt, is_greater, ty);
                b.select(is_less, b.int(ty, -1), otherwise)
            }
            ("uadd.sat", &[x, y]) => {
                let sum = b.binary(Add, x, y);
                let has_wrapped = b.compare(Ult, sum, x);
                b.select(has_wrapped, b.int(ty, -1), sum)
            }
            ("usub.sat", &[x, y]) => {
                let greater = b.prefer(Ugt, x, y);
                b.binary(Sub, greater, y)
            }
            ("sadd.sat" | "ssub.sat", &[x, y]) => {
                let (opcode, lowers) = if name == "sadd.sat" {
                    (Add, Slt)
                } else {
                    (Sub, Sgt)
                };
                let result = b.binary(opcode, x, y);
                let (should_fall, has_fallen) =
                    (b.compare_with_zero(lowers, y), b.compare(Slt, result, x));
                let has_wrapped = b.binary(Xor, should_fall, has_fallen);
                let limit = signed_limit(b, should_fall, ty);
                b.select(has_wrapped, limit, result)
            }
            ("sshl.sat" | "ushl.sat", &[x, count]) => {
                let shifted = b.binary(Shl, x, count);
                let back = b.binary(if is_signed { AShr } else { LShr }, shifted, count);
                let fits = b.compare(Eq, back, x);
                let limit = match is_signed {
                    true => {
                        let is_negative = b.compare_with_zero(Slt, x);
                        signed_limit(b, is_negative, ty)
                    }
                    false => b.int(ty, -1),
                };
                b.select(fits, shifted, limit)
            }
            ("smul.fix" | "umul.fix" | "smul.fix.sat" | "umul.fix.sat", &[x, y, scale])
            | ("sdiv.fix" | "udiv.fix" | "sdiv.fix.sat" | "udiv.fix.sat", &[x, y, scale])
                if is_narrow =>
            {
                fixed_point(b, name, [x, y], b.number(scale)?)
            }
            ("clmul", &[x, y]) if is_narrow => (0..b.width(ty)).fold(b.zero(ty), |sum, bit| {
                let factor = b.binary(And, y, b.bits(ty, bit..bit + 1));
                let term = b.binary(Mul, x, factor);
                b.binary(Xor, sum, term)
            }),
            ("pdep" | "pext", &[x, mask]) if is_narrow => move_bits(b, name == "pdep", x, mask),
            ("masked.sdiv", _) => masked_division(b, SDiv, args),
            ("masked.udiv", _) => masked_division(b, UDiv, args),
            ("masked.srem", _) => masked_division(b, SRem, args),
            ("masked.urem", _) => masked_division(b, URem, args),
            _ if name.ends_with(".with.overflow") => self.by_lane(name, ty, args)?,
            _ => return None,
        })
    }
}

/// The least signed number if `is_negative`, and else the greatest.
fn signed_limit(b: &mut Builder<'_>, is_negative: Value, ty: Type) -> Value {
    let top = b.width(ty) - 1;
    b.select(is_negative, b.bits(ty, top..top + 1), b.bits(ty, 0..top))
}

/// A product or a quotient at twice the width, rounded down as LLVM's back ends do.
fn fixed_point(b: &mut Builder<'_>, name: &str, operands: [Value; 2], scale: i64) -> Value {
    let (ty, is_signed) = (b.type_of(operands[0]), name.starts_with('s'));
    let width = b.width(ty);
    let wide = b.ints_like(ty, 2 * width);
    let [x, y] = operands.map(|it| b.cast(if is_signed { SExt } else { ZExt }, it, wide));
    let mut result = if name[1..].starts_with("mul") {
        let product = b.binary(Mul, x, y);
        b.with_number(if is_signed { AShr } else { LShr }, product, scale)
    } else if is_signed {
        let x = b.with_number(Shl, x, scale);
        let (quotient, rest, signs) = (
            b.binary(SDiv, x, y),
            b.binary(SRem, x, y),
            b.binary(Xor, x, y),
        );
        let (is_inexact, is_negative) = (
            b.compare_with_zero(Ne, rest),
            b.compare_with_zero(Slt, signs),
        );
        let is_above = b.binary(And, is_inexact, is_negative);
        let excess = b.cast(ZExt, is_above, wide);
        b.binary(Sub, quotient, excess)
    } else {
        let x = b.with_number(Shl, x, scale);
        b.binary(UDiv, x, y)
    };
    if name.ends_with(".sat") && is_signed {
        result = b.prefer(Slt, result, b.bits(wide, 0..width - 1));
        result = b.prefer(Sgt, result, b.bits(wide, width - 1..2 * width));
    } else if name.ends_with(".sat") {
        result = b.prefer(Ult, result, b.bits(wide, 0..width));
    }
    b.cast(Trunc, result, ty)
}

/// `pdep` or `pext`, by taking the lowest bit off the mask as often as it could have one.
fn move_bits(b: &mut Builder<'_>, is_deposit: bool, x: Value, mut mask: Value) -> Value {
    let ty = b.type_of(x);
    (0..b.width(ty)).fold(b.zero(ty), |result, bit| {
        let negated = b.binary(Sub, b.zero(ty), mask);
        let (lowest, packed) = (b.binary(And, mask, negated), b.bits(ty, bit..bit + 1));
        mask = b.binary(Xor, mask, lowest);
        let (from, to) = if is_deposit {
            (packed, lowest)
        } else {
            (lowest, packed)
        };
        let source = b.binary(And, x, from);
        let is_set = b.compare_with_zero(Ne, source);
        let moved = b.select(is_set, to, b.zero(ty));
        b.binary(Or, result, moved)
    })
}

fn masked_division(b: &mut Builder<'_>, opcode: Opcode, args: &[Value]) -> Value {
    let divisor = b.select(args[2], args[1], b.int(b.type_of(args[1]), 1));
    b.binary(opcode, args[0], divisor)
}
