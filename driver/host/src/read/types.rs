//! The properties of types.

use passmill_abi::{self as abi, NO_NUMBER, Property, TypeFlags};
use passmill_ir::data_layout::{DataLayout, Size, is_sized};
use passmill_ir::{Align, FloatKind, Tables, Type, TypeKind};

use super::{Answer, List, unknown_property};
use crate::codes;
use crate::handle::Entity;
use crate::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    pub(super) fn read_type(&self, ty: Type, property: Property) -> Result<Answer<'_>> {
        let (tables, layout) = (self.tables(), self.data_layout());
        let kind = tables.type_kind(ty);
        let or_none = |number: Option<u64>| Answer::Number(number.unwrap_or(NO_NUMBER));
        let size =
            |measure: fn(&DataLayout, &Tables, Type) -> Option<Size>| measure(layout?, tables, ty);
        let pointer = || layout.zip(tables.address_space(tables.scalar_type(ty)));
        Ok(match property {
            Property::TYPE_KIND => Answer::Number(kind_number(kind).0.into()),
            Property::TYPE_FLAGS => Answer::Number(flags(tables, ty).0.into()),
            Property::BIT_WIDTH => Answer::number(
                tables
                    .int_width(ty)
                    .or(tables.float_kind(ty).map(FloatKind::bits)),
            ),
            Property::LENGTH => Answer::Number(match *kind {
                TypeKind::Array { len, .. } => len,
                TypeKind::Vector { len, .. } => len.into(),
                _ => 0,
            }),
            Property::ADDRESS_SPACE => or_none(tables.address_space(ty).map(u64::from)),
            Property::ELEMENT_TYPE => Answer::Handle(match kind {
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => {
                    Some(Entity::Type(*element))
                }
                TypeKind::Function(signature) => Some(Entity::Type(signature.result)),
                _ => tables.pointee(ty).map(Entity::Type),
            }),
            Property::MEMBERS => Answer::List(List::Types(match kind {
                TypeKind::Function(signature) => &signature.params,
                TypeKind::Target { types, .. } => types,
                _ => tables.struct_body(ty).map_or(&[], |body| &body.fields),
            })),
            Property::TARGET_PARAMETERS => Answer::numbers(match kind {
                TypeKind::Target { ints, .. } => ints,
                _ => &[],
            }),
            Property::IS_SIZED => Answer::truth(is_sized(tables, ty)),
            Property::SIZE_IN_BITS => or_none(size(DataLayout::size_in_bits).and_then(Size::fixed)),
            Property::STORE_SIZE => or_none(size(DataLayout::store_size).and_then(Size::fixed)),
            Property::ALLOC_SIZE => or_none(size(DataLayout::alloc_size).and_then(Size::fixed)),
            Property::SCALABLE_SIZE => or_none(
                size(DataLayout::alloc_size)
                    .filter(|size| size.scalable)
                    .map(|size| size.min),
            ),
            Property::PREFERRED_ALIGNMENT => Answer::number(
                layout
                    .and_then(|layout| layout.preferred_align(tables, ty))
                    .map(Align::bytes),
            ),
            Property::FIELD_OFFSETS => {
                let fields = 0..tables.struct_body(ty).map_or(0, |body| body.fields.len());
                let offsets = fields.map(|field| layout?.field_offset(tables, ty, field)?.fixed());
                Answer::Numbers(offsets.collect::<Option<_>>().unwrap_or_default())
            }
            Property::INDEX_WIDTH => {
                or_none(pointer().map(|(layout, space)| layout.index_bits(space).into()))
            }
            Property::NON_INTEGRAL => Answer::truth(
                pointer().is_some_and(|(layout, space)| layout.is_non_integral(space)),
            ),
            _ => return Err(unknown_property()),
        })
    }
}

fn kind_number(kind: &TypeKind) -> abi::TypeKind {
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
        _ => abi::TypeKind::default(),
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
