//! How types were laid out, for those that the target lays out differently.

use passmill_ir::data_layout::DataLayout;
use passmill_ir::schema::Feature;
use passmill_ir::{Align, Dialect, Tables, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

use crate::{Place, Report, Route};

/// How a type is laid out.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Shape {
    /// How far apart the elements of an array are.
    pub(super) size: u64,
    pub(super) align: Align,
    pub(super) preferred: Align,
    /// Where the fields of a struct are.
    offsets: Vec<u64>,
}

impl Shape {
    fn of(layout: &DataLayout, tables: &Tables, ty: Type) -> Option<Self> {
        let fields = tables.struct_body(ty).map_or(0, |body| body.fields.len());
        let offset = |field| layout.field_offset(tables, ty, field)?.fixed();
        Some(Self {
            size: layout.alloc_size(tables, ty)?.fixed()?,
            align: layout.abi_align(tables, ty)?,
            preferred: layout.preferred_align(tables, ty)?,
            offsets: (0..fields).map(offset).collect::<Option<_>>()?,
        })
    }
}

pub(super) struct Shapes {
    /// The old shape of each type that the module had.
    before: Vec<Option<Shape>>,
    pub(super) after: DataLayout,
    /// The types with another shape or that hold one, and whether a size or an offset differs.
    changed: FxHashMap<Type, bool>,
}

/// What one index of a `getelementptr` adds.
pub(super) enum Term {
    Bytes(i64),
    Scaled(Value, u64),
}

impl Shapes {
    /// `None` if each of the module's types stays as it is.
    pub(super) fn compare(
        tables: &mut Tables,
        route: &Route,
        before: DataLayout,
        after: DataLayout,
        report: &mut Report,
    ) -> Option<Self> {
        let types: Vec<Type> = (0..tables.type_count())
            .filter_map(|index| tables.type_from_index(index))
            .collect();
        // How a vector is aligned also depends on the LLVM.
        let dialect = tables.dialect;
        if route.crosses(Feature::PaddedVectorAlignment) {
            tables.dialect = Dialect {
                pointers: dialect.pointers,
                ..route.from
            };
        }
        let old: Vec<_> = (types.iter().map(|&ty| Shape::of(&before, tables, ty))).collect();
        tables.dialect = dialect;

        let (mut holders, mut pending) = (FxHashMap::<Type, Vec<Type>>::default(), Vec::new());
        for (&ty, old) in types.iter().zip(&old) {
            if let Some(space) = tables.address_space(ty) {
                if before.pointer_bits(space) != after.pointer_bits(space) {
                    let what = format!("the width of a pointer in address space {space}");
                    report.refused(route.lacks(what), Place::MODULE);
                }
                continue;
            }
            let Some((old, new)) = old.as_ref().zip(Shape::of(&after, tables, ty)) else {
                continue;
            };
            tables.for_each_inner_type(ty, |inner| holders.entry(inner).or_default().push(ty));
            if *old != new {
                pending.push((ty, old.size != new.size || old.offsets != new.offsets));
            }
        }
        let mut changed = FxHashMap::default();
        while let Some((ty, has_moved)) = pending.pop() {
            if changed.get(&ty) < Some(&has_moved) {
                changed.insert(ty, has_moved);
                let outer = holders.get(&ty).into_iter().flatten();
                let outer = outer.filter(|&&it| tables.scalar_type(it) == it);
                pending.extend(outer.map(|&holder| (holder, has_moved)));
            }
        }
        (!changed.is_empty()).then_some(Self {
            before: old,
            after,
            changed,
        })
    }

    pub(super) fn before(&self, ty: Type) -> Option<&Shape> {
        self.before.get(ty.index())?.as_ref()
    }

    /// The old shape of a type, if the target gives it another in any way.
    pub(super) fn if_changed(&self, ty: Type) -> Option<&Shape> {
        self.changed.get(&ty).and(self.before(ty))
    }

    /// Whether a type has another size, or anything in it another offset.
    pub(super) fn has_moved(&self, ty: Type) -> bool {
        self.changed.get(&ty) == Some(&true)
    }

    /// Where a member of a struct or an array was.
    pub(super) fn offset(&self, tables: &Tables, ty: Type, index: u64) -> Option<u64> {
        match *tables.type_kind(ty) {
            TypeKind::Array { element, .. } => self.before(element)?.size.checked_mul(index),
            _ => self.before(ty)?.offsets.get(index as usize).copied(),
        }
    }

    /// What the indices of a `getelementptr` added.
    pub(super) fn terms(&self, tables: &Tables, ty: Type, indices: &[Value]) -> Option<Vec<Term>> {
        let mut outer = None;
        let term = |&index: &Value| {
            let literal = index.as_const().and_then(|index| {
                let lane = tables
                    .const_member(index, 0)
                    .filter(|_| outer.is_some_and(|outer| tables.struct_body(outer).is_some()));
                tables.const_as_i64(lane.unwrap_or(index))
            });
            if let Some(fields) = outer.filter(|&outer| tables.struct_body(outer).is_some()) {
                outer = tables.member_type(fields, literal? as u64);
                return Some(Term::Bytes(
                    self.offset(tables, fields, literal? as u64)? as i64
                ));
            }
            outer = outer.map_or(Some(ty), |outer| tables.member_type(outer, 0));
            let size = self.before(outer?)?.size;
            Some(literal.map_or(Term::Scaled(index, size), |count| {
                Term::Bytes(count.wrapping_mul(size as i64))
            }))
        };
        indices.iter().map(term).collect()
    }
}

/// As many bytes as a type had.
pub(super) fn bytes(tables: &Tables, shape: &Shape) -> Type {
    tables.array_type(Type::I8, shape.size)
}
