//! Erasing and joining blocks.

use std::collections::VecDeque;

use passmill_ir::analysis::Cfg;
use passmill_ir::{
    Block, Body, Flags, InsertPoint, Inst, InstData, Module, Opcode, Tables, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::{Detours, forget_unwinding, mend_phis, phis, retain_cases};
use crate::edit::{
    In, edit_bodies, edit_sites, erase_inst, in_bodies, plain_result, replace_inst,
    replace_terminator, result_type,
};

/// The blocks of each function that has several.
pub(super) fn all(module: &Module) -> Vec<In<Block>> {
    in_bodies(module, |body| {
        (body.blocks()).filter(|_| body.entry_block() != body.last_block())
    })
}

pub(super) fn unreachable(module: &Module) -> Vec<In<Block>> {
    in_bodies(module, unreachable_in)
}

fn unreachable_in(body: &Body) -> Vec<Block> {
    let reached: FxHashSet<_> = Cfg::new(body)
        .reverse_post_order()
        .iter()
        .copied()
        .collect();
    body.blocks().filter(|it| !reached.contains(it)).collect()
}

fn is_pad(body: &Body, block: Block) -> bool {
    let mut opcodes = body.block_insts(block).map(|inst| body.opcode(inst));
    let first = opcodes.find(|&it| it != Opcode::Phi && !it.is_debug_record());
    first.is_some_and(Opcode::is_exception_pad)
}

/// Erases blocks. An edge into one goes on to the nearest block behind it that stays, so code
/// stays reachable. Each new path is an old one with parts left out, which keeps dominance.
pub(super) fn bypass(module: &mut Module, blocks: &[In<Block>]) {
    edit_bodies(module, blocks, bypass_in);
}

pub(super) fn bypass_in(tables: &Tables, body: &mut Body, blocks: Vec<Block>) {
    let doomed: FxHashSet<_> = blocks.iter().copied().collect();
    let old_entry = body.entry_block().filter(|entry| doomed.contains(entry));
    let new_entry = old_entry.map(|old| add_block(body, Some(old), Opcode::Br, &[old.into()]));
    let kept: Vec<_> = body.blocks().filter(|it| !doomed.contains(it)).collect();
    let mut bypass = Bypass {
        tables,
        exits: exits(body, &kept, &doomed),
        doomed,
        detours: Detours::default(),
        dead_end: None,
    };
    kept.iter().for_each(|&block| bypass.retarget(body, block));
    for block in blocks {
        while let Some(inst) = body.last_inst(block) {
            erase_inst(tables, body, inst);
        }
        body.erase_block(tables, block);
    }
    mend_phis(tables, body, &bypass.detours);
    if let Some(next) = new_entry.and_then(|entry| body.successors(entry).next()) {
        merge_in(tables, body, next);
    }
}

fn add_block(body: &mut Body, before: Option<Block>, opcode: Opcode, operands: &[Value]) -> Block {
    let block = body.create_block();
    let terminator = body.create_inst(InstData::new(opcode, Type::VOID), operands);
    body.insert_block(block, before);
    body.append_inst(block, terminator);
    block
}

/// The edge by which control leaves the doomed blocks.
#[derive(Clone, Copy)]
struct Exit {
    from: Block,
    to: Block,
}

/// The nearest exit of each doomed block that has one. Of two, the later is less likely to loop.
fn exits(body: &Body, kept: &[Block], doomed: &FxHashSet<Block>) -> FxHashMap<Block, Exit> {
    let mut exits = FxHashMap::default();
    let targets = kept.iter().rev().filter(|&&block| !is_pad(body, block));
    let mut queue: VecDeque<_> = targets.copied().collect();
    while let Some(to) = queue.pop_front() {
        for from in body.predecessors(to).filter(|it| doomed.contains(it)) {
            if !exits.contains_key(&from) {
                exits.insert(from, *exits.get(&to).unwrap_or(&Exit { from, to }));
                queue.push_back(from);
            }
        }
    }
    exits
}

struct Bypass<'a> {
    tables: &'a Tables,
    doomed: FxHashSet<Block>,
    exits: FxHashMap<Block, Exit>,
    detours: Detours,
    /// A block that returns, for edges that have nowhere to go and cannot be dropped.
    dead_end: Option<Block>,
}

