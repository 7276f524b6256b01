//! Operations on integers of any width.

use std::cmp::Ordering;

use super::{Fault, IntFunction, Word};
use crate::{Flags, Opcode, Predicate};

#[inline]
fn unless<W>(is_poison: bool, value: W) -> Result<W, Fault> {
    match is_poison {
        true => Err(Fault::Poison),
        false => Ok(value),
    }
}

#[inline]
fn lowest<W: Word>(width: u32) -> W {
    W::from(true).left(width - 1)
}

#[inline]
fn with_sign<W: Word>(is_negative: bool, width: u32, magnitude: &W) -> W {
    match is_negative {
        true => magnitude.negated(width),
        false => magnitude.clone(),
    }
}

#[inline]
fn magnitude<W: Word>(width: u32, value: &W) -> W {
    with_sign(value.has_bit(width - 1), width, value)
}

#[inline]
fn shift_signed<W: Word>(width: u32, value: &W, count: u32) -> W {
    let ones = W::ones(width);
    match value.has_bit(width - 1) {
        true => value.xor(&ones).right(count).xor(&ones),
        false => value.right(count),
    }
}

#[inline]
fn extend_signed<W: Word>(from: u32, to: u32, value: &W) -> W {
    match value.has_bit(from - 1) {
        true => value.or(&W::ones(to).xor(&W::ones(from))),
        false => value.clone(),
    }
}

#[inline]
fn shift_count<W: Word>(width: u32, count: &W) -> Result<u32, Fault> {
    let count = count.narrow().filter(|&count| count < width.into());
    count.map(|count| count as u32).ok_or(Fault::Poison)
}

#[inline]
pub(super) fn binary<W: Word>(
    opcode: Opcode,
    flags: Flags,
    width: u32,
    left: &W,
    right: &W,
) -> Result<W, Fault> {
    let (nuw, nsw) = (flags.contains(Flags::NUW), flags.contains(Flags::NSW));
    let is_exact = flags.contains(Flags::EXACT);
    let sign = |value: &W| value.has_bit(width - 1);
    match opcode {
        Opcode::Add => {
            let sum = left.plus(right).cut(width);
            let flips = || sign(&sum.xor(left).and(&sum.xor(right)));
            unless((nuw && sum < *left) || (nsw && flips()), sum)
        }
        Opcode::Sub => {
            let difference = left.plus(&right.negated(width)).cut(width);
            let flips = || sign(&left.xor(right).and(&left.xor(&difference)));
            unless((nuw && left < right) || (nsw && flips()), difference)
        }
        Opcode::Mul => {
            let exceeds = |left: &W, right: &W, limit: W| {
                left.exact_product(right).is_none_or(|it| it > limit)
            };
            let exceeds_signed = || {
                let limit = match sign(left) == sign(right) {
                    true => W::ones(width).xor(&lowest(width)),
                    false => lowest(width),
                };
                exceeds(&magnitude(width, left), &magnitude(width, right), limit)
            };
            let wraps = (nuw && exceeds(left, right, W::ones(width))) || (nsw && exceeds_signed());
            unless(wraps, left.times(right).cut(width))
        }
        Opcode::UDiv | Opcode::URem | Opcode::SDiv | Opcode::SRem if right.is_zero() => {
            Err(Fault::Undefined)
        }
        Opcode::UDiv => unless(is_exact && !left.modulo(right).is_zero(), left.over(right)),
        Opcode::URem => Ok(left.modulo(right)),
        Opcode::SDiv | Opcode::SRem if *left == lowest(width) && *right == W::ones(width) => {
            Err(Fault::Undefined)
        }
        Opcode::SDiv | Opcode::SRem => {
            let (unsigned, is_negative) = match opcode {
                Opcode::SDiv => (Opcode::UDiv, sign(left) != sign(right)),
                _ => (Opcode::URem, sign(left)),
            };
            let (left, right) = (magnitude(width, left), magnitude(width, right));
            let result = binary(unsigned, flags, width, &left, &right)?;
            Ok(with_sign(is_negative, width, &result))
        }
        Opcode::Shl => {
            let count = shift_count(width, right)?;
            let result = left.left(count).cut(width);
            let wraps = (nuw && result.right(count) != *left)
                || (nsw && shift_signed(width, &result, count) != *left);
            unless(wraps, result)
        }
        Opcode::LShr | Opcode::AShr => {
            let count = shift_count(width, right)?;
            let result = match opcode {
                Opcode::LShr => left.right(count),
                _ => shift_signed(width, left, count),
            };
            unless(is_exact && result.left(count).cut(width) != *left, result)
        }
        Opcode::And => Ok(left.and(right)),
        Opcode::Or => unless(
            flags.contains(Flags::DISJOINT) && !left.and(right).is_zero(),
            left.or(right),
        ),
        Opcode::Xor => Ok(left.xor(right)),
        _ => Err(Fault::Unknown),
    }
}

