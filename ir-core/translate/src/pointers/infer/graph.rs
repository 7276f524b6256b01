//! Classes of pointers, joined as far as their shapes agree.
//!
//! This is unification that may decline. Where two shapes contradict each other the classes stay
//! apart, and a cast will stand between them. So `free` does not make one type of all others.

use passmill_ir::{Tables, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::sets::{Id, Sets};
use super::shape::{Field, Fields, Node, Shape, Slot, Strength};
use super::votes::{Vote, Votes, merge_votes};
use crate::pointers::sizes::Sizes;

/// A record takes no more fields than this, which bounds the cost of a join.
const MAX_FIELDS: usize = 256;
/// A field that is larger is taken for its first byte.
const MAX_FIELD_SIZE: u64 = 1 << 24;

/// What it takes for two classes to be joined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Demand {
    /// They have something in common, and little speaks against it.
    Evidence,
    /// Little speaks against it.
    Consistency,
}

/// Where a pointer in a type has its slot.
#[derive(Clone, Copy)]
pub(super) enum Holder {
    /// In the shape, since the type is a pointer or arrays of them.
    Own,
    /// In a field of a named struct.
    Member(Type, u64),
    /// Nowhere: such a pointer is an `i8*`, so that aggregate values never need a cast.
    Nothing,
}

impl Holder {
    /// That of a member of `ty`, which has this one.
    #[inline]
    pub(super) fn enter(self, tables: &Tables, ty: Type, index: u64) -> Self {
        match (tables.type_kind(ty), self) {
            (TypeKind::Named(_), _) => Self::Member(ty, index),
            (TypeKind::Array { .. }, Self::Own) => Self::Own,
            _ => Self::Nothing,
        }
    }
}

/// The classes, apart from what it takes to join them.
#[derive(Default)]
pub(super) struct Classes {
    pub(super) nodes: Sets<Shape>,
    pub(super) slots: Sets<Votes>,
    /// The slots of the named structs' fields, as they were asked for.
    pub(super) members: Vec<((Type, u64), Id<Votes>)>,
}

pub(super) struct Graph<'a> {
    pub(super) tables: &'a Tables,
    pub(super) sizes: &'a Sizes,
    pub(super) classes: Classes,
    members: FxHashMap<(Type, u64), Id<Votes>>,
}

/// Stating facts.
impl<'a> Graph<'a> {
    pub(super) fn new(tables: &'a Tables, sizes: &'a Sizes) -> Self {
        Self {
            tables,
            sizes,
            classes: Classes::default(),
            members: FxHashMap::default(),
        }
    }

    #[inline]
    pub(super) fn add(&mut self, shape: Shape) -> Node {
        self.classes.nodes.add(shape)
    }

    /// A new slot, with the vote of `node` if there is one.
    #[inline]
    pub(super) fn add_slot(&mut self, node: Option<Node>) -> Slot {
        let votes = node.map(|node| Vote { node, count: 1 });
        Some(self.classes.slots.add(votes.into_iter().collect()))
    }

    /// Notes that a pointer passes through a slot `count` times.
    #[inline]
    pub(super) fn vote(&mut self, slot: Slot, node: Node, count: u32) {
        if let Some(slot) = slot {
            self.classes.slots.value(slot).push(Vote { node, count });
        }
    }

    /// The slot that `holder` stands for, in a shape whose own is `own`.
    pub(super) fn slot(&mut self, holder: Holder, own: Slot) -> Slot {
        match holder {
            Holder::Own => own,
            Holder::Nothing => None,
            Holder::Member(ty, index) => self.members.get(&(ty, index)).copied().or_else(|| {
                let slot = self.add_slot(None)?;
                self.members.insert((ty, index), slot);
                self.classes.members.push(((ty, index), slot));
                Some(slot)
            }),
        }
    }

    /// An access of a value of type `ty`, which has a slot if it is a pointer.
    pub(super) fn field(&self, offset: u32, ty: Type, slot: Slot) -> Field {
        let size = (self.sizes.size(self.tables, ty)).filter(|&it| it < MAX_FIELD_SIZE);
        let strength = match self.tables.type_kind(ty) {
            TypeKind::Vector { .. } => Strength::Wide,
            _ => Strength::Plain,
        };
        Field {
            offset,
            size: size.unwrap_or(1) as u32,
            ty,
            slot,
            strength,
        }
    }

    /// Lets a class have a shape too, unless that contradicts the one that it has.
    #[inline]
    pub(super) fn suggest(&mut self, node: Node, shape: Shape) {
        let old = std::mem::take(self.classes.nodes.value(node));
        *self.classes.nodes.value(node) = match self.accepts(&old, &shape, Demand::Consistency) {
            true => self.combine(old, shape),
            false => old,
        };
    }

    /// Adds an access to a class, unless a stronger one is in its way.
    #[inline]
    pub(super) fn access(&mut self, node: Node, field: Field) {
        self.suggest(node, Shape::Record(Fields::from_buf([field])));
    }

    /// Whether two classes are one, or meet the demand.
    #[inline]
    pub(super) fn can_join(&mut self, a: Node, b: Node, demand: Demand) -> bool {
        let (a, b) = (self.classes.nodes.root(a), self.classes.nodes.root(b));
        a == b || self.accepts(self.classes.nodes.at(a), self.classes.nodes.at(b), demand)
    }

    /// Joins two classes if they meet the demand, and tells whether they are one now.
    pub(super) fn join(&mut self, a: Node, b: Node, demand: Demand) -> bool {
        let can_join = self.can_join(a, b, demand);
        if can_join && let Some([first, second]) = self.classes.nodes.unite(a, b) {
            *self.classes.nodes.value(a) = self.combine(first, second);
        }
        can_join
    }

