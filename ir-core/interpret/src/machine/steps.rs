//! What each operation does.

use num_bigint::BigUint;
use passmill_ir::Block;
use passmill_ir::fold::{Word, regroup};

use super::{Event, Fork, Machine, Scalars};
use crate::program::{Edge, Kind, Op, Operand, Shape};
use crate::stop::{Result, Stop};
use crate::value::{Scalar, State};

const BRANCHES: &str = "branches on poison or `undef`";

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn step(&mut self, op: &'a Op) -> Result<Option<Event<'a>>> {
        let result = op.result;
        match &op.kind {
            Kind::Compute(operation, [first, second]) => {
                for lane in 0..result.len {
                    let first = self.get(first.lane(lane))?;
                    let value = match second.len {
                        0 => self.compute(operation, &[first])?,
                        _ => {
                            let second = self.get(second.lane(lane))?;
                            self.compute(operation, &[first, second])?
                        }
                    };
                    self.set(result.lane(lane), value);
                }
            }
            Kind::ComputeWide(operation, operands) => {
                let limbs = self.get_all(operands)?;
                let limbs = self.compute_wide(operation, &limbs)?;
                self.set_all(result, &limbs);
            }
            Kind::Gather(parts) => {
                for (lane, &part) in parts.iter().enumerate() {
                    let value = self.get(part)?;
                    self.set(result.lane(lane as u16), value);
                }
            }
            &Kind::Regroup(value, from, to) => {
                let lanes = self.get_all(&[value])?;
                let lanes = self.regroup(&lanes, from, to);
                self.set_all(result, &lanes);
            }
            Kind::Select(operands, shape) => self.select(result, *operands, shape)?,
            &Kind::Extract([vector, index]) => {
                let value = match self.lane_index(vector, index)? {
                    Some(lane) => self.get(vector.lane(lane))?,
                    None => Scalar::POISON,
                };
                self.set(result, value);
            }
            &Kind::Insert([vector, value, index]) => {
                let mut lanes = self.get_all(&[vector])?;
                match self.lane_index(vector, index)? {
                    Some(lane) => lanes[usize::from(lane)] = self.get(value)?,
                    None => lanes.fill(Scalar::POISON),
                }
                self.set_all(result, &lanes);
            }
            Kind::Freeze(value, shape) => {
                for (lane, leaf) in (0..).zip(&shape.leaves) {
                    let mut value = self.get(value.lane(lane))?;
                    match value.state {
                        State::Poison if self.has_unknowns => {}
                        State::Poison => value = self.arbitrary(leaf.width(), State::Plain),
                        State::Undef => value.state = State::Plain,
                        State::Plain | State::NonZero => {}
                    }
                    self.set(result.lane(lane), value);
                }
            }
            Kind::Keep(promise, shape) => {
                let mut values = self.get_all(&[result])?;
                self.keep(Some(promise), shape, &mut values)?;
                if !result.is_pooled {
                    self.set_all(result, &values);
                }
            }
            Kind::Address {
                base,
                steps,
                flags,
                width,
            } => {
                for lane in 0..result.len {
                    let mut pointer = self.get(base.lane(lane))?;
                    for &(stride, index, index_width) in steps {
                        let index = (self.get(index.lane(lane))?, index_width);
                        pointer = self.advance(pointer, *width, stride, index, *flags);
                    }
                    self.set(result.lane(lane), pointer);
                }
            }
            &Kind::Alloca {
                size,
                count,
                align,
                has_lifetime,
            } => {
                let count = self.get(count)?;
                let count = self.decisive(count, "allocates a size of poison or `undef`")?;
                let slot = self.stack_slot(count.saturating_mul(size.into()), align)?;
                self.own[slot.provenance.index()].is_live = !(has_lifetime && self.is_before);
                self.set(result, slot);
            }
            Kind::Load(transfer, promise) => self.load(transfer, promise.as_deref(), result)?,
            Kind::Store(transfer, value) => self.store(transfer, *value)?,
            Kind::Update(transfer, update) => self.update(transfer, update, result)?,
            Kind::Call(call) => return self.call(call),
            Kind::LandingPad { .. } => self.set_all(result, &{ self.landing }),
            Kind::Jump(edge) => self.follow(edge)?,
            Kind::Branch {
                value,
                cases,
                default,
            } => {
                let value = self.get(*value)?;
                let bits = self.decisive(value, BRANCHES)?;
                self.note_fork(op, value);
                let case = cases.binary_search_by_key(&bits, |case| case.0);
                self.follow(case.map_or(default, |position| &cases[position].1))?;
            }
            Kind::Computed(address, destinations) => {
                let address = self.get(*address)?.definite(BRANCHES)?;
                for (constant, edge) in destinations {
                    if self.late_constant(*constant)?.bits == address {
                        return self.follow(edge).map(|()| None);
                    }
                }
                return Err(Stop::Undefined(
                    "jumps to no destination of an `indirectbr`",
                ));
            }
            &Kind::Return(value) => {
                let values = self.get_all(&[value])?;
                return self.leave(values);
            }
            &Kind::Resume(value) => return self.resume(value),
            &Kind::Stop(stop) => return Err(stop),
        }
        Ok(None)
    }

    /// Goes to a block. All phis read their values before any is set.
    #[inline]
    pub(super) fn follow(&mut self, edge: &Edge) -> Result {
        if !edge.moves.is_empty() {
            self.moved.clear();
            for (_, value) in edge.moves.iter() {
                for lane in 0..value.len {
                    let scalar = self.get(value.lane(lane))?;
                    self.moved.push(scalar);
                }
            }
            let mut moved = self.moved.iter();
            for (phi, _) in edge.moves.iter() {
                let start = self.frame.base + phi.first as usize;
                let registers = self.registers[start..][..phi.len.into()].iter_mut();
                registers.zip(&mut moved).for_each(|(to, from)| *to = *from);
            }
        }
        self.enter_block(edge.block);
        Ok(())
    }

    #[inline]
    pub(super) fn enter_block(&mut self, block: Block) {
        let code = self.frame.code;
        self.frame.next = code.starts[block.index()] as usize;
        let visits = &mut self.trace.visits[self.frame.visits][block.index()];
        if *visits == 0 {
            self.trace
                .blocks
                .extend(code.function.map(|it| (it, block)));
        }
        *visits = visits.saturating_add(1);
    }

    fn note_fork(&mut self, op: &'a Op, value: Scalar) {
        /// The first forks lead to blocks, and the last ones tell why a run stopped.
        const MOST_FORKS: usize = 512;
        if self.is_before
            && let Some(&mut clue) = self.clue(value.origin)
        {
            let (code, forks) = (self.frame.code, &mut self.trace.forks);
            if forks.len() == MOST_FORKS {
                forks.truncate(MOST_FORKS - 32);
            }
            forks.push(Fork {
                code,
                op,
                value,
                clue,
            });
        }
    }

    fn select(&mut self, result: Operand, operands: [Operand; 3], shape: &Shape) -> Result {
        for (lane, leaf) in (0..).zip(&shape.leaves) {
            let [condition, yes, no] = operands.map(|it| self.get(it.lane(lane)));
            let (condition, yes, no) = (condition?, yes?, no?);
            let value = match condition.bits {
                _ if condition.is_poison() => condition,
                _ if !condition.is_definite() && (yes.is_poison() || no.is_poison()) => {
                    Scalar::POISON
                }
                _ if !condition.is_definite() => {
                    let state = condition.state.max(yes.state).max(no.state);
                    Scalar::any(leaf.width(), state.without_nonzero())
                }
                0 => no,
                _ => yes,
            };
            let origin = value
                .origin
                .choice()
                .map_or(condition.origin, |_| value.origin);
            self.set(result.lane(lane), value.with_origin(origin));
        }
        Ok(())
    }

    /// The lane that an index names, unless the result is or may be poison.
    fn lane_index(&mut self, vector: Operand, index: Operand) -> Result<Option<u16>> {
        let index = self.get(index)?;
        let is_valid = index.is_definite() && index.bits < vector.len.into();
        Ok(is_valid.then_some(index.bits as u16))
    }

    fn regroup(&self, lanes: &[Scalar], from: u32, to: u32) -> Scalars {
        let lanes: Scalars = lanes.iter().map(|&it| self.detached(it, from)).collect();
        let regrouped = |part: &dyn Fn(Scalar) -> u128| {
            let parts = lanes
                .iter()
                .map(|&lane| BigUint::from(part(lane)))
                .collect();
            let parts = regroup(parts, from, to, self.is_big_endian).into_iter();
            parts.map(|part| part.narrow().unwrap_or(0))
        };
        let has_undef = lanes.iter().any(|lane| lane.state == State::Undef);
        let state = if has_undef {
            State::Undef
        } else {
            State::Plain
        };
        let poison = regrouped(&|lane| u128::from(lane.is_poison()) * u128::ones(from));
        let parts = regrouped(&|lane| lane.bits).zip(regrouped(&|lane| lane.open_bits(from)));
        let lane = |((bits, open), poison)| match poison {
            0 => Scalar::known(bits).opened(open, state),
            _ => Scalar::POISON,
        };
        parts.zip(poison).map(lane).collect()
    }
}
