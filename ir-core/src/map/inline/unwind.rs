//! Inlining an `invoke`: exceptions that left the callee now go to the invoke's pad.

use crate::map::code::{Cursor, first_after_phis, phis};
use crate::schema::intrinsics;
use crate::{Block, Body, Flags, InsertPoint, Inst, Opcode, Tables, Type, Use, Value, effects};

/// Leads the exceptions of `insts` to the pad of `invoke`, and puts a branch in front of that,
/// which is then only to be erased.
pub(super) fn reroute(
    tables: &Tables,
    body: &mut Body,
    invoke: Inst,
    insts: &[Inst],
) -> Option<()> {
    let [.., normal, unwind, _] = *body.operands(invoke) else {
        return None;
    };
    let (from, handler) = (body.inst_block(invoke)?, unwind.as_block()?);
    let pad = first_after_phis(body, handler)?;
    let has_resume = insts.iter().any(|&it| body.opcode(it) == Opcode::Resume);
    let joint = match has_resume {
        true => Some(Joint::behind(body, handler, pad)?),
        false => None,
    };
    let is_entry = |used: &Use| {
        body.opcode(used.user) == Opcode::Phi && body.inst_block(used.user) == Some(handler)
    };
    let entries: Vec<Use> = body.uses(from).filter(is_entry).collect();
    let incoming = |used: &Use| (used.user, body.operands(used.user)[used.index - 1]);
    let incoming: Vec<(Inst, Value)> = entries.iter().map(incoming).collect();

    // From the last, so that no split of a block moves what another has moved.
    for &inst in insts.iter().rev() {
        match (body.opcode(inst), &joint) {
            (Opcode::LandingPad, _) => add_clauses(body, inst, pad),
            (Opcode::Resume, Some(joint)) => joint.take_over(tables, body, inst, &incoming)?,
            (Opcode::Call, _) if needs_invoking(tables, body, inst) => {
                let block = make_invoke(body, inst, handler)?;
                for &(phi, value) in &incoming {
                    body.push_operands(phi, &[value, block.into()]);
                }
            }
            _ => {}
        }
    }
    for entry in entries {
        remove_entry(tables, body, entry);
    }
    Cursor::before(body, invoke).add(body, Opcode::Br, Type::VOID, &[normal]);
    Some(())
}

/// The unwinder looks at one landing pad for each call, so that must catch what the outer one does.
fn add_clauses(body: &mut Body, inner: Inst, outer: Inst) {
    let mut clauses = body.operands(outer).to_vec();
    clauses.retain(|clause| !body.operands(inner).contains(clause));
    body.push_operands(inner, &clauses);
    let cleanup = body.inst(outer).flags & Flags::CLEANUP;
    body.inst_mut(inner).flags |= cleanup;
}

fn needs_invoking(tables: &Tables, body: &Body, call: Inst) -> bool {
    let callee = body.called_symbol(tables, call);
    let name = callee.map_or(&[][..], |it| tables.symbol_name_bytes(it));
    let is_invocable = !name.starts_with(b"llvm.")
        || matches!(name, b"llvm.wasm.throw" | b"llvm.wasm.rethrow")
        || intrinsics::named(name).any(|row| row.is_invocable);
    is_invocable && effects::may_unwind(tables, body, call)
}

/// Turns a call into an `invoke`, and gives the block that it ends.
fn make_invoke(body: &mut Body, call: Inst, handler: Block) -> Option<Block> {
    let rest = body.split_block(body.next_inst(call)?);
    let data = body.inst_mut(call);
    (data.opcode, data.flags) = (Opcode::Invoke, Flags::empty());
    let callee = body.operands(call).len() - 1;
    body.splice_operands(call, callee..callee, &[rest.into(), handler.into()]);
    body.inst_block(call)
}

/// Removes a phi's entry, given the use of its block, in constant time.
fn remove_entry(tables: &Tables, body: &mut Body, Use { user: phi, index }: Use) {
    let last = body.operands(phi).len() - 1;
    for back in [0, 1] {
        body.set_operand(phi, index - back, body.operands(phi)[last - back]);
    }
    body.splice_operands(phi, last - 1..last + 1, &[]);
    if last == 1 {
        let poison = tables.const_poison(body.inst(phi).ty);
        body.replace_all_uses(phi.into(), poison.into());
        body.erase_inst(tables, phi);
    }
}

/// A block right behind a landing pad, to which a `resume` can branch.
struct Joint {
    block: Block,
    /// The phi in it for the exception.
    exception: Inst,
    /// The phi in it for each phi of the pad's block.
    phis: rustc_hash::FxHashMap<Inst, Inst>,
}

impl Joint {
    fn behind(body: &mut Body, handler: Block, pad: Inst) -> Option<Self> {
        let block = body.split_block(body.next_inst(pad)?);
        let mut cursor = Cursor::before(body, pad);
        cursor.point = InsertPoint::End(handler);
        cursor.add(body, Opcode::Br, Type::VOID, &[block.into()]);
        let outer = phis(body, handler);
        let mut join = |value: Inst| {
            let ty = body.inst(value).ty;
            let phi = Cursor::at(InsertPoint::Start(block)).add(body, Opcode::Phi, ty, &[]);
            body.replace_all_uses(value.into(), phi.into());
            body.push_operands(phi, &[value.into(), handler.into()]);
            phi
        };
        Some(Self {
            block,
            exception: join(pad),
            phis: outer.into_iter().map(|phi| (phi, join(phi))).collect(),
        })
    }

    fn take_over(
        &self,
        tables: &Tables,
        body: &mut Body,
        resume: Inst,
        incoming: &[(Inst, Value)],
    ) -> Option<()> {
        // A block that is split later is replaced in the phis of its successors.
        let from = body.inst_block(resume)?.into();
        body.push_operands(self.exception, &[*body.operands(resume).first()?, from]);
        for (phi, value) in incoming {
            body.push_operands(*self.phis.get(phi)?, &[*value, from]);
        }
        Cursor::before(body, resume).add(body, Opcode::Br, Type::VOID, &[self.block.into()]);
        body.erase_inst(tables, resume);
        Some(())
    }
}
