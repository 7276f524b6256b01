//! What the checks need to know of each type, and whether it is well formed.

use super::Fault;
use super::context::{Context, Excerpt};
use super::report::{Checked, out_of_line};
use crate::data_layout::{Memo, fold_members};
use crate::schema::Feature;
use crate::{Tables, Type, TypeKind};

/// What a type is, or what the elements of a vector are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Int,
    Byte,
    Float,
    Pointer,
    Aggregate,
    /// `x86_mmx`, `x86_amx` and target extension types.
    Special,
    /// `label`, `metadata` and `token`.
    Abstract,
    /// `void` and function types, which no value has.
    Valueless,
}

/// How many elements a vector has. A scalar has none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Lanes {
    pub(super) count: u32,
    pub(super) scalable: bool,
}

#[derive(Clone, Copy)]
pub(super) struct TypeFacts {
    pub(super) class: Class,
    pub(super) lanes: Lanes,
    /// The element of a vector, or else the type itself.
    pub(super) scalar: Type,
    /// The bits of a number, or the address space of a pointer.
    pub(super) width: u32,
    pub(super) pointee: Option<Type>,
    pub(super) is_sized: bool,
    /// Whether it is or holds a scalable vector.
    pub(super) is_scalable: bool,
    /// The malformed type that it is or is made of. Named structs are checked by themselves.
    malformed: Option<Type>,
}

impl TypeFacts {
    pub(super) fn of_all(tables: &Tables) -> Vec<Self> {
        let mut all = Vec::with_capacity(tables.type_count());
        for ty in (0..tables.type_count()).map(Type::new) {
            all.push(Self::of(tables, ty, &all));
        }
        let mut memo = Memo::default();
        for index in 0..all.len() {
            if all[index].class == Class::Aggregate {
                let is_scalable = fold_members(
                    tables,
                    Type::new(index),
                    &mut memo,
                    |ty, members: &[bool]| {
                        let facts = &all[ty.index()];
                        facts
                            .is_sized
                            .then_some(facts.is_scalable || members.contains(&true))
                    },
                );
                (all[index].is_sized, all[index].is_scalable) =
                    (is_scalable.is_some(), is_scalable == Some(true));
            }
        }
        all
    }

    /// `earlier` has all the types that `ty` is made of, unless it is a named struct.
    fn of(tables: &Tables, ty: Type, earlier: &[Self]) -> Self {
        let kind = tables.type_kind(ty);
        let (class, width) = match *kind {
            TypeKind::Int(bits) => (Class::Int, bits),
            TypeKind::Byte(bits) => (Class::Byte, bits),
            TypeKind::Float(format) => (Class::Float, format.bits()),
            TypeKind::Pointer { address_space, .. } => (Class::Pointer, address_space),
            TypeKind::Vector { element, .. } => (
                earlier[element.index()].class,
                earlier[element.index()].width,
            ),
            TypeKind::Array { .. } | TypeKind::Struct(_) | TypeKind::Named(_) => {
                (Class::Aggregate, 0)
            }
            TypeKind::X86Mmx => (Class::Special, 64),
            TypeKind::X86Amx => (Class::Special, 8192),
            TypeKind::Target { .. } => (Class::Special, 0),
            TypeKind::Label | TypeKind::Metadata | TypeKind::Token => (Class::Abstract, 0),
            TypeKind::Void | TypeKind::Function(_) => (Class::Valueless, 0),
        };
        let lanes = match *kind {
            TypeKind::Vector { len, scalable, .. } => Lanes {
                count: len,
                scalable,
            },
            _ => Lanes::default(),
        };
        let is_named = matches!(kind, TypeKind::Named(_));
        let mut malformed = None;
        if !is_named {
            malformed = flaw(tables, ty).map(|_| ty);
            tables.for_each_inner_type(ty, |inner| {
                malformed = malformed.or(earlier[inner.index()].malformed)
            });
        }
        let is_opaque = is_named && tables.struct_body(ty).is_none();
        Self {
            class,
            lanes,
            scalar: tables.scalar_type(ty),
            width,
            pointee: tables.pointee(tables.scalar_type(ty)),
            is_sized: !is_opaque && !matches!(class, Class::Abstract | Class::Valueless),
            is_scalable: lanes.scalable,
            malformed,
        }
    }

    #[inline]
    pub(super) fn is_vector(&self) -> bool {
        self.lanes.count != 0
    }

