//! Float literals, which text IR writes as doubles wherever a double can hold the value.

use std::io::Write;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::FloatKind;

const DOUBLE_FRACTION_BITS: u32 = 52;
const DOUBLE_FRACTION: u64 = (1 << DOUBLE_FRACTION_BITS) - 1;

/// The bits of a literal in the format `kind`, if it is one that the format holds exactly.
pub(super) fn parse(literal: &[u8], kind: FloatKind) -> Option<u128> {
    let literal = std::str::from_utf8(literal).ok()?;
    let Some(hex) = literal.strip_prefix("0x") else {
        return narrow(
            literal.parse().ok().filter(|_| literal.contains('.'))?,
            kind,
        );
    };
    let word = |digits: &str| match digits {
        "" => Some(0),
        _ => u64::from_str_radix(digits, 16).ok().map(u128::from),
    };
    let (letter, digits) = hex.split_at_checked(1)?;
    match (letter, kind) {
        ("H", FloatKind::Half) | ("R", FloatKind::BFloat) => {
            u16::from_str_radix(digits, 16).ok().map(u128::from)
        }
        ("K", FloatKind::X86Fp80) => {
            let (high, low) = digits.split_at_checked(digits.len().min(4))?;
            Some(word(high)? << 64 | word(low)?)
        }
        ("L", FloatKind::Fp128) | ("M", FloatKind::PpcFp128) => {
            let (low, high) = digits.split_at_checked(16).unwrap_or(("", digits));
            Some(word(high)? << 64 | word(low)?)
        }
        _ => narrow(f64::from_bits(u64::from_str_radix(hex, 16).ok()?), kind),
    }
}

fn narrow(value: f64, kind: FloatKind) -> Option<u128> {
    match kind {
        FloatKind::Double => Some(value.to_bits().into()),
        FloatKind::Float => narrow_to::<Single>(value),
        FloatKind::Half => narrow_to::<Half>(value),
        FloatKind::BFloat => narrow_to::<BFloat>(value),
        FloatKind::X86Fp80 | FloatKind::Fp128 | FloatKind::PpcFp128 => None,
    }
}

fn narrow_to<F: Float>(value: f64) -> Option<u128>
where
    Double: FloatConvert<F>,
{
    let bits = value.to_bits();
    if value.is_nan() {
        // A conversion would make a signalling NaN quiet.
        let dropped = DOUBLE_FRACTION_BITS + 1 - F::PRECISION as u32;
        let sign = u128::from(bits >> 63) << (F::BITS - 1);
        let narrowed =
            sign | F::INFINITY.to_bits() | u128::from((bits & DOUBLE_FRACTION) >> dropped);
        return (bits.trailing_zeros() >= dropped).then_some(narrowed);
    }
    let mut is_inexact = false;
    let narrowed: F = Double::from_bits(bits.into())
        .convert(&mut is_inexact)
        .value;
    (!is_inexact).then(|| narrowed.to_bits())
}

/// Appends a float as LLVM prints it.
pub(super) fn print(out: &mut Vec<u8>, bits: u128, kind: FloatKind) {
    let (low, high) = (bits as u64, (bits >> 64) as u64);
    let result = match kind {
        FloatKind::Half => write!(out, "0xH{low:04X}"),
        FloatKind::BFloat => write!(out, "0xR{low:04X}"),
        FloatKind::X86Fp80 => write!(out, "0xK{high:04X}{low:016X}"),
        FloatKind::Fp128 => write!(out, "0xL{low:016X}{high:016X}"),
        FloatKind::PpcFp128 => write!(out, "0xM{low:016X}{high:016X}"),
        FloatKind::Float => print_double(out, widen(low as u32)),
        FloatKind::Double => print_double(out, f64::from_bits(low)),
    };
    result.expect("a vector takes any write");
}

fn widen(bits: u32) -> f64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return value.into();
    }
    let bits = u64::from(bits);
    f64::from_bits(bits >> 31 << 63 | f64::INFINITY.to_bits() | (bits << 29 & DOUBLE_FRACTION))
}

/// Six decimal digits if they give the value back, and else the bits.
fn print_double(out: &mut Vec<u8>, value: f64) -> std::io::Result<()> {
    if value.is_finite() {
        let start = out.len();
        let (digits, exponent) = six_digits(value);
        let sign = if value.is_sign_negative() { "-" } else { "" };
        write!(
            out,
            "{sign}{}.{:05}0e{exponent:+03}",
            digits / 100_000,
            digits % 100_000
        )?;
        if std::str::from_utf8(&out[start..]).is_ok_and(|text| text.parse() == Ok(value)) {
            return Ok(());
        }
        out.truncate(start);
    }
    write!(out, "0x{:X}", value.to_bits())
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
