//! What keeps blocks from becoming a function of their own.

use rustc_hash::FxHashSet;

use crate::effects::callee_behind_casts;
use crate::map::Obstacle;
use crate::map::code::{first_after_phis, intrinsic_called};
use crate::{
    AttrKind, AttrPlace, Block, Body, ConstKind, Flags, Inst, Opcode, Tables, TypeKind, Value,
    ValueKind,
};

/// How the names start of intrinsics that are about the function that they are in.
const BOUND_INTRINSICS: [&str; 17] = [
    "addressofreturnaddress",
    "amdgcn.kernarg.segment.ptr",
    "call.preallocated",
    "coro.",
    "eh.",
    "experimental.convergence",
    "experimental.deoptimize",
    "experimental.guard",
    "frameaddress",
    "gcroot",
    "get.dynamic.area.offset",
    "local",
    "returnaddress",
    "seh.",
    "sponentry",
    "stack",
    "va_start",
];

/// Whether `blocks`, which are placed and of which the first is their entry, can be outlined.
///
/// # Errors
///
/// If that might change what the program means, or give invalid IR.
pub fn check_outlining(tables: &Tables, body: &Body, blocks: &[Block]) -> Result<(), Obstacle> {
    let inside: FxHashSet<Block> = blocks.iter().copied().collect();
    let &header = blocks.first().ok_or(Obstacle("there are no blocks"))?;
    let is_pad =
        |block| first_after_phis(body, block).is_some_and(|it| body.opcode(it).is_exception_pad());
    forbid!(inside.len() < blocks.len(), "a block is listed twice");
    forbid!(is_pad(header), "the first block is an exception pad");
    forbid!(
        Some(header) == body.entry_block(),
        "the first block is the function's entry"
    );
    forbid!(
        has_matrix_state(tables, body),
        "the function has a matrix state"
    );
    // Dead code may use a value before it is defined, which the new function could not.
    forbid!(!is_reachable(body, header), "the blocks are unreachable");
    let is_outside = |inst| {
        body.inst_block(inst)
            .is_some_and(|it| !inside.contains(&it))
    };
    for &block in blocks {
        forbid!(
            body.terminator(block).is_none(),
            "a block has no terminator"
        );
        for from in body.predecessors(block).filter(|it| !inside.contains(it)) {
            forbid!(block != header, "the blocks have more than one entry");
            let opcode = body.terminator(from).map(|it| body.opcode(it));
            forbid!(
                !matches!(opcode, Some(Opcode::Br | Opcode::Switch | Opcode::Invoke)),
                "the edge to the first block cannot be redirected"
            );
        }
        forbid!(
            Some(block) == body.entry_block(),
            "the blocks have more than one entry"
        );
        forbid!(
            (body.successors(block)).any(|to| !inside.contains(&to) && is_pad(to)),
            "an exception is handled outside the blocks"
        );
        for inst in body.block_insts(block) {
            check_inst(tables, body, inst)?;
            let kind = |value| tables.type_kind(body.value_type(tables, value));
            let is_token = |value| matches!(kind(value), TypeKind::Token | TypeKind::X86Amx);
            // A result goes through memory, where not every type of a target may be.
            let is_unstorable =
                is_token(inst.into()) || matches!(kind(inst.into()), TypeKind::Target { .. });
            let mut operands = body.operands(inst).iter();
            forbid!(
                operands.any(|&it| it.as_inst().is_some_and(is_outside) && is_token(it))
                    || is_unstorable && body.uses(inst).any(|it| is_outside(it.user)),
                "a token or a target's special value would have to be passed"
            );
        }
    }
    Ok(())
}

/// AArch64's ZA and ZT0, which a callee shares only by a contract of its own.
fn has_matrix_state(tables: &Tables, body: &Body) -> bool {
    let list = tables.symbol(body.function()).function().map(|it| it.attrs);
    let attrs = tables.attrs(tables.attr_list(list.unwrap_or_default()).function);
    let mut keys = attrs.filter_map(|it| it.name(tables).strip_prefix(b"aarch64_"));
    keys.any(|key| key.contains(&b'z'))
}

fn is_reachable(body: &Body, block: Block) -> bool {
    let (mut pending, mut seen) = (vec![block], FxHashSet::default());
    while let Some(block) = pending.pop() {
        if Some(block) == body.entry_block() {
            return true;
        }
        pending.extend(body.predecessors(block).filter(|&from| seen.insert(from)));
    }
    false
}

fn check_inst(tables: &Tables, body: &Body, inst: Inst) -> Result<(), Obstacle> {
    use Opcode::*;
    let data = body.inst(inst);
    forbid!(data.opcode == Alloca, "the blocks have an 'alloca'");
    forbid!(
        matches!(data.opcode, IndirectBr | CallBr),
        "the blocks have an indirect branch"
    );
    forbid!(
        matches!(data.opcode, CatchSwitch | CatchPad | CleanupPad),
        "the blocks have a funclet"
    );
    forbid!(
        (body.operands(inst).iter()).any(|&it| is_bound(tables, body, it)),
        "the blocks use a value that cannot be passed"
    );
    if !data.opcode.is_call() {
        return Ok(());
    }
    let name = intrinsic_called(tables, body, inst).unwrap_or_default();
    let called = callee_behind_casts(tables, body, inst);
    let declared = called.and_then(|it| Some(tables.symbol(it).function()?.attrs));
    let mut lists = declared
        .into_iter()
        .chain([tables.details(data.details).attrs]);
    forbid!(
        data.flags.contains(Flags::MUSTTAIL)
            || (BOUND_INTRINSICS.iter()).any(|it| name.starts_with(it.as_bytes()))
            || lists
                .any(|it| tables.has_attr(tables.attr_list(it).function, AttrKind::ReturnsTwice)),
        "the blocks have a call that depends on their function's frame"
    );
    Ok(())
}

/// Whether an operand has its meaning only in this function.
fn is_bound(tables: &Tables, body: &Body, operand: Value) -> bool {
    match operand.kind() {
        ValueKind::Inst(inst) => {
            let flags = body.inst(inst).flags;
            flags.intersects(Flags::SWIFTERROR | Flags::INALLOCA)
        }
        ValueKind::Arg(arg) => tables.symbol(body.function()).function().is_some_and(|it| {
            let attrs = tables.attrs_at(it.attrs, AttrPlace::Param(arg.index()));
            tables.has_attr(attrs, AttrKind::SwiftError)
        }),
        ValueKind::Const(it) => matches!(tables.const_kind(it), ConstKind::BlockAddress { .. }),
        ValueKind::Block(_) | ValueKind::Metadata(_) => false,
    }
}
