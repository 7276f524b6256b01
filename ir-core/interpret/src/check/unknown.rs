//! What an unknown function is made to do. It obeys what either side says of it.

use std::ops::Range;

use passmill_ir::schema::{Access, Effects, Location, MemoryEffects};

use super::agreement::Link;
use super::trial::{Next, Trial};
use crate::machine::{Identity, Manner, ObjectKind, Scalars, Spot, UnknownCall, hull};
use crate::program::{Exposure, Label, Param, Promise};
use crate::stop::{Result, Stop};
use crate::value::{Byte, Provenance, Scalar};
use crate::world::{Name, Place, Wanted, key_of};

/// How many bytes a call writes: of an object that the function has made, and of any other.
const OWN_BYTES: u32 = 512;
const OTHER_BYTES: u32 = 64;

/// What all that is said of a call on both sides allows.
pub(super) struct Contract<'c, 'a> {
    calls: [&'c UnknownCall<'a>; 2],
    pub(super) effects: Effects,
    pub(super) memory: MemoryEffects,
}

/// One argument of a call.
pub(super) struct Argument<'c, 'a> {
    pub(super) values: [&'c [Scalar]; 2],
    /// What each call and each declaration says of it, the first call first.
    pub(super) params: [&'a Param; 4],
    pub(super) access: Access,
}

impl<'c, 'a> Contract<'c, 'a> {
    pub(super) fn new(before: &'c UnknownCall<'a>, after: Option<&'c UnknownCall<'a>>) -> Self {
        let after = after.unwrap_or(before);
        let mut memory = before.memory().intersection(after.memory());
        // Metadata on a call keeps it from some objects, and which is not worked out.
        if before.call.label != Label::default() {
            memory = memory.with(Location::Other, Access::empty());
        }
        Self {
            calls: [before, after],
            effects: before.effects() | after.effects(),
            memory,
        }
    }

    pub(super) fn arguments(&self) -> impl Iterator<Item = Argument<'c, 'a>> + '_ {
        let [before, after] = self.calls.map(|it| it.signatures()[0].split(&it.arguments));
        before
            .zip(after)
            .enumerate()
            .map(|(position, (before, after))| {
                let declared = self
                    .calls
                    .map(|it| it.declared.params.get(position).unwrap_or(before.0));
                let params = [before.0, after.0, declared[0], declared[1]];
                let accesses = params.iter().map(|param| param.access);
                Argument {
                    values: [before.1, after.1],
                    params,
                    access: accesses
                        .fold(self.memory.at(Location::Arguments), Access::intersection),
                }
            })
    }
}

impl Argument<'_, '_> {
    /// Its value on each side, if it is one pointer.
    pub(super) fn pointers(&self) -> Option<[Scalar; 2]> {
        let is_pointer = matches!(self.params[0].shape.leaves[..], [leaf] if leaf.is_pointer);
        is_pointer.then(|| self.values.map(|values| values[0]))
    }

    pub(super) fn copied(&self) -> Option<u32> {
        self.params.iter().find_map(|param| Some(param.copied?.0))
    }

    pub(super) fn initialized(&self) -> impl Iterator<Item = [i64; 2]> + '_ {
        self.params
            .iter()
            .flat_map(|param| param.initializes.iter().copied())
    }
}

impl<'a> Trial<'a> {
    /// Does what the call does. If it does not come back, the run has ended.
    pub(super) fn answer(
        &mut self,
        call: &UnknownCall<'a>,
        other: Option<&UnknownCall<'a>>,
    ) -> Result<Option<Next<'a>>> {
        let contract = Contract::new(call, other);
        let count = self.calls_of.entry(call.identity).or_default();
        *count += 1;
        self.calls += 1;
        let key = key_of((call.identity, *count));
        let mut random = self.world.borrow().inputs.random(key);

        let may_write_others = contract.memory.at(Location::Other).contains(Access::WRITE);
        if may_write_others && self.subject.has_flat_memory && random.u32(..4) == 0 {
            self.write_others(key)?;
        }
        for (position, argument) in contract.arguments().enumerate() {
            self.write_argument(key_of((key, position)), position, &argument)?;
        }

        let never_returns = contract.effects.contains(Effects::NO_RETURN);
        let chance = match (never_returns, &call.call.edges) {
            (true, _) => 12,
            (false, Some(_)) => 3,
            (false, None) => 1,
        };
        if random.u32(..16) < chance
            && !contract.effects.contains(Effects::NO_UNWIND)
            && let Some(types) = self.before.throwable_types()
        {
            let ty = match (call.identity, &call.arguments[..]) {
                (Identity::Named(b"__cxa_throw"), &[_, ty, _]) => self.before.type_number(ty),
                _ => types[random.u32(..types.len() as u32) as usize],
            };
            self.unwound.push(format!(
                "unknown call {}, of {}, unwinds",
                self.calls, call.identity
            ));
            let exception = self.world.borrow_mut().input(!key, 1, Exposure::Never)?;
            let after = self
                .after
                .as_mut()
                .and_then(|it| it.throw(exception, ty).transpose());
            return Ok(Some([self.before.throw(exception, ty).transpose(), after]));
        }
        if never_returns {
            return Ok(None);
        }

