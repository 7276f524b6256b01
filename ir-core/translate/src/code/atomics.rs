//! Atomic operations that the target lacks, or lacks on some type.

use std::borrow::Cow;

use passmill_ir::data_layout::DataLayout;
use passmill_ir::schema::Feature;
use passmill_ir::{AtomicOrdering, Flags, InstData, Opcode, Predicate, RmwOp, Type, Value};

use super::Lowering;
use crate::Report;

impl Lowering<'_> {
    /// What cannot be rewritten is left for the verifier to refuse.
    pub(super) fn atomic(&mut self, report: &mut Report) {
        let (inst, place) = (self.b.origin(), self.b.place());
        let (data, operands) = (*self.b.body.inst(inst), self.b.body.operands(inst).to_vec());
        let what = match data.opcode {
            Opcode::CmpXchg => self.exchange(&data),
            Opcode::AtomicRmw => self.update(data, operands[0], operands[1]),
            Opcode::Load | Opcode::Store => self.access(data, &operands),
            _ => None,
        };
        if let Some(what) = what {
            report.rewritten(what, place);
        }
    }

    /// An old back end goes by the ordering of success alone.
    fn exchange(&mut self, data: &InstData) -> Option<Cow<'static, str>> {
        use AtomicOrdering::{AcqRel, Acquire, Monotonic, Release, SeqCst};
        let both = match (data.ordering?, data.failure_ordering?) {
            _ if self.route.has(Feature::StrongerFailure) => return None,
            (success, SeqCst) if success != SeqCst => SeqCst,
            (Monotonic, Acquire) => Acquire,
            (Release, Acquire) => AcqRel,
            _ => return None,
        };
        self.b.body.inst_mut(self.b.origin()).ordering = Some(both);
        Some(Feature::StrongerFailure.keyword().into())
    }

    fn access(&mut self, mut data: InstData, operands: &[Value]) -> Option<Cow<'static, str>> {
        let ty = match data.opcode {
            Opcode::Load => data.ty,
            _ => self.b.type_of(operands[0]),
        };
        if self.route.has(Feature::AtomicVectorAccess) || self.b.tables.scalar_type(ty) == ty {
            return None;
        }
        let word = self.word(ty)?;
        let pointer = self.b.point_to(*operands.last()?, word.whole);
        if data.opcode == Opcode::Load {
            data.ty = word.whole;
            let loaded = self.b.emit(data, &[pointer]);
            let value = self.unpack(loaded, word, ty);
            self.b.replace(value);
        } else {
            let value = self.pack(operands[0], word);
            self.b.emit(data, &[value, pointer]);
            self.b.remove();
        }
        Some(Feature::AtomicVectorAccess.keyword().into())
    }

    fn update(
        &mut self,
        data: InstData,
        pointer: Value,
        value: Value,
    ) -> Option<Cow<'static, str>> {
        let (tables, op, ty) = (self.b.tables, data.rmw_op?, data.ty);
        let lane = tables.scalar_type(ty);
        let feature = match (tables.float_kind(lane), lane != ty) {
            (Some(_), true) => Some(Feature::FloatVectorUpdate),
            (None, true) => Some(Feature::IntVectorUpdate),
            (Some(_), false) => Some(Feature::FloatExchange).filter(|_| op == RmwOp::Xchg),
            (None, false) => tables.address_space(ty).map(|_| Feature::PointerExchange),
        };
        let what = match feature.filter(|&feature| !self.route.has(feature)) {
            _ if !self.route.has(op.versions()) => format!("'atomicrmw {}'", op.keyword()).into(),
            Some(feature) => feature.keyword().into(),
            None if self.route.has(data.flags.versions(data.opcode)) => return None,
            None => "'elementwise'".into(),
        };
        let word = self.word(ty)?;
        let data = InstData {
            flags: data.flags & Flags::VOLATILE,
            ..data
        };
        let pointer = self.b.point_to(pointer, word.whole);
        let old = match op {
            RmwOp::Xchg => {
                let value = self.pack(value, word);
                let old = self.b.emit(data, &[pointer, value]);
                self.unpack(old, word, ty)
            }
            _ => self.retry(data, word, pointer, value)?,
        };
        self.b.replace(old);
        Some(what)
    }

    /// A loop of `cmpxchg`. Its first guess is an atomic load, since a plain one could race.
    fn retry(&mut self, data: InstData, word: Word, pointer: Value, value: Value) -> Option<Value> {
        use AtomicOrdering::{AcqRel, Acquire, Monotonic, Release};
        let size = passmill_ir::Align::from_bytes((self.b.width(word.whole) / 8).into());
        let atomic = |opcode, ordering| InstData {
            opcode,
            ordering,
            ty: word.whole,
            rmw_op: None,
            align: data.align.or(size),
            ..data
        };
        let guess = self
            .b
            .emit(atomic(Opcode::Load, Some(Monotonic)), &[pointer]);
        let mut exchange = atomic(Opcode::CmpXchg, data.ordering);
        exchange.failure_ordering = data.ordering.map(|success| match success {
            AcqRel => Acquire,
            Release => Monotonic,
            same => same,
        });
        let (round, expected) = self.b.begin_loop(guess, None);
        let old = self.unpack(expected, word, data.ty);
        let new = self.apply(data.rmw_op?, old, value);
        let packed = self.pack(new.unwrap_or(old), word);
        let outcome = self.b.emit(exchange, &[pointer, expected, packed]);
        let (found, is_done) = (self.b.member(outcome, 0), self.b.member(outcome, 1));
        self.b.end_loop(round, found, is_done);
        new.and(Some(old))
    }

    fn apply(&mut self, op: RmwOp, old: Value, value: Value) -> Option<Value> {
        let (ty, b) = (self.b.type_of(old), &mut self.b);
        Some(match op {
            RmwOp::Xchg => value,
            RmwOp::Add => b.binary(Opcode::Add, old, value),
            RmwOp::Sub => b.binary(Opcode::Sub, old, value),
            RmwOp::And => b.binary(Opcode::And, old, value),
            RmwOp::Or => b.binary(Opcode::Or, old, value),
            RmwOp::Xor => b.binary(Opcode::Xor, old, value),
            RmwOp::FAdd => b.binary(Opcode::FAdd, old, value),
            RmwOp::FSub => b.binary(Opcode::FSub, old, value),
            RmwOp::Nand => {
                let both = b.binary(Opcode::And, old, value);
                b.with_number(Opcode::Xor, both, -1)
            }
            RmwOp::Max => b.prefer(Predicate::Sgt, old, value),
            RmwOp::Min => b.prefer(Predicate::Slt, old, value),
            RmwOp::UMax => b.prefer(Predicate::Ugt, old, value),
            RmwOp::UMin => b.prefer(Predicate::Ult, old, value),
            RmwOp::UIncWrap => {
                let wraps = b.compare(Predicate::Uge, old, value);
                let next = b.with_number(Opcode::Add, old, 1);
                b.select(wraps, b.zero(ty), next)
            }
            // Zero less one is above any bound.
            RmwOp::UDecWrap => {
                let previous = b.with_number(Opcode::Sub, old, 1);
                b.prefer(Predicate::Ult, previous, value)
            }
            RmwOp::USubCond => {
                let fits = b.compare(Predicate::Uge, old, value);
                let rest = b.binary(Opcode::Sub, old, value);
                b.select(fits, rest, old)
            }
            RmwOp::USubSat => self.intrinsic("usub.sat", ty, &[old, value])?,
            RmwOp::FMax => self.intrinsic("maxnum", ty, &[old, value])?,
            RmwOp::FMin => self.intrinsic("minnum", ty, &[old, value])?,
            RmwOp::FMaximum => self.intrinsic("maximum", ty, &[old, value])?,
            RmwOp::FMinimum => self.intrinsic("minimum", ty, &[old, value])?,
            RmwOp::FMaximumNum => self.intrinsic("maximumnum", ty, &[old, value])?,
            RmwOp::FMinimumNum => self.intrinsic("minimumnum", ty, &[old, value])?,
        })
    }

    fn word(&self, ty: Type) -> Option<Word> {
        let tables = self.b.tables;
        let bits = match tables.address_space(tables.scalar_type(ty)) {
            Some(space) => DataLayout::of_module(tables, None)
                .filter(|layout| !layout.is_non_integral(space))?
                .pointer_bits(space),
            None => self.b.width(ty),
        };
        let lanes = match tables.scalar_type(ty) == ty {
            true => 1,
            false => self.b.lanes(ty)?,
        };
        let whole = bits.checked_mul(lanes);
        let whole = whole.filter(|&it| it.is_power_of_two() && (8..=1 << 16).contains(&it))?;
        Some(Word {
            lanes: self.b.ints_like(ty, bits),
            whole: tables.int_type(whole),
        })
    }

    fn is_pointer(&self, ty: Type) -> bool {
        (self.b.tables.address_space(self.b.tables.scalar_type(ty))).is_some()
    }

    fn pack(&mut self, mut value: Value, word: Word) -> Value {
        if self.is_pointer(self.b.type_of(value)) {
            value = self.b.cast(Opcode::PtrToInt, value, word.lanes);
        }
        self.b.cast(Opcode::BitCast, value, word.whole)
    }

    fn unpack(&mut self, value: Value, word: Word, ty: Type) -> Value {
        if !self.is_pointer(ty) {
            return self.b.cast(Opcode::BitCast, value, ty);
        }
        let lanes = self.b.cast(Opcode::BitCast, value, word.lanes);
        self.b.cast(Opcode::IntToPtr, lanes, ty)
    }
}

/// The integers that stand for a type.
#[derive(Clone, Copy)]
struct Word {
    /// One for each lane.
    lanes: Type,
    /// One for all.
    whole: Type,
}
