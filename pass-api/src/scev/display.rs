//! Expressions in LLVM's notation.

use std::fmt::{self, Display};

use super::{Expr, Extreme, Form, ScalarEvolution};

impl ScalarEvolution {
    /// Shows it as LLVM would, such as `{(4 + %p),+,8}<%loop>`.
    pub fn display(&self, expr: Expr) -> impl Display + '_ {
        Shown(self, expr)
    }
}

struct Shown<'a>(&'a ScalarEvolution, Expr);

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Shown(evolution, expr) = *self;
        let show = |expr| Shown(evolution, expr);
        let (operands, width) = (evolution.operands(expr), evolution.width(expr));
        let infix = |f: &mut fmt::Formatter<'_>, operator: &str| {
            write!(f, "({}", show(operands[0]))?;
            for &operand in &operands[1..] {
                match (operator, evolution.form(operand)) {
                    ("umin", Form::Freeze) => {
                        write!(f, " umin_seq {}", show(evolution.operand(operand, 0)))?;
                    }
                    _ => write!(f, " {operator} {}", show(operand))?,
                }
            }
            f.write_str(")")
        };
        let cast = |f: &mut fmt::Formatter<'_>, name: &str| {
            let source = operands[0];
            match evolution.base(source) {
                Some(base) => write!(f, "({name} {}", base.ty())?,
                None => write!(f, "({name} i{}", evolution.width(source))?,
            }
            write!(f, " {} to i{width})", show(source))
        };
        match evolution.form(expr) {
            Form::Constant if width == 1 => (!evolution.is_zero(expr)).fmt(f),
            Form::Constant => evolution
                .number(expr)
                .map_or(Ok(()), |number| number.fmt(f)),
            Form::Unknown(value) => value.operand_text().fmt(f),
            Form::Add => infix(f, "+"),
            Form::Mul => infix(f, "*"),
            Form::UDiv => infix(f, "/u"),
            Form::Extreme(Extreme::SignedMin) => infix(f, "smin"),
            Form::Extreme(Extreme::SignedMax) => infix(f, "smax"),
            Form::Extreme(Extreme::UnsignedMin) => infix(f, "umin"),
            Form::Extreme(Extreme::UnsignedMax) => infix(f, "umax"),
            Form::Truncate => cast(f, "trunc"),
            Form::ZeroExtend => cast(f, "zext"),
            Form::SignExtend => cast(f, "sext"),
            Form::PtrToInt => cast(f, "ptrtoint"),
            Form::Freeze => write!(f, "(freeze {})", show(operands[0])),
            Form::Recurrence(lp) => {
                let mut rest = expr;
                f.write_str("{")?;
                while let Some((start, step)) = evolution.as_recurrence(rest, lp) {
                    write!(f, "{},+,", show(start))?;
                    rest = step;
                }
                write!(f, "{}}}<{}>", show(rest), lp.header().operand_text())
            }
        }
    }
}
