//! Whether what After does is something that Before may do.
//!
//! Shared objects are compared where either side has written. An own object of Before is compared
//! once other code can reach it, with whatever After has at the pointer that stands for it.

use std::ops::Range;

use passmill_ir::Opcode;
use passmill_ir::schema::{Access, Effects, Location};

use super::describe;
use super::trial::Trial;
use super::unknown::Contract;
use crate::machine::{Event, Machine, ObjectKind, Spot, UnknownCall, hull};
use crate::program::{Exposure, Leaf};
use crate::stop::{Result, Stop};
use crate::value::{Byte, Provenance, Scalar, State};
use crate::world::World;

/// How much of an object that has not been touched is compared.
const UNTOUCHED_BYTES: u32 = 1024;

/// What each side does, in words.
pub(super) struct Mismatch {
    pub(super) before: String,
    pub(super) after: String,
}

pub(super) enum Discord {
    Mismatch(Mismatch),
    Stop(Stop),
}

/// An object of Before, and the place in After that stands for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link {
    pub(super) objects: [Provenance; 2],
    /// Where Before's object begins, and the address that stands for that.
    pub(super) bases: [u32; 2],
}

impl Link {
    pub(super) fn same(object: Provenance, base: u32) -> Self {
        Self {
            objects: [object; 2],
            bases: [base; 2],
        }
    }

    pub(super) fn is_same(self) -> bool {
        !self.objects[0].is_own()
    }

    pub(super) fn pointers(self) -> [Scalar; 2] {
        [0, 1].map(|side| Scalar::pointer(self.bases[side], self.objects[side]))
    }
}

/// Why two events disagree.
enum Fault {
    /// They are different events, or have different values.
    Events,
    /// What each side has, in words.
    Detail([String; 2]),
    Stop(Stop),
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Self {
        match stop {
            // This is about the comparison's own reads.
            Stop::Undefined(_) => Self::Stop(Stop::Unmodelled("an initialiser")),
            stop => Self::Stop(stop),
        }
    }
}

/// What code that is given a pointer can do with it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Reach {
    reads: bool,
    /// It may follow the pointers that it reads.
    follows: bool,
    /// It may use the pointer later.
    keeps: bool,
}

impl Reach {
    const ALL: Self = Self {
        reads: true,
        follows: true,
        keeps: true,
    };
    const NONE: Self = Self {
        reads: false,
        follows: false,
        keeps: false,
    };

    fn of_contents(follows: bool) -> Self {
        if follows { Self::ALL } else { Self::NONE }
    }
}

struct Comparer<'t, 'a> {
    before: &'t mut Machine<'a>,
    after: &'t mut Machine<'a>,
    world: &'a std::cell::RefCell<World<'a>>,
    links: &'t mut Vec<Link>,
    /// The objects that are still to be compared: whether all of each, and whether to follow.
    pending: Vec<(Link, bool, bool)>,
}

impl<'a> Trial<'a> {
    pub(super) fn agree(
        &mut self,
        event: &Event<'a>,
        other: &Result<Event<'a>>,
    ) -> Result<(), Discord> {
        let Some(after) = &mut self.after else {
            return Ok(());
        };
        let mut comparer = Comparer {
            before: &mut self.before,
            after,
            world: self.world,
            links: &mut self.links,
            pending: Vec::new(),
        };
        let results = self.subject.before.0.callee(self.subject.before.1);
        let results = results.map_or(&[][..], |it| &it.signature.result.shape.leaves);
        let compared = if self.subject.ignores_result {
            &[]
        } else {
            results
        };
        let detail = match other {
            Err(Stop::Undefined(_) | Stop::Endless) => None,
            &Err(stop) => return Err(Discord::Stop(stop)),
            Ok(other) => match comparer.events(event, other, compared) {
                Ok(()) => return Ok(()),
                Err(Fault::Stop(stop)) => return Err(Discord::Stop(stop)),
                Err(_) if comparer.may_have_moved(event, other) => {
                    return Err(Discord::Stop(Stop::Unmodelled(
                        "a call that may be moved or dropped",
                    )));
                }
                Err(Fault::Events) => None,
                Err(Fault::Detail(detail)) => Some(detail),
            },
        };
        let [mut before, mut after] = [
            (comparer.before, Ok(event)),
            (comparer.after, other.as_ref()),
        ]
        .map(|(machine, event)| describe::outcome(machine, &self.world.borrow(), event, results));
        for (text, detail) in [&mut before, &mut after]
            .into_iter()
            .zip(detail.into_iter().flatten())
        {
            *text += &format!(", {detail}");
        }
        Err(Discord::Mismatch(Mismatch { before, after }))
    }
}

