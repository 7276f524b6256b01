//! Intrinsics on floats that need no library.

use passmill_ir::Opcode::*;
use passmill_ir::Predicate::{Oeq, Oge, Ogt, Ole, Olt, Ule, Ult, Uno};
use passmill_ir::schema::packed::{FLOAT_CLASSES, bits_of};
use passmill_ir::{FloatKind, Type, Value};

use crate::builder::Builder;
use crate::code::Lowering;

/// Where the parts of a float are.
#[derive(Clone, Copy)]
struct Format {
    width: u32,
    /// The bits of the fraction, without any integer bit.
    fraction: u32,
    has_integer_bit: bool,
}

impl Format {
    fn of(b: &Builder<'_>, ty: Type) -> Option<Self> {
        let kind = b.tables.float_kind(b.tables.scalar_type(ty))?;
        let fraction = match kind {
            FloatKind::Half => 10,
            FloatKind::BFloat => 7,
            FloatKind::Float => 23,
            FloatKind::Double => 52,
            FloatKind::X86Fp80 => 63,
            FloatKind::Fp128 => 112,
            FloatKind::PpcFp128 => return None,
        };
        Some(Self {
            width: kind.bits(),
            fraction,
            has_integer_bit: kind == FloatKind::X86Fp80,
        })
    }

    fn sign(self) -> u128 {
        1 << (self.width - 1)
    }

    fn exponent_shift(self) -> u32 {
        self.fraction + u32::from(self.has_integer_bit)
    }

    /// The exponent of infinity, as it is stored.
    fn top_exponent(self) -> u128 {
        (self.sign() - 1) >> self.exponent_shift()
    }

    /// The least number with this stored exponent, which is not 0.
    fn with_exponent(self, stored: u128) -> u128 {
        let exponent = stored.min(self.top_exponent()) << self.exponent_shift();
        exponent | u128::from(self.has_integer_bit) << self.fraction
    }

    /// 2 to this power, or else infinity.
    fn power_of_two(self, exponent: u32) -> u128 {
        self.with_exponent(self.top_exponent() / 2 + u128::from(exponent))
    }

    fn infinity(self) -> u128 {
        self.with_exponent(self.top_exponent())
    }
}

impl Lowering<'_> {
    pub(super) fn lower_float(&mut self, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
        let b = &mut self.b;
        Some(match (name, args) {
            ("is.fpclass", &[x, mask]) => is_of_class(b, x, b.number(mask)? as u64, ty)?,
            ("fptosi.sat" | "fptoui.sat", &[x]) => saturate(b, name == "fptosi.sat", x, ty)?,
            ("maximum" | "minimum", &[x, y]) => extreme(b, name == "maximum", x, y)?,
            ("maximumnum" | "minimumnum", &[x, y]) => {
                let mut unless_nan = |value, other| {
                    let is_nan = b.compare(Uno, value, value);
                    b.select(is_nan, other, value)
                };
                let (x, y) = (unless_nan(x, y), unless_nan(y, x));
                self.intrinsic(name.strip_suffix("num")?, ty, &[x, y])?
            }
            ("powi", &[x, power]) if b.tables.int_width(b.type_of(power))? < 32 => {
                let power = b.cast(SExt, power, Type::I32);
                self.intrinsic(name, ty, &[x, power])?
            }
            ("arithmetic.fence", &[x]) => b.pin(x),
            // Outside constrained code, the rounding mode is to the nearest even number.
            ("roundeven", _) => self.intrinsic("nearbyint", ty, args)?,
            ("lround" | "llround" | "lrint" | "llrint", &[x]) => {
                let rounding = name.trim_start_matches('l');
                let whole = self.intrinsic(rounding, self.b.type_of(x), args)?;
                self.intrinsic("fptosi.sat", ty, &[whole])?
            }
            ("sincos", &[x]) => {
                let part = self.b.type_of(x);
                let parts = [
                    self.intrinsic("sin", part, args)?,
                    self.intrinsic("cos", part, args)?,
                ];
                self.b.aggregate(ty, &parts)
            }
            ("modf", &[x]) => {
                let part = self.b.type_of(x);
                let whole = self.intrinsic("trunc", part, args)?;
                // That also holds of infinity, whose difference would be a NaN.
                let is_whole = self.b.compare(Oeq, whole, x);
                let difference = self.b.binary(FSub, x, whole);
                let fraction = self.b.select(is_whole, self.b.zero(part), difference);
                let fraction = self.intrinsic("copysign", part, &[fraction, x])?;
                self.b.aggregate(ty, &[fraction, whole])
            }
            _ => return None,
        })
    }
}

