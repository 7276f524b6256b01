//! Calls of the functions that compilers know.

use passmill_ir::fold::{Format, IntFunction, Operation, Operator, PureIntrinsic, Word};
use passmill_ir::{Flags, Opcode};
use smallvec::{SmallVec, smallvec};

use super::access::on;
use super::arithmetic::joint_state;
use super::{Event, Machine, Manner, ObjectKind, Scalars};
use crate::program::{Builtin, Call, Label, Leaf, Signature, Stride};
use crate::stop::{Result, Stop};
use crate::value::{Scalar, State};
use crate::world::{float_from, float_to};

const SIZED: &str = "passes a size of poison or `undef`";
const BYTES: Stride = Stride {
    bytes: 1,
    is_field: false,
};

impl<'a> Machine<'a> {
    pub(super) fn call_builtin(
        &mut self,
        builtin: Builtin,
        call: &'a Call,
        declared: &Signature,
        arguments: &[Scalar],
    ) -> Result<Option<Event<'a>>> {
        let site = &*call.signature;
        let results = &site.result.shape.leaves;
        let mut event = None;
        let values: Scalars = match builtin {
            Builtin::Unmodelled(what) => return Err(Stop::Unmodelled(what)),
            Builtin::Trap => return Ok(Some(Event::Trap)),
            Builtin::Computes(pure) => self.compute_call(pure, call, arguments)?,
            Builtin::Approximates(function) => self.approximate(function, site, arguments),
            Builtin::Nothing => results.iter().map(|_| Scalar::known(0)).collect(),
            Builtin::Identity => arguments[..results.len()].into(),
            Builtin::Assume => match self.decisive(arguments[0], "assumes poison or `undef`")? {
                0 => return Err(Stop::Undefined("assumes what is false")),
                _ => Scalars::new(),
            },
            Builtin::Lifetime { starts } => self
                .mark_lifetime(arguments, starts)
                .map(|()| Scalars::new())?,
            Builtin::InvariantStart => {
                let manner = Manner {
                    label: Label::INVARIANT,
                    ..Manner::plain(false)
                };
                if self.is_before {
                    self.reach(arguments[1], arguments[0].bits, manner)?;
                }
                smallvec![Scalar::known(0)]
            }
            Builtin::Copy { may_overlap } => {
                self.copy_memory(call, arguments, may_overlap)?;
                arguments[..results.len()].into()
            }
            Builtin::Fill => {
                if let len @ 1.. = self.decisive(arguments[2], SIZED)? {
                    let spot = self.reach(arguments[0], len, labelled(call, true))?;
                    self.fill(spot, len as u32, arguments[1])?;
                }
                arguments[..results.len()].into()
            }
            // A compiler may know the answers of these two or not.
            Builtin::ObjectSize | Builtin::IsConstant if self.is_before => Scalars::new(),
            Builtin::ObjectSize if arguments[1].bits == 0 => {
                smallvec![Scalar::known(u128::ones(results[0].width()))]
            }
            Builtin::ObjectSize | Builtin::IsConstant => smallvec![Scalar::known(0)],
            Builtin::VaStart => self
                .start_list(arguments[0], site)
                .map(|()| Scalars::new())?,
            Builtin::VaCopy => {
                let len = Scalar::known(self.list_size()?.into());
                self.copy_memory(call, &[arguments[0], arguments[1], len], true)?;
                Scalars::new()
            }
            Builtin::TypeId => smallvec![Scalar::known(self.type_number(arguments[0]).into())],
            Builtin::PointerMask
                if arguments.len() == 2
                    && site.params[1].shape.leaves[0].format == results[0].format =>
            {
                smallvec![self.compute(&on(results[0], Operator::Plain(Opcode::And)), arguments)?]
            }
            Builtin::PointerMask => return Err(Stop::Unmodelled("an intrinsic")),
            Builtin::LoadRelative => smallvec![self.load_relative(site, arguments)?],
            Builtin::Masked { is_store } => self.access_masked(call, arguments, is_store)?,
            Builtin::Library(function) => {
                let value;
                (value, event) = self.call_library(function, call, arguments)?;
                results
                    .iter()
                    .map(|leaf| value.cut_to(leaf.width()))
                    .collect()
            }
        };
        self.finish_call(values, declared).map(|()| event)
    }

    fn compute_call(
        &mut self,
        pure: PureIntrinsic,
        call: &Call,
        arguments: &[Scalar],
    ) -> Result<Scalars> {
        let flagged = |operation: Operation| Operation {
            flags: operation.flags | (call.flags & Flags::FAST),
            ..operation
        };
        let operations: SmallVec<[Operation; 2]> = match pure {
            PureIntrinsic::Lanes(operation) => smallvec![flagged(operation)],
            PureIntrinsic::Pair(first, second) => smallvec![first, second],
            PureIntrinsic::Reduce(operation) => {
                let (mut sum, operation) = (arguments[0], flagged(operation));
                for &lane in &arguments[1..] {
                    sum = self.compute(&operation, &[sum, lane])?;
                }
                return Ok(smallvec![sum]);
            }
        };
        let lanes = call.signature.result.shape.leaves.len() / operations.len();
        let mut results = Scalars::new();
        for operation in &operations {
            for lane in 0..lanes {
                let operands = call.signature.split(arguments);
                let mut operands: Scalars = operands.map(|(_, it)| it[lane % it.len()]).collect();
                // C's `abs` is the intrinsic with its flag set.
                if operation.operator == Operator::Int(IntFunction::Abs) && operands.len() == 1 {
                    operands.push(Scalar::known(1));
                }
                results.push(self.compute(operation, &operands)?);
            }
        }
        Ok(results)
    }

    fn approximate(
        &self,
        function: fn(f64, f64) -> f64,
        site: &Signature,
        arguments: &[Scalar],
    ) -> Scalars {
        let lane = |(lane, leaf): (usize, &Leaf)| {
            let mut operands = site.split(arguments).map(|(param, values)| {
                let bits = values[lane % values.len()].bits;
                match param.shape.leaves[0].format {
                    Format::Float(kind) => float_to(kind, bits),
                    Format::Int(_) => (bits as i32).into(),
                }
            });
            let mut next = || operands.next().unwrap_or(0.0);
            match (leaf.format, joint_state(arguments)) {
                (_, State::Poison) if self.is_before || self.has_unknowns => Scalar::POISON,
                (Format::Float(kind), _) if !self.is_before => {
                    Scalar::known(float_from(kind, function(next(), next())))
                }
                (_, state) => Scalar::any(leaf.width(), state),
            }
        };
        site.result
            .shape
            .leaves
            .iter()
            .enumerate()
            .map(lane)
            .collect()
    }

    /// The arguments are the pointer, after a size up to LLVM 21.
    fn mark_lifetime(&mut self, arguments: &[Scalar], starts: bool) -> Result {
        let Some((&pointer, size)) = arguments.split_last().filter(|it| !it.0.is_poison()) else {
            return Ok(());
        };
        let (provenance, is_before) = (self.provenance_of(pointer), self.is_before);
        let object = self
            .object(provenance)
            .filter(|it| it.kind == ObjectKind::Stack);
        let object = object.filter(|it| {
            pointer.bits == it.base.into() && size.iter().all(|size| size.bits >= it.size.into())
        });
        match object {
            Some(object) => object.is_live = starts,
            None if is_before => {
                return Err(Stop::Unmodelled(
                    "a lifetime of what is no whole stack slot",
                ));
            }
            None => return Ok(()),
        }
        self.forget(provenance);
        Ok(())
    }

    fn copy_memory(&mut self, call: &Call, arguments: &[Scalar], may_overlap: bool) -> Result {
        let (target, source) = (arguments[0], arguments[1]);
        let len @ 1.. = self.decisive(arguments[2], SIZED)? else {
            return Ok(());
        };
        let blame = |machine: &mut Self, stop| {
            if len > 64 {
                machine.trace.culprit = arguments[2].origin;
            }
            stop
        };
        let from = self
            .reach(source, len, labelled(call, false))
            .map_err(|it| blame(self, it))?;
        let to = self
            .reach(target, len, labelled(call, true))
            .map_err(|it| blame(self, it))?;
        if !may_overlap && (1..len).contains(&target.bits.abs_diff(source.bits)) {
            return Err(Stop::Undefined("copies between ranges that overlap"));
        }
        for &(offset, size, label) in &call.fields {
            if u128::from(offset) + u128::from(size) <= len {
                for (spot, is_write) in [(from, false), (to, true)] {
                    let manner = Manner {
                        label,
                        ..Manner::plain(is_write)
                    };
                    self.check_promises(spot.plus(offset as u32), size as u32, manner)?;
                }
            }
        }
        self.copy(to, from, len as u32)
    }

    /// The size of a `va_list`. Only that of x86-64 outside Windows is modelled.
    fn list_size(&self) -> Result<u32> {
        let triple = self
            .program
            .tables
            .header
            .triple
            .as_deref()
            .unwrap_or_default();
        let is_modelled = triple.starts_with(b"x86_64")
            && !triple.windows(4).any(|part| part == b"-win")
            && self.program.layout.pointer_bits(0) == 64;
        is_modelled
            .then_some(24)
            .ok_or(Stop::Unmodelled("this target's `va_list`"))
    }

    /// Says that all registers are used up, so that every argument is read from memory.
    fn start_list(&mut self, list: Scalar, site: &Signature) -> Result {
        let spot = self.reach(list, self.list_size()?.into(), Manner::plain(true))?;
        let rest = self
            .frame
            .rest
            .ok_or(Stop::Unmodelled("a large variadic argument"))?;
        let pointer = site.params[0].shape.leaves[0];
        self.write(spot, Leaf::int(32), Scalar::known(48))?;
        self.write(spot.plus(4), Leaf::int(32), Scalar::known(304))?;
        self.write(spot.plus(8), pointer, rest)?;
        self.write(spot.plus(16), pointer, rest)
    }

    fn load_relative(&mut self, site: &Signature, arguments: &[Scalar]) -> Result<Scalar> {
        let [pointer, offset] = [0, 1].map(|it| site.params[it].shape.leaves[0].width());
        let entry = self.advance(
            arguments[0],
            pointer,
            BYTES,
            (arguments[1], offset),
            Flags::empty(),
        );
        let entry = self.reach(entry, 4, Manner::plain(false))?;
        let distance = self.read(entry, Leaf::int(32), None)?;
        let address = self.advance(arguments[0], pointer, BYTES, (distance, 32), Flags::empty());
        Ok(self.detached(address, pointer))
    }

    /// The arguments are any value, the pointers, an alignment up to LLVM 21, the mask, and for a
    /// load the values of the other lanes.
    fn access_masked(
        &mut self,
        call: &Call,
        arguments: &[Scalar],
        is_store: bool,
    ) -> Result<Scalars> {
        let parts: Vec<_> = call.signature.split(arguments).collect();
        let last = parts.len() - 1;
        let (values, pointers, mask) = match is_store {
            true => (parts[0], parts[1], parts[last].1),
            false => (parts[last], parts[0], parts[last - 1].1),
        };
        let (shape, width) = (&values.0.shape, pointers.0.shape.leaves[0].width());
        shape
            .size
            .ok_or(Stop::Unmodelled("a vector of bits in memory"))?;
        let mut results: Scalars = values.1.into();
        for (lane, (&leaf, &offset)) in shape.leaves.iter().zip(&shape.offsets).enumerate() {
            if self.decisive(mask[lane], "masks by poison or `undef`")? == 0 {
                continue;
            }
            let pointer = match pointers.1 {
                &[first] => self.advance(
                    first,
                    width,
                    BYTES,
                    (Scalar::known(offset.into()), 32),
                    Flags::empty(),
                ),
                each => each[lane],
            };
            let spot = self.reach(pointer, leaf.len() as u128, labelled(call, is_store))?;
            match is_store {
                true => self.write(spot, leaf, results[lane])?,
                false => results[lane] = self.read(spot, leaf, None)?,
            }
        }
        results.truncate(call.signature.result.shape.leaves.len());
        Ok(results)
    }
}

/// An access that a call makes.
pub(super) fn labelled(call: &Call, is_write: bool) -> Manner {
    Manner {
        label: call.label,
        ..Manner::plain(is_write)
    }
}
