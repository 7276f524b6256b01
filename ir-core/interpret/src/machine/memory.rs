//! Objects and their bytes.

use std::ops::Range;

use passmill_ir::Symbol;

use super::Machine;
use super::promises::Lease;
use crate::program::{Leaf, Promise, Side};
use crate::stop::{Result, Stop};
use crate::value::{Byte, Origin, Piece, Provenance, Scalar, State};
use crate::world::Wanted;
use passmill_ir::fold::Word;

/// How many bytes a machine's objects may hold, and how many objects it may have.
const MOST_BYTES: usize = 1 << 23;
const MOST_OBJECTS: usize = 1 << 18;
const _: () = assert!(MOST_OBJECTS < Provenance::MOST_OBJECTS);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ObjectKind {
    Stack,
    Heap,
    /// What a generated pointer points into.
    Input,
    Variable,
    Constant,
    Function,
}

impl ObjectKind {
    pub(crate) fn is_read_only(self) -> bool {
        matches!(self, Self::Constant | Self::Function)
    }
}

/// What the bytes of an object are until they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fill {
    Undef,
    Zero,
    Source(u32),
    /// Its symbol's initialiser, which has not been laid out yet.
    Initializer,
}

#[derive(Clone)]
pub(crate) struct Object {
    pub(crate) base: u32,
    pub(crate) size: u32,
    /// The alignment that an own object states, or 0.
    pub(super) align: u32,
    pub(crate) kind: ObjectKind,
    pub(crate) symbol: Option<Symbol>,
    pub(crate) is_live: bool,
    /// It covers the offsets that were written since the two sides were last compared.
    pub(crate) dirty: Range<u32>,
    pub(super) fill: Fill,
    /// It holds the bytes from this offset on, which cover all that were touched.
    pub(super) start: u32,
    pub(super) bytes: Vec<Byte>,
    /// For each of those, its number in [`Histories`](crate::program::Histories).
    pub(super) histories: Vec<u32>,
    pub(super) leases: Vec<Lease>,
}

/// A place in an object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub(crate) object: Provenance,
    pub(crate) offset: u32,
}

impl Spot {
    #[inline]
    pub(crate) fn plus(self, bytes: u32) -> Self {
        Self {
            offset: self.offset + bytes,
            ..self
        }
    }
}

/// The shortest range that covers both.
pub(crate) fn hull(first: &Range<u32>, second: &Range<u32>) -> Range<u32> {
    match (first.is_empty(), second.is_empty()) {
        (true, _) => second.clone(),
        (_, true) => first.clone(),
        _ => first.start.min(second.start)..first.end.max(second.end),
    }
}

impl Object {
    fn new(base: u32, size: u32, kind: ObjectKind, fill: Fill) -> Self {
        Self {
            base,
            size,
            align: 0,
            kind,
            symbol: None,
            is_live: true,
            dirty: 0..0,
            fill,
            start: 0,
            bytes: Vec::new(),
            histories: Vec::new(),
            leases: Vec::new(),
        }
    }

    /// The offsets that were touched.
    #[inline]
    pub(crate) fn held(&self) -> Range<u32> {
        self.start..self.start + self.bytes.len() as u32
    }

    /// Whether a parameter of a running function promises something of it.
    pub(crate) fn is_leased(&self) -> bool {
        !self.leases.is_empty()
    }

    /// Whether a running function has it as a `noalias` parameter.
    pub(crate) fn is_exclusive(&self) -> bool {
        self.leases.iter().any(|lease| lease.is_noalias)
    }
}

