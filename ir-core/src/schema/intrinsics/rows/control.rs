//! Traps, hardware loops, convergence and registers.

use super::terms::*;

#[rustfmt::skip]
pub(super) static ROWS: &[Intrinsic] = &[
    row("callbr.landingpad", since(17), ANY, &[T0], &[NO_UNWIND], USES_ALL),
    row("cond.loop", since(23), VOID, &[I1], &[NO_UNWIND], USES_ALL),
    row("debugtrap", ALL, VOID, &[], &[NO_UNWIND], USES_ALL),
    row("experimental.convergence.anchor", since(17), TOKEN, &[], &[LEAF, CONVERGENT], NO_MEMORY),
    row("experimental.convergence.entry", since(17), TOKEN, &[], &[LEAF, CONVERGENT], NO_MEMORY),
    row("experimental.convergence.loop", since(17), TOKEN, &[], &[LEAF, CONVERGENT], NO_MEMORY),
    row("loop.decrement", since(9), I1, &[INT], &[LEAF, NO_DUPLICATE], USES_ALL),
    row("loop.decrement.reg", between(9, 10), INT, &[INT, INT], &[LEAF, NO_DUPLICATE], USES_ALL).upgraded_in(since(11)),
    row("loop.decrement.reg", since(11), INT, &[T0, T0], &[LEAF, NO_DUPLICATE], USES_ALL),
    row("looptrap", since(23), VOID, &[], &[NO_UNWIND, NO_RETURN], WRITES_STATE),
    row("read_register", ALL, INT, &[MD], &[LEAF], READS_ALL),
    row("read_volatile_register", since(11), INT, &[MD], &[NO_UNWIND], USES_ALL),
    row("reloc.none", since(22), VOID, &[MD], &[LEAF], USES_ALL),
    row("set.loop.iterations", since(9), VOID, &[INT], &[LEAF, NO_DUPLICATE], USES_ALL),
    row("start.loop.iterations", since(12), INT, &[T0], &[LEAF, NO_DUPLICATE], USES_ALL),
    row("test.set.loop.iterations", since(9), I1, &[INT], &[LEAF, NO_DUPLICATE], USES_ALL),
    row("test.start.loop.iterations", since(13), fields(&[INT, I1]), &[T0], &[LEAF, NO_DUPLICATE], USES_ALL),
    row("trap", ALL, VOID, &[], &[NO_UNWIND, NO_RETURN], WRITES_STATE),
    row("ubsantrap", since(12), VOID, &[I8.imm()], &[NO_UNWIND, NO_RETURN], WRITES_STATE),
    row("write_register", ALL, VOID, &[MD, INT], &[NO_UNWIND, NO_CALLBACK], USES_ALL),
    row("write_volatile_register", since(23), VOID, &[MD, INT], &[NO_UNWIND], USES_ALL),
];
