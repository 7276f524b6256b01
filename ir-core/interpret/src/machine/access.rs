//! Loads, stores and atomic updates, and what makes one undefined.

use passmill_ir::fold::{FloatFunction, IntFunction, Operation, Operator};
use passmill_ir::{Flags, Opcode, Predicate, RmwOp};

use super::memory::hull;
use super::{Access, Machine, ObjectKind, Spot};
use crate::program::{Exposure, Label, Leaf, Operand, Promise, Transfer, Update};
use crate::stop::{Result, Stop};
use crate::value::{Scalar, State};

const DEAD: Stop = Stop::Undefined("accesses an object that is not live");

/// How some bytes are accessed.
#[derive(Clone, Copy)]
pub(crate) struct Manner {
    pub(crate) is_write: bool,
    pub(crate) align: u64,
    pub(crate) label: Label,
}

impl Manner {
    pub(crate) fn plain(is_write: bool) -> Self {
        Self {
            is_write,
            align: 1,
            label: Label::default(),
        }
    }
}

impl Machine<'_> {
    /// Where a pointer points, if `len` bytes there are in its object, which may be dead.
    #[inline]
    pub(crate) fn find(&mut self, pointer: Scalar, len: u128) -> Result<Spot> {
        self.trace.culprit = pointer.origin;
        let address = pointer.definite("accesses memory through poison or `undef`")?;
        let provenance = self.provenance_of(pointer);
        let Some(object) = self.object(provenance) else {
            return Err(match address {
                _ if provenance.is_own() => DEAD,
                ..4096 => Stop::Undefined("accesses memory through a null pointer"),
                _ => Stop::Undefined("accesses memory where there is no object"),
            });
        };
        let offset = address.wrapping_sub(object.base.into());
        match offset.saturating_add(len) <= object.size.into()
            && object.kind != ObjectKind::Function
        {
            true => Ok(Spot {
                object: provenance,
                offset: offset as u32,
            }),
            false => Err(Stop::Undefined("accesses memory out of bounds")),
        }
    }

    /// Where an access goes, if it is defined. It is noted as made.
    #[inline]
    pub(crate) fn reach(&mut self, pointer: Scalar, len: u128, manner: Manner) -> Result<Spot> {
        let spot = self.find(pointer, len)?;
        if !self.is_aligned(pointer, manner.align) {
            return Err(Stop::Undefined(
                "accesses memory that is less aligned than it says",
            ));
        }
        let (object, len) = (self.object_at(spot), len as u32);
        if !object.is_live {
            return Err(DEAD);
        }
        if manner.is_write {
            if object.kind.is_read_only() {
                return Err(Stop::Undefined("writes to a constant"));
            }
            object.dirty = hull(&object.dirty, &(spot.offset..spot.offset + len));
        }
        self.check_promises(spot, len, manner)?;
        if self.trace.accesses.is_some()
            && let Some((function, inst)) = self.position()
        {
            self.trace.accesses.get_or_insert_default().push(Access {
                function,
                inst,
                activation: self.frame.activation,
                address: pointer.bits as u64,
                size: len.into(),
                is_write: manner.is_write,
            });
        }
        Ok(spot)
    }

    #[inline]
    fn reach_for(&mut self, transfer: &Transfer, is_write: bool) -> Result<(Scalar, Spot)> {
        let pointer = self.get(transfer.pointer)?;
        let manner = Manner {
            is_write,
            align: transfer.align,
            label: transfer.label,
        };
        let spot = self.reach(pointer, transfer.size.into(), manner)?;
        if transfer.is_volatile
            && !spot.object.is_own()
            && self.world.borrow().objects[spot.object.index()].exposure == Exposure::Always
        {
            self.trace
                .volatile
                .push((pointer.bits, transfer.size, is_write));
        }
        Ok((pointer, spot))
    }

    #[inline]
    pub(super) fn load(
        &mut self,
        transfer: &Transfer,
        promise: Option<&Promise>,
        result: Operand,
    ) -> Result {
        let shape = &*transfer.shape;
        let (pointer, spot) = match self.reach_for(transfer, false) {
            Err(stop) if self.loads_poison(transfer.pointer, stop) => {
                (0..result.len).for_each(|lane| self.set(result.lane(lane), Scalar::POISON));
                return Ok(());
            }
            reached => reached?,
        };
        for (lane, (&leaf, &offset)) in (0..).zip(shape.leaves.iter().zip(&shape.offsets)) {
            let mut value = self.read(spot.plus(offset), leaf, promise)?;
            // What a table gives depends on the index.
            if value.origin.choice().is_none() && self.object_at(spot).kind == ObjectKind::Constant
            {
                value.origin = pointer.origin;
            }
            if let Some(promise) = promise {
                value = self.kept(promise, leaf, value)?;
            }
            self.set(result.lane(lane), value);
        }
        Ok(())
    }

    /// Whether a load that has failed gives poison instead: one of a stack slot outside its
    /// lifetime, or from a place that is not known.
    fn loads_poison(&mut self, pointer: Operand, stop: Stop) -> bool {
        let Some(pointer) = self.get(pointer).ok().filter(|_| !self.is_before) else {
            return false;
        };
        (self.has_unknowns && pointer.is_poison())
            || (stop == DEAD
                && (self.find(pointer, 0))
                    .is_ok_and(|spot| self.object_at(spot).kind == ObjectKind::Stack))
    }

    #[inline]
    pub(super) fn store(&mut self, transfer: &Transfer, value: Operand) -> Result {
        let (shape, (_, spot)) = (&*transfer.shape, self.reach_for(transfer, true)?);
        if shape.has_padding && self.is_before {
            self.fill(spot, transfer.size, Scalar::any(8, State::Undef))?;
        }
        for (lane, (&leaf, &offset)) in (0..).zip(shape.leaves.iter().zip(&shape.offsets)) {
            let value = self.get(value.lane(lane))?;
            self.write(spot.plus(offset), leaf, value)?;
        }
        Ok(())
    }

    /// There is one thread, so an atomic update is a load and a store.
    pub(super) fn update(
        &mut self,
        transfer: &Transfer,
        update: &Update,
        result: Operand,
    ) -> Result {
        let (_, spot) = self.reach_for(transfer, true)?;
        match *update {
            Update::Combine(op, operand, leaf) => {
                let (old, operand) = (self.read(spot, leaf, None)?, self.get(operand)?);
                let new = self.combine(op, leaf, old, operand)?;
                self.set(result, old);
                self.write(spot, leaf, new)
            }
            Update::Exchange([expected, new], leaf) => {
                let (old, expected) = (self.read(spot, leaf, None)?, self.get(expected)?);
                let equal = Operation {
                    to: Leaf::int(1).format,
                    ..on(leaf, Operator::Compare(Predicate::Eq))
                };
                let is_equal = self.compute(&equal, &[old, expected])?;
                self.set_all(result, &[old, is_equal]);
                let new = self.get(new)?;
                match self.decisive(is_equal, "compares poison or `undef` in a `cmpxchg`")? {
                    0 => Ok(()),
                    _ => self.write(spot, leaf, new),
                }
            }
        }
    }

    fn combine(&mut self, op: RmwOp, leaf: Leaf, old: Scalar, operand: Scalar) -> Result<Scalar> {
        let pick = |predicate| Operator::Int(IntFunction::Pick(predicate));
        let operator = match op {
            RmwOp::Xchg => return Ok(operand),
            RmwOp::Max => pick(Predicate::Sgt),
            RmwOp::Min => pick(Predicate::Slt),
            RmwOp::UMax => pick(Predicate::Ugt),
            RmwOp::UMin => pick(Predicate::Ult),
            RmwOp::FMax => Operator::Float(FloatFunction::MaxNum),
            RmwOp::FMin => Operator::Float(FloatFunction::MinNum),
            _ => Operator::Plain(
                Opcode::from_keyword(op.keyword())
                    .ok_or(Stop::Unmodelled("an `atomicrmw` operation"))?,
            ),
        };
        self.compute(&on(leaf, operator), &[old, operand])
    }
}

/// An operation whose operands and result have one type.
pub(super) fn on(leaf: Leaf, operator: Operator) -> Operation {
    Operation {
        operator,
        flags: Flags::empty(),
        from: leaf.format,
        to: leaf.format,
    }
}
