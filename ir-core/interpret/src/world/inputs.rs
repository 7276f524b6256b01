//! One point in the space of inputs, and how values are drawn.

use fastrand::Rng;
use passmill_ir::fold::{Format, Operation, Word};
use passmill_ir::{Flags, FloatKind, Opcode};
use rustc_hash::FxHashMap;

use super::key_of;

/// All that decides a run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs {
    pub(crate) seed: u64,
    pub(crate) numbers: Numbers,
    /// Pointers may point into objects that others point into.
    pub(crate) has_aliases: bool,
    /// Parameters may be poison.
    pub(crate) has_poison: bool,
    /// Variables that may hold anything do not hold their initialisers.
    pub(crate) generates_variables: bool,
    pub(crate) overrides: FxHashMap<u64, u128>,
}

/// Which numbers are likely. Tame ones let a run end; extreme ones find mistakes at the limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Numbers {
    /// Parameters are 1 and memory is zero: what `main` gets from a command with no arguments.
    Bare,
    #[default]
    Zeros,
    Small,
    Mixed,
    Extreme,
}

/// What a generated pointer points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pointee {
    Null,
    New,
    /// An offset in the object with this key.
    Existing(u64, u32),
}

impl From<Pointee> for u128 {
    fn from(pointee: Pointee) -> Self {
        match pointee {
            Pointee::Null => 0,
            Pointee::New => 1,
            Pointee::Existing(key, offset) => Self::from(key) << 64 | Self::from(offset) << 32 | 2,
        }
    }
}

impl From<u128> for Pointee {
    fn from(bits: u128) -> Self {
        match bits {
            0 => Self::Null,
            1 => Self::New,
            _ => Self::Existing((bits >> 64) as u64, (bits >> 32) as u32),
        }
    }
}

impl Inputs {
    /// The random numbers for one key.
    pub(crate) fn random(&self, key: u64) -> Rng {
        Rng::with_seed(key_of((self.seed, key)))
    }

    pub(super) fn is_poison(&self, key: u64) -> bool {
        self.has_poison && !self.overrides.contains_key(&key) && self.random(!key).u32(..3) == 0
    }

    /// `depth` is how many pointers lead to this one. Lists must end.
    pub(super) fn pointee(
        &self,
        key: u64,
        depth: u32,
        existing: impl FnOnce(&mut Rng) -> Option<Pointee>,
    ) -> Pointee {
        if let Some(&bits) = self.overrides.get(&key) {
            return bits.into();
        }
        let mut random = self.random(key);
        let (nulls, aliases) = match (depth, self.numbers) {
            (1.., Numbers::Bare) => (100, 0),
            (0, Numbers::Bare | Numbers::Zeros | Numbers::Small) => (0, 50),
            (0, _) => (8, 50),
            (1 | 2, Numbers::Zeros) => (40, 10),
            (1 | 2, _) => (15, 10),
            _ => (55, 5),
        };
        match random.u32(..100) {
            draw if draw < nulls => Pointee::Null,
            draw if draw < nulls + aliases && self.has_aliases => {
                existing(&mut random).unwrap_or(Pointee::New)
            }
            _ => Pointee::New,
        }
    }

    pub(super) fn number(
        &self,
        key: u64,
        format: Format,
        is_parameter: bool,
        constants: &[u128],
    ) -> u128 {
        if let Some(&bits) = self.overrides.get(&key) {
            return bits.cut(format.bits());
        }
        let mut random = self.random(key);
        // The chances in a hundred of zero, and of that or another small number.
        let (zeros, tame) = match (self.numbers, is_parameter) {
            (Numbers::Bare, _) => return u128::from(is_parameter),
            (Numbers::Zeros, _) => (85, 100),
            (Numbers::Small, _) => (25, 100),
            (Numbers::Mixed, false) => (20, 75),
            (Numbers::Mixed, true) => (8, 50),
            (Numbers::Extreme, false) => (10, 35),
            (Numbers::Extreme, true) => (4, 15),
        };
        let small = |random: &mut Rng| {
            let most = [2, 4, 9, 40][random.u32(..4) as usize];
            random.u32(1..=most)
        };
        match (random.u32(..100), format) {
            (draw, Format::Float(kind)) if draw < zeros && draw % 3 == 0 => float_from(kind, -0.0),
            (draw, _) if draw < zeros => 0,
            (draw, Format::Int(width)) if draw < tame => u128::from(small(&mut random)).cut(width),
            (draw, Format::Float(kind)) if draw < tame => {
                float_from(kind, small(&mut random).into())
            }
            _ => Self::extreme(&mut random, format, constants),
        }
    }

    /// A number at some limit: of its type, or of the function's own.
    pub(crate) fn extreme(random: &mut Rng, format: Format, constants: &[u128]) -> u128 {
        let position = random.u32(..constants.len().max(1) as u32);
        let constant = constants.get(position as usize).copied().unwrap_or(0);
        let near = [0, 0, 1, u128::MAX][random.u32(..4) as usize];
        let width = match format {
            Format::Int(width) => width,
            Format::Float(kind) => return extreme_float(random, kind, constant),
        };
        let lowest = 1u128 << (width - 1);
        let base = match random.u32(..12) {
            0..=3 => constant,
            4 => constant.wrapping_neg(),
            5 => lowest.wrapping_sub(constant),
            6 | 7 => lowest,
            8 => u128::from(random.u32(1..4)).wrapping_neg(),
            9 => 1 << random.u32(..width),
            10 => random.u128(..).cut(random.u32(1..=width)),
            _ => random.u128(..),
        };
        base.wrapping_add(near).cut(width)
    }
}

fn extreme_float(random: &mut Rng, kind: FloatKind, constant: u128) -> u128 {
    let limits = [
        0.0,
        0.1,
        0.5,
        1.0,
        f64::INFINITY,
        f64::NAN,
        f64::MAX,
        f32::MAX.into(),
        1e-40,
    ];
    let size = match random.u32(..4) {
        0 => return float_from(kind, f64::from_bits(constant as u64)),
        1 => random.f64() * 2f64.powi(random.i32(-8..66)),
        _ => limits[random.u32(..limits.len() as u32) as usize],
    };
    float_from(kind, if random.bool() { size } else { -size })
}

fn convert(from: FloatKind, to: FloatKind, bits: u128) -> u128 {
    let (from, to) = (Format::Float(from), Format::Float(to));
    let conversion = Operation::new(Opcode::FpExt, None, Flags::empty(), from, to);
    conversion
        .and_then(|it| it.apply(&[bits]).ok())
        .unwrap_or(0)
}

/// The nearest float of a format.
pub(crate) fn float_from(kind: FloatKind, value: f64) -> u128 {
    convert(FloatKind::Double, kind, value.to_bits().into())
}

/// The nearest double.
pub(crate) fn float_to(kind: FloatKind, bits: u128) -> f64 {
    f64::from_bits(convert(kind, FloatKind::Double, bits) as u64)
}
