//! The attributes that LLVM gives intrinsics, whatever their declarations say.

use bstr::ByteSlice;

use super::calls::Facts;
use crate::schema::intrinsics::{self, Intrinsic};
use crate::schema::{Access, Effects};
use crate::{Const, Tables, Value};

/// What holds for a call of the intrinsic `name`, whose declaration has the attributes `written`,
/// and whether the call may access memory as volatile or ordered.
pub(super) fn facts(tables: &Tables, name: &[u8], args: &[Value], written: Facts) -> (Facts, bool) {
    // Forms that differ only in their types have the same effects, so the count is enough.
    let row = intrinsics::named(name).find(|row| {
        row.params.len() == args.len() || (row.is_variadic && row.params.len() < args.len())
    });
    let Some(row) = row else {
        return (
            facts_of_unknown(name, written),
            is_volatile_for_target(tables, name, args),
        );
    };
    let mut pairs = row.params.iter().zip(args);
    let is_volatile = pairs.any(|(slot, &arg)| slot.is_volatile_flag && arg != Const::FALSE.into());
    (facts_of_row(row), is_volatile)
}

fn facts_of_unknown(name: &[u8], written: Facts) -> Facts {
    match name.split(|&byte| byte == b'.').nth(1) {
        // A declaration written by hand may leave out `convergent`, which LLVM then adds.
        Some(b"amdgcn" | b"r600" | b"nvvm" | b"spv" | b"dx" | b"genx")
            if !written.contains(Facts::SPECULATABLE) =>
        {
            written | Facts::CONVERGENT
        }
        _ if written.is_empty() => Facts::CONVERGENT,
        _ => written,
    }
}

fn facts_of_row(row: &Intrinsic) -> Facts {
    const EQUIVALENTS: [(Effects, Facts); 7] = [
        (Effects::NO_UNWIND, Facts::NO_UNWIND),
        (Effects::WILL_RETURN, Facts::WILL_RETURN),
        (Effects::SPECULATABLE, Facts::SPECULATABLE),
        (Effects::CONVERGENT, Facts::CONVERGENT),
        (Effects::NO_DUPLICATE, Facts::NO_DUPLICATE),
        (Effects::NO_RETURN, Facts::NO_RETURN),
        (Effects::PINNED, Facts::PINNED),
    ];
    let held = EQUIVALENTS
        .into_iter()
        .filter(|pair| row.effects.contains(pair.0));
    let mut facts: Facts = held.map(|pair| pair.1).collect();
    let access = row.memory.anywhere();
    facts.set(Facts::NO_READ, !access.contains(Access::READ));
    facts.set(Facts::NO_WRITE, !access.contains(Access::WRITE));
    facts
}

/// Whether the intrinsic is lowered to an ordinary call before exceptions are prepared.
pub(super) fn becomes_a_call(name: &[u8]) -> bool {
    name.starts_with(b"llvm.objc.")
}

fn is_volatile_for_target(tables: &Tables, name: &[u8], args: &[Value]) -> bool {
    let is = |prefix: &str| name.starts_with(prefix.as_bytes());
    if is("llvm.amdgcn.") && (name.contains_str(".buffer.") || is("llvm.amdgcn.image.")) {
        // The top bit of the cache policy.
        let policy = args
            .last()
            .and_then(|policy| tables.const_as_u64(policy.as_const()?));
        return policy.is_none_or(|policy| policy & (1 << 31) != 0);
    }
    is("llvm.bpf.getelementptr.and.")
}
