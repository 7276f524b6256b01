//! A loop that counts from zero.

use crate::{Block, Builder, Constant, Flags, Predicate, Value};

/// Ends the unfinished block `from` with a loop that runs `count` times and then goes to `exit`.
///
/// `count` is an unsigned integer, and may be zero. The loop is the returned block, placed before
/// `exit`. `body` fills it, and gets the index, which counts from zero. It may split the block, as
/// [`if_then`](super::if_then) does. Phis in `exit` are not updated.
pub fn counted_loop(
    from: Block,
    exit: Block,
    count: impl Into<Value>,
    name: impl AsRef<[u8]>,
    body: impl FnOnce(&Builder, Value),
) -> Block {
    let count = count.into();
    let (zero, one) = (Constant::int(count.ty(), 0), Constant::int(count.ty(), 1));
    let header = exit.insert_before(name);
    let guard = Builder::at_end(from);
    let branch = guard.br_if(guard.icmp(Predicate::NE, count, zero), header, exit);

    let latch = Builder::at_end(header).with_location(branch.debug_location());
    let index = latch.phi(count.ty());
    index.set_name("index");
    let next = latch
        .add(index, one)
        .with_flags(Flags::NUW)
        .named("index.next");
    latch.br_if(latch.icmp(Predicate::ULT, next, count), header, exit);
    index.add_incoming(zero, from);
    index.add_incoming(next, header);

    body(&Builder::before(next), index.into());
    header
}
