//! Numbers for instructions and constant expressions.

use abi_stable::StableAbi;

/// What an instruction does. Each is listed with its operands in order.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(pub u32);
super::choices!(Opcode {
    /// `ret`: `value?`
    RET = 1,
    /// `br`: `target` or `condition, then, else`
    BR = 2,
    /// `switch`: `value, default, (case, target)...`
    SWITCH = 3,
    /// `indirectbr`: `address, target...`
    INDIRECT_BR = 4,
    /// `invoke`: `argument..., bundle operand..., normal, unwind, callee`
    INVOKE = 5,
    /// `resume`: `exception`
    RESUME = 6,
    /// `unreachable`
    UNREACHABLE = 7,
    /// `cleanupret`: `pad, unwind?`
    CLEANUP_RET = 8,
    /// `catchret`: `pad, target`
    CATCH_RET = 9,
    /// `catchswitch`: `parent, unwind?, handler...`
    CATCH_SWITCH = 10,
    /// `callbr`: `argument..., bundle operand..., default, indirect..., callee`
    CALL_BR = 11,
    /// `fneg`: `value`
    FNEG = 12,
    /// `add`: `left, right`
    ADD = 13,
    /// `fadd`: `left, right`
    FADD = 14,
    /// `sub`: `left, right`
    SUB = 15,
    /// `fsub`: `left, right`
    FSUB = 16,
    /// `mul`: `left, right`
    MUL = 17,
    /// `fmul`: `left, right`
    FMUL = 18,
    /// `udiv`: `left, right`
    UDIV = 19,
    /// `sdiv`: `left, right`
    SDIV = 20,
    /// `fdiv`: `left, right`
    FDIV = 21,
    /// `urem`: `left, right`
    UREM = 22,
    /// `srem`: `left, right`
    SREM = 23,
    /// `frem`: `left, right`
    FREM = 24,
    /// `shl`: `left, right`
    SHL = 25,
    /// `lshr`: `left, right`
    LSHR = 26,
    /// `ashr`: `left, right`
    ASHR = 27,
    /// `and`: `left, right`
    AND = 28,
    /// `or`: `left, right`
    OR = 29,
    /// `xor`: `left, right`
    XOR = 30,
    /// `alloca`: `count`
    ALLOCA = 31,
    /// `load`: `pointer`
    LOAD = 32,
    /// `store`: `value, pointer`
    STORE = 33,
    /// `getelementptr`: `pointer, index...`
    GEP = 34,
    /// `fence`
    FENCE = 35,
    /// `cmpxchg`: `pointer, expected, new`
    CMPXCHG = 36,
    /// `atomicrmw`: `pointer, value`
    ATOMIC_RMW = 37,
    /// `trunc`: `value`
    TRUNC = 38,
    /// `zext`: `value`
    ZEXT = 39,
    /// `sext`: `value`
    SEXT = 40,
    /// `fptoui`: `value`
    FP_TO_UI = 41,
    /// `fptosi`: `value`
    FP_TO_SI = 42,
    /// `uitofp`: `value`
    UI_TO_FP = 43,
    /// `sitofp`: `value`
    SI_TO_FP = 44,
    /// `fptrunc`: `value`
    FP_TRUNC = 45,
    /// `fpext`: `value`
    FP_EXT = 46,
    /// `ptrtoint`: `value`
    PTR_TO_INT = 47,
    /// `ptrtoaddr`: `value`
    PTR_TO_ADDR = 48,
    /// `inttoptr`: `value`
    INT_TO_PTR = 49,
    /// `bitcast`: `value`
    BITCAST = 50,
    /// `addrspacecast`: `value`
    ADDR_SPACE_CAST = 51,
    /// `cleanuppad`: `argument..., parent`
    CLEANUP_PAD = 52,
    /// `catchpad`: `argument..., parent`
    CATCH_PAD = 53,
    /// `icmp`: `left, right`
    ICMP = 54,
    /// `fcmp`: `left, right`
    FCMP = 55,
    /// `phi`: `(value, block)...`
    PHI = 56,
    /// `call`: `argument..., bundle operand..., callee`
    CALL = 57,
    /// `select`: `condition, then, else`
    SELECT = 58,
    /// `va_arg`: `list`
    VA_ARG = 59,
    /// `extractelement`: `vector, index`
    EXTRACT_ELEMENT = 60,
    /// `insertelement`: `vector, element, index`
    INSERT_ELEMENT = 61,
    /// `shufflevector`: `first, second, mask`
    SHUFFLE_VECTOR = 62,
    /// `extractvalue`: `aggregate`
    EXTRACT_VALUE = 63,
    /// `insertvalue`: `aggregate, element`
    INSERT_VALUE = 64,
    /// `landingpad`: `clause...`
    LANDING_PAD = 65,
    /// `freeze`: `value`
    FREEZE = 66,
    /// A debug record such as `#dbg_value`, which `RECORD_NAME` tells. Its operands are the
    /// metadata values that the matching `llvm.dbg.*` call would have as arguments.
    DEBUG_RECORD = 67,
});

