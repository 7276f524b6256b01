//! Instructions that compute a constant which the target cannot state.

use passmill_ir::{Block, Const, ConstKind, Inst, Opcode, Value};
use rustc_hash::FxHashMap;

use super::as_inst;
use crate::builder::{Builder, split_edge};

pub(super) struct Expansion<'a> {
    builder: Builder<'a>,
    /// What a constant is in front of an instruction. Entries of a phi for one block must agree.
    made: FxHashMap<(Inst, Const), Value>,
}

impl<'a> Expansion<'a> {
    pub(super) fn new(builder: Builder<'a>) -> Self {
        Self {
            builder,
            made: FxHashMap::default(),
        }
    }

    /// Replaces an operand. Where no instruction can go, it is left for the verifier to refuse.
    pub(super) fn operand(&mut self, user: Inst, position: usize) {
        let operands = self.builder.body.operands(user);
        let constant = operands[position].as_const().expect("it is a constant");
        let anchor = match self.builder.body.opcode(user) {
            Opcode::Phi => {
                let from = operands[position + 1].as_block();
                from.and_then(|from| self.end_of_edge(from, user, constant))
            }
            _ => Some(user),
        };
        let is_open = |&anchor: &Inst| !self.builder.body.opcode(anchor).is_exception_pad();
        if let Some(anchor) = anchor.filter(is_open) {
            let value = self.compute(anchor, constant);
            self.builder.body.set_operand(user, position, value);
        }
    }

    /// The terminator in front of which the value for a phi is computed. A division gets a block of
    /// its own, so that it traps only if the edge is taken.
    fn end_of_edge(&mut self, from: Block, phi: Inst, constant: Const) -> Option<Inst> {
        let needs_own_block = self.may_trap(constant);
        let body = &mut *self.builder.body;
        let (end, to) = (body.terminator(from)?, body.inst_block(phi)?);
        if !needs_own_block || body.successors(from).all(|successor| successor == to) {
            return Some(end);
        }
        if !matches!(
            body.opcode(end),
            Opcode::Br | Opcode::Switch | Opcode::Invoke
        ) || (body.block_insts(to)).any(|inst| body.opcode(inst).is_exception_pad())
            || body.successors(from).filter(|&it| it == to).count() > 1
        {
            return None;
        }
        let position = body.operands(end).iter().rposition(|&it| it == to.into())?;
        split_edge(body, end, position)
    }

    fn may_trap(&self, root: Const) -> bool {
        use Opcode::{SDiv, SRem, UDiv, URem};
        let (mut pending, mut seen) = (vec![root], rustc_hash::FxHashSet::default());
        while let Some(constant) = pending.pop() {
            let kind = self.builder.tables.const_kind(constant);
            if matches!(kind, ConstKind::Expr(it) if matches!(it.opcode, SDiv | SRem | UDiv | URem))
            {
                return true;
            }
            pending.extend(kind.operands().iter().filter(|&&it| seen.insert(it)));
        }
        false
    }

    fn compute(&mut self, anchor: Inst, root: Const) -> Value {
        let tables = self.builder.tables;
        self.builder.start_at(anchor);
        let mut pending = vec![(root, false)];
        while let Some((constant, are_operands_done)) = pending.pop() {
            let operands = tables.const_kind(constant).operands();
            if self.made.contains_key(&(anchor, constant)) {
                continue;
            }
            if are_operands_done {
                let values: Vec<_> =
                    (operands.iter().map(|&it| self.made[&(anchor, it)])).collect();
                let value = self.combine(constant, &values);
                self.made.insert((anchor, constant), value);
            } else {
                pending.push((constant, true));
                pending.extend(operands.iter().rev().map(|&operand| (operand, false)));
            }
        }
        self.made[&(anchor, root)]
    }

    /// The value of a constant whose operands have these values.
    fn combine(&mut self, constant: Const, values: &[Value]) -> Value {
        let builder = &mut self.builder;
        let tables = builder.tables;
        let (kind, ty) = (tables.const_kind(constant), tables.const_type(constant));
        // The expressions inside one become instructions too, as `opaque-pointers` has promised.
        let can_stay =
            !matches!(kind, ConstKind::Expr(_)) && tables.dialect.all_read(kind.versions());
        if can_stay && !values.iter().any(|it| it.is_local()) {
            return constant.into();
        }
        match kind {
            ConstKind::Expr(expr) => builder.emit(as_inst(tables, ty, expr), values),
            ConstKind::Aggregate(_) if tables.scalar_type(ty) == ty => {
                builder.aggregate(ty, values)
            }
            ConstKind::Aggregate(_) => (values.iter().zip(0..))
                .fold(builder.undef(ty), |vector, (&lane, index)| {
                    builder.with_lane(vector, index, lane)
                }),
            ConstKind::Splat(_) => {
                let single = builder.with_lane(builder.undef(ty), 0, values[0]);
                let mask = builder.zero(builder.ints_like(ty, 32));
                builder.operation(Opcode::ShuffleVector, &[single, builder.undef(ty), mask])
            }
            _ => constant.into(),
        }
    }
}
