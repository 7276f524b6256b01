//! The six decimal digits that LLVM tries for a finite float.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_apfloat::Float;

use super::classic::{DOUBLE_FRACTION, DOUBLE_FRACTION_BITS};

/// Such as `1.500000e+00`, for any format.
pub(super) fn of_wide(value: impl Float) -> String {
    format!("{value:#0$.6}", 0)
}

/// The same as [`of_wide`], and many times as fast.
pub(super) fn of_double(value: f64) -> String {
    let (digits, exponent) = six_digits(value);
    let sign = if value.is_sign_negative() { "-" } else { "" };
    let (first, rest) = (digits / 100_000, digits % 100_000);
    format!("{sign}{first}.{rest:05}0e{exponent:+03}")
}

/// The first six digits of a finite value, and the power of ten of the first.
///
/// LLVM cuts the exact value to about 20 bits before it rounds, which at times leaves no digit to
/// round by. That is why it prints 0.3 in decimal and 0.7 in hexadecimal, and we do the same.
fn six_digits(value: f64) -> (u128, i32) {
    if value == 0.0 {
        return (0, 0);
    }
    let (fraction, biased) = (
        value.to_bits() & DOUBLE_FRACTION,
        (value.to_bits() >> 52 & 0x7FF) as i32,
    );
    let significand = fraction | u64::from(biased != 0) << DOUBLE_FRACTION_BITS;
    let twos = biased.max(1) - 1075 + significand.trailing_zeros() as i32;
    let odd = significand >> significand.trailing_zeros();

    // The value is `odd * base^power * 10^min(twos, 0)`.
    let (base, power) = (if twos < 0 { 5_u128 } else { 2 }, twos.unsigned_abs());
    let digits_to_cut = |bits: u32| bits.saturating_sub(20) * 59 / 196;
    let (mut digits, cut) = match base
        .checked_pow(power)
        .and_then(|scale| scale.checked_mul(odd.into()))
    {
        Some(exact) => {
            let cut = digits_to_cut(exact.ilog2() + 1);
            (exact / 10_u128.pow(cut), cut)
        }
        None => {
            let exact = BigUint::from(base).pow(power) * odd;
            let cut = digits_to_cut(exact.bits() as u32);
            (
                (exact / BigUint::from(10_u8).pow(cut))
                    .to_u128()
                    .expect("about 20 bits"),
                cut,
            )
        }
    };
    let len = digits.ilog10() + 1;
    let exponent = twos.min(0) + (cut + len) as i32 - 1;
    digits = match len.checked_sub(7) {
        Some(excess) => (digits / 10_u128.pow(excess) + 5) / 10,
        None => digits * 10_u128.pow(6 - len),
    };
    if digits == 1_000_000 {
        (100_000, exponent + 1)
    } else {
        (digits, exponent)
    }
}
