//! Inlining a call.
//!
//! The callee's blocks are copied behind the call's block, mended one topic at a time, and then
//! joined to the caller. The time is that of the copy, plus that of the instructions which follow
//! the call in its block if the callee has more than one.

mod attributes;
mod debug;
mod obstacles;
mod scopes;
mod stack;
mod unwind;

use super::clone::Snapshot;
use super::code::{Cursor, intrinsic_called};
use super::{Code, Obstacle, ValueMap};
use crate::data_layout::OutputLayout;
use crate::{
    Block, Body, Bundle, Flags, InsertPoint, Inst, Module, Opcode, Symbol, Tables, Type, Value,
    effects,
};
pub use obstacles::inlinable_callee;

/// Replaces a call in `caller` by the body of its callee. Returns the calls that it has copied, in
/// the order of the code, other than those of intrinsics.
///
/// # Errors
///
/// Those of [`inlinable_callee`]. Nothing has changed then.
pub fn inline_call(
    module: &mut Module,
    layout: Option<&OutputLayout>,
    caller: Symbol,
    call: Inst,
) -> Result<Vec<Inst>, Obstacle> {
    let callee = inlinable_callee(module, caller, call)?;
    let Module { tables, bodies, .. } = module;
    let source = bodies.get(callee).expect("the callee is defined");
    let originals: Vec<Block> = source.blocks().collect();
    let snapshot = Snapshot::take(tables, source, Code::Blocks(&originals, None));
    let restricted = scopes::Restricted::find(tables, source);
    let parameters: Vec<Value> = source.args().map(Value::from).collect();
    attributes::merge(tables, caller, callee);

    let body = bodies.get_mut(caller).expect("the caller is defined");
    let mut frame = stack::Frame::default();
    let arguments = frame.pass_arguments(tables, layout, body, call, callee);
    // A tail call may not use its caller's stack, where the copies of arguments now are.
    let site = match frame.is_empty() {
        true => body.inst(call).flags,
        false => Flags::empty(),
    };
    let map: ValueMap = parameters.into_iter().zip(arguments).collect();
    let head = body.inst_block(call).expect("the call is placed");
    let behind = body.next_block(head);
    let copies = snapshot.paste(tables, body, Code::Blocks(&originals, behind), &map);
    let entry = copies[0].1.as_block().expect("a block comes first");
    let mut insts: Vec<Inst> = copies.iter().filter_map(|it| it.1.as_inst()).collect();

    scopes::duplicate(tables, body, &insts);
    restricted.annotate(tables, body, call, &copies);
    debug::relocate(tables, body, call, callee, &insts);
    inherit_bundles(tables, body, call, &insts);
    insts.retain(|&inst| !body.is_erased(inst));
    let returns = adjust_tail_calls(tables, body, site, &insts);
    frame.enter(tables, body, call, entry, &insts);

    let is_straight =
        body.opcode(call) == Opcode::Call && originals.len() == 1 && matches!(returns[..], [_]);
    let result = match is_straight {
        true => splice(tables, body, call, entry),
        false => branch_through(tables, body, call, entry, behind, &returns),
    };
    let ty = body.inst(call).ty;
    if ty != Type::VOID {
        // Unreachable code may pass a call its own result.
        let result = match result.filter(|&result| result != call.into()) {
            Some(result) => Cursor::before(body, call).cast(tables, body, result, ty),
            None => tables.const_poison(ty).into(),
        };
        body.replace_all_uses(call.into(), result);
    }
    frame.leave(tables, body, call);
    insts.retain(|&inst| !body.is_erased(inst));
    if body.opcode(call) == Opcode::Invoke {
        unwind::reroute(tables, body, call, &insts);
    }
    body.erase_inst(tables, call);
    insts.retain(|&inst| {
        body.opcode(inst).is_call() && intrinsic_called(tables, body, inst).is_none()
    });
    Ok(insts)
}

/// The operand of a call's bundle with this tag.
fn bundled(tables: &Tables, body: &Body, call: Inst, tag: &str) -> Option<Value> {
    let mut position = body.call_args(tables, call).len();
    for bundle in &tables.details(body.inst(call).details).bundles {
        if tables.bytes(bundle.tag) == tag.as_bytes() {
            return body.operands(call).get(position).copied();
        }
        position += bundle.len as usize;
    }
    None
}

