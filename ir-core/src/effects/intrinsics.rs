//! The attributes that LLVM gives common intrinsics, whatever their declarations say.

use super::calls::Facts;
use crate::{Const, Tables, Value};

const PURE: Facts = Facts::NO_MEMORY
    .union(Facts::RETURNS)
    .union(Facts::SPECULATABLE);

/// What holds for `llvm.NAME`, whose declaration has the attributes `written`.
pub(super) fn facts(name: &[u8], written: Facts) -> Facts {
    let mut parts = name.split(|&byte| byte == b'.');
    let (family, member) = (
        parts.next().unwrap_or_default(),
        parts.next().unwrap_or_default(),
    );
    match (family, member) {
        (b"abs" | b"smax" | b"smin" | b"umax" | b"umin" | b"scmp" | b"ucmp", _)
        | (b"ctpop" | b"ctlz" | b"cttz" | b"bswap" | b"bitreverse" | b"fshl" | b"fshr", _)
        | (b"sadd" | b"uadd" | b"ssub" | b"usub" | b"smul" | b"umul", b"with" | b"sat" | b"fix")
        | (b"sshl" | b"ushl" | b"fptosi" | b"fptoui", b"sat")
        | (b"fabs" | b"copysign" | b"canonicalize" | b"fma" | b"fmuladd" | b"sqrt", _)
        | (b"minnum" | b"maxnum" | b"minimum" | b"maximum", _)
        | (b"floor" | b"ceil" | b"trunc" | b"rint" | b"nearbyint" | b"round" | b"roundeven", _)
        | (b"lround" | b"llround" | b"lrint" | b"llrint" | b"sin" | b"cos" | b"pow" | b"powi", _)
        | (b"exp" | b"exp2" | b"log" | b"log2" | b"log10" | b"ptrmask" | b"objectsize", _)
        | (b"is", b"fpclass")
        | (b"vector", b"reduce") => PURE,
        (b"expect" | b"donothing" | b"vscale", _) => PURE - Facts::SPECULATABLE,
        (b"is", b"constant") => (PURE - Facts::SPECULATABLE) | Facts::CONVERGENT,
        (b"masked", b"load" | b"gather" | b"expandload") => Facts::RETURNS | Facts::NO_WRITE,
        (b"masked", b"store" | b"scatter" | b"compressstore") | (b"memset", _) => {
            Facts::RETURNS | Facts::NO_READ
        }
        (b"memcpy" | b"memmove" | b"lifetime" | b"invariant" | b"assume" | b"sideeffect", _)
        | (
            b"prefetch" | b"stacksave" | b"stackrestore" | b"va_start" | b"va_end" | b"va_copy",
            _,
        ) => Facts::RETURNS,
        // A copy would need scopes, or frame slots, of its own.
        (b"experimental", b"noalias") | (b"localescape", _) => Facts::RETURNS | Facts::NO_DUPLICATE,
        (b"trap" | b"ubsantrap", _) => Facts::NO_UNWIND | Facts::NO_RETURN,
        (b"debugtrap", _) => Facts::NO_UNWIND,
        // Their results are tied to the thread, or to a point in a coroutine.
        (b"threadlocal", _) => written | Facts::PINNED,
        (b"coro", _) => written | Facts::PINNED | Facts::NO_DUPLICATE,
        // A declaration written by hand may leave out `convergent`, which LLVM then adds.
        (b"amdgcn" | b"r600" | b"nvvm" | b"spv" | b"dx" | b"genx", _)
        | (b"experimental", b"convergence")
            if !written.contains(Facts::SPECULATABLE) =>
        {
            written | Facts::CONVERGENT
        }
        _ if written.is_empty() => Facts::CONVERGENT,
        _ => written,
    }
}

/// Whether it is a `memcpy`, `memmove` or `memset` that may be volatile.
pub(super) fn is_volatile(tables: &Tables, name: &[u8], args: &[Value]) -> bool {
    let is_flag = |flag: &&Value| {
        flag.as_const()
            .is_none_or(|flag| tables.const_type(flag) == crate::Type::I1)
    };
    name.starts_with(b"llvm.mem")
        && args
            .get(3)
            .filter(is_flag)
            .is_some_and(|&flag| flag != Const::FALSE.into())
}