impl Bypass<'_> {
    fn is_doomed(&self, operand: Value) -> bool {
        operand
            .as_block()
            .is_some_and(|it| self.doomed.contains(&it))
    }

    /// Leaves a block with no edge to a doomed one.
    fn retarget(&mut self, body: &mut Body, block: Block) {
        if let Some(terminator) = body.terminator(block) {
            self.drop_unwinding(body, terminator);
        }
        let Some(terminator) = body.terminator(block) else {
            return;
        };
        for index in 0..body.operands(terminator).len() {
            let target = body.operands(terminator)[index].as_block();
            if let Some(exit) = target.and_then(|target| self.exits.get(&target)) {
                body.set_operand(terminator, index, exit.to.into());
                self.detours.entry((block, exit.to)).or_insert(exit.from);
            }
        }
        if body
            .operands(terminator)
            .iter()
            .any(|&it| self.is_doomed(it))
        {
            self.drop_dead_ends(body, terminator);
        }
    }

    /// No other block can stand in for a pad.
    fn drop_unwinding(&self, body: &mut Body, terminator: Inst) {
        let mut operands = body.operands(terminator).to_vec();
        match (body.opcode(terminator), &operands[..]) {
            (Opcode::Invoke, &[.., pad, _]) if self.is_doomed(pad) => {
                forget_unwinding(body, terminator);
            }
            (Opcode::CleanupRet | Opcode::CatchSwitch, &[_, first, ..]) => {
                if self.is_doomed(first) {
                    body.inst_mut(terminator).flags -= Flags::HAS_UNWIND_DEST;
                }
                operands.retain(|&it| !self.is_doomed(it));
                body.set_operands(terminator, &operands);
            }
            _ => {}
        }
    }

    fn drop_dead_ends(&mut self, body: &mut Body, terminator: Inst) {
        let tables = self.tables;
        let result = plain_result(tables, result_type(tables, body.function()));
        if body.opcode(terminator) == Opcode::Br {
            let is_kept = |&it: &Value| it.as_block().is_some() && !self.is_doomed(it);
            return match body.operands(terminator).iter().copied().find(is_kept) {
                Some(other) => replace_terminator(tables, body, terminator, Opcode::Br, &[other]),
                None => {
                    replace_terminator(tables, body, terminator, Opcode::Ret, result.as_slice())
                }
            };
        } else if body.opcode(terminator) == Opcode::Switch {
            retain_cases(body, terminator, |_, target| !self.is_doomed(target));
        }
        for index in 0..body.operands(terminator).len() {
            if self.is_doomed(body.operands(terminator)[index]) {
                let add = || add_block(body, None, Opcode::Ret, result.as_slice());
                let dead_end = *self.dead_end.get_or_insert_with(add);
                body.set_operand(terminator, index, dead_end.into());
            }
        }
    }
}

/// The blocks that nothing leads to, which could be the entry.
pub(super) fn orphans(module: &Module) -> Vec<In<Block>> {
    in_bodies(module, |body| {
        let is_orphan = |&it: &Block| body.predecessors(it).next().is_none() && !is_pad(body, it);
        body.blocks().skip(1).filter(is_orphan)
    })
}

/// Makes a function's first site its entry, and erases what that does not lead to.
pub(super) fn start_at(module: &mut Module, blocks: &[In<Block>]) {
    edit_bodies(module, blocks, |tables, body, blocks| {
        body.insert_block(blocks[0], body.entry_block());
        bypass_in(tables, body, unreachable_in(body));
    });
}

/// The jump that alone leads to a block.
fn only_jump_to(body: &Body, block: Block) -> Option<Inst> {
    let mut predecessors = body.predecessors(block);
    let only = predecessors.next().filter(|&it| it != block)?;
    let jump = body
        .terminator(only)
        .filter(|_| predecessors.next().is_none())?;
    (body.opcode(jump) == Opcode::Br && body.operands(jump).len() == 1).then_some(jump)
}

/// The blocks that could be the end of their one predecessor.
pub(super) fn sequels(module: &Module) -> Vec<In<Block>> {
    in_bodies(module, |body| {
        body.blocks().filter(|&it| only_jump_to(body, it).is_some())
    })
}

pub(super) fn merge(module: &mut Module, blocks: &[In<Block>]) {
    edit_sites(module, blocks, merge_in);
}

fn merge_in(tables: &Tables, body: &mut Body, block: Block) {
    let jump = only_jump_to(body, block);
    let Some((jump, predecessor)) = jump.and_then(|it| Some((it, body.inst_block(it)?))) else {
        return;
    };
    for phi in phis(body, block) {
        match body.operands(phi)[0] {
            value if value != phi.into() => replace_inst(tables, body, phi, value),
            _ => erase_inst(tables, body, phi),
        }
    }
    body.erase_inst(tables, jump);
    while let Some(inst) = body.first_inst(block) {
        body.insert_inst(inst, InsertPoint::End(predecessor));
    }
    body.replace_all_uses(block.into(), predecessor.into());
    body.erase_block(tables, block);
}
