//! The bits of an integer that are known, and the ranges that it lies in.

use num_traits::ToPrimitive;

use super::Code;
use crate::ir::sign_extend;
use crate::{AttrKind, AttrValue, Flags, Inst, Md, Opcode, Predicate, Value};

/// How many operations deep a value is followed.
const MOST_DEPTH: u32 = 5;
/// A phi with more entries is taken to be anything.
const MOST_ENTRIES: usize = 8;

/// What holds of an integer of at most 64 bits, unless it is poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownInteger {
    /// How many bits it has.
    pub width: u32,
    /// The bits that are 0.
    pub zeros: u64,
    /// The bits that are 1.
    pub ones: u64,
    /// Its least and greatest value, read as unsigned.
    pub unsigned: [u64; 2],
    /// Its least and greatest value, read as signed.
    pub signed: [i64; 2],
}

/// Bounds that may lie outside any type.
type Bounds = [i128; 2];

impl KnownInteger {
    fn any(width: u32) -> Self {
        let (mask, greatest) = (u64::MAX >> (64 - width), i64::MAX >> (64 - width));
        Self {
            width,
            zeros: 0,
            ones: 0,
            unsigned: [0, mask],
            signed: [!greatest, greatest],
        }
    }

    fn exactly(width: u32, bits: u64) -> Self {
        let mask = u64::MAX >> (64 - width);
        Self {
            width,
            zeros: !bits & mask,
            ones: bits & mask,
            unsigned: [bits & mask; 2],
            signed: [sign_extend(bits, width); 2],
        }
    }

    /// All the bits of its type.
    pub(crate) fn mask(&self) -> u64 {
        u64::MAX >> (64 - self.width)
    }

    /// Its bits, if all are known.
    pub fn constant(&self) -> Option<u64> {
        (self.zeros | self.ones == self.mask()).then_some(self.ones)
    }

    /// The result of `icmp`, if it is the same for all values that the two may have.
    pub fn compare(&self, predicate: Predicate, other: &Self) -> Option<bool> {
        use Predicate::*;
        let is_less = |left: Bounds, right: Bounds| {
            (left[1] < right[0] || left[0] >= right[1]).then_some(left[1] < right[0])
        };
        match predicate {
            Ult => is_less(self.unsigned_bounds(), other.unsigned_bounds()),
            Slt => is_less(self.signed_bounds(), other.signed_bounds()),
            Ugt => other.compare(Ult, self),
            Sgt => other.compare(Slt, self),
            Uge => self.compare(Ult, other).map(|it| !it),
            Sge => self.compare(Slt, other).map(|it| !it),
            Ule => other.compare(Uge, self),
            Sle => other.compare(Sge, self),
            Ne => self.compare(Eq, other).map(|it| !it),
            Eq if self.constant().is_some() && self.constant() == other.constant() => Some(true),
            Eq => {
                let is_apart = |order| self.compare(order, other) == Some(true);
                let conflicts = self.zeros & other.ones | self.ones & other.zeros;
                (conflicts != 0 || [Ult, Ugt, Slt, Sgt].into_iter().any(is_apart)).then_some(false)
            }
            _ => None,
        }
    }

    fn unsigned_bounds(&self) -> Bounds {
        self.unsigned.map(i128::from)
    }

    fn signed_bounds(&self) -> Bounds {
        self.signed.map(i128::from)
    }

    fn with_bits(mut self, zeros: u64, ones: u64) -> Self {
        self.zeros |= zeros & self.mask();
        self.ones |= ones & self.mask();
        self
    }

    /// Adds the bounds of an exact result. They hold if it fits, or is poison where it does not.
    fn with_unsigned(mut self, bounds: Bounds, cannot_wrap: bool) -> Self {
        let all = Self::any(self.width).unsigned_bounds();
        self.unsigned =
            narrow(self.unsigned_bounds(), bounds, all, cannot_wrap).map(|it| it as u64);
        self
    }

    fn with_signed(mut self, bounds: Bounds, cannot_wrap: bool) -> Self {
        let all = Self::any(self.width).signed_bounds();
        self.signed = narrow(self.signed_bounds(), bounds, all, cannot_wrap).map(|it| it as i64);
        self
    }

