//! Finding what can stand for an instruction, and keeping debug values when it goes.
//!
//! No instruction is ever added. An answer may be more defined than what it stands for, never less.

mod integers;
mod pointers;
mod repeats;
mod salvage;

pub use repeats::Merged;
pub use salvage::salvage_debug_values;

use smallvec::SmallVec;

use crate::facts::{Code, Operator};
use crate::fold::{self, FloatMode};
use crate::{Const, ConstKind, Flags, FloatKind, Inst, Opcode, Type, Value};

/// How many insertions are looked through for a member.
const MOST_INSERTIONS: usize = 64;

impl Code<'_> {
    /// A constant, or a value that is available at `inst`, that can replace its result.
    pub fn simplified(&self, inst: Inst) -> Option<Value> {
        let ty = self.body.inst(inst).ty;
        if ty == Type::VOID {
            return None;
        }
        let found = (self.folded(inst).map(Value::from)).or_else(|| self.by_identity(inst));
        // Unreachable code may use its own result.
        found.filter(|&value| value != inst.into() && self.ty(value) == ty)
    }

    fn folded(&self, inst: Inst) -> Option<Const> {
        let data = self.body.inst(inst);
        if data.opcode == Opcode::Phi || data.flags.contains(Flags::MUSTTAIL) {
            return None;
        }
        let operands = self.body.operands(inst).iter().map(|it| it.as_const());
        operands.clone().all(|it| it.is_some()).then_some(())?;
        let operands: SmallVec<[Const; 4]> = operands.flatten().collect();
        let has_order = |layout: &&crate::data_layout::OutputLayout| {
            layout.agree(|it| Some(it.is_big_endian()))
        };
        let layout = self.layout.filter(has_order).map(|layout| &**layout);
        fold::instruction(
            self.tables,
            layout,
            Some(self.body.function()),
            data,
            &operands,
        )
        .or_else(|| self.folded_with_pointers(inst, &operands))
    }

    fn by_identity(&self, inst: Inst) -> Option<Value> {
        use Opcode::*;
        let data = self.body.inst(inst);
        match (data.opcode, self.body.operands(inst)) {
            (Phi, _) => self.only_incoming(inst),
            (Select, &[condition, yes, no]) => self.selected(condition, yes, no),
            (ICmp, &[left, right]) => self.compared(data.predicate?, left, right, data.ty),
            (Freeze, &[value]) => self.is_defined(value).then_some(value),
            (GetElementPtr, &[base, ref indices @ ..]) => {
                (indices.iter().all(|&it| self.number(it) == Some(0))).then_some(base)
            }
            (ExtractValue, &[whole]) => self.inserted_member(inst, whole),
            (ExtractElement, &[vector, index]) => self.inserted_lane(vector, index),
            (FNeg, &[value]) => self.made_by(FNeg, value)?.operand(0),
            (opcode, &[value]) if opcode.is_cast() => self.uncast(opcode, value, data.ty),
            (opcode, &[left, right]) if opcode.is_int_binary() => {
                self.integer_identity(inst, left, right)
            }
            (opcode, &[left, right]) if opcode.is_float_binary() => {
                self.float_identity(opcode, left, right)
            }
            _ => None,
        }
    }

    fn made_by(&self, opcode: Opcode, value: Value) -> Option<Operator<'_>> {
        self.operator(value).filter(|it| it.opcode == opcode)
    }

    fn kind(&self, value: Value) -> Option<&ConstKind> {
        Some(self.tables.const_kind(value.as_const()?))
    }

    /// Whether `value` is as good as `other`, which it is of poison, and of `undef` unless it may
    /// be poison itself.
    fn refines(&self, value: Value, other: Value) -> bool {
        match self.kind(other) {
            Some(ConstKind::Poison) => true,
            Some(ConstKind::Undef) => self.is_defined(value),
            _ => value == other,
        }
    }

    fn only_incoming(&self, phi: Inst) -> Option<Value> {
        let is_undefined = |it| matches!(self.kind(it), Some(ConstKind::Undef | ConstKind::Poison));
        let values = self.body.phi_entries(phi).map(|(value, _)| value);
        let mut values = values.filter(|&value| value != phi.into());
        let first = values.clone().next()?;
        if values.clone().all(|value| value == first) {
            return Some(first);
        }
        // Without dominators, which each edit of an edge would make stale, only some values are
        // certain to be available on the edges that do not name them.
        let only = values.clone().find(|&value| !is_undefined(value))?;
        let is_available = match only.as_inst() {
            Some(inst) => {
                self.body.inst_block(inst) == self.body.entry_block()
                    && !self.body.opcode(inst).is_terminator()
            }
            None => self.operator(only).is_none(),
        };
        (is_available && values.all(|value| self.refines(only, value))).then_some(only)
    }

    fn selected(&self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        if let Some(truth) = self.number(condition) {
            return Some(if truth != 0 { yes } else { no });
        } else if self.refines(yes, no) {
            return Some(yes);
        } else if self.refines(no, yes) {
            return Some(no);
        }
        // Equal pointers may differ in what they can reach.
        self.tables
            .int_width(self.tables.scalar_type(self.ty(yes)))?;
        let is_condition = |arm, truth| arm == condition || self.number(arm) == Some(truth);
        if self.ty(yes) == self.ty(condition) && is_condition(yes, -1) && is_condition(no, 0) {
            return Some(condition);
        }
        let test = condition.as_inst()?;
        let operands = self.body.operands(test);
        match self.body.inst(test).predicate? {
            _ if operands != [yes, no] && operands != [no, yes] => None,
            crate::Predicate::Eq => Some(no),
            crate::Predicate::Ne => Some(yes),
            _ => None,
        }
    }

    /// The value that a cast gives back after another.
    fn uncast(&self, opcode: Opcode, value: Value, to: Type) -> Option<Value> {
        use Opcode::*;
        if opcode == BitCast && self.ty(value) == to {
            return Some(value);
        }
        let inner = self.operator(value)?;
        let is_whole_address = || {
            let space = self.tables.address_space(self.ty(value))?;
            let bits =
                self.stable(|it| (!it.is_non_integral(space)).then(|| it.pointer_bits(space)));
            Some(self.tables.int_width(to)? <= bits?)
        };
        match (inner.opcode, opcode) {
            (BitCast, BitCast) | (ZExt | SExt, Trunc) => inner.operand(0),
            (IntToPtr, PtrToInt) if is_whole_address()? => inner.operand(0),
            _ => None,
        }
    }

    fn inserted_member(&self, extract: Inst, mut whole: Value) -> Option<Value> {
        let path = |inst| &*self.tables.details(self.body.inst(inst).details).indices;
        for _ in 0..MOST_INSERTIONS {
            let insert =
                (whole.as_inst()).filter(|&it| self.body.opcode(it) == Opcode::InsertValue)?;
            if path(insert).iter().zip(path(extract)).all(|(a, b)| a == b) {
                return (path(insert) == path(extract)).then(|| self.body.operands(insert)[1]);
            }
            whole = self.body.operands(insert)[0];
        }
        None
    }

    fn inserted_lane(&self, mut vector: Value, index: Value) -> Option<Value> {
        let lane = |index: Value| self.tables.const_as_u64(index.as_const()?);
        for _ in 0..MOST_INSERTIONS {
            let insert = self.made_by(Opcode::InsertElement, vector)?;
            if lane(insert.operand(2)?)? == lane(index)? {
                return insert.operand(1);
            }
            vector = insert.operand(0)?;
        }
        None
    }

    /// `x * 1`, `x / 1`, `x + -0` and `x - 0`.
    fn float_identity(&self, opcode: Opcode, left: Value, right: Value) -> Option<Value> {
        let number = |value: Value| {
            let bits = self.tables.const_float_bits(value.as_const()?)?;
            match self.tables.float_kind(self.ty(value))? {
                FloatKind::Float => Some(f32::from_bits(bits as u32).into()),
                FloatKind::Double => Some(f64::from_bits(bits as u64)),
                _ => None,
            }
        };
        let (neutral, commutes) = match opcode {
            Opcode::FMul => (1.0, true),
            Opcode::FDiv => (1.0, false),
            Opcode::FAdd => (-0.0, true),
            Opcode::FSub => (0.0, false),
            _ => return None,
        };
        let is_neutral = |value| number(value).map(f64::to_bits) == Some(f64::to_bits(neutral));
        let found = match is_neutral(right) {
            true => left,
            false => (commutes && is_neutral(left)).then_some(right)?,
        };
        let mode = FloatMode::of(self.tables, self.body.function());
        (!mode.is_strict && !mode.may_flush).then_some(found)
    }
}