impl Machine<'_> {
    /// The object of a provenance, unless it is gone.
    #[inline]
    pub(crate) fn object(&mut self, provenance: Provenance) -> Option<&mut Object> {
        if provenance.is_own() {
            return self.own.get_mut(provenance.index());
        }
        if provenance.index() >= self.shared.len() && !provenance.is_none() {
            self.meet_shared_objects();
        }
        self.shared.get_mut(provenance.index())
    }

    /// The object of a spot, which was found a moment ago.
    #[inline]
    pub(super) fn object_at(&mut self, spot: Spot) -> &mut Object {
        match spot.object.is_own() {
            true => &mut self.own[spot.object.index()],
            false => &mut self.shared[spot.object.index()],
        }
    }

    fn meet_shared_objects(&mut self) {
        let tables = self.program.tables;
        for shared in &self.world.borrow().objects[self.shared.len()..] {
            let side = usize::from(self.program.side == Side::After);
            let symbol = shared.sharing.and_then(|sharing| sharing.symbols[side]);
            let kind = match (shared.sharing, symbol) {
                (None, _) => ObjectKind::Input,
                (_, Some(it)) if tables.symbol(it).variable().is_none() => ObjectKind::Function,
                (Some(sharing), _) if sharing.is_constant => ObjectKind::Constant,
                _ => ObjectKind::Variable,
            };
            let fill = shared.source.map_or(Fill::Initializer, Fill::Source);
            self.shared.push(Object {
                symbol,
                ..Object::new(shared.base, shared.size, kind, fill)
            });
        }
    }

    /// Makes an object of this side's own. A stack slot is no more aligned than it says.
    pub(super) fn allocate(
        &mut self,
        kind: ObjectKind,
        size: u128,
        align: u32,
        fill: Fill,
    ) -> Result<Scalar> {
        let (next, unit) = (u128::from(self.next_address), u128::from(align));
        let base = match kind {
            ObjectKind::Stack if align != 0 => next.next_multiple_of(2 * unit) + unit,
            _ => next.next_multiple_of(unit.max(64)),
        };
        let end = base.saturating_add(size).saturating_add(16);
        if end >= 1 << 31 || self.own.len() >= MOST_OBJECTS {
            return Err(Stop::Budget);
        }
        self.next_address = end as u32;
        self.own.push(Object {
            align,
            ..Object::new(base as u32, size as u32, kind, fill)
        });
        Ok(Scalar::pointer(
            base as u32,
            Provenance::own(self.own.len() - 1),
        ))
    }

    pub(super) fn stack_slot(&mut self, size: u128, align: u32) -> Result<Scalar> {
        self.allocate(ObjectKind::Stack, size, align, Fill::Undef)
    }

    /// Makes all bytes of an object `undef`.
    pub(crate) fn forget(&mut self, provenance: Provenance) {
        if let Some(object) = self.object(provenance) {
            (object.fill, object.start, object.histories) = (Fill::Undef, 0, Vec::new());
            let released = std::mem::take(&mut object.bytes).len();
            self.bytes_held -= released;
        }
    }

    /// The object that a pointer is to. One made of an integer may be to any, but only After can
    /// tell which.
    #[inline]
    pub(crate) fn provenance_of(&self, pointer: Scalar) -> Provenance {
        if !pointer.provenance.is_none() || self.is_before {
            return pointer.provenance;
        }
        let following = self
            .own
            .partition_point(|it| u128::from(it.base) <= pointer.bits);
        match following.checked_sub(1) {
            Some(index) => Provenance::own(index),
            None => (self.world.borrow().object_at(pointer.bits))
                .map_or(Provenance::NONE, Provenance::shared),
        }
    }

    /// The bytes at a spot, which are in its object.
    #[inline]
    pub(crate) fn bytes(&mut self, spot: Spot, len: u32) -> Result<&mut [Byte]> {
        let held = self.object_at(spot).held();
        if spot.offset < held.start || spot.offset + len > held.end {
            self.hold(spot, len)?;
        }
        let object = self.object_at(spot);
        Ok(&mut object.bytes[(spot.offset - object.start) as usize..][..len as usize])
    }

    fn hold(&mut self, spot: Spot, len: u32) -> Result {
        if self.object_at(spot).fill == Fill::Initializer {
            self.initialize(spot.object.object())?;
        }
        let undef = Byte::Known(self.arbitrary(8, State::Undef).piece(0, 1, false));
        let has_histories = self.histories.is_some();
        let object = self.object_at(spot);
        let (held, fill) = (object.held(), object.fill);
        // Growing by half of what there is keeps a walk through the object linear.
        let room = (held.len() as u32 / 2).max(32);
        let mut wanted = hull(&held, &(spot.offset..spot.offset + len.max(1)));
        if wanted.start < held.start {
            wanted.start = wanted.start.saturating_sub(room);
        }
        if wanted.end > held.end {
            wanted.end = (wanted.end + room).min(object.size).max(spot.offset + len);
        }
        let held = if held.is_empty() {
            wanted.start..wanted.start
        } else {
            held
        };
        let added = wanted.len() - held.len();
        self.spend(added as u64 / 16)?;
        if self.bytes_held + added > MOST_BYTES {
            return Err(Stop::Budget);
        }
        self.bytes_held += added;
        let byte = |offset| match fill {
            Fill::Source(source) => Byte::Lazy { source, offset },
            Fill::Zero => Byte::Known(Piece::known(0)),
            Fill::Undef | Fill::Initializer => undef,
        };
        let (object, front) = (self.object_at(spot), wanted.start..held.start);
        if !front.is_empty() {
            object.bytes.splice(..0, front.clone().map(byte));
        }
        object.bytes.extend((held.end..wanted.end).map(byte));
        if has_histories {
            object.histories.splice(..0, front.map(|_| 0));
            object.histories.resize(wanted.len(), 0);
        }
        object.start = wanted.start;
        Ok(())
    }

    /// What a byte is, which for one that was never read is decided now.
    pub(crate) fn settle(&self, byte: Byte) -> Piece {
        match byte {
            Byte::Known(piece) => piece,
            Byte::Lazy { source, offset } => self.world.borrow_mut().piece(source, offset),
        }
    }

    /// The scalar at a spot. If it is generated only now, it keeps `promise`.
    #[inline]
    pub(crate) fn read(
        &mut self,
        spot: Spot,
        leaf: Leaf,
        promise: Option<&Promise>,
    ) -> Result<Scalar> {
        let (len, mut pieces) = (leaf.len(), [Piece::default(); 16]);
        for (piece, byte) in pieces.iter_mut().zip(self.bytes(spot, len as u32)?.iter()) {
            match *byte {
                Byte::Known(known) => *piece = known,
                Byte::Lazy { .. } => {
                    self.generate(spot, leaf, promise)?;
                    return self.read(spot, leaf, promise);
                }
            }
        }
        Ok(self.assemble(&pieces[..len], leaf.width()))
    }

    fn generate(&mut self, spot: Spot, leaf: Leaf, promise: Option<&Promise>) -> Result {
        self.spend(8)?;
        let mut world = self.world.borrow_mut();
        let bytes = self.bytes(spot, leaf.len() as u32)?;
        if let Byte::Lazy { source, offset } = bytes[0] {
            let wanted = Wanted {
                leaf,
                promises: promise.as_slice(),
                unique: None,
            };
            world.decide(source, offset, wanted)?;
        }
        for byte in bytes {
            if let Byte::Lazy { source, offset } = *byte {
                *byte = Byte::Known(world.piece(source, offset));
            }
        }
        Ok(())
    }

    #[inline]
    fn assemble(&self, pieces: &[Piece], width: u32) -> Scalar {
        let (first, len) = (pieces[0], pieces.len());
        let (mut bits, mut open, mut origin) = (0u128, 0u128, Origin::NONE);
        let (mut is_whole, mut worst, mut best) = (true, first.state, first.state);
        for (position, piece) in pieces.iter().enumerate() {
            let shift = 8 * if self.is_big_endian {
                len - 1 - position
            } else {
                position
            };
            bits |= u128::from(piece.bits) << shift;
            open |= u128::from(piece.open) << shift;
            origin = origin.or(piece.origin);
            is_whole &= piece.provenance == first.provenance && piece.is_part(position, len);
            (worst, best) = (worst.max(piece.state), best.min(piece.state));
        }
        // LLVM itself copies memory as integers, whatever bytes of it are poison.
        if best == State::Poison
            || (worst == State::Poison && (self.is_before || self.has_unknowns))
        {
            return Scalar::POISON.with_origin(origin);
        }
        let scalar = Scalar::known(bits.cut(width)).with_origin(origin);
        if !self.is_before || (is_whole && open == 0 && scalar.bits == bits) {
            return scalar.with_provenance(if is_whole {
                first.provenance
            } else {
                Provenance::NONE
            });
        }
        if (bits & !open).significant_bits() > width {
            return Scalar::any(width, State::Undef).with_origin(origin);
        }
        if pieces.iter().any(|piece| piece.provenance.is_own()) {
            open = u128::MAX;
        }
        let state = if is_whole {
            best
        } else {
            worst.without_nonzero()
        };
        scalar.opened(open.cut(width), state.max(worst.without_nonzero()))
    }

    #[inline]
    pub(super) fn write(&mut self, spot: Spot, leaf: Leaf, mut scalar: Scalar) -> Result {
        let (len, width, is_big_endian) = (leaf.len(), leaf.width(), self.is_big_endian);
        if width % 8 != 0 && self.is_before && !scalar.is_poison() {
            // What the rest of the last byte becomes is not specified.
            let state = scalar.state.without_nonzero();
            scalar = scalar.opened(scalar.open_bits(width) | u128::MAX << width, state);
        }
        for (position, byte) in self.bytes(spot, len as u32)?.iter_mut().enumerate() {
            *byte = Byte::Known(scalar.piece(position, len, is_big_endian));
        }
        Ok(())
    }

    /// Sets bytes to a value of eight bits.
    pub(super) fn fill(&mut self, spot: Spot, len: u32, value: Scalar) -> Result {
        self.spend(u64::from(len) / 16)?;
        let piece = self.detached(value, 8).piece(0, 1, false);
        self.bytes(spot, len)?.fill(Byte::Known(piece));
        Ok(())
    }

    pub(super) fn copy(&mut self, to: Spot, from: Spot, len: u32) -> Result {
        self.spend(u64::from(len) / 16)?;
        let bytes = self.bytes(from, len)?.to_vec();
        self.bytes(to, len)?.copy_from_slice(&bytes);
        Ok(())
    }
}
