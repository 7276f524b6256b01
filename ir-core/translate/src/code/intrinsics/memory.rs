//! Intrinsics on pointers and memory, and those that ask the optimiser.

use passmill_ir::data_layout::DataLayout;
use passmill_ir::{Align, Flags, Opcode, Predicate, Tables, Type, Value};

use crate::builder::Builder;
use crate::code::Lowering;

impl Lowering<'_> {
    pub(super) fn lower_memory(&mut self, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
        let b = &mut self.b;
        Some(match (name, args) {
            ("threadlocal.address" | "preserve.static.offset", &[pointer]) => pointer,
            ("is.constant", _) => b.zero(ty),
            ("allow.runtime.check" | "allow.ubsan.check", _)
            | ("experimental.widenable.condition", _) => b.int(ty, 1),
            ("ubsantrap", _) => self.intrinsic("trap", ty, &[])?,
            ("ptrmask", &[pointer, mask]) => {
                let int = b.ints_like(ty, index_bits(b.tables, b.tables.scalar_type(ty))?);
                // An offset keeps what the pointer may access, where `inttoptr` would not.
                let (address, mask) = (
                    b.cast(Opcode::PtrToInt, pointer, int),
                    b.resize(Opcode::ZExt, mask, int),
                );
                let masked = b.binary(Opcode::And, address, mask);
                let offset = b.binary(Opcode::Sub, masked, address);
                let moved = b.step(Type::I8, pointer, offset, Flags::empty());
                b.cast(Opcode::BitCast, moved, ty)
            }
            ("memset.inline" | "experimental.memset.pattern", &[to, value, count, _]) => {
                fill(b, to, count, |_, _| value)
            }
            ("memcpy.inline", &[to, from, count, _]) => fill(b, to, count, |b, index| {
                let source = b.step(Type::I8, from, index, Flags::empty());
                b.load(Type::I8, source, Align::ONE, Flags::VOLATILE)
            }),
            _ => return None,
        })
    }
}

/// The width of an offset from a pointer. One that is too wide for the machine is truncated.
pub(super) fn index_bits(tables: &Tables, pointer: Type) -> Option<u32> {
    let layout = DataLayout::of_module(tables, None).unwrap_or_default();
    Some(layout.index_bits(tables.address_space(pointer)?))
}

/// Stores `count` elements. The accesses are volatile, so that the loop never becomes a call.
fn fill(
    b: &mut Builder<'_>,
    to: Value,
    count: Value,
    element: impl FnOnce(&mut Builder<'_>, Value) -> Value,
) -> Value {
    let count = match b.width(b.type_of(count)) {
        ..64 => b.cast(Opcode::ZExt, count, Type::I64),
        _ => count,
    };
    let is_empty = b.compare_with_zero(Predicate::Eq, count);
    let (round, index) = b.begin_loop(b.zero(b.type_of(count)), Some(is_empty));
    let value = element(b, index);
    let target = b.step(b.type_of(value), to, index, Flags::empty());
    b.store(value, target, Align::ONE, Flags::VOLATILE);
    let next = b.with_number(Opcode::Add, index, 1);
    let is_done = b.compare(Predicate::Eq, next, count);
    b.end_loop(round, next, is_done);
    to
}