/// Puts the copies in the call's funclet, and under its token of convergence.
fn inherit_bundles(tables: &Tables, body: &mut Body, call: Inst, insts: &[Inst]) {
    let pad = bundled(tables, body, call, "funclet");
    let token = bundled(tables, body, call, "convergencectrl");
    for &inst in insts {
        if body.is_erased(inst) || !body.opcode(inst).is_call() {
            continue;
        }
        if let Some(token) = token
            && intrinsic_called(tables, body, inst) == Some(b"experimental.convergence.entry")
        {
            body.replace_all_uses(inst.into(), token);
            body.erase_inst(tables, inst);
        } else if let Some(pad) = pad
            && effects::needs_funclet_bundle(tables, body, inst)
        {
            let end = body.operands(inst).len() - 1 - body.call_destination_count(inst);
            body.splice_operands(inst, end..end, &[pad]);
            let (tag, data) = (tables.intern("funclet"), body.inst_mut(inst));
            data.details = tables.edit_details(data.details, |details| {
                details.bundles = [&details.bundles[..], &[Bundle { tag, len: 1 }]]
                    .concat()
                    .into();
            });
        }
    }
}

/// A copied call is no more a tail call than the inlined one, since it may now be passed the
/// caller's stack. Returns the `ret`s but those that a `musttail` call keeps.
fn adjust_tail_calls(tables: &Tables, body: &mut Body, site: Flags, insts: &[Inst]) -> Vec<Inst> {
    let either = Flags::TAIL | Flags::MUSTTAIL;
    let (mut returns, mut must_return) = (Vec::new(), false);
    for &inst in insts {
        let flags = body.inst(inst).flags;
        if body.opcode(inst) == Opcode::Ret && !std::mem::take(&mut must_return) {
            returns.push(inst);
        } else if flags.contains(Flags::MUSTTAIL) && site.contains(Flags::MUSTTAIL) {
            must_return = true;
        } else if flags.intersects(either) && !body.is_debug_marker(tables, inst) {
            let flags = &mut body.inst_mut(inst).flags;
            *flags -= either;
            flags.set(Flags::TAIL, site.intersects(either));
        }
    }
    returns
}

fn move_contents(body: &mut Body, block: Block, point: InsertPoint) {
    while let Some(inst) = body.first_inst(block) {
        body.insert_inst(inst, point);
    }
}

/// Moves the only block's code in front of the call, and gives what it returned.
fn splice(tables: &Tables, body: &mut Body, call: Inst, block: Block) -> Option<Value> {
    let ret = body.last_inst(block)?;
    let result = body.operands(ret).first().copied();
    body.erase_inst(tables, ret);
    move_contents(body, block, InsertPoint::Before(call));
    body.erase_block(tables, block);
    result
}

/// Splits the block at the call. Its first part goes on with the copy's entry, and the `returns`
/// lead to the second. Gives what they returned.
fn branch_through(
    tables: &Tables,
    body: &mut Body,
    call: Inst,
    entry: Block,
    behind: Option<Block>,
    returns: &[Inst],
) -> Option<Value> {
    let head = body.inst_block(call)?;
    if body.entry_block() == Some(head) {
        stack::keep_in_entry(tables, body, call);
    }
    let tail = body.split_block(call);
    body.insert_block(tail, behind);
    move_contents(body, entry, InsertPoint::End(head));
    body.replace_all_uses(entry.into(), head.into());
    body.erase_block(tables, entry);

    let mut entries = Vec::new();
    for &ret in returns {
        if let (&[value], Some(block)) = (body.operands(ret), body.inst_block(ret)) {
            entries.extend([value, block.into()]);
        }
        Cursor::before(body, ret).add(body, Opcode::Br, Type::VOID, &[tail.into()]);
        body.erase_inst(tables, ret);
    }
    match entries[..] {
        [] => None,
        [only, _] => Some(only),
        [first, ..] => {
            let ty = body.value_type(tables, first);
            let phi = Cursor::at(InsertPoint::Start(tail)).add(body, Opcode::Phi, ty, &entries);
            Some(phi.into())
        }
    }
}
