//! Outlining: making blocks a function of their own, and calling that.
//!
//! The blocks first get one edge in and one for each way out, so that no phi stands in the way.
//! Values from outside become parameters, results go through stack slots, and the new function
//! returns the number of the way that it took.

mod header;
mod obstacles;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Cursor, first_after_phis, lifetime_subject, phis, pointer_source};
use super::{Code, Obstacle, ValueMap, clone_across};
use crate::effects::{Guarantees, guarantees};
use crate::{
    Block, Body, Const, InsertPoint, Inst, InstData, Module, Opcode, Symbol, Tables, Type, Use,
    Value,
};
pub use obstacles::check_outlining;

/// Moves blocks of `parent`, of which the first is their only entry, to a new internal function.
/// Returns that, and the call that takes their place.
///
/// # Errors
///
/// Those of [`check_outlining`]. Nothing has changed then.
pub fn outline(
    module: &mut Module,
    parent: Symbol,
    blocks: &[Block],
    name: &[u8],
) -> Result<(Symbol, Inst), Obstacle> {
    let Module { tables, bodies, .. } = &mut *module;
    let body = bodies.get_mut(parent).ok_or(Obstacle("it has no body"))?;
    check_outlining(tables, body, blocks)?;
    let mut region = Region {
        blocks: blocks.to_vec(),
        inside: blocks.iter().copied().collect(),
    };
    let location = region
        .insts(body)
        .find_map(|it| (body.inst(it).debug_loc).filter(|_| !body.is_debug_marker(tables, it)));
    let gate = funnel(body, blocks[0], |from| !region.inside.contains(&from));
    let exits = region.make_exits(body);
    region.forget_lifetimes(tables, body);
    region.split_normal_edges(body);
    let slots = region.store_results(tables, body);
    let inputs = region.inputs(body);

    let result = if exits.len() > 1 {
        Type::I32
    } else {
        Type::VOID
    };
    let number = |position: usize| Value::from(tables.const_int(Type::I32, position as i64));
    let mut cases = Vec::new();
    for (position, &(stub, target)) in exits.iter().enumerate() {
        // What the target's phis took from the stub, they now take from a block of the parent.
        let branch = body.last_inst(stub).expect("a stub has a branch");
        let landing = body.split_block(branch);
        body.insert_block(landing, Some(target));
        let returned = [number(position)];
        let returned = if exits.len() > 1 { &returned[..] } else { &[] };
        Cursor::at(InsertPoint::End(stub)).add(body, Opcode::Ret, Type::VOID, returned);
        cases.extend([number(position), landing.into()]);
    }
    let params: Vec<Type> = inputs
        .iter()
        .map(|&it| body.value_type(tables, it))
        .collect();
    let is_convergent = (region.insts(body))
        .any(|it| !guarantees(tables, body, it).contains(Guarantees::NOT_CONVERGENT));
    let function = header::add(tables, parent, name, (result, &params), is_convergent);
    header::add_subprogram(tables, parent, function);
    let mut outlined = Body::new(function, &params);
    let entry = outlined.create_block();
    outlined.insert_block(entry, None);
    let mut map: ValueMap = [(gate.into(), entry.into())].into_iter().collect();
    for (&input, arg) in inputs.iter().zip(outlined.args()) {
        outlined.set_name(arg, body.name(input));
        map.insert(input, arg.into());
    }
    module.set_body(function, outlined);
    let copies = clone_across(
        module,
        parent,
        function,
        Code::Blocks(&region.blocks, None),
        &map,
    );
    let first = copies.expect("all that the blocks use is a parameter")[0].1;

    let Module { tables, bodies, .. } = module;
    let outlined = bodies.get_mut(function).expect("it has just got a body");
    Cursor::at(InsertPoint::End(entry)).add(outlined, Opcode::Br, Type::VOID, &[first]);
    let body = bodies.get_mut(parent).expect("it had a body");
    let branch = body.last_inst(gate).expect("the gate has a branch");
    body.erase_inst(tables, branch);
    let cursor = Cursor {
        point: InsertPoint::End(gate),
        location: location.or_else(|| header::no_line(tables, parent)),
    };
    let call = cursor.call(tables, body, function, &inputs);
    for (value, slot) in slots {
        let loaded = cursor.add(body, Opcode::Load, body.inst(value).ty, &[slot.into()]);
        body.replace_all_uses(value.into(), loaded.into());
    }
    match cases[..] {
        [] => cursor.add(body, Opcode::Unreachable, Type::VOID, &[]),
        [_, only] => cursor.add(body, Opcode::Br, Type::VOID, &[only]),
        _ => {
            // The first way out is the default.
            cases[0] = call.into();
            cursor.add(body, Opcode::Switch, Type::VOID, &cases)
        }
    };
    for block in region.blocks {
        body.erase_block(tables, block);
    }
    Ok((function, call))
}

/// Leads the edges to `target` from blocks that `is_chosen` accepts through one new block.
fn funnel(body: &mut Body, target: Block, is_chosen: impl Fn(Block) -> bool) -> Block {
    let is_edge = |used: &Use| {
        body.opcode(used.user).is_terminator() && body.inst_block(used.user).is_some_and(&is_chosen)
    };
    let edges: Vec<Use> = body.uses(target).filter(is_edge).collect();
    let block = body.create_block();
    body.insert_block(block, Some(target));
    for edge in edges {
        body.set_operand(edge.user, edge.index, block.into());
    }
    let cursor = Cursor::at(InsertPoint::End(block));
    for phi in phis(body, target) {
        let (mut chosen, mut others) = (Vec::new(), Vec::new());
        for (value, from) in body.phi_entries(phi) {
            let list = if is_chosen(from) {
                &mut chosen
            } else {
                &mut others
            };
            list.extend([value, from.into()]);
        }
        let merged = cursor.add(body, Opcode::Phi, body.inst(phi).ty, &chosen);
        others.extend([Value::from(merged), block.into()]);
        body.set_operands(phi, &others);
    }
    cursor.add(body, Opcode::Br, Type::VOID, &[target.into()]);
    block
}

