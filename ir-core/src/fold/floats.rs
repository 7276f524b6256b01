//! Operations on floats, exact in each format, in the default environment.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Category, Float, FloatConvert, Round as Mode, Status, StatusAnd};

use super::{Fault, FloatFunction, Format, Operation, Operator, Word};
use crate::schema::packed::DENORMAL_KEYS;
use crate::{AttrData, AttrKind, Flags, FloatKind, Opcode, Predicate, Symbol, Tables};

bitflags::bitflags! {
    /// Classes of floats, with the bits of `llvm.is.fpclass` and `nofpclass`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FloatClasses: u16 {
        /// A signalling NaN.
        const SIGNALLING = 1;
        /// Any NaN.
        const NAN = 0b11;
        /// Either infinity.
        const INFINITE = 1 << 2 | 1 << 9;
        /// A normal number.
        const NORMAL = 1 << 3 | 1 << 8;
        /// A denormal number.
        const DENORMAL = 1 << 4 | 1 << 7;
        /// Either zero.
        const ZERO = 1 << 5 | 1 << 6;
    }
}

/// How a function's attributes change what its operations on floats give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatMode {
    /// Denormal operands or results may be taken for zero.
    pub may_flush: bool,
    /// The rounding mode may be another, and the status may be read.
    pub is_strict: bool,
    /// The flags that keys such as `"unsafe-fp-math"` give to each operation.
    pub flags: Flags,
}

impl FloatMode {
    /// The mode of a function.
    pub fn of(tables: &Tables, function: Symbol) -> Self {
        let mut mode = Self::default();
        let Some(data) = tables.symbol(function).function() else {
            return mode;
        };
        for attr in tables.attrs(tables.attr_list(data.attrs).function) {
            match *attr {
                AttrData::Known(AttrKind::StrictFp, _) => mode.is_strict = true,
                AttrData::Known(AttrKind::DenormalFpEnv, _) => mode.may_flush = true,
                AttrData::String { key, value } => match (tables.bytes(key), tables.bytes(value)) {
                    (_, b"ieee" | b"ieee,ieee") => {}
                    (key, _) if DENORMAL_KEYS.contains(&key) => mode.may_flush = true,
                    (b"unsafe-fp-math", b"true") => mode.flags |= Flags::FAST,
                    (b"no-nans-fp-math", b"true") => mode.flags |= Flags::NNAN,
                    (b"no-infs-fp-math", b"true") => mode.flags |= Flags::NINF,
                    (b"no-signed-zeros-fp-math", b"true") => mode.flags |= Flags::NSZ,
                    _ => {}
                },
                _ => {}
            }
        }
        mode
    }
}

/// Evaluates `$body` with `$float` as the type of a format. A pair of doubles may get its own.
macro_rules! in_format {
    ($kind:expr, $float:ident => $body:expr) => {
        in_format!($kind, $float => $body, { type $float = DoubleDouble; $body })
    };
    ($kind:expr, $float:ident => $body:expr, $pair:expr) => {
        match $kind {
            FloatKind::Half => { type $float = Half; $body }
            FloatKind::BFloat => { type $float = BFloat; $body }
            FloatKind::Float => { type $float = Single; $body }
            FloatKind::Double => { type $float = Double; $body }
            FloatKind::X86Fp80 => { type $float = X87DoubleExtended; $body }
            FloatKind::Fp128 => { type $float = Quad; $body }
            FloatKind::PpcFp128 => $pair,
        }
    };
}

/// The one class that a float is in.
pub fn float_class(kind: FloatKind, bits: u128) -> FloatClasses {
    in_format!(kind, F => class(F::from_bits(bits)))
}

fn class<F: Float>(value: F) -> FloatClasses {
    let negative = match value.category() {
        Category::NaN => {
            return FloatClasses::from_bits_retain(2 - u16::from(value.is_signaling()));
        }
        Category::Infinity => 2,
        Category::Normal if value.is_denormal() => 4,
        Category::Normal => 3,
        Category::Zero => 5,
    };
    let position = match value.is_negative() {
        true => negative,
        false => 11 - negative,
    };
    FloatClasses::from_bits_retain(1 << position)
}

