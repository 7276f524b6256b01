//! A function as a list of operations on numbered registers.

use std::sync::Arc;

use passmill_ir::fold::{FloatMode, Operation};
use passmill_ir::{Block, Const, Flags, Inst, RmwOp, Symbol};

use super::shape::Stride;
use super::{Label, Leaf, Promise, Shape, Signature};
use crate::stop::Stop;
use crate::value::Scalar;

#[derive(Default)]
pub(crate) struct Code {
    pub(crate) function: Option<Symbol>,
    pub(crate) entry: Option<Block>,
    pub(crate) ops: Vec<Op>,
    pub(crate) pool: Vec<Pooled>,
    /// The parameters come first.
    pub(crate) registers: u32,
    /// Where in `ops` each block begins.
    pub(crate) starts: Vec<u32>,
    pub(crate) float_mode: FloatMode,
}

/// A scalar constant.
pub(crate) enum Pooled {
    Ready(Scalar),
    /// It depends on the run, as an address does.
    Late(Const),
}

/// Consecutive registers or constants, which hold the scalars of one value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Operand {
    pub(crate) first: u32,
    pub(crate) len: u16,
    pub(crate) is_pooled: bool,
}

impl Operand {
    /// One of its scalars. A value that has only one gives it for every lane.
    #[inline]
    pub(crate) fn lane(self, lane: u16) -> Self {
        Self {
            first: self.first + if self.len == 1 { 0 } else { u32::from(lane) },
            len: 1,
            ..self
        }
    }
}

pub(crate) struct Op {
    pub(crate) kind: Kind,
    pub(crate) result: Operand,
    pub(crate) inst: Inst,
}

pub(crate) enum Kind {
    /// Lane by lane. A second operand that is not needed is empty.
    Compute(Operation, [Operand; 2]),
    /// The same on the limbs of integers of over 128 bits.
    ComputeWide(Operation, [Operand; 2]),
    /// Each scalar of the result is one of these.
    Gather(Box<[Operand]>),
    /// A `bitcast` between lanes of these widths.
    Regroup(Operand, u32, u32),
    /// The condition, and the values for true and for false.
    Select([Operand; 3], Arc<Shape>),
    /// The vector and the index.
    Extract([Operand; 2]),
    /// The vector, the new lane and the index.
    Insert([Operand; 3]),
    Freeze(Operand, Arc<Shape>),
    /// Applies a promise to the result, which is there already.
    Keep(Box<Promise>, Arc<Shape>),
    Address {
        base: Operand,
        /// Each with its index and that one's width.
        steps: Box<[(Stride, Operand, u32)]>,
        flags: Flags,
        width: u32,
    },
    Alloca {
        size: u32,
        count: Operand,
        align: u32,
        /// It is dead until `llvm.lifetime.start`.
        has_lifetime: bool,
    },
    Load(Transfer, Option<Box<Promise>>),
    Store(Transfer, Operand),
    Update(Transfer, Update),
    Call(Box<Call>),
    /// Its result is the exception.
    LandingPad {
        /// The types that it catches. A filter is `None`, and catches all if it is empty.
        clauses: Box<[Option<Const>]>,
        is_cleanup: bool,
    },
    Jump(Edge),
    /// A `switch` or a conditional `br`. The cases are sorted.
    Branch {
        value: Operand,
        cases: Box<[(u128, Edge)]>,
        default: Edge,
    },
    /// An `indirectbr`, with the address of each destination.
    Computed(Operand, Box<[(Const, Edge)]>),
    Return(Operand),
    Resume(Operand),
    Stop(Stop),
}

/// What a load or a store accesses.
pub(crate) struct Transfer {
    pub(crate) pointer: Operand,
    pub(crate) shape: Arc<Shape>,
    pub(crate) size: u32,
    pub(crate) align: u64,
    pub(crate) label: Label,
    pub(crate) is_volatile: bool,
}

pub(crate) enum Update {
    Combine(RmwOp, Operand, Leaf),
    /// The expected value and the new one.
    Exchange([Operand; 2], Leaf),
}

/// The way to a block, with the values for its phis.
pub(crate) struct Edge {
    pub(crate) block: Block,
    /// Each phi's registers, and its value.
    pub(crate) moves: Arc<[(Operand, Operand)]>,
}

pub(crate) struct Call {
    pub(crate) target: Target,
    pub(crate) arguments: Box<[Operand]>,
    pub(crate) signature: Arc<Signature>,
    pub(crate) promise: Option<Box<Promise>>,
    pub(crate) flags: Flags,
    pub(crate) label: Label,
    /// The offset, size and label of each field that it copies.
    pub(crate) fields: Box<[(u64, u64, Label)]>,
    /// Where an `invoke` returns to, and where it unwinds to.
    pub(crate) edges: Option<[Edge; 2]>,
}

pub(crate) enum Target {
    Direct(Symbol),
    Indirect(Operand),
    /// Inline assembly, by its text.
    Assembly(Box<[u8]>),
}
