//! Interned expressions, and the questions that their structure answers.

use std::collections::hash_map::Entry;

use smallvec::SmallVec;

use super::number::Number;
use super::{ScalarEvolution, Sign};
use crate::{Block, Loop, Value};

/// About how many expressions one loop needs.
const USUAL_NODES: usize = 56;

/// An expression of the [`ScalarEvolution`] that made it. Equal handles are equal expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Expr(u32);

/// What an expression does with its [`operands`](ScalarEvolution::operands).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// An integer.
    Constant,
    /// A value that stands for itself.
    Unknown(Value),
    /// The sum of two or more operands. A constant comes first, and at most one is a pointer.
    Add,
    /// The product of two or more operands. A constant comes first.
    Mul,
    /// The unsigned quotient of two operands.
    UDiv,
    /// The low bits of its operand.
    Truncate,
    /// Its operand with zeros before it.
    ZeroExtend,
    /// Its operand with copies of the sign before it.
    SignExtend,
    /// The address of its operand.
    PtrToInt,
    /// Its operand, or any value if that is poison.
    Freeze,
    /// The least or greatest of two or more operands.
    Extreme(Extreme),
    /// `{start,+,step}`. In one of higher order, the step is a recurrence of the same loop.
    Recurrence(Loop),
}

/// A minimum or maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Extreme {
    /// `smin`
    SignedMin,
    /// `smax`
    SignedMax,
    /// `umin`
    UnsignedMin,
    /// `umax`
    UnsignedMax,
}

impl Extreme {
    pub(super) fn new(sign: Sign, is_max: bool) -> Extreme {
        match (sign, is_max) {
            (Sign::Signed, false) => Extreme::SignedMin,
            (Sign::Signed, true) => Extreme::SignedMax,
            (Sign::Unsigned, false) => Extreme::UnsignedMin,
            (Sign::Unsigned, true) => Extreme::UnsignedMax,
        }
    }

    pub(super) fn sign(self) -> Sign {
        match self {
            Extreme::SignedMin | Extreme::SignedMax => Sign::Signed,
            Extreme::UnsignedMin | Extreme::UnsignedMax => Sign::Unsigned,
        }
    }

    pub(super) fn is_max(self) -> bool {
        matches!(self, Extreme::SignedMax | Extreme::UnsignedMax)
    }
}

pub(super) type Operands = SmallVec<[Expr; 4]>;

/// All that tells one expression from another, unless they are constants.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    form: Form,
    width: u32,
    operands: Operands,
    /// It is a quotient that leaves no remainder.
    is_exact: bool,
}

pub(super) struct Node {
    key: Key,
    /// A constant, as a signed number.
    number: Option<Number>,
    /// What a pointer is based on.
    base: Option<Value>,
    /// The last block, in dominance, that it needs: it has a value from there on. All that an
    /// expression needs dominates the place where it is used, so there is a last.
    anchor: Option<Block>,
    /// How many nodes it has as a tree.
    size: u32,
}

/// Reading expressions.
impl ScalarEvolution {
    /// What it does.
    pub fn form(&self, expr: Expr) -> Form {
        self.node(expr).key.form
    }

    /// What it is made from.
    pub fn operands(&self, expr: Expr) -> &[Expr] {
        &self.node(expr).key.operands
    }

    /// Its bits; for a pointer, the index width.
    pub fn width(&self, expr: Expr) -> u32 {
        self.node(expr).key.width
    }

    /// The value that a pointer is an offset from. An integer has none.
    pub fn base(&self, expr: Expr) -> Option<Value> {
        self.node(expr).base
    }

    /// The number, if it is a constant that fits when read as signed.
    pub fn as_i64(&self, expr: Expr) -> Option<i64> {
        self.number(expr)?.to_i64()
    }

    /// The start and the step, if it is a recurrence of `lp` whose step does not change there.
    pub fn as_affine(&self, expr: Expr, lp: Loop) -> Option<(Expr, Expr)> {
        let (start, step) = self.as_recurrence(expr, lp)?;
        (self.form(step) != Form::Recurrence(lp)).then_some((start, step))
    }

    /// Whether it has its value before `lp` is entered, and so keeps it throughout.
    pub fn is_invariant(&self, expr: Expr, lp: Loop) -> bool {
        let header = lp.header();
        (self.anchor(expr)).is_none_or(|anchor| anchor != header && anchor.dominates(header))
    }

    fn node(&self, expr: Expr) -> &Node {
        &self.nodes[expr.0 as usize]
    }

    pub(super) fn anchor(&self, expr: Expr) -> Option<Block> {
        self.node(expr).anchor
    }

    pub(super) fn size(&self, expr: Expr) -> u32 {
        self.node(expr).size
    }

    pub(super) fn operand(&self, expr: Expr, index: usize) -> Expr {
        self.operands(expr)[index]
    }

