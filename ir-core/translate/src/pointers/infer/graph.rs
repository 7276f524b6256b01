//! Classes of pointers, joined as far as their shapes agree.
//!
//! This is unification that may decline. Where two shapes contradict each other the classes stay
//! apart, and a cast will stand between them. So `free` does not make one type of all others.

use passmill_ir::{Tables, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::shape::{Field, Fields, Node, Shape, Slot, Strength};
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
    parents: Vec<Node>,
    /// Meaningful at the root of a class.
    pub(super) shapes: Vec<Shape>,
    /// The slots of the named structs' fields, as they were asked for.
    pub(super) members: Vec<((Type, u64), Node)>,
}

impl Classes {
    #[inline]
    pub(super) fn root(&mut self, mut node: Node) -> Node {
        while self.parents[node.index()] != node {
            let above = self.parents[self.parents[node.index()].index()];
            self.parents[node.index()] = above;
            node = above;
        }
        node
    }
}

pub(super) struct Graph<'a> {
    pub(super) tables: &'a Tables,
    pub(super) sizes: &'a Sizes,
    pub(super) classes: Classes,
    members: FxHashMap<(Type, u64), Node>,
    /// The slots that are to be joined because what holds them was.
    pending: Vec<(Node, Node)>,
}

/// Stating facts.
impl<'a> Graph<'a> {
    pub(super) fn new(tables: &'a Tables, sizes: &'a Sizes) -> Self {
        Self {
            tables,
            sizes,
            classes: Classes::default(),
            members: FxHashMap::default(),
            pending: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn add(&mut self, shape: Shape) -> Node {
        let node = Node::new(self.classes.parents.len());
        self.classes.parents.push(node);
        self.classes.shapes.push(shape);
        node
    }

    #[inline]
    pub(super) fn shape(&mut self, node: Node) -> &Shape {
        let root = self.classes.root(node);
        &self.classes.shapes[root.index()]
    }

    /// The slot that `holder` stands for, in a shape whose own is `own`.
    pub(super) fn slot(&mut self, holder: Holder, own: Slot) -> Slot {
        match holder {
            Holder::Own => own,
            Holder::Nothing => None,
            Holder::Member(ty, index) => self.members.get(&(ty, index)).copied().or_else(|| {
                let node = self.add(Shape::Unknown);
                self.members.insert((ty, index), node);
                self.classes.members.push(((ty, index), node));
                Some(node)
            }),
        }
    }

    /// An access of a value of type `ty`, which if it is a pointer has the node `slot`.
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
        let root = self.classes.root(node).index();
        let old = std::mem::take(&mut self.classes.shapes[root]);
        self.classes.shapes[root] = match self.accepts(&old, &shape, Demand::Consistency) {
            true => self.combine(old, shape),
            false => old,
        };
    }

    /// Adds an access to a class, unless a stronger one is in its way.
    #[inline]
    pub(super) fn access(&mut self, node: Node, field: Field) {
        self.suggest(node, Shape::Record(Fields::from_buf([field])));
    }

    /// Joins two classes if they meet the demand, and tells whether they are one now.
    pub(super) fn join(&mut self, a: Node, b: Node, demand: Demand) -> bool {
        let (a, b) = (self.classes.root(a), self.classes.root(b));
        let shapes = &self.classes.shapes;
        if a != b && self.accepts(&shapes[a.index()], &shapes[b.index()], demand) {
            let [first, second] =
                [a, b].map(|it| std::mem::take(&mut self.classes.shapes[it.index()]));
            let (root, other) = if a.index() < b.index() {
                (a, b)
            } else {
                (b, a)
            };
            self.classes.parents[other.index()] = root;
            self.classes.shapes[root.index()] = self.combine(first, second);
            return true;
        }
        a == b
    }

    /// Joins the slots of what has been joined.
    pub(super) fn settle(&mut self) {
        while let Some((a, b)) = self.pending.pop() {
            self.join(a, b, Demand::Consistency);
        }
    }

    /// Takes in another graph's nodes, and tells how many are in front of them.
    pub(super) fn absorb(&mut self, mut other: Classes) -> usize {
        let count = self.classes.parents.len();
        let shift = |slot: &mut Slot| *slot = slot.map(|node| node.after(count));
        (other.shapes.iter_mut()).for_each(|shape| shape.for_each_slot(shift));
        self.classes.shapes.append(&mut other.shapes);
        (self.classes.parents).extend(other.parents.iter().map(|it| it.after(count)));
        for ((ty, index), node) in other.members {
            let mut slot = self.slot(Holder::Member(ty, index), None);
            self.link(&mut slot, Some(node.after(count)));
        }
        count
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

    fn link(&mut self, own: &mut Slot, other: Slot) {
        self.pending.extend(own.zip(other));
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
