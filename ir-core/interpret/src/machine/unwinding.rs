//! Exceptions, by `invoke`, `landingpad` and `resume`.

use passmill_ir::Const;
use passmill_ir::schema::Effects;

use super::{Event, Frame, Machine};
use crate::program::{Call, Kind, Operand};
use crate::stop::{Result, Stop};
use crate::value::Scalar;
use crate::world::key_of;

const UNWINDS: Stop = Stop::Undefined("unwinds where `nounwind` forbids it");

/// The number of the type of a clause that catches all.
const ANY_TYPE: u32 = 1;

/// A landing pad's clauses, and whether it is a cleanup.
type Pad<'a> = (&'a [Option<Const>], bool);

impl<'a> Machine<'a> {
    /// The number of the type that an address describes, which is the same on both sides.
    pub(crate) fn type_number(&mut self, description: Scalar) -> u32 {
        let symbol = self.object(description.provenance).and_then(|it| it.symbol);
        let name = symbol.map(|symbol| self.program.tables.symbol_name_bytes(symbol));
        name.map_or(ANY_TYPE, |name| 2 + (key_of(name) >> 34) as u32)
    }

    /// The pad that a call unwinds to.
    fn pad(frame: &Frame<'a>, call: &Call) -> Option<Result<Pad<'a>>> {
        let [_, edge] = call.edges.as_ref()?;
        let ops = &frame.code.ops[frame.code.starts[edge.block.index()] as usize..];
        Some(
            match &ops
                .iter()
                .find(|op| !matches!(op.kind, Kind::Keep(..)))?
                .kind
            {
                Kind::LandingPad {
                    clauses,
                    is_cleanup,
                } => Ok((&clauses[..], *is_cleanup)),
                &Kind::Stop(stop) => Err(stop),
                _ => Err(Stop::Unmodelled("exception handling by funclets")),
            },
        )
    }

    /// If the pending call may unwind: the types that the nearest pad catches, and 0 for another.
    pub(crate) fn throwable_types(&mut self) -> Option<Vec<u32>> {
        let mut clauses: &[Option<Const>] = &[];
        for frame in self.callers.iter().chain([&self.frame]).rev() {
            let call = Self::pending_call(frame).map(|(_, call)| call);
            let signatures = call.map(|it| &*it.signature).into_iter();
            if signatures
                .clone()
                .any(|it| it.effects.contains(Effects::NO_UNWIND))
            {
                return None;
            }
            if let Some(pad) = call.and_then(|call| Self::pad(frame, call)) {
                clauses = pad.ok()?.0;
                break;
            }
            if frame
                .signature
                .is_some_and(|it| it.effects.contains(Effects::NO_UNWIND))
            {
                return None;
            }
        }
        let mut types = vec![0];
        for &clause in clauses.iter().flatten() {
            let description = self.late_constant(clause).ok()?;
            types.push(self.type_number(description));
        }
        Some(types)
    }

    /// Lets an exception come out of the pending call.
    pub(crate) fn throw(&mut self, exception: Scalar, ty: u32) -> Result<Option<Event<'a>>> {
        self.thrown.insert(exception.bits, ty);
        while let Some((_, call)) = Self::pending_call(&self.frame) {
            if call.signature.effects.contains(Effects::NO_UNWIND) {
                return Err(UNWINDS);
            }
            if let Some(pad) = Self::pad(&self.frame, call)
                && let Some(selector) = self.select_clause(pad?, ty)?
                && let Some([_, edge]) = &call.edges
            {
                self.landing = [exception, Scalar::known(selector.into())];
                return self.follow(edge).map(|()| None);
            }
            self.unwind_frame()?;
        }
        Ok(Some(Event::Unwind(exception)))
    }

    fn select_clause(&mut self, pad: (&[Option<Const>], bool), ty: u32) -> Result<Option<u32>> {
        for &clause in pad.0 {
            let Some(clause) = clause else {
                return Ok(Some(u32::MAX));
            };
            let description = self.late_constant(clause)?;
            let caught = self.type_number(description);
            if caught == ty || caught == ANY_TYPE {
                return Ok(Some(caught));
            }
        }
        Ok(pad.1.then_some(0))
    }

    fn unwind_frame(&mut self) -> Result {
        if (self.frame.signature).is_some_and(|it| it.effects.contains(Effects::NO_UNWIND)) {
            return Err(UNWINDS);
        }
        self.pop_frame(|param| param.is_dead_on_unwind || param.is_dead_on_return);
        Ok(())
    }

    pub(super) fn resume(&mut self, value: Operand) -> Result<Option<Event<'a>>> {
        let exception = self.get_all(&[value])?.first().copied();
        let thrown = exception.filter(|it| it.is_definite());
        let thrown = thrown.and_then(|it| Some((it, *self.thrown.get(&it.bits)?)));
        let (exception, ty) = thrown.ok_or(Stop::Unmodelled("resuming what was not thrown"))?;
        self.unwind_frame()?;
        self.throw(exception, ty)
    }
}
