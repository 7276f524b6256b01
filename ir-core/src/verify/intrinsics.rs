//! What calls need to know of their callees.

use super::debug_info::subprogram_of;
use crate::Reading;
use crate::schema::Versions;
use crate::schema::intrinsics::Intrinsic;
use crate::{Opcode, Symbol, Tables, Type};

#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub(super) intrinsic: Option<IntrinsicFacts>,
    /// Inlining it needs a debug location on the call.
    pub(super) needs_location: bool,
}

impl Callee {
    pub(super) fn of(tables: &Tables, symbol: Symbol) -> Self {
        let (data, name) = (tables.symbol(symbol), tables.symbol_name_bytes(symbol));
        let has_debug_info =
            subprogram_of(tables, symbol).is_some() && !tables.is_declaration(symbol);
        Self {
            intrinsic: (name.starts_with(b"llvm.") && data.function().is_some())
                .then(|| IntrinsicFacts::of(tables, name, data.value_type)),
            needs_location: has_debug_info && !crate::analysis::is_interposable(tables, data),
        }
    }

    /// The debug record of which a call of it is the other spelling.
    #[inline]
    pub(super) fn debug_record(&self) -> Option<Opcode> {
        match self.intrinsic?.rule {
            Rule::Debug(opcode) => Some(opcode),
            _ => None,
        }
    }
}

/// What is known of a function whose name starts with `llvm.`.
#[derive(Clone, Copy)]
pub(super) struct IntrinsicFacts {
    /// Its form, if the module's LLVM may know it.
    pub(super) row: Option<&'static Intrinsic>,
    pub(super) rule: Rule,
    /// Whether it has a signature that no LLVM has, under a name that the module's LLVM knows.
    pub(super) is_mistyped: bool,
    /// A bit for each argument that must be a literal.
    pub(super) immediates: u16,
    /// The LLVMs in which it is what it names. To others it may be a plain function, which would
    /// fail to link.
    pub(super) versions: Versions,
}

impl IntrinsicFacts {
    pub(super) fn of(tables: &Tables, name: &[u8], function_type: Type) -> Self {
        let versions = tables.dialect.readers();
        let Reading {
            row,
            readers,
            knowers,
        } = tables.intrinsic_reading(name, function_type);
        let is_described = !Versions::LATER.covers(versions);
        let is_mistyped = row.is_none() && is_described && !readers.meets(versions);
        // With a signature that no LLVM has, it is at best a plain function or a later LLVM's.
        let knowers_or_readers = match row {
            Some(_) => knowers,
            None if is_described && !is_mistyped => readers,
            None => Versions::ALL,
        };
        let row = row.filter(|_| knowers.meets(versions));
        let params = row.iter().flat_map(|row| row.params).enumerate();
        let immediates = params.filter(|(_, slot)| slot.immediate.covers(versions & knowers));
        Self {
            row,
            rule: Rule::debug(name)
                .or(row.map(Rule::of))
                .unwrap_or(Rule::None),
            is_mistyped,
            versions: knowers_or_readers,
            immediates: immediates.map(|(position, _)| 1 << position).sum(),
        }
    }
}

/// What LLVM asks of a call beyond its row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    None,
    Debug(Opcode),
    ByteSwap,
    FixedPoint {
        is_signed: bool,
    },
    ThreeWayComparison,
    /// The result has as many lanes as the first argument.
    Conversion,
    FloatClass,
    RoundedTruncation,
    Constrained,
    /// The argument at this position is an alignment.
    Aligned(u8),
    ElementAtomic,
    Prefetch,
    Lifetime,
    ThreadLocal,
    Subvector,
    Splice,
    StepVector,
    LaneMask,
    MatrixProduct,
    /// The last two arguments are the shape of the matrix that is stored, or else of the result.
    Matrix,
    ScopeDeclaration,
    Collected,
    Guard,
    Deoptimize,
    LocalEscape,
    PreallocatedArgument,
}

impl Rule {
    fn debug(name: &[u8]) -> Option<Self> {
        Some(Self::Debug(match name.strip_prefix(b"llvm.dbg.")? {
            b"value" => Opcode::DbgValue,
            b"declare" | b"addr" => Opcode::DbgDeclare,
            b"assign" => Opcode::DbgAssign,
            b"label" => Opcode::DbgLabel,
            _ => return None,
        }))
    }

    fn of(row: &'static Intrinsic) -> Self {
        match (row.newest().name, row.params.len()) {
            ("bswap", _) => Self::ByteSwap,
            ("smul.fix" | "smul.fix.sat" | "sdiv.fix" | "sdiv.fix.sat", _) => {
                Self::FixedPoint { is_signed: true }
            }
            ("umul.fix" | "umul.fix.sat" | "udiv.fix" | "udiv.fix.sat", _) => {
                Self::FixedPoint { is_signed: false }
            }
            ("scmp" | "ucmp", _) => Self::ThreeWayComparison,
            ("lrint" | "llrint" | "lround" | "llround", _)
            | ("vp.trunc" | "vp.zext" | "vp.sext" | "vp.fptrunc" | "vp.fpext", _)
            | ("vp.fptoui" | "vp.fptosi" | "vp.uitofp" | "vp.sitofp", _)
            | ("vp.ptrtoint" | "vp.inttoptr", _) => Self::Conversion,
            ("is.fpclass", _) => Self::FloatClass,
            ("fptrunc.round", _) => Self::RoundedTruncation,
            ("masked.load", 4) => Self::Aligned(1),
            ("masked.store", 4) => Self::Aligned(2),
            ("prefetch", _) => Self::Prefetch,
            ("lifetime.start" | "lifetime.end", 1) => Self::Lifetime,
            ("threadlocal.address", _) => Self::ThreadLocal,
            ("vector.insert" | "vector.extract", _) => Self::Subvector,
            ("vector.splice", _) => Self::Splice,
            ("stepvector", _) => Self::StepVector,
            ("get.active.lane.mask", _) => Self::LaneMask,
            ("matrix.multiply", _) => Self::MatrixProduct,
            ("matrix.transpose" | "matrix.column.major.load" | "matrix.column.major.store", _) => {
                Self::Matrix
            }
            ("experimental.noalias.scope.decl", _) => Self::ScopeDeclaration,
            ("gcroot" | "gcread" | "gcwrite" | "experimental.gc.statepoint", _) => Self::Collected,
            ("experimental.guard", _) => Self::Guard,
            ("experimental.deoptimize", _) => Self::Deoptimize,
            ("localescape", _) => Self::LocalEscape,
            ("call.preallocated.arg", _) => Self::PreallocatedArgument,
            (name, _) if name.ends_with(".element.unordered.atomic") => Self::ElementAtomic,
            (name, _) if name.starts_with("experimental.constrained.") => Self::Constrained,
            _ => Self::None,
        }
    }
}
