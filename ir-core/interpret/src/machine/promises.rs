//! Checking what attributes and metadata promise.
//!
//! Both sides check promises about values. Only Before checks those about memory: a run that
//! breaks one is undefined, so that a rewrite which relied on it is not blamed.

use std::ops::Range;

use passmill_ir::fold::{FloatClasses, Format, float_class};
use passmill_ir::schema::{Access, Location, MemoryEffects};
use smallvec::SmallVec;

use super::floats::{is_surely_nan, sign};
use super::memory::hull;
use super::{Machine, Manner, ObjectKind, Spot};
use crate::program::{Leaf, Param, Promise, Shape, Signature};
use crate::stop::{Result, Stop};
use crate::value::{Provenance, Scalar, State};

/// What a parameter promises of its object while its function runs.
#[derive(Clone)]
pub(super) struct Lease {
    /// The lease that the argument came through, from 1.
    parent: usize,
    pub(super) is_noalias: bool,
    access: Access,
    /// What was read and what was written: through other pointers, and through this one.
    touched: [[Range<u32>; 2]; 2],
}

/// What a running function's `memory(...)` lets it do to objects that are older than it.
pub(super) struct Limit {
    first_object: usize,
    effects: MemoryEffects,
    arguments: SmallVec<[Provenance; 4]>,
}

fn overlap(first: &Range<u32>, second: &Range<u32>) -> bool {
    first.start.max(second.start) < first.end.min(second.end)
}

