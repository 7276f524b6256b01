//! The two types that hold a lane's bits.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// An unsigned number that holds a lane: `u128` up to that width, and `BigUint` for any.
pub trait Word: Clone + Ord + From<u128> + From<bool> {
    /// The lowest `width` bits set. `width` is at least 1.
    fn ones(width: u32) -> Self;
    /// The sum. It is right in the bits that the type holds, as is [`Word::times`].
    fn plus(&self, other: &Self) -> Self;
    /// The product.
    fn times(&self, other: &Self) -> Self;
    /// The product, if the type holds it.
    fn exact_product(&self, other: &Self) -> Option<Self>;
    /// The quotient.
    fn over(&self, other: &Self) -> Self;
    /// The remainder.
    fn modulo(&self, other: &Self) -> Self;
    /// The bits that both have.
    fn and(&self, other: &Self) -> Self;
    /// The bits that either has.
    fn or(&self, other: &Self) -> Self;
    /// The bits that one of them has.
    fn xor(&self, other: &Self) -> Self;
    /// Shifts towards the most significant bit, by less than the lane's width.
    fn left(&self, count: u32) -> Self;
    /// Shifts towards the least significant bit, by less than the lane's width.
    fn right(&self, count: u32) -> Self;
    /// How many bits there are up to the highest that is set.
    fn significant_bits(&self) -> u32;
    /// How many bits are set.
    fn population(&self) -> u32;
    /// The number, if it fits.
    fn narrow(&self) -> Option<u128>;

    /// Whether no bit is set.
    #[inline]
    fn is_zero(&self) -> bool {
        *self == Self::from(false)
    }

    /// Whether the bit at `position` is set.
    #[inline]
    fn has_bit(&self, position: u32) -> bool {
        !self.right(position).and(&Self::from(true)).is_zero()
    }

    /// The lowest `width` bits.
    #[inline]
    fn cut(&self, width: u32) -> Self {
        self.and(&Self::ones(width))
    }

    /// The two's complement in `width` bits.
    #[inline]
    fn negated(&self, width: u32) -> Self {
        let inverted = self.xor(&Self::ones(width));
        inverted.plus(&Self::from(true)).cut(width)
    }
}

macro_rules! operators {
    ($($name:ident($other:ty) = $operator:tt;)*) => {$(
        #[inline]
        fn $name(&self, other: $other) -> Self {
            self $operator other
        }
    )*};
}

macro_rules! common_operators {
    () => {
        operators! {
            over(&Self) = /;
            modulo(&Self) = %;
            and(&Self) = &;
            or(&Self) = |;
            xor(&Self) = ^;
            left(u32) = <<;
            right(u32) = >>;
        }
    };
}

impl Word for u128 {
    common_operators!();

    #[inline]
    fn ones(width: u32) -> Self {
        Self::MAX >> (Self::BITS - width)
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        self.wrapping_add(*other)
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self.wrapping_mul(*other)
    }

    #[inline]
    fn exact_product(&self, other: &Self) -> Option<Self> {
        self.checked_mul(*other)
    }

    #[inline]
    fn significant_bits(&self) -> u32 {
        Self::BITS - self.leading_zeros()
    }

    fn population(&self) -> u32 {
        self.count_ones()
    }

    #[inline]
    fn narrow(&self) -> Option<u128> {
        Some(*self)
    }
}

impl Word for BigUint {
    common_operators!();
    operators! {
        plus(&Self) = +;
        times(&Self) = *;
    }

    fn ones(width: u32) -> Self {
        (Self::from(true) << width) - 1u8
    }

    fn exact_product(&self, other: &Self) -> Option<Self> {
        Some(self * other)
    }

    fn significant_bits(&self) -> u32 {
        self.bits() as u32
    }

    fn population(&self) -> u32 {
        self.count_ones() as u32
    }

    fn narrow(&self) -> Option<u128> {
        self.to_u128()
    }
}
