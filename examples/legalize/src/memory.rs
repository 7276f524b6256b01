//! `memcpy` and `memset` as loops, for a target that has no C library.

use passmill_api::prelude::*;

#[derive(serde::Deserialize)]
pub struct ExpandMemcpy {}

impl Pass for ExpandMemcpy {
    const NAME: &str = "expand-memcpy";
    const SUMMARY: &str = "Turns memcpy and memset into loops over bytes";
    // The back end must get legal code at -O0 too.
    const REQUIRED: bool = true;
}

impl FunctionPass for ExpandMemcpy {
    fn run(&self, function: Function) -> Result {
        // A loop splits its block and moves the rest, which from the end on is always short.
        let instructions = function.instructions().into_iter().rev();
        for call in instructions.filter_map(|it| it.as_call()) {
            let name = call.callee().name();
            if !name.starts_with("llvm.memcpy.") && !name.starts_with("llvm.memset.") {
                continue;
            }
            let accesses = call.accesses();
            let [target, rest @ ..] = &accesses[..] else {
                continue;
            };
            match target.extent {
                Extent::Bytes(count) if !target.is_atomic => {
                    if transform::may_rewrite(call) {
                        expand(call, target, rest.first(), count)?;
                    }
                }
                _ => report::missed(call, "its elements must stay whole"),
            }
        }
        Ok(())
    }
}

/// With no `source`, the call is a `memset`.
fn expand(call: Call, target: &Access, source: Option<&Access>, count: Value) -> Result {
    // An index is signed, and so must be as wide as either address.
    let addresses = source.into_iter().chain([target]).map(|it| it.address);
    let width = addresses.filter_map(|it| it.ty().index_width()).max();
    let ty = Type::int(width.unwrap_or(64));

    let before = Builder::before(call);
    let count = before.zext_or_trunc(count, ty);
    let head = call.block();
    let body = util::if_then(before.icmp(Predicate::NE, count, Constant::zero(ty)), call)?;
    let leave = body.terminator().expect("it goes on to the call");

    let builder = Builder::before(leave);
    let index = builder.phi(ty);
    let flags = Flags::VOLATILE.only_if(target.is_volatile);
    let byte = source.map_or(call.operand(1), |source| {
        let address = builder.byte_offset(source.address, index);
        builder.load(Type::int(8), address).with_flags(flags).into()
    });
    let address = builder.byte_offset(target.address, index);
    builder.store(byte, address).with_flags(flags);
    let next = builder.add(index, Constant::int(ty, 1));
    builder.br_if(builder.icmp(Predicate::NE, next, count), body, call.block());
    index.add_incoming(Constant::zero(ty), head);
    index.add_incoming(next, body);

    report::applied(index, "made a loop");
    leave.erase();
    call.erase();
    Ok(())
}
