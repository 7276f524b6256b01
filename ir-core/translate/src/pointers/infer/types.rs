//! The type of each class, and the structs that records become.

use passmill_ir::map::casts::pointing_to;
use passmill_ir::{StructBody, Tables, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::graph::Classes;
use super::shape::{Field, Fields, Node, Shape, Slot, Strength};
use crate::pointers::sizes::Sizes;
use crate::pointers::typed::Plain;

/// A pointee that spells more pointers than this is `i8`, which keeps text and recursion small.
const MAX_WEIGHT: u32 = 24;
/// LLVM follows the pointers in structs by recursion, so a chain of them must have an end.
const MAX_RECORDS: usize = 1 << 13;

/// A type, with the number of inferred pointers that it spells.
type Weighed = (Type, u32);

const BYTE: Weighed = (Type::I8, 0);

pub(super) struct Namer<'a> {
    tables: &'a mut Tables,
    plain: &'a Plain,
    sizes: &'a Sizes,
    classes: Classes,
    /// By slot: the root of the class that it points to.
    winners: Vec<Option<Node>>,
    /// By root.
    known: Vec<Option<Weighed>>,
    /// The new structs, which get their bodies last.
    records: Vec<(Type, Fields)>,
}

impl<'a> Namer<'a> {
    pub(super) fn new(
        tables: &'a mut Tables,
        plain: &'a Plain,
        sizes: &'a Sizes,
        classes: Classes,
        winners: Vec<Option<Node>>,
    ) -> Self {
        Self {
            known: vec![None; classes.nodes.len()],
            tables,
            plain,
            sizes,
            classes,
            winners,
            records: Vec::new(),
        }
    }

    pub(super) fn type_of(&mut self, shape: &Shape) -> Type {
        self.spell(shape, 0).0
    }

    /// The type of the symbol with this index, if nothing is inferred of it.
    pub(super) fn plain_value_type(&self, index: usize) -> Type {
        let symbol = self.tables.symbol_from_index(index);
        symbol.map_or(Type::I8, |it| {
            self.plain.get(self.tables.symbol(it).value_type)
        })
    }

    /// Gives every struct its fields, and tells the type of each node.
    pub(super) fn finish(mut self) -> Vec<Type> {
        let nodes = self.classes.nodes.ids();
        let pointees = nodes.map(|node| self.pointee(node, 0).0).collect();
        let members: FxHashMap<_, _> = self.classes.members.iter().copied().collect();
        for &ty in self.plain.named_structs() {
            let Some(mut body) = self.tables.struct_body(ty).cloned() else {
                continue;
            };
            for (index, field) in (0..).zip(&mut body.fields) {
                let is_pointer = self.tables.address_space(*field).is_some();
                let slot = members.get(&(ty, index)).copied().filter(|_| is_pointer);
                *field = self.refine(*field, slot, 0).0;
            }
            self.tables.set_struct_body(ty, Some(body));
        }
        // Every class has its type, so this makes no more records.
        let records = std::mem::take(&mut self.records).into_iter();
        let bodies: Vec<_> = records.map(|(ty, it)| (ty, self.lay_out(&it))).collect();
        for (ty, body) in bodies {
            self.tables.set_struct_body(ty, Some(body));
        }
        pointees
    }

    #[inline]
    fn pointee(&mut self, node: Node, depth: u32) -> Weighed {
        let root = self.classes.nodes.root(node).index();
        if let Some(known) = self.known[root] {
            return known;
        } else if depth > MAX_WEIGHT {
            return BYTE;
        }
        // A class that holds itself with no struct between finds this.
        self.known[root] = Some(BYTE);
        let shape = std::mem::take(self.classes.nodes.value(node));
        let found = Some(self.spell(&shape, depth)).filter(|it| it.1 <= MAX_WEIGHT);
        *self.known[root].insert(found.unwrap_or(BYTE))
    }

    fn spell(&mut self, shape: &Shape, depth: u32) -> Weighed {
        match shape {
            Shape::Unknown => BYTE,
            &Shape::Repeated(ty, slot) => self.refine(ty, slot, depth),
            Shape::Code(ty, slots) => {
                let Some(mut signature) = self.tables.signature(*ty).cloned() else {
                    return BYTE;
                };
                let mut weight = 0;
                let types = std::iter::once(&mut signature.result).chain(&mut signature.params);
                for (ty, &slot) in types.zip(slots) {
                    let refined = self.refine(*ty, slot, depth);
                    (*ty, weight) = (refined.0, weight + refined.1);
                }
                (
                    self.tables.intern_type(TypeKind::Function(signature)),
                    weight,
                )
            }
            Shape::Record(fields) => match self.only_element(fields) {
                Some(field) => self.refine(field.ty, field.slot, depth),
                None if self.records.len() < MAX_RECORDS => {
                    let name = format!("record.{}", self.records.len());
                    let ty = self.tables.create_struct(name.as_bytes());
                    self.records.push((ty, fields.clone()));
                    (ty, 0)
                }
                None => BYTE,
            },
        }
    }

    /// `ty` with typed pointers. If it is a pointer or arrays of them, `slot` has the pointee.
    fn refine(&mut self, ty: Type, slot: Slot, depth: u32) -> Weighed {
        let Some(node) = self.winner(slot) else {
            return (self.plain.get(ty), 0);
        };
        if let TypeKind::Array { len, element } = *self.tables.type_kind(ty) {
            let (element, weight) = self.refine(element, slot, depth);
            return (self.tables.array_type(element, len), weight);
        }
        let (pointee, weight) = self.pointee(node, depth + 1);
        (
            pointing_to(self.tables, self.plain.get(ty), pointee),
            weight + 1,
        )
    }

    fn winner(&self, slot: Slot) -> Option<Node> {
        self.winners[slot?.index()]
    }

    /// The access that stands for all, if a record looks like an array.
    fn only_element(&self, fields: &[Field]) -> Option<Field> {
        let strength = fields.iter().map(|it| it.strength).max()?;
        let mut strongest = fields.iter().filter(|it| it.strength == strength);
        let first = *strongest.clone().next()?;
        let is_uniform = strongest.all(|field| {
            (field.ty, self.winner(field.slot)) == (first.ty, self.winner(first.slot))
                && field.offset % first.size == 0
        });
        (is_uniform || strength == Strength::Mark).then_some(first)
    }

    /// A struct with each field at its offset, and bytes between them.
    fn lay_out(&mut self, fields: &[Field]) -> StructBody {
        let (mut types, mut end, mut packed) = (Vec::new(), 0, false);
        for field in fields {
            let ty = self.refine(field.ty, field.slot, 0).0;
            let (tables, offset) = (&*self.tables, u64::from(field.offset));
            let (size, align) = (self.sizes.size(tables, ty), self.sizes.align(tables, ty));
            let Some((size, align)) = size.zip(align).filter(|_| offset >= end) else {
                continue;
            };
            if offset > end {
                types.push(tables.array_type(Type::I8, offset - end));
            }
            types.push(ty);
            (end, packed) = (offset + size, packed || offset % align != 0);
        }
        StructBody {
            fields: types.into(),
            packed,
        }
    }
}