/// An operation whose first operand or result is a float.
pub(super) fn apply(operation: &Operation, operands: &[u128]) -> Result<u128, Fault> {
    let mut excluded = FloatClasses::empty();
    excluded.set(FloatClasses::NAN, operation.flags.contains(Flags::NNAN));
    excluded.set(
        FloatClasses::INFINITE,
        operation.flags.contains(Flags::NINF),
    );
    let checked = |format, bits| match format {
        Format::Float(kind) if !excluded.is_empty() => {
            match float_class(kind, bits).intersects(excluded) {
                true => Err(Fault::Poison),
                false => Ok(bits),
            }
        }
        _ => Ok(bits),
    };
    for &operand in &operands[..operation.float_operands().min(operands.len())] {
        checked(operation.from, operand)?;
    }
    let result = match (operation.operator, operation.from, operation.to) {
        (Operator::Plain(Opcode::BitCast), ..) => operands[0],
        (
            Operator::Plain(Opcode::FpTrunc | Opcode::FpExt),
            Format::Float(from),
            Format::Float(to),
        ) => convert(from, to, operands[0])?,
        (_, Format::Int(width), Format::Float(kind)) => {
            in_format!(kind, F => from_int::<F>(operation, width, operands[0]))?
        }
        (_, Format::Float(kind), _) => {
            in_format!(kind, F => compute::<F>(operation, kind, operands))?
        }
        _ => return Err(Fault::Unknown),
    };
    checked(operation.to, result)
}

impl Operation {
    /// At most how many operands, from the first, are floats.
    pub fn float_operands(&self) -> usize {
        match (self.from, self.operator) {
            (Format::Int(_), _) => 0,
            (_, Operator::Float(FloatFunction::Ldexp | FloatFunction::IsFpClass)) => 1,
            _ => 3,
        }
    }
}

/// Goes through `fp128`, which holds every value of the other formats but a pair of doubles.
fn convert(from: FloatKind, to: FloatKind, bits: u128) -> Result<u128, Fault> {
    fn to_other<F: FloatConvert<T>, T: Float>(bits: u128) -> u128 {
        F::from_bits(bits).convert(&mut false).value.to_bits()
    }
    // The first double of a pair is the nearest to its value.
    let quad = in_format!(from, F => to_other::<F, Quad>(bits), match to {
        _ if bits >> 64 == 0 => to_other::<Double, Quad>(bits),
        FloatKind::Double => return Ok(bits.cut(64)),
        _ => return Err(Fault::Unknown),
    });
    Ok(
        in_format!(to, F => to_other::<Quad, F>(quad), match from.bits() {
            ..=64 => to_other::<Quad, Double>(quad),
            _ => return Err(Fault::Unknown),
        }),
    )
}

fn signed(width: u32, bits: u128) -> i128 {
    (bits << (128 - width)) as i128 >> (128 - width)
}

fn from_int<F: Float>(operation: &Operation, width: u32, bits: u128) -> Result<u128, Fault> {
    match operation.operator {
        Operator::Plain(Opcode::SiToFp) => Ok(F::from_i128(signed(width, bits)).value.to_bits()),
        _ if operation.flags.contains(Flags::NNEG) && bits.has_bit(width - 1) => Err(Fault::Poison),
        _ => Ok(F::from_u128(bits).value.to_bits()),
    }
}

/// The integer that a float truncates to, or else the nearest that there is.
fn to_int<F: Float>(value: F, width: u32, is_signed: bool) -> Result<u128, u128> {
    if value.is_nan() {
        return Err(0);
    }
    let StatusAnd {
        status,
        value: size,
    } = value.abs().to_u128(128);
    let largest = match (is_signed, value.is_negative()) {
        (true, true) => 1 << (width - 1),
        (true, false) => (1 << (width - 1)) - 1,
        (false, true) => 0,
        (false, false) => u128::ones(width),
    };
    let with_sign = |size: u128| match value.is_negative() {
        true => size.negated(width),
        false => size,
    };
    match status.contains(Status::INVALID_OP) || size > largest {
        true => Err(with_sign(largest)),
        false => Ok(with_sign(size)),
    }
}