    /// Adds a half-open range that may wrap, as LLVM writes it.
    fn with_range(self, start: i64, end: i64) -> Self {
        let bits = [start as u64, (end as u64).wrapping_sub(1)].map(|it| it & self.mask());
        let signed = bits.map(|it| sign_extend(it, self.width).into());
        self.with_unsigned(bits.map(i128::from), false)
            .with_signed(signed, false)
    }

    /// Lets the bits and the two ranges teach each other.
    fn tightened(self) -> Self {
        if self == Self::any(self.width) {
            return self;
        }
        let (width, sign) = (self.width, 1 << (self.width - 1));
        let (least, most) = (self.ones, !self.zeros & self.mask());
        let by_bits = [least | most & sign, most & !sign | least & sign];
        let signed = |bits: [u64; 2]| bits.map(|it| sign_extend(it, width).into());
        let mut this = self
            .with_unsigned([least.into(), most.into()], false)
            .with_signed(signed(by_bits), false);
        // Bounds on both sides of the sign come out reversed, and so teach nothing.
        this = this.with_unsigned(
            this.signed.map(|it| (it as u64 & self.mask()).into()),
            false,
        );
        this = this.with_signed(signed(this.unsigned), false);
        let [low, high] = this.unsigned;
        let common = !u64::MAX.unbounded_shr((low ^ high).leading_zeros());
        this = this.with_bits(!low & common, low & common);
        // Only poison can contradict itself.
        match this.zeros & this.ones {
            0 => this,
            _ => Self::any(width),
        }
    }

    fn union(self, other: Self) -> Self {
        let (a, b) = (self, other);
        Self {
            width: self.width,
            zeros: a.zeros & b.zeros,
            ones: a.ones & b.ones,
            unsigned: [
                a.unsigned[0].min(b.unsigned[0]),
                a.unsigned[1].max(b.unsigned[1]),
            ],
            signed: [a.signed[0].min(b.signed[0]), a.signed[1].max(b.signed[1])],
        }
    }

    fn cast(self, opcode: Opcode, width: u32) -> Self {
        let any = Self::any(width);
        let extended = |bits| sign_extend(bits, self.width) as u64;
        match opcode {
            Opcode::ZExt => any
                .with_bits(self.zeros | !self.mask(), self.ones)
                .with_unsigned(self.unsigned_bounds(), false),
            _ => any
                .with_bits(extended(self.zeros), extended(self.ones))
                .with_signed(self.signed_bounds(), false),
        }
    }

    fn binary(self, opcode: Opcode, flags: Flags, right: Self) -> Self {
        use Opcode::*;
        let (left, any) = (self, Self::any(self.width));
        let amount = right.constant().filter(|&it| it < self.width.into());
        let extended = |bits| sign_extend(bits, self.width);
        let ([_, most], [least_right, most_right]) =
            (left.unsigned_bounds(), right.unsigned_bounds());
        match (opcode, amount) {
            (And, _) => any.with_bits(left.zeros | right.zeros, left.ones & right.ones),
            (Or, _) => any.with_bits(left.zeros & right.zeros, left.ones | right.ones),
            (Xor, _) => any.with_bits(
                left.zeros & right.zeros | left.ones & right.ones,
                left.zeros & right.ones | left.ones & right.zeros,
            ),
            (Add, _) => left.arithmetic(flags, right, i128::saturating_add),
            (Sub, _) => left.arithmetic(flags, right, i128::saturating_sub),
            (Mul, _) => {
                let zeros = left.zeros.trailing_ones() + right.zeros.trailing_ones();
                (left.arithmetic(flags, right, i128::saturating_mul))
                    .with_bits(!u64::MAX.unbounded_shl(zeros), 0)
            }
            (Shl, Some(by)) => any.with_bits(!(!left.zeros << by), left.ones << by),
            (LShr, Some(by)) => {
                any.with_bits(!((!left.zeros & self.mask()) >> by), left.ones >> by)
            }
            (AShr, Some(by)) => {
                let [zeros, ones] = [left.zeros, left.ones].map(|it| (extended(it) >> by) as u64);
                (any.with_bits(zeros, ones))
                    .with_signed(left.signed_bounds().map(|it| it >> by), false)
            }
            (LShr, None) => any.with_unsigned([0, most], false),
            (UDiv, _) => any.with_unsigned([0, most / least_right.max(1)], false),
            (URem, _) => any.with_unsigned([0, most.min(most_right - 1)], false),
            (SRem, _) => {
                let [low, high] = right.signed_bounds();
                let most = low.abs().max(high.abs()) - 1;
                any.with_signed([if left.signed[0] < 0 { -most } else { 0 }, most], false)
            }
            _ => any,
        }
    }

