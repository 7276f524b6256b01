//! Scalar evolution: integers and pointers as closed expressions of loop iterations, and the
//! [`Expander`] that turns such expressions back into instructions.
//!
//! ```no_run
//! use passmill_api::prelude::*;
//! use passmill_api::scev::ScalarEvolution;
//!
//! fn note_counts(function: Function) {
//!     let mut evolution = ScalarEvolution::new();
//!     for lp in function.loops() {
//!         if let Some(count) = evolution.backedge_count(lp) {
//!             report::note(lp.header(), evolution.display(count));
//!         }
//!     }
//! }
//! ```
//!
//! # What an expression means
//!
//! Arithmetic wraps at the expression's width. The recurrence `{start,+,step}<loop>` is `start`
//! when the loop is entered, and grows by `step` on each backedge. A pointer is one base value
//! plus bytes, at the index width of its address space.
//!
//! [`ScalarEvolution::of`] promises this: **wherever the value is not poison, the expression is
//! not poison either, and equals it.** So an expression may always replace its value.
//!
//! That promise is one-sided, and it is all that flags are used for. `sext (add nsw a, b)` is
//! `sext a + sext b`, since it is poison where the two differ. But no flag is ever attached to the
//! expression `a + b`, which other instructions may compute without `nsw`. An expression is known
//! not to wrap only where ranges, loop guards or a trip count prove it. The other direction, using
//! an instruction for its expression, needs a proof of its own, which the expander makes.
//!
//! Like LLVM's, the analysis takes a value to be the same at each use. It leaves alone what has
//! the constant `undef` as an operand.
//!
//! A GEP stands for itself if it needs a size or an offset that is not
//! [stable](crate::Type::has_stable_size).
//!
//! # Budgets
//!
//! A value whose expression would be too deep or too large stands for itself, as
//! [`Form::Unknown`], and so does a phi with over 256 entries. A loop that is deeper than
//! [`MAX_LOOP_DEPTH`] has no count. So time is linear in the size of the function and in the
//! number of questions, also if values are forgotten between them.

mod algebra;
mod casts;
mod counts;
mod display;
mod exit_tests;
mod expander;
mod expr;
mod guards;
mod loops;
mod number;
mod phis;
mod poison;
mod ranges;
mod values;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use expander::Expander;
pub use expr::{Expr, Extreme, Form};

use crate::{Loop, Type, Value};

/// Loops of a greater [depth](Loop::depth) have no counts. Finding those takes a walk of a loop's
/// blocks, which for every loop of a deep nest would take quadratic time.
pub const MAX_LOOP_DEPTH: u32 = 32;
/// Phis, switches and blocks with more edges are not looked into, since many loops may ask about one.
const MAX_EDGES: usize = 256;
/// Tables with more room are not kept for the next values, since clearing them takes too long.
const MAX_KEPT_CAPACITY: usize = 1 << 10;

/// The expressions of one function's values, worked out on demand and remembered.
///
/// It stays right while instructions are only added. After any other edit, make a new one, or
/// call [`forget_values`](Self::forget_values) if that is enough.
#[derive(Default)]
pub struct ScalarEvolution {
    nodes: Vec<expr::Node>,
    constants: FxHashMap<(u32, number::Number), Expr>,
    operations: FxHashMap<expr::Key, Expr>,
    exprs: FxHashMap<Value, Option<Expr>>,
    /// The expressions of values that are extended to a width.
    extended: FxHashMap<(Value, Sign, u32), Expr>,
    /// The instructions that are known to compute an expression, unless they are poison.
    computed_by: FxHashMap<Expr, SmallVec<[Value; 2]>>,
    unknown_bits: FxHashMap<Value, ranges::KnownBits>,
    shapes: FxHashMap<Loop, Rc<loops::Shape>>,
    widths: FxHashMap<Type, Option<u32>>,
    /// The offsets of the fields of structs, if they are stable.
    field_offsets: FxHashMap<Type, Option<Vec<u64>>>,
    guards: FxHashMap<Loop, Rc<[guards::Guard]>>,
    counts: FxHashMap<Loop, Rc<counts::Counts>>,
    /// How deeply questions are nested right now.
    depth: u32,
}

impl ScalarEvolution {
    /// An analysis that knows nothing yet. It costs nothing to make.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets all but the blocks of loops and their effects. Call it after an edit that changes
    /// no edge and adds no effect. Expressions from before must not be used again.
    pub fn forget_values(&mut self) {
        fn clear<K, V>(table: &mut FxHashMap<K, V>) {
            match table.capacity() <= MAX_KEPT_CAPACITY {
                true => table.clear(),
                false => *table = FxHashMap::default(),
            }
        }
        let Self {
            nodes,
            constants,
            operations,
            exprs,
            extended,
            computed_by,
            unknown_bits,
            shapes: _,
            widths: _,
            field_offsets: _,
            guards,
            counts,
            depth: _,
        } = self;
        nodes.clear();
        clear(constants);
        clear(operations);
        clear(exprs);
        clear(extended);
        clear(computed_by);
        clear(unknown_bits);
        clear(guards);
        clear(counts);
    }
}

/// How bits are read as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Sign {
    Signed,
    Unsigned,
}
