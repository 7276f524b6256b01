//! The attributes that LLVM gives common intrinsics, whatever their declarations say.

use bstr::ByteSlice;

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
        | (b"sadd" | b"uadd" | b"ssub" | b"usub" | b"smul" | b"umul", b"with" | b"sat")
        | (b"sshl" | b"ushl" | b"fptosi" | b"fptoui", b"sat")
        | (b"fabs" | b"copysign" | b"canonicalize" | b"fma" | b"fmuladd" | b"sqrt", _)
        | (b"minnum" | b"maxnum" | b"minimum" | b"maximum", _)
        | (b"floor" | b"ceil" | b"trunc" | b"rint" | b"nearbyint" | b"round" | b"roundeven", _)
        | (b"lround" | b"llround" | b"lrint" | b"llrint" | b"sin" | b"cos" | b"pow" | b"powi", _)
        | (b"exp" | b"exp2" | b"log" | b"log2" | b"log10" | b"ptrmask" | b"objectsize", _)
        | (b"is", b"fpclass")
        | (b"vector", b"reduce") => PURE,
        (b"smul" | b"umul", b"fix") if parts.next() == Some(b"sat") => PURE,
        // A product that does not fit is undefined behaviour.
        (b"smul" | b"umul", b"fix") | (b"expect" | b"donothing" | b"vscale", _) => {
            PURE - Facts::SPECULATABLE
        }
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

/// Whether `llvm.NAME` is lowered to an ordinary call before exceptions are prepared.
pub(super) fn becomes_a_call(name: &[u8]) -> bool {
    name.starts_with(b"objc.")
}

/// Whether a call of `llvm.NAME` with these arguments may access memory as volatile or ordered.
pub(super) fn may_be_volatile(tables: &Tables, name: &[u8], args: &[Value]) -> bool {
    let is = |prefix: &str| name.starts_with(prefix.as_bytes());
    let constant = |arg: Option<&Value>| arg.and_then(|arg| arg.as_const());
    let is_set = |flag| constant(flag) != Some(Const::FALSE);
    if is("memcpy.") || is("memmove.") || is("memset.") || is("experimental.memset.pattern") {
        // Before LLVM 7 an alignment came before the flag. The atomic forms end in a size instead.
        is_set(args.last()) && !name.contains_str(".element.unordered.atomic")
    } else if is("matrix.column.major.load") {
        is_set(args.get(2))
    } else if is("matrix.column.major.store") {
        is_set(args.get(3))
    } else if is("amdgcn.") && (name.contains_str(".buffer.") || is("amdgcn.image.")) {
        // The top bit of the cache policy.
        let policy = constant(args.last()).and_then(|policy| tables.const_as_u64(policy));
        policy.is_none_or(|policy| policy & (1 << 31) != 0)
    } else {
        is("bpf.getelementptr.and.")
    }
}