    /// For an operation whose extremes are at the corners, and whose low bits depend only on those
    /// of its operands.
    fn arithmetic(self, flags: Flags, right: Self, apply: fn(i128, i128) -> i128) -> Self {
        let corners = |[a, b]: Bounds, [c, d]: Bounds| {
            let [w, x, y, z] = [apply(a, c), apply(a, d), apply(b, c), apply(b, d)];
            [w.min(x).min(y).min(z), w.max(x).max(y).max(z)]
        };
        let known = ((self.zeros | self.ones) & (right.zeros | right.ones)).trailing_ones();
        let low = !u64::MAX.unbounded_shl(known);
        let bits = apply((self.ones as i64).into(), (right.ones as i64).into()) as u64;
        let unsigned = corners(self.unsigned_bounds(), right.unsigned_bounds());
        let signed = corners(self.signed_bounds(), right.signed_bounds());
        Self::any(self.width)
            .with_bits(!bits & low, bits & low)
            .with_unsigned(unsigned, flags.contains(Flags::NUW))
            .with_signed(signed, flags.contains(Flags::NSW))
    }
}

fn narrow(old: Bounds, new: Bounds, all: Bounds, cannot_wrap: bool) -> Bounds {
    let both = [old[0].max(new[0]), old[1].min(new[1])];
    let holds = cannot_wrap || (all[0] <= new[0] && new[1] <= all[1]);
    if holds && both[0] <= both[1] {
        both
    } else {
        old
    }
}