/// The condition of a comparison. Zero is none.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Predicate(pub u32);
super::choices!(Predicate {
    /// `icmp eq`
    EQ = 1,
    /// `icmp ne`
    NE = 2,
    /// `icmp ugt`
    UGT = 3,
    /// `icmp uge`
    UGE = 4,
    /// `icmp ult`
    ULT = 5,
    /// `icmp ule`
    ULE = 6,
    /// `icmp sgt`
    SGT = 7,
    /// `icmp sge`
    SGE = 8,
    /// `icmp slt`
    SLT = 9,
    /// `icmp sle`
    SLE = 10,
    /// `fcmp false`
    FLOAT_FALSE = 32,
    /// `fcmp oeq`
    FLOAT_OEQ = 33,
    /// `fcmp ogt`
    FLOAT_OGT = 34,
    /// `fcmp oge`
    FLOAT_OGE = 35,
    /// `fcmp olt`
    FLOAT_OLT = 36,
    /// `fcmp ole`
    FLOAT_OLE = 37,
    /// `fcmp one`
    FLOAT_ONE = 38,
    /// `fcmp ord`
    FLOAT_ORD = 39,
    /// `fcmp uno`
    FLOAT_UNO = 40,
    /// `fcmp ueq`
    FLOAT_UEQ = 41,
    /// `fcmp ugt`
    FLOAT_UGT = 42,
    /// `fcmp uge`
    FLOAT_UGE = 43,
    /// `fcmp ult`
    FLOAT_ULT = 44,
    /// `fcmp ule`
    FLOAT_ULE = 45,
    /// `fcmp une`
    FLOAT_UNE = 46,
    /// `fcmp true`
    FLOAT_TRUE = 47,
});

/// The keywords that an instruction or constant expression has or lacks.
///
/// A flag that only gives the optimiser licence is dropped when the module's LLVM lacks it.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flags(pub u64);
super::bits!(Flags {
    /// `nuw`
    NUW = 1 << 0,
    /// `nsw`
    NSW = 1 << 1,
    /// `exact`
    EXACT = 1 << 2,
    /// `disjoint`
    DISJOINT = 1 << 3,
    /// `nneg`
    NNEG = 1 << 4,
    /// `samesign`
    SAME_SIGN = 1 << 5,
    /// `inbounds`
    INBOUNDS = 1 << 6,
    /// `nusw` without `inbounds`, which implies it.
    NUSW = 1 << 7,
    /// `reassoc`
    REASSOC = 1 << 8,
    /// `nnan`
    NNAN = 1 << 9,
    /// `ninf`
    NINF = 1 << 10,
    /// `nsz`
    NSZ = 1 << 11,
    /// `arcp`
    ARCP = 1 << 12,
    /// `contract`
    CONTRACT = 1 << 13,
    /// `afn`
    AFN = 1 << 14,
    /// `volatile`
    VOLATILE = 1 << 15,
    /// `cmpxchg weak`
    WEAK = 1 << 16,
    /// `alloca inalloca`
    INALLOCA = 1 << 17,
    /// `alloca swifterror`
    SWIFT_ERROR = 1 << 18,
    /// `landingpad cleanup`
    CLEANUP = 1 << 19,
    /// The second operand of this `catchswitch` is where it unwinds to.
    UNWINDS_TO_BLOCK = 1 << 20,
    /// `tail call`
    TAIL = 1 << 21,
    /// `musttail call`
    MUST_TAIL = 1 << 22,
    /// `notail call`
    NO_TAIL = 1 << 23,
    /// `atomicrmw elementwise`
    ELEMENTWISE = 1 << 24,
});

