//! Where the casts of a body go. A value is cast to a type once, behind its definition.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Caster;
use crate::{Block, Body, Flags, InsertPoint, Inst, InstData, Opcode, Type, Value};

/// The casts that one body has got.
pub(super) struct Casts<'a> {
    caster: &'a Caster<'a>,
    made: FxHashMap<(Value, Type), Value>,
    /// The end of the header of each block that was asked about.
    headers: FxHashMap<Block, Option<Inst>>,
    /// For a block that ends in a call: its normal successor, and the new block on that edge.
    edges: FxHashMap<Block, (Block, Block)>,
    bitcast_count: u64,
}

impl<'a> Casts<'a> {
    pub(super) fn new(caster: &'a Caster<'a>) -> Self {
        Self {
            caster,
            made: FxHashMap::default(),
            headers: FxHashMap::default(),
            edges: FxHashMap::default(),
            bitcast_count: 0,
        }
    }

    /// Gives an operand the type `to`.
    pub(super) fn fit(&mut self, body: &mut Body, user: Inst, position: usize, to: Type) {
        let value = body.operands(user)[position];
        let cast = match self.made.get(&(value, to)) {
            Some(&cast) => cast,
            None => {
                let Some(point) = self.point_behind(body, value, user) else {
                    return self.fit_in_front(body, user, position, to);
                };
                let cast = self.cast(body, value, to, point);
                self.made.insert((value, to), cast);
                cast
            }
        };
        body.set_operand(user, position, cast);
    }

    /// Gives an operand the type `to`, by a cast that serves only this user.
    pub(super) fn fit_in_front(&mut self, body: &mut Body, user: Inst, position: usize, to: Type) {
        let value = body.operands(user)[position];
        let cast = self.cast(body, value, to, InsertPoint::Before(user));
        body.set_operand(user, position, cast);
    }

    /// Tells the phis of the new blocks, and gives the number of `bitcast`s.
    pub(super) fn finish(self, body: &mut Body) -> u64 {
        let successors: FxHashSet<Block> = self.edges.values().map(|edge| edge.0).collect();
        for successor in successors {
            let is_phi = |&inst: &Inst| body.opcode(inst) == Opcode::Phi;
            let phis: Vec<Inst> = body.block_insts(successor).take_while(is_phi).collect();
            for phi in phis {
                for position in (1..body.operands(phi).len()).step_by(2) {
                    let from = body.operands(phi)[position].as_block();
                    if let Some(&(to, between)) = from.and_then(|from| self.edges.get(&from))
                        && to == successor
                    {
                        body.set_operand(phi, position, between.into());
                    }
                }
            }
        }
        self.bitcast_count
    }

    /// A place that every user of `value` comes after, if there is one or `user` needs one.
    fn point_behind(&mut self, body: &mut Body, value: Value, user: Inst) -> Option<InsertPoint> {
        let Some(inst) = value.as_inst() else {
            let entry = body.entry_block()?;
            let last = self.header_end(body, entry);
            return Some(last.map_or(InsertPoint::Start(entry), InsertPoint::After));
        };
        let (opcode, block) = (body.opcode(inst), body.inst_block(inst)?);
        if opcode.is_terminator() {
            let is_needed = body.opcode(user) == Opcode::Phi;
            return is_needed.then(|| self.edge_point(body, inst, block))?;
        } else if !matches!(opcode, Opcode::Phi | Opcode::Alloca) {
            return Some(InsertPoint::After(inst));
        }
        let last = (self.header_end(body, block)).filter(|&last| body.comes_before(inst, last));
        let last = last.unwrap_or(inst);
        (body.opcode(last) != Opcode::CatchSwitch).then_some(InsertPoint::After(last))
    }

    /// The last of the phis, the pad and the `alloca`s that a block starts with. SPIR-V wants
    /// nothing in front of a function's variables.
    fn header_end(&mut self, body: &Body, block: Block) -> Option<Inst> {
        let is_header = |&inst: &Inst| match body.opcode(inst) {
            Opcode::Phi | Opcode::Alloca => true,
            opcode => opcode.is_exception_pad(),
        };
        let last = || body.block_insts(block).take_while(is_header).last();
        *self.headers.entry(block).or_insert_with(last)
    }

    /// The start of a block on the normal edge of `call`, which ends `block`.
    fn edge_point(&mut self, body: &mut Body, call: Inst, block: Block) -> Option<InsertPoint> {
        if let Entry::Vacant(edge) = self.edges.entry(block) {
            let position = body.operands(call).len() - 1 - body.call_destination_count(call);
            let successor = body.operands(call)[position].as_block()?;
            let between = body.create_block();
            body.insert_block(between, body.next_block(block));
            let mut data = InstData::new(Opcode::Br, Type::VOID);
            data.debug_loc = body.inst(call).debug_loc;
            let branch = body.create_inst(data, &[successor.into()]);
            body.append_inst(between, branch);
            body.set_operand(call, position, between.into());
            edge.insert((successor, between));
        }
        Some(InsertPoint::Start(self.edges[&block].1))
    }

    fn cast(&mut self, body: &mut Body, value: Value, to: Type, point: InsertPoint) -> Value {
        if let Some(constant) = value.as_const() {
            return self.caster.constant(constant, to).into();
        }
        let mut data = InstData::new(Opcode::BitCast, to);
        let mut operands: SmallVec<[Value; 6]> = smallvec::smallvec![value];
        // Nothing but a `bitcast` may stand between such a call and its `ret`.
        let is_tail = |inst: Inst| {
            body.opcode(inst) == Opcode::Call && body.inst(inst).flags.contains(Flags::MUSTTAIL)
        };
        let from = body.value_type(self.caster.tables, value);
        match self.caster.leading_path(from, to) {
            Some((source, zeros)) if !value.as_inst().is_some_and(is_tail) => {
                (data.opcode, data.stored_type) = (Opcode::GetElementPtr, Some(source));
                operands.extend(zeros.into_iter().map(Value::from));
            }
            _ => self.bitcast_count += 1,
        }
        if let InsertPoint::Before(anchor) | InsertPoint::After(anchor) = point {
            data.debug_loc = body.inst(anchor).debug_loc;
        }
        let cast = body.create_inst(data, &operands);
        body.insert_inst(cast, point);
        cast.into()
    }
}