impl Code<'_> {
    /// What is known of `value`, if it is an integer of at most 64 bits.
    pub fn known_integer(&self, value: Value) -> Option<KnownInteger> {
        self.known_within(value, MOST_DEPTH)
    }

    fn known_within(&self, value: Value, depth: u32) -> Option<KnownInteger> {
        let width = self
            .tables
            .int_width(self.ty(value))
            .filter(|&it| it <= 64)?;
        let any = KnownInteger::any(width);
        if let Some(constant) = value.as_const() {
            let bits = self.tables.const_as_u64(constant);
            return Some(bits.map_or(any, |bits| KnownInteger::exactly(width, bits)));
        }
        let computed = (value.as_inst().filter(|_| depth > 0))
            .and_then(|inst| self.computed(inst, width, depth - 1))
            .filter(|known| known.width == width);
        let stated = || {
            let (start, end) = self.stated_range(value)?;
            Some(any.with_range(start, end))
        };
        Some(
            computed
                .or_else(stated)
                .map_or(any, KnownInteger::tightened),
        )
    }

    fn computed(&self, inst: Inst, width: u32, depth: u32) -> Option<KnownInteger> {
        use Opcode::*;
        let (data, operands) = (self.body.inst(inst), self.body.operands(inst));
        let operand = |index: usize| self.known_within(*operands.get(index)?, depth);
        match data.opcode {
            ZExt | SExt | Trunc => Some(operand(0)?.cast(data.opcode, width)),
            Select => Some(operand(1)?.union(operand(2)?)),
            Phi if operands.len() <= 2 * MOST_ENTRIES => {
                let entries = self.body.phi_entries(inst);
                let mut known = entries.map(|(value, _)| self.known_within(value, depth.min(1)));
                let first = known.next()??;
                known.try_fold(first, |all, one| Some(all.union(one?)))
            }
            opcode if opcode.is_int_binary() => {
                Some(operand(0)?.binary(opcode, data.flags, operand(1)?))
            }
            _ => None,
        }
    }

    /// The range that an attribute or `!range` gives, if it is in one piece.
    fn stated_range(&self, value: Value) -> Option<(i64, i64)> {
        let tables = self.tables;
        if let Some(node) = value.as_inst().and_then(|it| self.attachment(it, "range")) {
            let [start, end] = tables.md_node(node).fields() else {
                return None;
            };
            return match (start.value(), end.value()) {
                (Md::Const(start), Md::Const(end)) => {
                    tables.const_as_i64(start).zip(tables.const_as_i64(end))
                }
                _ => None,
            };
        }
        let mut sets = self.value_attrs(value).into_iter();
        match sets.find_map(|set| tables.find_attr(set, AttrKind::Range))? {
            AttrValue::Range(_, bounds) => bounds[0].to_i64().zip(bounds[1].to_i64()),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDTH: u32 = 5;

    /// Some numbers, and what is known of them all.
    fn sample(random: &mut fastrand::Rng) -> (Vec<u64>, KnownInteger) {
        let values: Vec<u64> = (0..random.usize(1..4)).map(|_| random.u64(..32)).collect();
        let each = values.iter().map(|&it| KnownInteger::exactly(WIDTH, it));
        let known = each.reduce(KnownInteger::union).unwrap().tightened();
        (values, known)
    }

    fn admits(known: KnownInteger, bits: u64) -> bool {
        let bits = bits & known.mask();
        known.union(KnownInteger::exactly(known.width, bits)) == known
    }

    /// `None` for poison and undefined behaviour.
    fn apply(opcode: Opcode, flags: Flags, a: u64, b: u64) -> Option<u64> {
        use Opcode::*;
        let (x, y) = (sign_extend(a, WIDTH), sign_extend(b, WIDTH));
        let checked = |apply: fn(i64, i64) -> i64| {
            let wraps = flags.contains(Flags::NUW) && !(0..32).contains(&apply(a as i64, b as i64))
                || flags.contains(Flags::NSW) && !(-16..16).contains(&apply(x, y));
            (!wraps).then_some(apply(x, y) as u64)
        };
        match opcode {
            Add => checked(|x, y| x + y),
            Sub => checked(|x, y| x - y),
            Mul => checked(|x, y| x * y),
            And => Some(a & b),
            Or => Some(a | b),
            Xor => Some(a ^ b),
            UDiv => a.checked_div(b),
            URem => a.checked_rem(b),
            SRem => x.checked_rem(y).map(|it| it as u64),
            Shl => (b < 5).then(|| a << b),
            LShr => (b < 5).then(|| a >> b),
            AShr => (b < 5).then(|| (x >> b) as u64),
            _ => None,
        }
    }

    #[test]
    fn every_result_is_among_those_that_are_predicted() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let ((lefts, left), (rights, right)) = (sample(&mut random), sample(&mut random));
            let flags = random
                .choice([Flags::empty(), Flags::NUW, Flags::NSW])
                .unwrap();
            for (&a, &b) in lefts
                .iter()
                .flat_map(|a| rights.iter().map(move |b| (a, b)))
            {
                for &opcode in Opcode::ALL.iter().filter(|it| it.is_int_binary()) {
                    let known = left.binary(opcode, flags, right).tightened();
                    let result = apply(opcode, flags, a, b);
                    assert!(
                        result.is_none_or(|it| admits(known, it)),
                        "{opcode:?} {a} {b}"
                    );
                }
                let (x, y) = (sign_extend(a, WIDTH), sign_extend(b, WIDTH));
                assert!(admits(left.cast(Opcode::ZExt, 9).tightened(), a));
                assert!(admits(left.cast(Opcode::SExt, 64).tightened(), x as u64));
                assert!(admits(left.cast(Opcode::Trunc, 3).tightened(), a));
                use Predicate::*;
                for (predicate, truth) in [(Eq, a == b), (Ule, a <= b), (Sgt, x > y), (Sge, x >= y)]
                {
                    assert_ne!(left.compare(predicate, &right), Some(!truth), "{a} {b}");
                }
            }
        }
    }
}
