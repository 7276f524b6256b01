//! Gives each call the `"funclet"` bundle that its place needs.
//!
//! The back end takes a call that names no pad, or the wrong one, for unreachable, and silently
//! deletes the handler that it is in.

use indexmap::IndexMap;
use passmill_ir::map::{self, Code, ValueMap};
use passmill_ir::{Block, Body, Bundle, Inst, Opcode, Tables, Value, effects};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::base::walks::{calls_in, real_insts};

const TAG: &[u8] = b"funclet";

const SHARED: &str = "this call is in a block that several funclets share, so it cannot name its \
    pad, and the back end will take it for unreachable";

/// The pad that code is within, or none for the function itself.
type Funclet = Option<Inst>;

/// Which funclets each reachable block is in.
struct Membership {
    blocks: IndexMap<Funclet, Vec<Block>, FxBuildHasher>,
    counts: FxHashMap<Block, usize>,
}

impl Membership {
    fn of(tables: &Tables, body: &Body) -> Self {
        let mut found = Self {
            blocks: IndexMap::default(),
            counts: FxHashMap::default(),
        };
        let mut pending = Vec::from_iter(body.entry_block().map(|entry| (entry, None)));
        let mut seen = FxHashSet::default();
        while let Some((block, from)) = pending.pop() {
            let funclet = pad_of(tables, body, block).or(from);
            if seen.insert((block, funclet)) {
                found.blocks.entry(funclet).or_default().push(block);
                *found.counts.entry(block).or_default() += 1;
                let onward = resumed_by(body, block).unwrap_or(funclet);
                pending.extend(body.successors(block).map(|next| (next, onward)));
            }
        }
        found
    }

    fn is_shared(&self, block: Block) -> bool {
        self.counts.get(&block).is_some_and(|&count| count > 1)
    }
}

fn pad_of(tables: &Tables, body: &Body, block: Block) -> Option<Inst> {
    let first = real_insts(tables, body, block).find(|&inst| body.opcode(inst) != Opcode::Phi);
    first.filter(|&first| body.opcode(first).is_exception_pad())
}

/// The funclet that a block's `catchret` returns to: the parent of its `catchswitch`.
fn resumed_by(body: &Body, block: Block) -> Option<Funclet> {
    let leave = body
        .terminator(block)
        .filter(|&it| body.opcode(it) == Opcode::CatchRet)?;
    let pad = body.operands(leave).first()?.as_inst()?;
    let switch = body.operands(pad).last()?.as_inst()?;
    Some(body.operands(switch).first()?.as_inst())
}

/// Adds, changes and removes bundles, and returns a warning for each call that none suits.
pub(super) fn name_pads_in_calls(tables: &Tables, body: &mut Body) -> Vec<(Inst, &'static str)> {
    let function = tables.symbol(body.function()).function();
    let first_pad = function
        .and_then(|function| function.personality)
        .and_then(|_| body.blocks().find_map(|block| pad_of(tables, body, block)));
    if first_pad.is_none_or(|pad| body.opcode(pad) == Opcode::LandingPad) {
        return Vec::new();
    }
    let needs_bundle = |body: &Body, call| effects::needs_funclet_bundle(tables, body, call);
    let stranded = |body: &Body, membership: &Membership| -> Vec<Inst> {
        let is_shared = |call| {
            body.inst_block(call)
                .is_some_and(|it| membership.is_shared(it))
        };
        calls_in(body)
            .filter(|&call| is_shared(call) && needs_bundle(body, call))
            .collect()
    };
    let mut membership = Membership::of(tables, body);
    if !stranded(body, &membership).is_empty() && can_separate(body, &membership) {
        separate(tables, body, membership);
        membership = Membership::of(tables, body);
    }
    for (&funclet, blocks) in &membership.blocks {
        let own = blocks.iter().filter(|&&block| !membership.is_shared(block));
        let insts = own.flat_map(|&block| body.block_insts(block));
        let calls: Vec<Inst> = insts.filter(|&inst| body.opcode(inst).is_call()).collect();
        for call in calls {
            let is_needed = needs_bundle(body, call);
            set_bundle(tables, body, call, funclet, is_needed);
        }
    }
    stranded(body, &membership)
        .into_iter()
        .map(|call| (call, SHARED))
        .collect()
}

