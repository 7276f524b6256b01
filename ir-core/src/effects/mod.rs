//! What is certain of an instruction, and what it merely assumes.
//!
//! Every answer is a positive guarantee, so whatever is not understood gets the cautious one.

mod accesses;
mod assumptions;
mod calls;
mod intrinsics;
mod pointers;
mod promises;
mod spellings;

pub use accesses::{
    Extent, LaneLayout, MemoryAccess, MemoryAccesses, may_instrument, may_instrument_function,
    memory_accesses,
};
pub(crate) use assumptions::is_poison_metadata;
pub use assumptions::{drop_poison, drop_undefined_behaviour, may_generate_poison};
pub(crate) use calls::is_coroutine;
pub use calls::{callee_behind_casts, may_unwind, needs_funclet_bundle};
pub use pointers::{
    ArgumentUse, memory_of_call, memory_of_function, use_of_argument, use_of_parameter,
};
pub use promises::{promises_little_memory, without_effects, without_no_unwind};
pub use spellings::{AttrName, Attrs};

use crate::{AtomicOrdering, Body, Const, ConstKind, Flags, Inst, Opcode, Tables, Type, Value};
use crate::{any_binary, any_cast};

bitflags::bitflags! {
    /// What is certain of an instruction.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Guarantees: u32 {
        /// It reads no memory.
        const NO_READ = 1;
        /// It writes no memory, and is neither volatile nor ordered.
        const NO_WRITE = 1 << 1;
        /// It has no undefined behaviour, whatever its operands hold at run time.
        const NO_TRAP = 1 << 2;
        /// It neither unwinds, returns nor runs for ever: control reaches what follows it.
        const CONTINUES = 1 << 3;
        /// It may also run where it did not, wherever its operands are available.
        const SPECULATABLE = 1 << 4;
        /// It is not convergent: it may be made to depend on a further condition.
        const NOT_CONVERGENT = 1 << 5;
        /// It may be copied, with a phi merging the copies' results.
        const DUPLICABLE = 1 << 6;
        /// It may be erased when nothing uses its result.
        const REMOVABLE = 1 << 7;
    }
}

impl Guarantees {
    const NO_MEMORY: Self = Self::NO_READ.union(Self::NO_WRITE);
    const UNCONSTRAINED: Self = Self::NOT_CONVERGENT.union(Self::DUPLICABLE);
    const ORDINARY: Self = Self::CONTINUES.union(Self::UNCONSTRAINED);
    /// Debug markers do nothing, but their place is what they are for.
    const MARKER: Self = Self::NO_MEMORY.union(Self::NO_TRAP).union(Self::ORDINARY);
    /// What is lost by an instruction that can have undefined behaviour.
    const SAFE: Self = Self::NO_TRAP.union(Self::SPECULATABLE);
}

/// What is certain of `inst`, which need not be placed or valid.
pub fn guarantees(tables: &Tables, body: &Body, inst: Inst) -> Guarantees {
    let mut found = by_opcode(tables, body, inst);
    if found.intersects(Guarantees::SAFE) {
        let mut constants = body
            .operands(inst)
            .iter()
            .filter_map(|operand| operand.as_const());
        if constants.any(|constant| constant_may_trap(tables, constant))
            || assumptions::has_undefined_metadata(tables, body, inst)
        {
            found -= Guarantees::SAFE;
        }
    }
    // No phi can merge tokens, and none may be made where it is not certain to be wanted.
    if body.inst(inst).ty == Type::TOKEN {
        found -= Guarantees::DUPLICABLE | Guarantees::SPECULATABLE;
    }
    found
}

fn by_opcode(tables: &Tables, body: &Body, inst: Inst) -> Guarantees {
    use Guarantees as G;
    use Opcode::*;
    let data = body.inst(inst);
    let is_plain = matches!(data.ordering, None | Some(AtomicOrdering::Unordered));
    match data.opcode {
        Call | Invoke | CallBr => calls::guarantees(tables, body, inst),
        UDiv | URem | SDiv | SRem
            if !is_safe_division(tables, data.opcode, body.operands(inst)) =>
        {
            G::all() - G::SAFE
        }
        any_binary!() | any_cast!() => G::all(),
        FNeg | GetElementPtr | ICmp | FCmp | Select | Freeze | ExtractElement | InsertElement
        | ShuffleVector | ExtractValue | InsertValue => G::all(),
        Phi => G::all() - G::SPECULATABLE,
        // Outside the entry block, a copy would grow the stack each time that it runs.
        Alloca => G::all() - G::SAFE - G::DUPLICABLE,
        // A volatile access may reach a device that never lets the program go on.
        Load | Store | CmpXchg | AtomicRmw if data.flags.contains(Flags::VOLATILE) => {
            G::UNCONSTRAINED
        }
        Load if is_plain => G::ORDINARY | G::NO_WRITE | G::REMOVABLE,
        Store if is_plain => G::ORDINARY | G::NO_READ,
        Load | Store | CmpXchg | AtomicRmw | VaArg => G::ORDINARY,
        Fence => G::ORDINARY | G::NO_TRAP,
        Br if body.operands(inst).len() == 1 => G::MARKER,
        // To branch on poison is undefined.
        Br | Switch => G::NO_MEMORY | G::ORDINARY,
        IndirectBr => G::NO_MEMORY | G::CONTINUES | G::NOT_CONVERGENT,
        Ret | Unreachable | Resume => G::NO_MEMORY | G::UNCONSTRAINED,
        LandingPad => G::MARKER - G::DUPLICABLE,
        CatchSwitch | CatchPad | CleanupPad | CatchRet | CleanupRet => G::NOT_CONVERGENT,
        DbgValue | DbgDeclare | DbgDeclareValue | DbgAssign | DbgLabel => G::MARKER,
        LocalMetadata | ArgList => G::empty(),
    }
}

/// Whether no lane divides by zero, or the least integer by -1.
fn is_safe_division(tables: &Tables, opcode: Opcode, operands: &[Value]) -> bool {
    let Some(divisor) = operands.get(1).and_then(|divisor| divisor.as_const()) else {
        return false;
    };
    let is_signed = matches!(opcode, Opcode::SDiv | Opcode::SRem);
    let is_safe = |&lane: &Const| {
        matches!(
            tables.const_kind(lane),
            ConstKind::Int(_) | ConstKind::WideInt(_)
        ) && match tables.const_as_i64(lane) {
            Some(0) => false,
            Some(-1) => !is_signed,
            _ => true,
        }
    };
    match tables.const_kind(divisor) {
        lanes @ (ConstKind::Aggregate(_) | ConstKind::Splat(_)) => {
            lanes.operands().iter().all(is_safe)
        }
        _ => is_safe(&divisor),
    }
}

/// Up to LLVM 14, a constant expression can divide. A very large one is assumed to.
fn constant_may_trap(tables: &Tables, constant: Const) -> bool {
    const MOST_EXPRESSIONS: usize = 256;
    if tables.const_kind(constant).operands().is_empty() {
        return false;
    }
    let mut pending = smallvec::SmallVec::<[Const; 8]>::from_slice(&[constant]);
    for _ in 0..MOST_EXPRESSIONS {
        let Some(constant) = pending.pop() else {
            return false;
        };
        let kind = tables.const_kind(constant);
        if matches!(kind, ConstKind::Expr(expr) if matches!(expr.opcode, Opcode::UDiv | Opcode::URem | Opcode::SDiv | Opcode::SRem))
        {
            return true;
        }
        pending.extend(
            kind.operands()
                .iter()
                .copied()
                .filter(|&operand| !tables.const_kind(operand).operands().is_empty()),
        );
    }
    true
}
