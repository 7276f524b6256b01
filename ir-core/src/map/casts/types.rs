//! Types that differ only in their pointees.

use crate::{AttrList, AttrPlace, Tables, Type, TypeKind};

/// A pointer type, or a vector of them, with another pointee. Any other type stays.
#[inline]
pub fn pointing_to(tables: &Tables, pointer: Type, pointee: Type) -> Type {
    match *tables.type_kind(tables.scalar_type(pointer)) {
        TypeKind::Pointer {
            address_space,
            pointee: old,
        } if old != Some(pointee) => {
            tables.with_shape_of(pointer, tables.pointer_to(pointee, address_space))
        }
        _ => pointer,
    }
}

/// Whether two types are equal, or are pointers or vectors of them that differ only in pointees.
#[inline]
pub fn is_like(tables: &Tables, a: Type, b: Type) -> bool {
    let shape = |ty: Type| {
        let lanes = match *tables.type_kind(ty) {
            TypeKind::Vector { len, scalable, .. } => Some((len, scalable)),
            _ => None,
        };
        Some((tables.address_space(tables.scalar_type(ty))?, lanes))
    };
    a == b || shape(a).is_some_and(|it| shape(b) == Some(it))
}

/// Whether two function types would be one under opaque pointers.
pub fn is_alike(tables: &Tables, a: Type, b: Type) -> bool {
    let signatures = tables.signature(a).zip(tables.signature(b));
    signatures.is_some_and(|(a, b)| {
        (a.params.len(), a.variadic) == (b.params.len(), b.variadic)
            && is_like(tables, a.result, b.result)
            && (a.params.iter().zip(&b.params)).all(|(&a, &b)| is_like(tables, a, b))
    })
}

/// The pointee that an attribute such as `byval` demands of a parameter.
#[inline]
pub fn stated_pointee(tables: &Tables, attrs: AttrList, position: usize) -> Option<Type> {
    let mut attrs = tables.attrs(tables.attrs_at(attrs, AttrPlace::Param(position)));
    attrs.find_map(|attr| attr.kind().and(attr.stored_type()))
}

/// A function type with the pointees that its attributes demand.
pub fn fit_signature(tables: &Tables, ty: Type, attrs: AttrList) -> Type {
    tables.signature(ty).map_or(ty, |signature| {
        let fit = |(position, &param): (usize, &Type)| {
            stated_pointee(tables, attrs, position)
                .map_or(param, |pointee| pointing_to(tables, param, pointee))
        };
        let params: Vec<Type> = signature.params.iter().enumerate().map(fit).collect();
        tables.function_type(signature.result, &params, signature.variadic)
    })
}