/// Mends the bundle of a call, and adds one only if it `is_needed`.
fn set_bundle(tables: &Tables, body: &mut Body, call: Inst, funclet: Funclet, is_needed: bool) {
    let details = body.inst(call).details;
    let mut bundles = tables.details(details).bundles.to_vec();
    let position = bundles
        .iter()
        .position(|bundle| tables.bytes(bundle.tag) == TAG);
    let earlier = bundles[..position.unwrap_or(bundles.len())].iter();
    let start =
        body.call_args(tables, call).len() + earlier.map(|it| it.len as usize).sum::<usize>();
    let old = start..start + position.map_or(0, |position| bundles[position].len as usize);
    let pad = funclet.map(Value::from);
    if &body.operands(call)[old.clone()] == pad.as_slice() || position.is_none() && !is_needed {
        return;
    }
    let position = position.map_or(bundles.len()..bundles.len(), |position| {
        position..position + 1
    });
    bundles.splice(
        position,
        pad.map(|_| Bundle {
            tag: tables.intern(TAG),
            len: 1,
        }),
    );
    body.splice_operands(call, old, pad.as_slice());
    body.inst_mut(call).details = tables.edit_details(details, |it| it.bundles = bundles.into());
}

/// Whether the shared blocks lead only to each other, by edges that can be redirected.
fn can_separate(body: &Body, membership: &Membership) -> bool {
    use Opcode::*;
    let ends_in = |block, opcodes: &[Opcode]| {
        body.terminator(block)
            .is_some_and(|last| opcodes.contains(&body.opcode(last)))
    };
    body.blocks()
        .filter(|&block| membership.is_shared(block))
        .all(|block| {
            ends_in(block, &[Br, Switch, Unreachable])
                && body
                    .predecessors(block)
                    .all(|from| ends_in(from, &[Br, Switch, Invoke, CatchRet]))
        })
}

/// Gives each funclet its own copy of what it shares, such as one block for all failed checks.
fn separate(tables: &Tables, body: &mut Body, mut membership: Membership) {
    let mut sources = FxHashMap::<Funclet, Vec<Block>>::default();
    for (&funclet, blocks) in &membership.blocks {
        for &block in blocks {
            let onward = resumed_by(body, block).unwrap_or(funclet);
            sources.entry(onward).or_default().push(block);
        }
    }
    // The function itself comes first, and keeps the originals.
    for (funclet, mut shared) in std::mem::take(&mut membership.blocks).into_iter().rev() {
        shared.retain(|&block| membership.is_shared(block));
        if shared.is_empty() {
            continue;
        }
        let code = Code::Blocks(&shared, None);
        let copies = map::clone_within(tables, body, code, &ValueMap::default());
        let copies: ValueMap = copies
            .into_iter()
            .filter(|(old, _)| old.as_block().is_some())
            .collect();
        let sources = sources.remove(&funclet).unwrap_or_default();
        for source in sources
            .into_iter()
            .filter(|&it| !copies.contains_key(&it.into()))
        {
            redirect(body, source, &copies);
        }
        for block in shared {
            *membership.counts.entry(block).or_insert(1) -= 1;
            for block in [block].into_iter().chain(copies[&block.into()].as_block()) {
                prune_phis(body, block);
            }
        }
    }
}

fn redirect(body: &mut Body, source: Block, copies: &ValueMap) {
    let Some(terminator) = body.terminator(source) else {
        return;
    };
    for index in 0..body.operands(terminator).len() {
        if let Some(&copy) = copies.get(&body.operands(terminator)[index]) {
            body.set_operand(terminator, index, copy);
        }
    }
}

/// Drops the entries for edges that no longer lead to `block`.
fn prune_phis(body: &mut Body, block: Block) {
    let insts = body.block_insts(block);
    let phis: Vec<Inst> = insts
        .take_while(|&inst| body.opcode(inst) == Opcode::Phi)
        .collect();
    if phis.is_empty() {
        return;
    }
    let predecessors: FxHashSet<Block> = body.predecessors(block).collect();
    for phi in phis {
        let kept = body
            .phi_entries(phi)
            .filter(|(_, from)| predecessors.contains(from));
        let operands: Vec<Value> = kept
            .flat_map(|(value, from)| [value, from.into()])
            .collect();
        body.set_operands(phi, &operands);
    }
}
