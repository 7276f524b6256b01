//! The spellings of LLVM 23: `f0x` and the bits, `+inf`, `-qnan`, `+nan(0x1)`, `0x1.8p1`, and
//! decimals that are rounded in their own format.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use super::digits;
use crate::FloatKind;

/// Converting a decimal takes time quadratic in its length. No format tells more digits apart.
const MAX_LITERAL_LEN: usize = 20_000;

pub(super) fn parse(literal: &str, kind: FloatKind) -> Option<u128> {
    if let Some(digits) = literal.strip_prefix("f0x") {
        let is_whole = digits.len() as u32 == kind.bits() / 4 && !digits.starts_with('+');
        return u128::from_str_radix(digits, 16).ok().filter(|_| is_whole);
    }
    match kind {
        FloatKind::Half => parse_as::<Half>(literal),
        FloatKind::BFloat => parse_as::<BFloat>(literal),
        FloatKind::Float => parse_as::<Single>(literal),
        FloatKind::Double => parse_as::<Double>(literal),
        FloatKind::X86Fp80 => parse_as::<X87DoubleExtended>(literal),
        FloatKind::Fp128 => parse_as::<Quad>(literal),
        FloatKind::PpcFp128 => parse_as::<DoubleDouble>(literal),
    }
}

fn parse_as<F: Float>(literal: &str) -> Option<u128> {
    if literal.contains('.') && literal.len() <= MAX_LITERAL_LEN {
        let parsed = F::from_str_r(literal, Round::NearestTiesToEven).ok()?;
        let is_lost = parsed.status.contains(Status::OVERFLOW)
            || (parsed.status.contains(Status::UNDERFLOW) && parsed.value.is_zero());
        return (!is_lost).then(|| parsed.value.to_bits());
    }
    let word = literal.strip_prefix(['+', '-'])?;
    let payload = |text: &str| u128::from_str_radix(text.strip_suffix(')')?, 16).ok();
    let value = match word.split_once("(0x") {
        None if word == "inf" => F::INFINITY,
        None if word == "qnan" => F::qnan(None),
        Some(("nan", rest)) => F::qnan(Some(payload(rest)?)),
        Some(("snan", rest)) => F::snan(Some(payload(rest)?)),
        _ => return None,
    };
    Some(
        if literal.starts_with('-') {
            -value
        } else {
            value
        }
        .to_bits(),
    )
}

pub(super) fn spell(bits: u128, kind: FloatKind) -> String {
    let readable = match kind {
        FloatKind::Half => spell_as::<Half>(bits, as_double),
        FloatKind::BFloat => spell_as::<BFloat>(bits, as_double),
        FloatKind::Float => spell_as::<Single>(bits, as_double),
        FloatKind::Double => spell_as::<Double>(bits, as_double),
        FloatKind::X86Fp80 => spell_as::<X87DoubleExtended>(bits, digits::of_wide),
        FloatKind::Fp128 => spell_as::<Quad>(bits, digits::of_wide),
        FloatKind::PpcFp128 => spell_as::<DoubleDouble>(bits, digits::of_wide),
    };
    readable.unwrap_or_else(|| format!("f0x{bits:00$X}", kind.bits() as usize / 4))
}

fn as_double<F: FloatConvert<Double>>(value: F) -> String {
    let double: Double = value.convert(&mut false).value;
    digits::of_double(f64::from_bits(double.to_bits() as u64))
}

/// The word or the decimal for a value, if that gives the same bits back.
fn spell_as<F: Float>(bits: u128, decimal: fn(F) -> String) -> Option<String> {
    let value = F::from_bits(bits);
    let sign = if value.is_negative() { '-' } else { '+' };
    let payload = bits & ((1 << (F::PRECISION - 2)) - 1);
    let text = if value.is_finite() {
        decimal(value)
    } else if value.is_infinite() {
        format!("{sign}inf")
    } else if value.is_signaling() {
        format!("{sign}snan(0x{payload:X})")
    } else if value.abs().to_bits() == F::qnan(None).to_bits() {
        format!("{sign}qnan")
    } else {
        format!("{sign}nan(0x{payload:X})")
    };
    (parse_as::<F>(&text) == Some(bits)).then_some(text)
}