        let result = self.make_up_result(key, call, other)?;
        let returned = contract
            .arguments()
            .find(|it| it.params.iter().any(|it| it.is_returned));
        let [first, second] =
            [0, 1].map(|side| returned.as_ref().map(|it| Scalars::from(it.values[side])));
        self.before
            .finish_call(first.unwrap_or(result.clone()), call.declared)?;
        let after = self.after.as_mut().zip(other);
        let finished =
            after.map(|(after, other)| after.finish_call(second.unwrap_or(result), other.declared));
        Ok(Some([None, finished.and_then(Result::err).map(Err)]))
    }

    /// It need not keep what only After's call promises: that may be the mistake.
    fn make_up_result(
        &mut self,
        key: u64,
        call: &UnknownCall<'a>,
        other: Option<&UnknownCall<'a>>,
    ) -> Result<Scalars> {
        let declared = other.and_then(|it| it.declared.result.promise.as_deref());
        let promises: Vec<&Promise> = declared.into_iter().chain(call.promises()).collect();
        let mut signatures = call
            .signatures()
            .into_iter()
            .chain(other.map(|it| it.declared));
        let unique = signatures
            .any(|it| it.result.is_noalias)
            .then_some(Exposure::Never);
        let (mut world, number) = (self.world.borrow_mut(), self.calls);
        let choose = |(lane, &leaf)| {
            let place = || Place::Result(format!("unknown call {number}, of {},", call.identity));
            let wanted = Wanted {
                leaf,
                promises: &promises,
                unique,
            };
            world.choose(key_of((key, lane)), wanted, place)
        };
        let leaves = call.call.signature.result.shape.leaves.iter();
        leaves.enumerate().map(choose).collect()
    }

    fn write_argument(&mut self, key: u64, position: usize, argument: &Argument<'_, 'a>) -> Result {
        let Some(pointers) = argument.pointers().filter(|_| argument.copied().is_none()) else {
            return Ok(());
        };
        if argument.params.iter().any(|param| param.is_dead_on_return) {
            self.before.forget(pointers[0].provenance);
            return Ok(());
        }
        let name = || Name::Argument(position);
        for [start, end] in argument.initialized() {
            let range = u32::try_from(start).ok().zip(u32::try_from(end).ok());
            let written =
                range.map(|(start, end)| self.scribble(key, name(), pointers, start..end));
            if written.transpose()? != Some(true) {
                return Err(Stop::Undefined(
                    "passes too little memory for `initializes`",
                ));
            }
        }
        let is_own = pointers[0].provenance.is_own();
        let is_wanted =
            self.world.borrow().inputs.random(key).u32(..10) < if is_own { 9 } else { 3 };
        if is_wanted
            && argument.access.contains(Access::WRITE)
            && let Ok(spot) = self.before.find(pointers[0], 0)
            && let Some(object) = self.before.object(spot.object)
        {
            let len = (object.size - spot.offset).min(if is_own { OWN_BYTES } else { OTHER_BYTES });
            self.scribble(key, name(), pointers, 0..len)?;
        }
        Ok(())
    }

    /// Writes to some of the objects that any code can reach, where either side has been.
    fn write_others(&mut self, key: u64) -> Result {
        let world = self.world.borrow();
        let exposed = world
            .objects
            .iter()
            .enumerate()
            .filter(|(_, it)| it.exposure == Exposure::Always);
        let exposed = exposed.map(|(index, it)| {
            (
                Link::same(Provenance::shared(index), it.base),
                it.name.clone(),
            )
        });
        let passed = self
            .links
            .iter()
            .map(|&link| (link, Name::Symbol("<passed earlier>".into())));
        let mut random = world.inputs.random(!key);
        let chosen: Vec<_> = exposed
            .chain(passed)
            .filter(|_| random.bool())
            .take(8)
            .collect();
        drop(world);
        for (number, (link, name)) in chosen.into_iter().enumerate() {
            let after = self
                .after
                .as_mut()
                .and_then(|it| it.object(link.objects[1]));
            let held = after
                .filter(|_| link.is_same())
                .map_or(0..0, |object| object.held());
            let object = self.before.object(link.objects[0]);
            let Some(object) = object.filter(|it| it.base == link.bases[0] && !it.is_leased())
            else {
                continue;
            };
            let held = hull(&held, &object.held());
            let range = held.start..held.end.min(held.start + OWN_BYTES);
            self.scribble(key_of((key, number, "other")), name, link.pointers(), range)?;
        }
        Ok(())
    }

    /// Gives some offsets from a pointer generated bytes on both sides, if Before allows it.
    fn scribble(
        &mut self,
        key: u64,
        name: Name,
        pointers: [Scalar; 2],
        range: Range<u32>,
    ) -> Result<bool> {
        let len = range.len() as u32;
        let [before, after] = pointers.map(|mut pointer| {
            pointer.bits += u128::from(range.start);
            pointer
        });
        let mut spots: [Option<Spot>; 2] = [None; 2];
        if let Some(machine) = &mut self.after {
            spots[1] = machine.find(after, len.into()).ok();
            let object = spots[1].and_then(|spot| machine.object(spot.object));
            if !object.is_some_and(|it| it.is_live && it.kind != ObjectKind::Constant) {
                return Ok(false);
            }
        }
        spots[0] = self
            .before
            .reach(before, len.into(), Manner::plain(true))
            .ok();
        if spots[0].is_none() {
            return Ok(false);
        }
        let source = self.world.borrow_mut().add_source(key, 1, name, self.calls);
        let machines = [Some(&mut self.before), self.after.as_mut()];
        for (machine, spot) in machines
            .into_iter()
            .zip(spots)
            .filter_map(|(it, spot)| it.zip(spot))
        {
            for (byte, offset) in machine.bytes(spot, len)?.iter_mut().zip(range.clone()) {
                *byte = Byte::Lazy { source, offset };
            }
        }
        Ok(true)
    }
}