#[inline]
pub(super) fn compare<W: Word>(predicate: Predicate, width: u32, left: &W, right: &W) -> bool {
    use Predicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    let mut order = left.cmp(right);
    if matches!(predicate, Sgt | Sge | Slt | Sle) && left.xor(right).has_bit(width - 1) {
        order = order.reverse();
    }
    match order {
        Ordering::Less => matches!(predicate, Ne | Slt | Sle | Ult | Ule),
        Ordering::Equal => matches!(predicate, Eq | Sle | Sge | Ule | Uge),
        Ordering::Greater => matches!(predicate, Ne | Sgt | Sge | Ugt | Uge),
    }
}

/// A conversion between integers, which includes those of pointers that are read as addresses.
#[inline]
pub(super) fn resize<W: Word>(
    opcode: Opcode,
    flags: Flags,
    from: u32,
    to: u32,
    value: &W,
) -> Result<W, Fault> {
    if opcode == Opcode::SExt {
        return Ok(extend_signed(from, to, value));
    }
    let result = value.cut(to);
    let is_poison = (flags.contains(Flags::NNEG) && value.has_bit(from - 1))
        || (flags.contains(Flags::NUW) && result != *value)
        || (flags.contains(Flags::NSW) && extend_signed(to, from, &result) != *value);
    unless(is_poison, result)
}

pub(super) fn function<W: Word>(
    function: IntFunction,
    width: u32,
    to: u32,
    operands: &[W],
) -> Result<W, Fault> {
    let first = &operands[0];
    let number = |count: u32| W::from(u128::from(count));
    let is_flagged = || operands.get(1).is_some_and(|flag| !flag.is_zero());
    Ok(match function {
        IntFunction::Abs => {
            return unless(
                is_flagged() && *first == lowest(width),
                magnitude(width, first),
            );
        }
        IntFunction::Pick(predicate) => {
            operands[usize::from(!compare(predicate, width, first, &operands[1]))].clone()
        }
        IntFunction::Order(less) if compare(less, width, first, &operands[1]) => W::ones(to),
        IntFunction::Order(_) => W::from(*first != operands[1]),
        IntFunction::Overflows(opcode, flag) => {
            W::from(binary(opcode, flag, width, first, &operands[1]).is_err())
        }
        IntFunction::Saturating(opcode, flag) => {
            binary(opcode, Flags::empty(), width, first, &operands[1])?;
            let limit = |_| match (flag == Flags::NSW, opcode) {
                (true, _) if first.has_bit(width - 1) => lowest(width),
                (true, _) => W::ones(width).xor(&lowest(width)),
                (false, Opcode::Sub) => number(0),
                (false, _) => W::ones(width),
            };
            binary(opcode, flag, width, first, &operands[1]).unwrap_or_else(limit)
        }
        IntFunction::Population => number(first.population()),
        IntFunction::LeadingZeros | IntFunction::TrailingZeros if first.is_zero() => {
            return unless(is_flagged(), number(width));
        }
        IntFunction::LeadingZeros => number(width - first.significant_bits()),
        IntFunction::TrailingZeros => {
            number(first.and(&first.negated(width)).significant_bits() - 1)
        }
        IntFunction::Reverse(group) => (0..width / group).fold(number(0), |result, index| {
            let part = first.right(index * group).cut(group);
            result.or(&part.left(width - (index + 1) * group))
        }),
        IntFunction::FunnelLeft | IntFunction::FunnelRight => {
            let is_left = function == IntFunction::FunnelLeft;
            match shift_count(width, &operands[2].modulo(&number(width)))? {
                0 => operands[usize::from(!is_left)].clone(),
                count => {
                    let count = if is_left { count } else { width - count };
                    let low = operands[1].right(width - count);
                    first.left(count).cut(width).or(&low)
                }
            }
        }
    })
}