    /// Whether it is of this class and no vector.
    #[inline]
    pub(super) fn is_scalar(&self, class: Class) -> bool {
        self.class == class && !self.is_vector()
    }
}

/// What is wrong with a type itself, whatever is with its parts.
fn flaw(tables: &Tables, ty: Type) -> Option<&'static str> {
    use TypeKind::*;
    let kind = |ty: Type| tables.type_kind(ty);
    let is_no_member = |ty: Type| matches!(kind(ty), Void | Label | Metadata | Token | Function(_));
    Some(match *kind(ty) {
        Int(bits) | Byte(bits) if bits == 0 || bits > Type::MAX_INT_WIDTH => {
            "its width is out of range"
        }
        Pointer { address_space, .. } if address_space > Type::MAX_ADDRESS_SPACE => {
            "its address space is out of range"
        }
        Pointer { pointee, .. }
            if pointee.is_some() != tables.dialect.has_typed_pointers()
                && (pointee.is_some()
                    || !tables.dialect.all_read(Feature::MixedPointers.versions())) =>
        {
            "a module cannot mix typed and opaque pointers"
        }
        Pointer {
            pointee: Some(pointee),
            ..
        } if matches!(kind(pointee), Void | Label | Metadata | Token)
            || !tables.is_kept_as_pointee(pointee) =>
        {
            "nothing can point to that"
        }
        Vector { len: 0, .. } => "a vector cannot be empty",
        Vector { element, .. } if !kind(element).can_be_lane() => {
            "a vector holds only integers, floats or pointers"
        }
        Array { element, .. } if is_no_member(element) || *kind(element) == X86Amx => {
            "an array cannot hold that"
        }
        Function(ref signature)
            if matches!(kind(signature.result), Label | Metadata | Function(_)) =>
        {
            "a function cannot return that"
        }
        Function(ref signature)
            if signature
                .params
                .iter()
                .any(|&param| matches!(kind(param), Void | Function(_))) =>
        {
            "a parameter needs a type that values have"
        }
        Struct(_) | Named(_)
            if tables
                .struct_body(ty)?
                .fields
                .iter()
                .any(|&field| is_no_member(field)) =>
        {
            "a struct cannot hold that"
        }
        _ => return None,
    })
}

impl Context<'_> {
    #[inline]
    pub(super) fn check_type(&self, ty: Type) -> Checked {
        let Some(culprit) = self.facts(ty).malformed else {
            return Ok(());
        };
        let flaw = move || flaw(self.tables, culprit).unwrap_or_default();
        Err(out_of_line(move || {
            invalid!("{} is no valid type: {}", self.show(culprit), flaw())
        }))
    }

    pub(super) fn check_named_structs(&self) -> Vec<Fault> {
        let check = |ty: Type| {
            if let Some(flaw) = flaw(self.tables, ty) {
                let name = self
                    .tables
                    .struct_name(ty)
                    .map_or(&[][..], |name| self.tables.bytes(name));
                return Err(invalid!(
                    "{} has an invalid field: {flaw}",
                    Excerpt::of_name('%', name)
                ));
            }
            self.tables
                .struct_body(ty)
                .iter()
                .flat_map(|body| &body.fields)
                .try_for_each(|&field| self.check_type(field))
        };
        self.tables
            .named_structs()
            .into_iter()
            .filter_map(|ty| Some(check(ty).err()?.in_module()))
            .collect()
    }

    /// Checks that `pointer` is one pointer, and if it is typed, that it points to `pointee`.
    #[inline]
    pub(super) fn expect_pointer_to(&self, what: &str, pointer: Type, pointee: Type) -> Checked {
        let facts = self.facts(pointer);
        ensure!(
            facts.is_scalar(Class::Pointer),
            "{what} must be a pointer, but has type {}",
            self.show(pointer)
        );
        ensure!(
            facts.pointee.is_none_or(|found| found == pointee),
            "{what} must point to {}, but has type {}",
            self.show(pointee),
            self.show(pointer)
        );
        Ok(())
    }

    /// Whether fast-math flags can apply to a value of this type.
    pub(super) fn is_float_like(&self, mut ty: Type) -> bool {
        if let Some(first) = self
            .tables
            .struct_body(ty)
            .and_then(|body| body.fields.first())
        {
            ty = *first;
        }
        while let TypeKind::Array { element, .. } = *self.tables.type_kind(ty) {
            ty = element;
        }
        self.facts(ty).class == Class::Float
    }
}
