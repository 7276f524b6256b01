//! Erasing the edges between blocks.

use passmill_ir::{Block, Body, InsertPoint, Inst, InstData, Module, Opcode, Tables, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::{In, edit_bodies, erase_inst, filler, in_bodies, in_insts, replace_terminator};

/// For each new edge, the old predecessor whose values it brings to phis.
pub(super) type Detours = FxHashMap<(Block, Block), Block>;

pub(super) fn phis(body: &Body, block: Block) -> Vec<Inst> {
    let insts = body.block_insts(block);
    insts
        .take_while(|&it| body.opcode(it) == Opcode::Phi)
        .collect()
}

/// Gives each phi one entry for each edge that now leads to its block.
pub(super) fn mend_phis(tables: &Tables, body: &mut Body, detours: &Detours) {
    for block in body.blocks().collect::<Vec<_>>() {
        for phi in phis(body, block) {
            let mut edges: Vec<_> = body.predecessors(block).collect();
            let old: Vec<_> = body.phi_entries(phi).collect();
            let positions: FxHashMap<_, _> = old.iter().map(|it| it.1).zip(0..).collect();
            let position = |from: Block| -> Option<usize> {
                let detour = || positions.get(detours.get(&(from, block))?);
                positions.get(&from).or_else(detour).copied()
            };
            edges.sort_by_key(|&from| (position(from), from));
            let plain = filler(tables, body.inst(phi).ty).into();
            let entry = |&from: &Block| [position(from).map_or(plain, |at| old[at].0), from.into()];
            let operands: Vec<Value> = edges.iter().flat_map(entry).collect();
            if operands.is_empty() {
                erase_inst(tables, body, phi);
            } else if operands != body.operands(phi) {
                body.set_operands(phi, &operands);
            }
        }
    }
}

/// Turns an `invoke` into a call and a jump. Phis are left as they are.
pub(super) fn forget_unwinding(body: &mut Body, invoke: Inst) {
    let count = body.operands(invoke).len();
    let normal = body.operands(invoke)[count - 3];
    body.splice_operands(invoke, count - 3..count - 1, &[]);
    body.inst_mut(invoke).opcode = Opcode::Call;
    // Its weights are for two edges.
    body.set_attachments(invoke, &[]);
    let jump = body.create_inst(InstData::new(Opcode::Br, Type::VOID), &[normal]);
    body.insert_inst(jump, InsertPoint::After(invoke));
}

/// The terminators that could be plain jumps.
pub(super) fn forks(module: &Module) -> Vec<In<Inst>> {
    in_bodies(module, |body| {
        let terminators = body.blocks().filter_map(|block| body.terminator(block));
        terminators.filter(|&it| match body.opcode(it) {
            Opcode::Br | Opcode::IndirectBr => body.operands(it).len() > 1,
            opcode => matches!(opcode, Opcode::Switch | Opcode::Invoke | Opcode::CallBr),
        })
    })
}

pub(super) fn take_first(module: &mut Module, forks: &[In<Inst>]) {
    take(module, forks, <[Value]>::first);
}

pub(super) fn take_last(module: &mut Module, forks: &[In<Inst>]) {
    take(module, forks, <[Value]>::last);
}

fn take(module: &mut Module, forks: &[In<Inst>], choose: fn(&[Value]) -> Option<&Value>) {
    edit_bodies(module, forks, |tables, body, forks| {
        for fork in forks {
            let mut targets = body.operands(fork).to_vec();
            targets.retain(|it| it.as_block().is_some());
            match choose(&targets) {
                _ if body.opcode(fork) == Opcode::Invoke => forget_unwinding(body, fork),
                Some(&target) => replace_terminator(tables, body, fork, Opcode::Br, &[target]),
                None => {}
            }
        }
        mend_phis(tables, body, &Detours::default());
    });
}

/// Each case of each switch, by its position.
pub(super) fn cases(module: &Module) -> Vec<In<(Inst, usize)>> {
    in_insts(module, |body, inst| match body.opcode(inst) {
        Opcode::Switch => 0..body.operands(inst).len() / 2 - 1,
        _ => 0..0,
    })
}

pub(super) fn erase_cases(module: &mut Module, cases: &[In<(Inst, usize)>]) {
    edit_bodies(module, cases, |tables, body, cases| {
        for group in cases.chunk_by(|a, b| a.0 == b.0) {
            let doomed: FxHashSet<_> = group.iter().map(|it| it.1).collect();
            retain_cases(body, group[0].0, |position, _| !doomed.contains(&position));
        }
        mend_phis(tables, body, &Detours::default());
    });
}

/// Keeps the cases whose position and target `keep` accepts. Phis are left as they are.
pub(super) fn retain_cases(body: &mut Body, switch: Inst, keep: impl Fn(usize, Value) -> bool) {
    let (start, cases) = body.operands(switch).split_at(2);
    let kept = (cases.chunks(2).enumerate()).filter(|&(position, case)| keep(position, case[1]));
    let operands: Vec<_> = (start.iter().chain(kept.flat_map(|it| it.1)).copied()).collect();
    body.set_operands(switch, &operands);
    // It has a weight for each case.
    body.set_attachments(switch, &[]);
}