    /// Takes in another graph, and tells how many nodes are in front of its own.
    pub(super) fn absorb(&mut self, other: Classes) -> usize {
        let Classes { nodes, slots, .. } = &mut self.classes;
        let (node_count, slot_count) = (nodes.len(), slots.len());
        nodes.append(other.nodes, |shape| {
            shape.for_each_slot(|slot| *slot = slot.map(|it| it.after(slot_count)));
        });
        slots.append(other.slots, |votes| {
            (votes.iter_mut()).for_each(|vote| vote.node = vote.node.after(node_count));
        });
        for ((ty, index), theirs) in other.members {
            let mut slot = self.slot(Holder::Member(ty, index), None);
            self.link(&mut slot, Some(theirs.after(slot_count)));
        }
        node_count
    }
}

/// Comparing and combining shapes.
impl Graph<'_> {
    fn accepts(&self, a: &Shape, b: &Shape, demand: Demand) -> bool {
        let (mut common, mut contrary) = (0, 0);
        let mut count = |field: &Field, fits: bool| match fits {
            _ if field.strength != Strength::Plain => {}
            true => common += 1,
            false => contrary += 1,
        };
        match (a, b) {
            (Shape::Unknown, _) | (_, Shape::Unknown) => {}
            (Shape::Repeated(a, _), Shape::Repeated(b, _))
            | (Shape::Code(a, _), Shape::Code(b, _)) => {
                return a == b;
            }
            (Shape::Repeated(..), Shape::Code(..)) | (Shape::Code(..), Shape::Repeated(..)) => {
                return false;
            }
            (Shape::Record(fields), Shape::Code(..)) | (Shape::Code(..), Shape::Record(fields)) => {
                fields.iter().for_each(|field| count(field, false));
            }
            (Shape::Record(fields), &Shape::Repeated(ty, _))
            | (&Shape::Repeated(ty, _), Shape::Record(fields)) => {
                (fields.iter()).for_each(|field| count(field, self.find(ty, field).is_some()));
            }
            (Shape::Record(a), Shape::Record(b)) => {
                let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
                for field in few {
                    let others = &many[field.overlap(many)];
                    if let Some(other) = others.iter().find(|it| it.strength == Strength::Plain) {
                        count(field, other.is_same_as(field));
                    }
                }
            }
        }
        // Unions and merged accesses contradict each other within one type.
        common >= 3 * contrary && (common > 0 || demand == Demand::Consistency)
    }

    fn combine(&mut self, a: Shape, b: Shape) -> Shape {
        match (a, b) {
            (Shape::Unknown, shape) | (shape, Shape::Unknown) => shape,
            (Shape::Record(a), Shape::Record(b)) => {
                let (few, mut many) = if a.len() < b.len() { (a, b) } else { (b, a) };
                few.into_iter().for_each(|it| self.insert(&mut many, it));
                Shape::Record(many)
            }
            (Shape::Repeated(ty, mut own), Shape::Record(fields))
            | (Shape::Record(fields), Shape::Repeated(ty, mut own)) => {
                for field in fields.iter().filter(|it| it.slot.is_some()) {
                    match self.find(ty, field) {
                        Some(Holder::Own) => self.link(&mut own, field.slot),
                        Some(holder) => {
                            let mut slot = self.slot(holder, None);
                            self.link(&mut slot, field.slot);
                        }
                        None => {}
                    }
                }
                Shape::Repeated(ty, own)
            }
            (Shape::Repeated(ty, mut own), Shape::Repeated(_, other)) => {
                self.link(&mut own, other);
                Shape::Repeated(ty, own)
            }
            (Shape::Code(ty, mut own), Shape::Code(_, others)) => {
                (own.iter_mut().zip(others)).for_each(|(own, other)| self.link(own, other));
                Shape::Code(ty, own)
            }
            (code @ Shape::Code(..), _) | (_, code @ Shape::Code(..)) => code,
        }
    }

    fn insert(&mut self, fields: &mut Fields, field: Field) {
        let overlap = field.overlap(fields);
        let has_room = fields.len() < MAX_FIELDS;
        match &mut fields[overlap.clone()] {
            [old] if old.is_same_as(&field) => {
                old.strength = old.strength.max(field.strength);
                self.link(&mut old.slot, field.slot);
            }
            others if has_room && others.iter().all(|it| it.strength < field.strength) => {
                fields.drain(overlap.clone());
                fields.insert(overlap.start, field);
            }
            _ => {}
        }
    }

    /// Makes one slot of two.
    fn link(&mut self, own: &mut Slot, other: Slot) {
        if let Some((a, b)) = own.zip(other)
            && let Some([mut votes, more]) = self.classes.slots.unite(a, b)
        {
            merge_votes(&mut votes, more);
            *self.classes.slots.value(a) = votes;
        }
        *own = own.or(other);
    }

    /// Where an array of `ty` has what `field` accesses, if it has that.
    fn find(&self, mut ty: Type, field: &Field) -> Option<Holder> {
        let (tables, mut offset) = (self.tables, u64::from(field.offset));
        if offset > 0 && tables.struct_body(ty).is_none() {
            offset %= self.sizes.size(tables, ty)?;
        }
        let mut holder = Holder::Own;
        while (ty, offset) != (field.ty, 0) {
            let member = self.sizes.member_at(tables, ty, offset)?;
            holder = holder.enter(tables, ty, member.index);
            (ty, offset) = (member.ty, member.rest);
        }
        Some(holder)
    }
}