    pub(super) fn copy_operands(&self, expr: Expr) -> Operands {
        Operands::from_slice(self.operands(expr))
    }

    /// A constant as a signed number.
    pub(super) fn number(&self, expr: Expr) -> Option<&Number> {
        self.node(expr).number.as_ref()
    }

    pub(super) fn number_as(&self, expr: Expr, sign: Sign) -> Option<Number> {
        Some(self.number(expr)?.wrapped(self.width(expr), sign))
    }

    pub(super) fn is_zero(&self, expr: Expr) -> bool {
        self.number(expr).is_some_and(Number::is_zero)
    }

    pub(super) fn is_exact_quotient(&self, expr: Expr) -> bool {
        self.node(expr).key.is_exact
    }

    pub(super) fn as_recurrence(&self, expr: Expr, lp: Loop) -> Option<(Expr, Expr)> {
        (self.form(expr) == Form::Recurrence(lp))
            .then(|| (self.operand(expr, 0), self.operand(expr, 1)))
    }
}

/// Making expressions as they are given.
impl ScalarEvolution {
    /// `number`, sign-extended or truncated to `width` bits.
    ///
    /// # Panics
    ///
    /// If the width is zero.
    pub fn constant(&mut self, width: u32, number: i64) -> Expr {
        assert!(width > 0, "an integer has at least one bit");
        self.literal(width, &Number::Small(number.into()))
    }

    pub(super) fn literal(&mut self, width: u32, number: &Number) -> Expr {
        let number = number.wrapped(width, Sign::Signed);
        self.make_room();
        let entry = self.constants.entry((width, number));
        *entry.or_insert_with_key(|(_, number)| {
            self.nodes.push(Node {
                key: Key {
                    form: Form::Constant,
                    width,
                    operands: Operands::new(),
                    is_exact: false,
                },
                number: Some(number.clone()),
                base: None,
                anchor: None,
                size: 1,
            });
            Expr(self.nodes.len() as u32 - 1)
        })
    }

    /// Spares the tables their first few doublings.
    fn make_room(&mut self) {
        if self.nodes.capacity() == 0 {
            self.nodes.reserve(2 * USUAL_NODES);
            self.constants.reserve(USUAL_NODES / 2);
            self.operations.reserve(USUAL_NODES);
            self.exprs.reserve(USUAL_NODES / 2);
            self.computed_by.reserve(USUAL_NODES / 2);
        }
    }

    pub(super) fn intern(&mut self, form: Form, width: u32, operands: &[Expr]) -> Expr {
        self.intern_with(form, width, operands, false)
    }

    /// Interns an operation whose operands may come in any order.
    pub(super) fn intern_sorted(&mut self, form: Form, operands: &mut [Expr]) -> Expr {
        if let [only] = *operands {
            return only;
        }
        operands.sort_unstable_by_key(|&operand| (rank(self.form(operand)), operand.0));
        self.intern(form, self.width(operands[0]), operands)
    }

    pub(super) fn intern_with(
        &mut self,
        form: Form,
        width: u32,
        operands: &[Expr],
        is_exact: bool,
    ) -> Expr {
        self.make_room();
        let key = Key {
            form,
            width,
            operands: Operands::from_slice(operands),
            is_exact,
        };
        let vacant = match self.operations.entry(key) {
            Entry::Occupied(found) => return *found.get(),
            Entry::Vacant(vacant) => vacant,
        };
        let parts = || operands.iter().map(|part| &self.nodes[part.0 as usize]);
        let later = |a: Block, b: Block| if a == b || a.dominates(b) { b } else { a };
        let node = Node {
            key: vacant.key().clone(),
            number: None,
            base: match form {
                Form::Unknown(value) => value.ty().is_pointer().then_some(value),
                Form::PtrToInt => None,
                _ => parts().find_map(|part| part.base),
            },
            anchor: match form {
                Form::Unknown(value) => value.as_instruction().map(|found| found.block()),
                Form::Recurrence(lp) => Some(lp.header()),
                _ => parts().filter_map(|part| part.anchor).reduce(later),
            },
            size: parts().fold(1, |size, part| size.saturating_add(part.size)),
        };
        let expr = Expr(self.nodes.len() as u32);
        self.nodes.push(node);
        *vacant.insert(expr)
    }
}

/// The order of operands, which is the one that LLVM prints.
fn rank(form: Form) -> u8 {
    match form {
        Form::Constant => 0,
        Form::Truncate | Form::ZeroExtend | Form::SignExtend => 1,
        Form::Add | Form::Mul | Form::UDiv => 2,
        Form::Recurrence(_) | Form::Extreme(_) | Form::PtrToInt => 3,
        Form::Unknown(_) => 4,
        Form::Freeze => 5,
    }
}