fn compare(predicate: Predicate, order: Option<Ordering>) -> bool {
    // The number has a bit for each outcome that the predicate accepts.
    let position = match order {
        Some(Ordering::Equal) => 0,
        Some(Ordering::Greater) => 1,
        Some(Ordering::Less) => 2,
        None => 3,
    };
    predicate.float_bitcode().unwrap_or(0) >> position & 1 != 0
}

fn compute<F: Float>(
    operation: &Operation,
    kind: FloatKind,
    operands: &[u128],
) -> Result<u128, Fault> {
    use FloatFunction::*;
    let operand = |position: usize| F::from_bits(operands[position]);
    let (first, width) = (operand(0), operation.to.bits());
    // Changes of sign keep all other bits, also those of an encoding that is not valid.
    let flipped = |flips: bool| match (flips, kind) {
        (false, _) => Ok(operands[0]),
        (true, FloatKind::PpcFp128) => Ok((-first).to_bits()),
        (true, _) => Ok(operands[0] ^ 1 << (kind.bits() - 1)),
    };
    let rounded = |round| first.round_to_integral(round).value;
    let result = match operation.operator {
        Operator::Compare(predicate) => {
            return Ok(compare(predicate, first.partial_cmp(&operand(1))).into());
        }
        Operator::Plain(Opcode::FNeg) => return flipped(true),
        Operator::Plain(Opcode::FAdd) => (first + operand(1)).value,
        Operator::Plain(Opcode::FSub) => (first - operand(1)).value,
        Operator::Plain(Opcode::FMul) => (first * operand(1)).value,
        Operator::Plain(Opcode::FDiv) => (first / operand(1)).value,
        Operator::Plain(Opcode::FRem) => first.c_fmod(operand(1)).value,
        Operator::Plain(opcode @ (Opcode::FpToSi | Opcode::FpToUi)) => {
            return to_int(first, width, opcode == Opcode::FpToSi).or(Err(Fault::Poison));
        }
        Operator::Plain(_) | Operator::Int(_) => return Err(Fault::Unknown),
        Operator::Float(function) => match function {
            Fabs => return flipped(first.is_negative()),
            CopySign => return flipped(first.is_negative() != operand(1).is_negative()),
            IsFpClass => return Ok((u128::from(class(first).bits()) & operands[1] != 0).into()),
            FpToSiSat | FpToUiSat => {
                return to_int(first, width, function == FpToSiSat).or_else(Ok);
            }
            Sqrt if first.is_nan() || (first.is_negative() && !first.is_zero()) => F::NAN,
            Sqrt => return square_root(kind, operands[0]),
            Fma | FMulAdd => first.mul_add(operand(1), operand(2)).value,
            Floor => rounded(Mode::TowardNegative),
            Ceil => rounded(Mode::TowardPositive),
            Trunc => rounded(Mode::TowardZero),
            Round => rounded(Mode::NearestTiesToAway),
            RoundEven => rounded(Mode::NearestTiesToEven),
            // LLVMs disagree on what these make of a signalling NaN.
            MinNum | MaxNum if first.is_signaling() || operand(1).is_signaling() => {
                return Err(Fault::Unknown);
            }
            MinNum | MaxNum if first.is_nan() => operand(1),
            MinNum | MaxNum if operand(1).is_nan() => first,
            MinNum | Minimum => first.minimum(operand(1)),
            MaxNum | Maximum => first.maximum(operand(1)),
            Ldexp => first.scalbn(operands[1] as i32),
        },
    };
    Ok(result.to_bits())
}

/// A double has over twice the digits of the narrower formats, so rounding twice does no harm.
fn square_root(kind: FloatKind, bits: u128) -> Result<u128, Fault> {
    if kind.bits() > 64 {
        return Err(Fault::Unknown);
    }
    let root = f64::from_bits(convert(kind, FloatKind::Double, bits)? as u64).sqrt();
    convert(FloatKind::Double, kind, root.to_bits().into())
}