/// Tests bits, since a comparison could raise an exception or take a denormal number for zero.
fn is_of_class(b: &mut Builder<'_>, x: Value, mask: u64, ty: Type) -> Option<Value> {
    let format = Format::of(b, b.type_of(x))?;
    let (infinity, sign) = (format.infinity(), format.sign());
    let quiet = infinity | 1 << (format.fraction - 1);
    // Each class by its name for either sign, and where its magnitudes end.
    let classes = [
        (["pzero", "nzero"], 1),
        (["psub", "nsub"], format.with_exponent(1)),
        (["pnorm", "nnorm"], infinity),
        (["pinf", "ninf"], infinity + 1),
        (["snan", "snan"], quiet),
        (["qnan", "qnan"], sign),
    ];
    let ranges_of = |side: usize| {
        let (mut ranges, mut start) = (Vec::<(u128, u128)>::new(), 0);
        for (names, end) in classes {
            let is_wanted =
                bits_of(FLOAT_CLASSES, names[side].as_bytes()).is_some_and(|it| it & mask != 0);
            match ranges.last_mut() {
                Some(last) if is_wanted && last.1 == start => last.1 = end,
                _ => ranges.extend(is_wanted.then_some((start, end))),
            }
            start = end;
        }
        ranges
    };
    let (mut ranges, negative) = (ranges_of(0), ranges_of(1));
    let mut bits = b.bits_of(x);
    let int = b.type_of(bits);
    if ranges == negative {
        bits = b.binary(And, bits, b.wide(int, sign - 1));
    } else {
        let shift = |(start, end): (u128, u128)| (start + sign, end.wrapping_add(sign));
        ranges.extend(negative.into_iter().map(shift));
    }
    let mut result = None;
    for (start, end) in ranges {
        let distance = b.binary(Sub, bits, b.wide(int, start));
        let is_in = b.compare(Ult, distance, b.wide(int, end.wrapping_sub(start)));
        result = Some(result.map_or(is_in, |so_far| b.binary(Or, so_far, is_in)));
    }
    Some(result.unwrap_or(b.zero(ty)))
}

fn saturate(b: &mut Builder<'_>, is_signed: bool, x: Value, ty: Type) -> Option<Value> {
    let float = b.type_of(x);
    let (format, magnitude) = (Format::of(b, float)?, b.width(ty) - u32::from(is_signed));
    let bound = format.power_of_two(magnitude);
    let mut result = b.cast(if is_signed { FpToSi } else { FpToUi }, x, ty);
    let mut limit = |b: &mut Builder<'_>, predicate, bound: Value, value: Value| {
        let is_beyond = b.compare(predicate, x, bound);
        result = b.select(is_beyond, value, result);
    };
    let (above, greatest) = (b.float(float, bound), b.bits(ty, 0..magnitude));
    let (below, least) = (
        b.float(float, bound | format.sign()),
        b.bits(ty, magnitude..magnitude + 1),
    );
    let (float_zero, zero) = (b.zero(float), b.zero(ty));
    limit(b, Oge, above, greatest);
    if is_signed {
        limit(b, Ole, below, least);
    }
    limit(b, if is_signed { Uno } else { Ule }, float_zero, zero);
    Some(result)
}

/// The greater or the lesser, where -0 is less than 0 and a NaN wins.
fn extreme(b: &mut Builder<'_>, is_maximum: bool, x: Value, y: Value) -> Option<Value> {
    let ty = b.type_of(x);
    Format::of(b, ty)?;
    let unequal = b.prefer(if is_maximum { Ogt } else { Olt }, x, y);
    let (x_bits, y_bits) = (b.bits_of(x), b.bits_of(y));
    let merged = b.binary(if is_maximum { And } else { Or }, x_bits, y_bits);
    let (merged, are_equal) = (b.cast(BitCast, merged, ty), b.compare(Oeq, x, y));
    let ordered = b.select(are_equal, merged, unequal);
    let (has_nan, nan) = (b.compare(Uno, x, y), b.binary(FAdd, x, y));
    Some(b.select(has_nan, nan, ordered))
}
