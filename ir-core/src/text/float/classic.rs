//! The spellings that every LLVM reads: a double wherever one can hold the value, and else bits.

use std::io::Write;

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use super::digits;
use crate::FloatKind;

pub(super) const DOUBLE_FRACTION_BITS: u32 = 52;
pub(super) const DOUBLE_FRACTION: u64 = (1 << DOUBLE_FRACTION_BITS) - 1;

/// The bits of a literal in the format `kind`, if it is one that the format holds exactly.
pub(super) fn parse(literal: &str, kind: FloatKind) -> Option<u128> {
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
        let text = digits::of_double(value);
        if text.parse() == Ok(value) {
            return out.write_all(text.as_bytes());
        }
    }
    write!(out, "0x{:X}", value.to_bits())
}
