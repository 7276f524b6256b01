//! The intrinsics that only compute.

use super::{FloatFunction, Format, IntFunction, Operation, Operator};
use crate::{Flags, Opcode, Predicate, Tables, Type};

/// How an intrinsic's result follows from its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PureIntrinsic {
    /// Lane by lane. An argument that is no vector goes to every lane.
    Lanes(Operation),
    /// The same for each of a struct's two fields.
    Pair(Operation, Operation),
    /// It combines all lanes of all arguments, from the first to the last.
    Reduce(Operation),
}

impl PureIntrinsic {
    /// What a call with `flags` of the function `name`, such as `llvm.smax.i32`, computes.
    pub fn of(tables: &Tables, name: &[u8], function_type: Type, flags: Flags) -> Option<Self> {
        let row = tables.intrinsic_reading(name, function_type).row?;
        Self::named(tables, row.newest().name, function_type, flags)
    }

    /// The same for the name of a row, such as `smax`, and a type that fits that row.
    pub fn named(tables: &Tables, name: &str, function_type: Type, flags: Flags) -> Option<Self> {
        let signature = tables.signature(function_type)?;
        let from = Format::of(tables, *signature.params.first()?)?;
        let operation = |operator, to| Operation {
            operator,
            flags,
            from,
            to,
        };
        if let Some(name) = name.strip_suffix(".with.overflow") {
            let (opcode, flag) = wrapping(name)?;
            let overflows = Operator::Int(IntFunction::Overflows(opcode, flag));
            return Some(Self::Pair(
                operation(Operator::Plain(opcode), from),
                operation(overflows, Format::Int(1)),
            ));
        }
        let to = Format::of(tables, signature.result)?;
        if let Some(name) = name.strip_prefix("vector.reduce.") {
            let operator = match name {
                "fmin" => operator("minnum")?,
                "fmax" => operator("maxnum")?,
                "fminimum" | "fmaximum" => operator(&name[1..])?,
                _ => operator(name).or(Opcode::from_keyword(name).map(Operator::Plain))?,
            };
            return (from == to).then_some(Self::Reduce(operation(operator, to)));
        }
        let is_ldexp_of_int = || tables.scalar_type(signature.params[1]) == Type::I32;
        (name != "ldexp" || is_ldexp_of_int())
            .then_some(Self::Lanes(operation(operator(name)?, to)))
    }
}

/// The operator of `sadd`, `umul` and so on, and the flag that says that it does not wrap.
fn wrapping(name: &str) -> Option<(Opcode, Flags)> {
    let (flag, keyword) = match name.split_at_checked(1)? {
        ("s", keyword) => (Flags::NSW, keyword),
        ("u", keyword) => (Flags::NUW, keyword),
        _ => return None,
    };
    Some((Opcode::from_keyword(keyword)?, flag))
}

fn operator(name: &str) -> Option<Operator> {
    use FloatFunction::*;
    use IntFunction::*;
    use Operator::{Float, Int};
    Some(match name {
        "abs" => Int(Abs),
        "smin" => Int(Pick(Predicate::Slt)),
        "smax" => Int(Pick(Predicate::Sgt)),
        "umin" => Int(Pick(Predicate::Ult)),
        "umax" => Int(Pick(Predicate::Ugt)),
        "scmp" => Int(Order(Predicate::Slt)),
        "ucmp" => Int(Order(Predicate::Ult)),
        "ctpop" => Int(Population),
        "ctlz" => Int(LeadingZeros),
        "cttz" => Int(TrailingZeros),
        "bswap" => Int(Reverse(8)),
        "bitreverse" => Int(Reverse(1)),
        "fshl" => Int(FunnelLeft),
        "fshr" => Int(FunnelRight),
        "fabs" => Float(Fabs),
        "copysign" => Float(CopySign),
        "sqrt" => Float(Sqrt),
        "fma" => Float(Fma),
        "fmuladd" => Float(FMulAdd),
        "floor" => Float(Floor),
        "ceil" => Float(Ceil),
        "trunc" => Float(Trunc),
        "round" => Float(Round),
        "roundeven" | "rint" | "nearbyint" => Float(RoundEven),
        "minnum" | "minimumnum" => Float(MinNum),
        "maxnum" | "maximumnum" => Float(MaxNum),
        "minimum" => Float(Minimum),
        "maximum" => Float(Maximum),
        "ldexp" => Float(Ldexp),
        "is.fpclass" => Float(IsFpClass),
        "fptosi.sat" => Float(FpToSiSat),
        "fptoui.sat" => Float(FpToUiSat),
        _ => {
            let (opcode, flag) = wrapping(name.strip_suffix(".sat")?)?;
            Int(Saturating(opcode, flag))
        }
    })
}
