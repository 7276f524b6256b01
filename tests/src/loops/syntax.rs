//! The part of C that programs are made of, and its text.

use std::fmt::{self, Display};

/// The arrays, with their element types. A function gets a pointer to the middle of each.
pub(super) const ARRAYS: [(&str, &str); 6] = [
    ("bytes", "u8"),
    ("halves", "u16"),
    ("words", "u32"),
    ("longs", "u64"),
    ("records", "record"),
    ("rows", "row"),
];
/// How many elements lie on either side of that middle.
pub(super) const REACH: i128 = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Type {
    pub(super) bits: u32,
    pub(super) is_signed: bool,
}

impl Type {
    pub(super) const LONG: Type = Type {
        bits: 64,
        is_signed: true,
    };

    /// What a cast to the type makes of a number.
    pub(super) fn wrap(self, number: i128) -> i128 {
        match self.is_signed {
            true => number << (128 - self.bits) >> (128 - self.bits),
            false => number & ((1 << self.bits) - 1),
        }
    }

    /// The type in which C computes with it.
    pub(super) fn promoted(self) -> Type {
        match self.bits {
            32.. => self,
            _ => Type {
                bits: 32,
                is_signed: true,
            },
        }
    }
}

/// An integer that does not depend on memory.
#[derive(Clone)]
pub(super) enum Term {
    Constant(i128),
    /// `a`, `b` or `c`.
    Argument(usize),
    Variable(usize),
    Cast(Type, Box<Term>),
    /// An operator of C, `min` or `max`, on operands cast to a promoted type.
    Binary(Type, &'static str, Box<[Term; 2]>),
}

/// An element of an array, or a field of one.
#[derive(Clone)]
pub(super) struct Place {
    pub(super) array: usize,
    pub(super) index: Term,
    pub(super) field: &'static str,
}

pub(super) enum Statement {
    Assign(usize, Term),
    /// Hashes a number.
    Mix(Term),
    Read(Place),
    Write(Place),
    /// Runs a read or write if the hash says so.
    Sometimes(Box<Statement>),
    BreakIf(Term),
    /// Leaves the function if the hash says so, after hashing a number.
    MayReturn(Term),
    Loop(Loop),
    /// Walks a pointer from one index towards another, reading and writing as it goes.
    Walk {
        from: Place,
        to: Term,
        comparison: &'static str,
        step: i128,
    },
}

pub(super) struct Loop {
    pub(super) condition: Term,
    pub(super) tests_first: bool,
    pub(super) body: Vec<Statement>,
}

pub(super) struct Function {
    pub(super) variables: Vec<Type>,
    pub(super) body: Vec<Statement>,
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_signed { 'i' } else { 'u' }, self.bits)
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Term::Constant(number) => write!(f, "({number}l)"),
            Term::Argument(index) => f.write_str(["a", "b", "c"][*index]),
            Term::Variable(index) => write!(f, "v{index}"),
            Term::Cast(ty, term) => write!(f, "({ty}){term}"),
            Term::Binary(ty, operator, operands) => {
                let [left, right] = [0, 1].map(|index| format!("({ty}){}", operands[index]));
                match *operator {
                    "min" => write!(f, "({left} < {right} ? {left} : {right})"),
                    "max" => write!(f, "({left} > {right} ? {left} : {right})"),
                    _ => write!(f, "({left} {operator} {right})"),
                }
            }
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]{}", ARRAYS[self.array].0, self.index, self.field)
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Statement::Assign(variable, term) => writeln!(f, "v{variable} = {term};"),
            Statement::Mix(term) => writeln!(f, "h = h * 31 + (u64){term};"),
            Statement::Read(place) => writeln!(f, "h = h * 5 + {place};"),
            Statement::Write(place) => writeln!(f, "{place} += (u32)h | 1;"),
            Statement::Sometimes(statement) => write!(f, "if (h & 8) {statement}"),
            Statement::BreakIf(condition) => writeln!(f, "if ({condition}) break;"),
            Statement::MayReturn(term) => writeln!(f, "if (h % 29 == 3) return h + (u64){term};"),
            Statement::Loop(lp) => {
                let body: String = lp.body.iter().map(Statement::to_string).collect();
                match lp.tests_first {
                    true => writeln!(f, "while ({}) {{\n{body}}}", lp.condition),
                    false => writeln!(f, "do {{\n{body}}} while ({});", lp.condition),
                }
            }
            Statement::Walk {
                from,
                to,
                comparison,
                step,
            } => {
                let ((name, ty), field) = (ARRAYS[from.array], from.field);
                writeln!(
                    f,
                    "{{ {ty} *p = {name} + {}, *end = {name} + {to};\n\
                     for (; p {comparison} end; p += {step}) \
                     {{ h = h * 3 + p[0]{field}; p[1]{field} ^= h; }}\n\
                     h += p - {name}; }}",
                    from.index
                )
            }
        }
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "u64 h = a ^ b;")?;
        for (index, ty) in self.variables.iter().enumerate() {
            writeln!(f, "{ty} v{index} = 0;")?;
        }
        self.body
            .iter()
            .try_for_each(|statement| statement.fmt(f))?;
        writeln!(f, "return h;")
    }
}