/// The blocks that are to move.
struct Region {
    blocks: Vec<Block>,
    inside: FxHashSet<Block>,
}

impl Region {
    fn insts<'a>(&'a self, body: &'a Body) -> impl Iterator<Item = Inst> + 'a {
        self.blocks.iter().flat_map(|&it| body.block_insts(it))
    }

    fn is_outside(&self, body: &Body, inst: Inst) -> bool {
        (body.inst_block(inst)).is_some_and(|block| !self.inside.contains(&block))
    }

    /// Gives each way out a last block of its own, and returns those with their targets.
    fn make_exits(&mut self, body: &mut Body) -> Vec<(Block, Block)> {
        let (mut targets, mut seen) = (Vec::new(), FxHashSet::default());
        for &block in &self.blocks {
            if let Some(ret) = body
                .terminator(block)
                .filter(|&it| body.opcode(it) == Opcode::Ret)
            {
                let rest = body.split_block(ret).into();
                Cursor::at(InsertPoint::End(block)).add(body, Opcode::Br, Type::VOID, &[rest]);
            }
            let successors = body.successors(block);
            targets.extend(successors.filter(|&to| !self.inside.contains(&to) && seen.insert(to)));
        }
        let stub = |target| (funnel(body, target, |it| self.inside.contains(&it)), target);
        let exits: Vec<(Block, Block)> = targets.into_iter().map(stub).collect();
        self.blocks.extend(exits.iter().map(|exit| exit.0));
        self.inside.extend(exits.iter().map(|exit| exit.0));
        exits
    }

    /// Only a slot's own function can mark its lifetime, and half of the markers would be wrong.
    fn forget_lifetimes(&self, tables: &Tables, body: &mut Body) {
        let subjects = self
            .insts(body)
            .filter_map(|it| lifetime_subject(tables, body, it));
        let mut pending: Vec<Value> = subjects.collect();
        let (mut seen, mut markers) = (FxHashSet::default(), Vec::new());
        while let Some(pointer) = pending.pop() {
            if !seen.insert(pointer) {
                continue;
            }
            for Use { user, .. } in body.uses(pointer) {
                if lifetime_subject(tables, body, user).is_some() {
                    markers.push(user);
                } else if pointer_source(body, user.into()) == Some(pointer) {
                    pending.push(user.into());
                }
            }
        }
        markers
            .into_iter()
            .for_each(|it| body.erase_inst(tables, it));
    }

    /// Gives each invoke's result a block that only it leads to, where it can be stored.
    fn split_normal_edges(&mut self, body: &mut Body) {
        for position in 0..self.blocks.len() {
            let block = self.blocks[position];
            let invoke = body
                .terminator(block)
                .filter(|&it| body.opcode(it) == Opcode::Invoke);
            let normal = body.successors(block).next();
            if invoke.is_some_and(|it| self.is_result(body, it))
                && let Some(normal) = normal.filter(|&it| body.predecessors(it).nth(1).is_some())
            {
                let own = funnel(body, normal, |from| from == block);
                self.blocks.push(own);
                self.inside.insert(own);
            }
        }
    }

    fn is_result(&self, body: &Body, inst: Inst) -> bool {
        body.uses(inst).any(|it| self.is_outside(body, it.user))
    }

    /// Stores each value that is used outside in a slot of the parent. Returns both.
    fn store_results(&self, tables: &Tables, body: &mut Body) -> Vec<(Inst, Inst)> {
        let results: Vec<Inst> = self
            .insts(body)
            .filter(|&it| self.is_result(body, it))
            .collect();
        let frame = InsertPoint::Start(body.entry_block().expect("the parent has a block"));
        let mut places = FxHashMap::default();
        let store = |value: Inst| {
            let ty = body.inst(value).ty;
            let pointer = tables.pointer_to(ty, tables.header.alloca_address_space());
            let mut data = InstData::new(Opcode::Alloca, pointer);
            data.stored_type = Some(ty);
            let slot = Cursor::at(frame).insert(body, data, &[Const::I32_ONE.into()]);
            let block = body.inst_block(value).expect("the value is placed");
            let home = match body.opcode(value) {
                Opcode::Invoke => body.successors(block).next(),
                Opcode::Phi => Some(block),
                _ => None,
            };
            let first = home.and_then(|it| {
                *places
                    .entry(it)
                    .or_insert_with(|| first_after_phis(body, it))
            });
            let point = match first {
                Some(pad) if body.opcode(pad).is_exception_pad() => InsertPoint::After(pad),
                Some(first) => InsertPoint::Before(first),
                None => InsertPoint::After(value),
            };
            let operands = [value.into(), slot.into()];
            Cursor::at(point).add(body, Opcode::Store, Type::VOID, &operands);
            (value, slot)
        };
        results.into_iter().map(store).collect()
    }

    /// The values from outside, in the order of their first uses.
    fn inputs(&self, body: &Body) -> Vec<Value> {
        let mut seen = FxHashSet::default();
        let operands = self
            .insts(body)
            .flat_map(|inst| body.operands(inst))
            .copied();
        let is_input = |value: Value| {
            value.as_arg().is_some() || value.as_inst().is_some_and(|it| self.is_outside(body, it))
        };
        operands
            .filter(|&it| is_input(it) && seen.insert(it))
            .collect()
    }
}