impl<'a> Comparer<'_, 'a> {
    fn events(
        &mut self,
        event: &Event<'a>,
        other: &Event<'a>,
        results: &[Leaf],
    ) -> Result<(), Fault> {
        match (event, other) {
            (Event::Call(before), Event::Call(after)) => return self.calls(before, after),
            (Event::Output(stream, text), Event::Output(other_stream, other_text)) => {
                let is_same = text == other_text
                    && stream.map(|it| it.bits) == other_stream.map(|it| it.bits);
                return if is_same { Ok(()) } else { Err(Fault::Events) };
            }
            (Event::Trap, Event::Trap) => return Ok(()),
            (Event::Return(before), Event::Return(after)) => {
                self.values(results, [before, after], Reach::ALL)?
            }
            (Event::Unwind(before), Event::Unwind(after)) if before.bits == after.bits => {}
            _ => return Err(Fault::Events),
        }
        self.exposed(Exposure::AtReturn)?;
        let [before, after] = [&self.before.trace.volatile, &self.after.trace.volatile];
        match before == after {
            true => Ok(()),
            false => {
                let same = before
                    .iter()
                    .zip(after)
                    .take_while(|(left, right)| left == right)
                    .count();
                let world = self.world.borrow();
                Err(Fault::Detail(
                    [before, after].map(|it| describe::volatile(&world, same, it.get(same))),
                ))
            }
        }
    }

    /// A call that always returns and writes only through its arguments is like a store: it may be
    /// dropped if nothing reads what it writes, and hoisted if it reads nothing itself.
    fn may_have_moved(&mut self, event: &Event<'a>, other: &Event<'a>) -> bool {
        let is_like_store = |call: &UnknownCall<'_>| {
            let elsewhere = call.memory().with(Location::Arguments, Access::empty());
            call.effects()
                .contains(Effects::WILL_RETURN | Effects::NO_UNWIND)
                && !elsewhere.anywhere().contains(Access::WRITE)
        };
        let is_exposed = |pointer: Scalar| {
            let world = self.world.borrow();
            let object = world.objects.get(pointer.provenance.index());
            !pointer.provenance.is_own() && object.is_some_and(|it| it.exposure == Exposure::Always)
        };
        match (event, other) {
            (Event::Call(before), Event::Call(after))
                if before.identity != after.identity && is_like_store(after) =>
            {
                true
            }
            (Event::Call(call), _) if is_like_store(call) => {
                let contract = Contract::new(call, None);
                let mut written = contract.arguments().filter(|it| it.access.is_all());
                !written.any(|it| it.pointers().is_some_and(|it| is_exposed(it[0])))
            }
            (Event::Call(_), _) => false,
            (_, other) => matches!(other, Event::Call(call) if is_like_store(call)),
        }
    }

    fn calls(&mut self, before: &UnknownCall<'a>, after: &UnknownCall<'a>) -> Result<(), Fault> {
        if before.identity != after.identity {
            return Err(Fault::Events);
        }
        let [first, second] = [before, after].map(|it| &*it.call.signature);
        if !first.takes(second) || first.result.shape.leaves != second.result.shape.leaves {
            return Err(Stop::Unmodelled("a call whose signature has changed").into());
        }
        let contract = Contract::new(before, Some(after));
        let follows = contract.memory.at(Location::Other).contains(Access::READ);
        for argument in contract.arguments() {
            let leaves = &argument.params[0].shape.leaves;
            match (argument.pointers(), argument.copied()) {
                (Some(pointers), Some(size)) => {
                    let from = self.before.find(pointers[0], size.into())?;
                    let link = self.link(pointers).ok_or(Fault::Events)?;
                    self.bytes(link, from.offset..from.offset + size, follows)?;
                }
                (Some(_), None) => {
                    let reach = Reach {
                        reads: argument.access.contains(Access::READ)
                            && argument.initialized().next().is_none(),
                        follows,
                        keeps: argument.params.iter().all(|param| param.escapes),
                    };
                    self.values(leaves, argument.values, reach)?;
                }
                (None, _) => self.values(leaves, argument.values, Reach::of_contents(follows))?,
            }
        }
        match follows {
            true => self.exposed(Exposure::Always),
            false => self.drain(),
        }
    }

    fn values(
        &mut self,
        leaves: &[Leaf],
        values: [&[Scalar]; 2],
        reach: Reach,
    ) -> Result<(), Fault> {
        let mut scalars = leaves.iter().zip(values[0]).zip(values[1]);
        match scalars
            .all(|((leaf, &before), &after)| self.scalar([before, after], leaf.width(), reach))
        {
            true => Ok(()),
            false => Err(Fault::Events),
        }
    }

    /// Whether After may have poison where Before has this.
    fn may_be_poison(&self, state: State, is_open: bool) -> bool {
        // LLVM itself does not keep `undef` apart from poison, and before `freeze` nothing could.
        let dialect = self.after.program.tables.dialect;
        state == State::Poison
            || (is_open && (state == State::Undef || !dialect.all_read(Opcode::Freeze.versions())))
    }

    fn scalar(&mut self, [before, after]: [Scalar; 2], width: u32, reach: Reach) -> bool {
        if before.is_poison() || after.is_poison() {
            return self.may_be_poison(before.state, !before.is_definite());
        }
        let is_own = before.provenance.is_own();
        if !is_own
            && (before.bits ^ after.bits) & !before.open_bits(width) & (u128::MAX >> (128 - width))
                != 0
        {
            return false;
        }
        let object = self.before.object(before.provenance).filter(|it| {
            let is_inside = (it.base.into()..=(it.base + it.size).into()).contains(&before.bits);
            it.is_live && it.kind != ObjectKind::Function && is_inside
        });
        let Some(is_constant) = object.map(|it| it.kind == ObjectKind::Constant) else {
            return before.state != State::NonZero || after.bits != 0;
        };
        let Some(link) = self.link([before, after]) else {
            return false;
        };
        let is_known = self.links.contains(&link);
        if reach.reads {
            self.pending
                .push((link, is_own && !is_known, reach.follows));
        }
        let is_hidden = is_own
            || self.world.borrow().objects[link.objects[0].index()].exposure != Exposure::Always;
        if !is_known && is_hidden && (reach.keeps || (is_constant && reach.follows)) {
            self.links.retain(|it| it.objects[0] != link.objects[0]);
            self.links.push(link);
        }
        true
    }

    fn link(&mut self, [before, after]: [Scalar; 2]) -> Option<Link> {
        let objects = [before.provenance, self.after.provenance_of(after)].map(Provenance::object);
        let base = self.before.object(objects[0])?.base;
        self.after.object(objects[1])?;
        let other = (after.bits + u128::from(base)).checked_sub(before.bits)?;
        Some(Link {
            objects,
            bases: [base, u32::try_from(other).ok()?],
        })
    }

    /// Compares all that code which is given no pointer can read.
    fn exposed(&mut self, exposure: Exposure) -> Result<(), Fault> {
        let before = &mut *self.before;
        let is_there = |it: &Link| {
            before
                .object(it.objects[0])
                .is_some_and(|o| o.is_live && o.base == it.bases[0])
        };
        self.links.retain(is_there);
        let count = self.world.borrow().objects.len();
        for index in 0..count {
            let shared = &self.world.borrow().objects[index];
            if shared.exposure <= exposure {
                self.note_if_written(Link::same(Provenance::shared(index), shared.base));
            }
        }
        for position in 0..self.links.len() {
            self.note_if_written(self.links[position]);
        }
        self.drain()
    }

    fn note_if_written(&mut self, link: Link) {
        let after = self.after.object(link.objects[1]);
        let has_changed = after.is_some_and(|it| !it.dirty.is_empty() || !it.is_live);
        // A store through a `noalias` parameter may be delayed until its function returns.
        let before = self
            .before
            .object(link.objects[0])
            .filter(|it| !it.is_exclusive());
        if before.is_some_and(|it| has_changed || !it.dirty.is_empty()) {
            self.pending.push((link, false, true));
        }
    }

    fn drain(&mut self) -> Result<(), Fault> {
        while let Some((link, is_whole, follows)) = self.pending.pop() {
            let Some(before) = self.before.object(link.objects[0]).filter(|it| it.is_live) else {
                continue;
            };
            let mut range = match (is_whole, before.kind) {
                (false, _) => before.dirty.clone(),
                (true, ObjectKind::Stack) => before.held(),
                (true, _) => hull(&before.held(), &(0..before.size.min(UNTOUCHED_BYTES))),
            };
            if follows {
                before.dirty = 0..0;
            }
            if let Some(after) = self.after.object(link.objects[1]) {
                let moved = |offset: u32| {
                    (after.base + offset)
                        .saturating_sub(link.bases[1])
                        .min(before.size)
                };
                range = hull(&range, &(moved(after.dirty.start)..moved(after.dirty.end)));
                if !after.is_live && link.is_same() {
                    let name = self.world.borrow().objects[link.objects[0].index()]
                        .name
                        .clone();
                    return Err(Fault::Detail(
                        ["live", "freed"].map(|it| format!("and {name} is {it}")),
                    ));
                }
                if follows
                    && (link.is_same() || after.size == before.size && link.objects[1].is_own())
                {
                    after.dirty = 0..0;
                }
            }
            self.bytes(link, range, follows)?;
        }
        Ok(())
    }

    /// After's bytes for some offsets in Before's object, if it has them.
    fn counterpart(&mut self, link: Link, offset: u32, len: u32) -> Option<Spot> {
        let pointer = Scalar::pointer(link.bases[1].checked_add(offset)?, link.objects[1]);
        self.after.find(pointer, len.into()).ok()
    }

    fn bytes(&mut self, link: Link, range: Range<u32>, follows: bool) -> Result<(), Fault> {
        if range.is_empty() {
            return Ok(());
        }
        let spot = |offset| Spot {
            object: link.objects[0],
            offset,
        };
        let own = self
            .before
            .bytes(spot(range.start), range.len() as u32)?
            .to_vec();
        let others = match self.counterpart(link, range.start, range.len() as u32) {
            Some(spot) => self.after.bytes(spot, range.len() as u32)?.to_vec(),
            None => Vec::new(),
        };
        for (position, (offset, &byte)) in range.clone().zip(&own).enumerate() {
            let other = match (others.get(position), byte) {
                (Some(&other), Byte::Lazy { .. }) if other == byte => continue,
                (Some(&other), _) => Some(other),
                (None, _) => match self.counterpart(link, offset, 1) {
                    Some(spot) => Some(self.after.bytes(spot, 1)?[0]),
                    None => None,
                },
            };
            let piece = self.before.settle(byte);
            if piece.state == State::Poison
                || (piece.open == u8::MAX && piece.state == State::Undef)
            {
                continue;
            }
            let mut is_same = piece.provenance.is_own()
                || other
                    .map(|it| self.after.settle(it))
                    .is_some_and(|other| match other.state {
                        State::Poison => self.may_be_poison(piece.state, piece.open != 0),
                        _ => (piece.bits ^ other.bits) & !piece.open == 0,
                    });
            let is_pointer = !piece.provenance.is_none() && piece.position() == 0;
            if is_same && !is_pointer {
                continue;
            }
            // The scalar that Before has stored there is what a message shows.
            let size = self.before.object(link.objects[0]).map_or(0, |it| it.size);
            let (start, len) = match offset.checked_sub(piece.position()) {
                Some(start) if start + piece.whole_len() <= size => (start, piece.whole_len()),
                _ => (offset, 1),
            };
            let leaf = Leaf {
                is_pointer: !piece.provenance.is_none(),
                ..Leaf::int(8 * len)
            };
            let before = self.before.read(spot(start), leaf, None)?;
            let after = self
                .counterpart(link, start, len)
                .map(|it| self.after.read(it, leaf, None));
            let after = after.transpose()?;
            if is_same && !before.provenance.is_none() {
                let reach = Reach::of_contents(follows);
                is_same = after.is_some_and(|after| self.scalar([before, after], 8 * len, reach));
            }
            if !is_same {
                let world = self.world.borrow();
                let place = describe::pointer(
                    self.before,
                    &world,
                    Scalar::pointer(link.bases[0] + start, link.objects[0]),
                );
                let sides = [(&mut *self.before, Some(before)), (&mut *self.after, after)];
                return Err(Fault::Detail(sides.map(|(machine, value)| match value {
                    Some(value) => format!(
                        "with {} at {place}",
                        describe::value(machine, &world, leaf, value)
                    ),
                    None => format!("with no memory for {place}"),
                })));
            }
        }
        Ok(())
    }
}