/// What the host promises about an instruction. A missing bit is always the cautious answer.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Guarantees(pub u64);
super::bits!(Guarantees {
    /// It reads no memory.
    NO_READ = 1 << 0,
    /// It writes no memory, and is neither volatile nor ordered.
    NO_WRITE = 1 << 1,
    /// It has no undefined behaviour, whatever its operands hold at run time.
    NO_TRAP = 1 << 2,
    /// It neither unwinds nor runs for ever: control reaches what follows it.
    CONTINUES = 1 << 3,
    /// It may also run where it did not, wherever its operands are available.
    SPECULATABLE = 1 << 4,
    /// It is not convergent: it may be made to depend on a further condition.
    NOT_CONVERGENT = 1 << 5,
    /// It may be copied, with a phi merging the copies' results.
    DUPLICABLE = 1 << 6,
    /// It may be erased when nothing uses its result.
    REMOVABLE = 1 << 7,
    /// It has nothing that [`Assumptions::POISON`] would drop.
    NO_POISON_ASSUMPTIONS = 1 << 8,
});

/// What a function or a call does not do to memory. A missing bit is always the cautious answer.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct MemoryGuarantees(pub u64);
super::bits!(MemoryGuarantees {
    /// It reads nothing through its pointer arguments.
    NO_ARGUMENT_READ = 1 << 0,
    /// It writes nothing through its pointer arguments.
    NO_ARGUMENT_WRITE = 1 << 1,
    /// It reads nothing that the module cannot name.
    NO_INACCESSIBLE_READ = 1 << 2,
    /// It writes nothing that the module cannot name.
    NO_INACCESSIBLE_WRITE = 1 << 3,
    /// It reads no other memory.
    NO_OTHER_READ = 1 << 4,
    /// It writes no other memory.
    NO_OTHER_WRITE = 1 << 5,
    /// Nothing of the one argument that was asked about outlives the call.
    NO_CAPTURE = 1 << 6,
});

/// Flags, attributes and metadata by which the IR assumes something, and which can be dropped.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Assumptions(pub u32);
super::bits!(Assumptions {
    /// Those that make the result poison when they are false, such as `nsw` and `!range`.
    POISON = 1 << 0,
    /// Those that make behaviour undefined when they are false, such as `!noundef`.
    UNDEFINED_BEHAVIOUR = 1 << 1,
    /// Those by which a call or a function promises to have few effects or none, such as
    /// `memory(read)`, `nosync`, `willreturn` and a parameter's `nocapture`. When the pass ends, a
    /// function's calls and callers lose them too, and `nounwind` if a new call in it may throw.
    EFFECTS = 1 << 2,
});

/// How two regions of memory lie. A number that a plugin does not know means `POSSIBLE` to it.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Overlap(pub u32);
super::choices!(Overlap {
    /// They may share bytes.
    POSSIBLE = 0,
    /// A write of one does not change the other.
    DISJOINT = 1,
    /// They start at the same address, and have the same size.
    EXACT = 2,
});
