//! Integers without bounds, which are machine words as long as they fit.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::Sign;

/// A mathematical integer. It is `Big` only if it does not fit `Small`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Number {
    Small(i128),
    Big(Box<BigInt>),
}

use Number::{Big, Small};

impl Number {
    pub(super) const ZERO: Number = Small(0);
    pub(super) const ONE: Number = Small(1);
    pub(super) const MINUS_ONE: Number = Small(-1);

    pub(super) fn power_of_two(exponent: u32) -> Number {
        match exponent {
            0..127 => Small(1 << exponent),
            _ => (BigInt::from(1) << exponent).into(),
        }
    }

    /// The least and the greatest number of a width.
    pub(super) fn limits(width: u32, sign: Sign) -> (Number, Number) {
        match sign {
            Sign::Unsigned => (Self::ZERO, &Self::power_of_two(width) - &Self::ONE),
            Sign::Signed => {
                let half = Self::power_of_two(width - 1);
                (-&half, &half - &Self::ONE)
            }
        }
    }

    /// From unsigned words, least significant first.
    pub(super) fn from_words(words: &[u64]) -> Number {
        if let [word] = *words {
            return Small(word.into());
        }
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        BigInt::from(BigUint::from_bytes_le(&bytes)).into()
    }

    /// Its lowest `width` bits as words, least significant first.
    pub(super) fn to_words(&self, width: u32) -> Vec<u64> {
        let (_, mut words) = self.wrapped(width, Sign::Unsigned).big().to_u64_digits();
        words.resize(width.div_ceil(64) as usize, 0);
        words
    }

    pub(super) fn to_i64(&self) -> Option<i64> {
        match self {
            Small(small) => i64::try_from(*small).ok(),
            Big(_) => None,
        }
    }

    #[cold]
    fn big(&self) -> BigInt {
        match self {
            Small(small) => (*small).into(),
            Big(big) => (**big).clone(),
        }
    }

    /// What its lowest `width` bits stand for.
    #[inline]
    pub(super) fn wrapped(&self, width: u32, sign: Sign) -> Number {
        match (self, sign) {
            (Small(small), Sign::Signed) if width <= 128 => {
                Small(small << (128 - width) >> (128 - width))
            }
            (Small(small), Sign::Unsigned) if width < 127 => Small(small & ((1 << width) - 1)),
            _ => self.wrapped_big(width, sign),
        }
    }

    #[cold]
    fn wrapped_big(&self, width: u32, sign: Sign) -> Number {
        let modulus = BigInt::from(1) << width;
        let low: BigInt = self.big() & (&modulus - 1);
        let is_negative = sign == Sign::Signed && low.bit((width - 1).into());
        (if is_negative { low - modulus } else { low }).into()
    }

    pub(super) fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    pub(super) fn is_negative(&self) -> bool {
        match self {
            Small(small) => *small < 0,
            Big(big) => big.is_negative(),
        }
    }

    pub(super) fn abs(&self) -> Number {
        if self.is_negative() {
            -self
        } else {
            self.clone()
        }
    }

    /// How often two divides it, which for zero is `u32::MAX`.
    pub(super) fn trailing_zeros(&self) -> u32 {
        match self {
            Small(0) => u32::MAX,
            Small(small) => small.trailing_zeros(),
            Big(big) => big.trailing_zeros().map_or(u32::MAX, |zeros| zeros as u32),
        }
    }

    /// The exponent, if it is a power of two.
    pub(super) fn log2(&self) -> Option<u32> {
        let zeros = self.trailing_zeros();
        (!self.is_zero() && *self == Self::power_of_two(zeros)).then_some(zeros)
    }

    /// The number that this odd one is multiplied by to give 1 in `width` bits.
    pub(super) fn inverse(&self, width: u32) -> Number {
        // Newton's iteration doubles the number of right bits each time.
        (0..=width.ilog2()).fold(Self::ONE, |inverse, _| {
            (&inverse * &(&Small(2) - &(self * &inverse))).wrapped(width, Sign::Signed)
        })
    }
}

impl From<BigInt> for Number {
    fn from(big: BigInt) -> Self {
        big.to_i128().map_or_else(|| Big(Box::new(big)), Small)
    }
}

macro_rules! operator {
    ($($name:ident::$method:ident by $checked:ident,)+) => {$(
        impl $name for &Number {
            type Output = Number;

            #[inline]
            fn $method(self, other: &Number) -> Number {
                if let (Small(left), Small(right)) = (self, other)
                    && let Some(result) = left.$checked(*right)
                {
                    return Small(result);
                }
                self.big().$method(other.big()).into()
            }
        }
    )+};
}

operator! {
    Add::add by checked_add,
    Sub::sub by checked_sub,
    Mul::mul by checked_mul,
    Div::div by checked_div,
    Rem::rem by checked_rem,
}

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        &Number::ZERO - self
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Small(left), Small(right)) => left.cmp(right),
            _ => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Small(small) => small.fmt(f),
            Big(big) => big.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDTHS: [u32; 9] = [1, 2, 8, 64, 126, 127, 128, 129, 256];

    #[test]
    fn numbers_wrap_at_the_limits_of_every_width() {
        for width in WIDTHS {
            for sign in [Sign::Signed, Sign::Unsigned] {
                let (least, greatest) = Number::limits(width, sign);
                assert_eq!((&greatest + &Number::ONE).wrapped(width, sign), least);
                assert_eq!((&least - &Number::ONE).wrapped(width, sign), greatest);
                let words = least.to_words(width);
                assert_eq!(Number::from_words(&words).wrapped(width, sign), least);
            }
        }
    }

    #[test]
    fn an_odd_number_times_its_inverse_is_one() {
        for width in WIDTHS {
            for odd in [1, 3, -5, 12_345, i128::MAX].map(Small) {
                let product = &odd * &odd.inverse(width);
                assert_eq!(product.wrapped(width, Sign::Unsigned), Number::ONE);
            }
        }
    }
}