impl Machine<'_> {
    pub(super) fn keep(
        &mut self,
        promise: Option<&Promise>,
        shape: &Shape,
        values: &mut [Scalar],
    ) -> Result {
        if let Some(promise) = promise {
            for (value, &leaf) in values.iter_mut().zip(&shape.leaves) {
                *value = self.kept(promise, leaf, *value)?;
            }
        }
        Ok(())
    }

    /// What a promise makes of a value.
    #[inline]
    pub(crate) fn kept(&mut self, promise: &Promise, leaf: Leaf, value: Scalar) -> Result<Scalar> {
        let (bits, is_open) = (value.bits, !value.is_definite());
        let is_broken = match leaf.format {
            _ if leaf.is_pointer => {
                (promise.is_nonnull && (is_open || bits == 0))
                    || (promise.align > 1 && (is_open || !self.is_aligned(value, promise.align)))
            }
            Format::Int(width) => {
                !promise.ranges.is_empty()
                    && (is_open || self.floats(value) || !promise.admits(bits, width))
            }
            Format::Float(_) if promise.excluded.is_empty() => false,
            Format::Float(kind) => {
                (is_open && !is_surely_nan(leaf.format, value))
                    || float_class(kind, bits).intersects(promise.excluded)
            }
        };
        let mut value = if is_broken {
            Scalar::POISON.with_origin(value.origin)
        } else {
            value
        };
        if promise.is_defined && value.state >= State::Undef && !self.has_unknowns {
            self.trace.culprit = value.origin;
            return Err(Stop::Undefined(
                "has poison or `undef` where `noundef` forbids it",
            ));
        }
        if !self.is_before {
            return Ok(value);
        }
        if promise.readable > 0 && leaf.is_pointer && (bits != 0 || is_open) {
            let spot = self.find(value, promise.readable.into())?;
            if !self.object_at(spot).is_live {
                return Err(Stop::Undefined("calls a dead object `dereferenceable`"));
            }
        }
        if let Format::Float(kind) = leaf.format
            && promise.has_loose_zero
            && value.is_definite()
            && float_class(kind, bits).intersects(FloatClasses::ZERO)
        {
            value = value.opened(sign(kind), State::Plain);
        }
        Ok(value)
    }

    /// The pointer that a function which has just been entered gets for an argument.
    pub(super) fn lease(&mut self, params: [&Param; 2], pointer: Scalar) -> Result<Scalar> {
        let is_noalias = params.iter().any(|param| param.is_noalias);
        let access = params[0].access & params[1].access;
        if !self.is_before || (!is_noalias && access.is_all()) {
            return Ok(pointer);
        }
        let Some(object) = self.object(pointer.provenance) else {
            return Ok(pointer);
        };
        if object.leases.len() == Provenance::MOST_LEASES {
            return Err(Stop::Budget);
        }
        object.leases.push(Lease {
            parent: pointer.provenance.lease().min(object.leases.len()),
            is_noalias,
            access,
            touched: Default::default(),
        });
        let provenance = pointer.provenance.leased(object.leases.len());
        self.frame.leases.push(provenance);
        Ok(pointer.with_provenance(provenance))
    }

    /// Holds the function that has just been entered to its effects on memory.
    pub(super) fn limit(&mut self, signatures: [&Signature; 2], arguments: &[Scalar]) {
        let effects = signatures[0].memory.intersection(signatures[1].memory);
        self.frame.has_limit = self.is_before && effects != MemoryEffects::ANY;
        if self.frame.has_limit {
            self.limits.push(Limit {
                first_object: self.frame.first_object,
                effects,
                arguments: arguments.iter().map(|it| it.provenance.object()).collect(),
            });
        }
    }

    /// Whether the running functions may call one with these effects.
    pub(super) fn check_limits(&self, effects: MemoryEffects) -> Result {
        let effects = effects.with(Location::Arguments, Access::empty());
        match self
            .limits
            .iter()
            .all(|limit| effects.is_within(limit.effects))
        {
            true => Ok(()),
            false => Err(Stop::Undefined("calls what its `memory` attribute forbids")),
        }
    }

    #[inline]
    pub(super) fn check_promises(&mut self, spot: Spot, len: u32, manner: Manner) -> Result {
        let Some(histories) = self.histories else {
            return Ok(());
        };
        let access = if manner.is_write {
            Access::WRITE
        } else {
            Access::READ
        };
        let kind = self.object_at(spot).kind;
        if kind.is_read_only() {
            return Ok(());
        }
        let is_local = spot.object.is_own() && kind != ObjectKind::Variable;
        let allows = |limit: &Limit| {
            (is_local && spot.object.index() >= limit.first_object)
                || limit.effects.at(Location::Other).contains(access)
                || (limit.effects.at(Location::Arguments).contains(access)
                    && limit.arguments.contains(&spot.object.object()))
        };
        if !self.limits.iter().all(allows) {
            return Err(Stop::Undefined(
                "accesses what its `memory` attribute forbids",
            ));
        }
        if self.object_at(spot).is_leased() {
            self.check_leases(spot, len, access)?;
        }
        self.bytes(spot, len)?;
        let (tables, mut histories) = (self.program.tables, histories.borrow_mut());
        let object = self.object_at(spot);
        let mut step = None;
        for history in
            &mut object.histories[(spot.offset - object.start) as usize..][..len as usize]
        {
            let next = match step {
                Some((from, to)) if from == *history => Some(to),
                _ => histories.after(tables, *history, manner.label, manner.is_write),
            };
            let next = next.ok_or(Stop::Undefined("breaks its aliasing metadata"))?;
            step = Some((std::mem::replace(history, next), next));
        }
        Ok(())
    }

    fn check_leases(&mut self, spot: Spot, len: u32, access: Access) -> Result {
        let (range, is_write) = (spot.offset..spot.offset + len, access == Access::WRITE);
        let leases = &mut self.object_at(spot).leases;
        let mut through = spot.object.lease().min(leases.len());
        for (index, lease) in leases.iter_mut().enumerate().rev() {
            let is_through = through == index + 1;
            if is_through {
                through = lease.parent;
            }
            let [read, written] = &lease.touched[usize::from(!is_through)];
            let clashes = overlap(written, &range) || (is_write && overlap(read, &range));
            if (is_through && !lease.access.contains(access)) || (lease.is_noalias && clashes) {
                return Err(Stop::Undefined(
                    "breaks a parameter's `noalias` or `readonly`",
                ));
            }
            let touched = &mut lease.touched[usize::from(is_through)][usize::from(is_write)];
            *touched = hull(touched, &range);
        }
        Ok(())
    }
}
