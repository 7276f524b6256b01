//! What is computed for one lane.

use num_bigint::BigUint;

use super::{Word, floats, integers};
use crate::{Flags, FloatKind, Opcode, Predicate, Tables, Type, TypeKind};

/// Why an operation has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The result is poison.
    Poison,
    /// Behaviour is undefined.
    Undefined,
    /// It has a value, which is not computed here.
    Unknown,
}

/// How a lane's bits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// An integer of this width.
    Int(u32),
    /// A float.
    Float(FloatKind),
}

impl Format {
    /// The format of an integer or float type, or of the lanes of a vector of them.
    pub fn of(tables: &Tables, ty: Type) -> Option<Self> {
        match *tables.type_kind(tables.scalar_type(ty)) {
            TypeKind::Int(width) => Some(Self::Int(width)),
            TypeKind::Float(kind) => Some(Self::Float(kind)),
            _ => None,
        }
    }

    /// The width.
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Float(kind) => kind.bits(),
        }
    }
}

/// What an [`Operation`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// A unary or binary operator, or a conversion.
    Plain(Opcode),
    /// `icmp` or `fcmp`.
    Compare(Predicate),
    /// An intrinsic on integers.
    Int(IntFunction),
    /// An intrinsic on floats.
    Float(FloatFunction),
}

/// An intrinsic on integers. Its operands are the intrinsic's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntFunction {
    /// `abs`
    Abs,
    /// `smin`, `umax` and so on: the first operand if this holds, and else the second.
    Pick(Predicate),
    /// `scmp` or `ucmp`, by the predicate for "less".
    Order(Predicate),
    /// Whether the operator breaks the flag, which is `nsw` or `nuw`.
    Overflows(Opcode, Flags),
    /// The operator's result, or the nearest limit where it breaks the flag.
    Saturating(Opcode, Flags),
    /// `ctpop`
    Population,
    /// `ctlz`
    LeadingZeros,
    /// `cttz`
    TrailingZeros,
    /// `bswap` or `bitreverse`: reverses the order of groups of this many bits.
    Reverse(u32),
    /// `fshl`
    FunnelLeft,
    /// `fshr`
    FunnelRight,
}

/// An intrinsic on floats. Its operands are the intrinsic's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named as its intrinsic is")]
pub enum FloatFunction {
    Fabs,
    CopySign,
    Sqrt,
    Fma,
    FMulAdd,
    Floor,
    Ceil,
    Trunc,
    Round,
    RoundEven,
    MinNum,
    MaxNum,
    Minimum,
    Maximum,
    Ldexp,
    IsFpClass,
    FpToSiSat,
    FpToUiSat,
}

/// The computation of one lane of an instruction or intrinsic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operation {
    /// What it does.
    pub operator: Operator,
    /// Its flags, of which those that give poison count.
    pub flags: Flags,
    /// The format of the first operand.
    pub from: Format,
    /// The format of the result.
    pub to: Format,
}

impl Operation {
    /// The operation of an instruction or constant expression that works lane by lane.
    pub fn new(
        opcode: Opcode,
        predicate: Option<Predicate>,
        flags: Flags,
        from: Format,
        to: Format,
    ) -> Option<Self> {
        let operator = match opcode {
            Opcode::ICmp | Opcode::FCmp => Operator::Compare(predicate?),
            _ if opcode == Opcode::FNeg || opcode.is_binary() || opcode.is_cast() => {
                Operator::Plain(opcode)
            }
            _ => return None,
        };
        Some(Self {
            operator,
            flags,
            from,
            to,
        })
    }

    /// Whether a second operand that is poison makes behaviour undefined. In all other cases a
    /// poison operand gives poison.
    #[inline]
    pub fn is_division(&self) -> bool {
        use Opcode::{SDiv, SRem, UDiv, URem};
        matches!(self.operator, Operator::Plain(UDiv | SDiv | URem | SRem))
    }

    /// Whether a `u128` holds its operands and its result.
    pub fn is_narrow(&self) -> bool {
        self.from.bits().max(self.to.bits()) <= u128::BITS
    }

    /// The result for operands that are not poison.
    #[inline]
    pub fn apply<W: Word>(&self, operands: &[W]) -> Result<W, Fault> {
        let (Format::Int(width), Format::Int(to)) = (self.from, self.to) else {
            return self.apply_to_floats(operands);
        };
        let first = &operands[0];
        match self.operator {
            Operator::Plain(opcode) if opcode.is_cast() => {
                integers::resize(opcode, self.flags, width, to, first)
            }
            Operator::Plain(opcode) => {
                integers::binary(opcode, self.flags, width, first, &operands[1])
            }
            Operator::Compare(predicate) => {
                let differ = || first.xor(&operands[1]).has_bit(width - 1);
                match self.flags.contains(Flags::SAMESIGN) && differ() {
                    true => Err(Fault::Poison),
                    false => Ok(integers::compare(predicate, width, first, &operands[1]).into()),
                }
            }
            Operator::Int(function) => integers::function(function, width, to, operands),
            Operator::Float(_) => Err(Fault::Unknown),
        }
    }

    fn apply_to_floats<W: Word>(&self, operands: &[W]) -> Result<W, Fault> {
        let mut narrow = [0; 3];
        for (slot, operand) in narrow.iter_mut().zip(operands) {
            *slot = operand.narrow().ok_or(Fault::Unknown)?;
        }
        match self.is_narrow() {
            true => floats::apply(self, &narrow[..operands.len().min(3)]).map(W::from),
            false => Err(Fault::Unknown),
        }
    }
}

/// What a `bitcast` makes of lanes of `from` bits each: lanes of `to` bits.
pub fn regroup(mut lanes: Vec<BigUint>, from: u32, to: u32, is_big_endian: bool) -> Vec<BigUint> {
    if is_big_endian {
        lanes.reverse();
    }
    let (mut result, mut pending, mut count) = (Vec::new(), BigUint::ZERO, 0);
    for lane in lanes {
        pending |= lane << count;
        count += from;
        while count >= to {
            result.push(pending.cut(to));
            pending >>= to;
            count -= to;
        }
    }
    if is_big_endian {
        result.reverse();
    }
    result
}
