//! The properties of types.

use passmill_abi::{self as abi, Property, TypeFlags};
use passmill_ir::data_layout::{DataLayout, Size, is_sized};
use passmill_ir::{Align, FloatKind, Tables, Type, TypeKind};

use super::answer::List;
use super::getter::{
    Reply, Row, handle, list, number, number_or_none, number_or_zero, numbers, of_type, truth,
};
use crate::base::codes;
use crate::base::entity::Entity;
use crate::run::Run;

pub(super) const ROWS: &[Row] = &[
    of_type(Property::TYPE_KIND, |run, ty| {
        number(kind_number(run.tables().type_kind(ty)).0)
    }),
    of_type(Property::TYPE_FLAGS, |run, ty| {
        number(flags(run.tables(), ty).0)
    }),
    of_type(Property::BIT_WIDTH, |run, ty| {
        let float = run.tables().float_kind(ty).map(FloatKind::bits);
        number_or_zero(run.tables().int_width(ty).or(float))
    }),
    of_type(Property::LENGTH, |run, ty| {
        match *run.tables().type_kind(ty) {
            TypeKind::Array { len, .. } => number(len),
            TypeKind::Vector { len, .. } => number(len),
            _ => number(0_u64),
        }
    }),
    of_type(Property::ADDRESS_SPACE, |run, ty| {
        number_or_none(run.tables().address_space(ty))
    }),
    of_type(Property::ELEMENT_TYPE, |run, ty| {
        let element = match run.tables().type_kind(ty) {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(*element),
            TypeKind::Function(signature) => Some(signature.result),
            _ => run.tables().pointee(ty),
        };
        handle(element.map(Entity::Type))
    }),
    of_type(Property::MEMBERS, |run, ty| {
        list(match run.tables().type_kind(ty) {
            TypeKind::Function(signature) => Some(List::Types(&signature.params)),
            TypeKind::Target { types, .. } => Some(List::Types(types)),
            _ => run
                .tables()
                .struct_body(ty)
                .map(|body| List::Types(&body.fields)),
        })
    }),
    of_type(Property::TARGET_PARAMETERS, |run, ty| {
        let ints: &[u32] = match run.tables().type_kind(ty) {
            TypeKind::Target { ints, .. } => ints,
            _ => &[],
        };
        numbers(ints.iter().copied())
    }),
    of_type(Property::IS_SIZED, |run, ty| {
        truth(is_sized(run.tables(), ty))
    }),
    of_type(Property::SIZE_IN_BITS, |run, ty| {
        fixed_size(run, ty, DataLayout::size_in_bits)
    }),
    of_type(Property::STORE_SIZE, |run, ty| {
        fixed_size(run, ty, DataLayout::store_size)
    }),
    of_type(Property::ALLOC_SIZE, |run, ty| {
        fixed_size(run, ty, DataLayout::alloc_size)
    }),
    of_type(Property::SCALABLE_SIZE, |run, ty| {
        let size = measured(run, ty, DataLayout::alloc_size);
        number_or_none(size.filter(|size| size.scalable).map(|size| size.min))
    }),
    of_type(Property::PREFERRED_ALIGNMENT, |run, ty| {
        number_or_zero(measured(run, ty, DataLayout::preferred_align).map(Align::bytes))
    }),
    of_type(Property::FIELD_OFFSETS, |run, ty| {
        let (tables, layout) = (run.tables(), run.data_layout());
        let fields = 0..tables.struct_body(ty).map_or(0, |body| body.fields.len());
        let offsets = fields.map(|field| layout?.field_offset(tables, ty, field)?.fixed());
        numbers(offsets.collect::<Option<Vec<_>>>().unwrap_or_default())
    }),
    of_type(Property::INDEX_WIDTH, |run, ty| {
        number_or_none(of_space(run, ty, DataLayout::index_bits))
    }),
    of_type(Property::NON_INTEGRAL, |run, ty| {
        truth(of_space(run, ty, DataLayout::is_non_integral) == Some(true))
    }),
];

type Measure<T> = fn(&DataLayout, &Tables, Type) -> Option<T>;

fn measured<T>(run: &Run<'_>, ty: Type, measure: Measure<T>) -> Option<T> {
    measure(run.data_layout()?, run.tables(), ty)
}

fn fixed_size(run: &Run<'_>, ty: Type, measure: Measure<Size>) -> Reply<'static> {
    number_or_none(measured(run, ty, measure).and_then(Size::fixed))
}

/// What the layout says of the address space of a pointer, or of a vector of them.
fn of_space<T>(run: &Run<'_>, ty: Type, ask: fn(&DataLayout, u32) -> T) -> Option<T> {
    let space = run.tables().address_space(run.tables().scalar_type(ty))?;
    Some(ask(run.data_layout()?, space))
}

#[inline]
pub(super) fn kind_number(kind: &TypeKind) -> abi::TypeKind {
    match kind {
        TypeKind::Void => abi::TypeKind::VOID,
        TypeKind::Label => abi::TypeKind::LABEL,
        TypeKind::Metadata => abi::TypeKind::METADATA,
        TypeKind::Token => abi::TypeKind::TOKEN,
        TypeKind::X86Mmx => abi::TypeKind::X86_MMX,
        TypeKind::X86Amx => abi::TypeKind::X86_AMX,
        TypeKind::Int(_) => abi::TypeKind::INTEGER,
        TypeKind::Float(kind) => codes::float_type_kind(*kind),
        TypeKind::Pointer { .. } => abi::TypeKind::POINTER,
        TypeKind::Array { .. } => abi::TypeKind::ARRAY,
        TypeKind::Vector { .. } => abi::TypeKind::VECTOR,
        TypeKind::Struct(_) | TypeKind::Named(_) => abi::TypeKind::STRUCT,
        TypeKind::Function(_) => abi::TypeKind::FUNCTION,
        TypeKind::Target { .. } => abi::TypeKind::TARGET,
        TypeKind::Byte(_) => abi::TypeKind::BYTE,
    }
}

fn flags(tables: &Tables, ty: Type) -> TypeFlags {
    let body = tables.struct_body(ty);
    let packed = TypeFlags::PACKED.only_if(body.is_some_and(|body| body.packed));
    match tables.type_kind(ty) {
        TypeKind::Named(_) => TypeFlags::NAMED | TypeFlags::OPAQUE.only_if(body.is_none()) | packed,
        TypeKind::Function(signature) => TypeFlags::VARIADIC.only_if(signature.variadic),
        TypeKind::Vector { scalable, .. } => TypeFlags::SCALABLE.only_if(*scalable),
        _ => packed,
    }
}
