//! Making types.

use passmill_abi::{self as abi, Handle, TypeFlags};
use passmill_ir::schema::TypeForm;
use passmill_ir::{Type, TypeKind};

use super::TypeParts;
use crate::base::checks::{check_name, indices, is_storable, struct_body};
use crate::base::codes;
use crate::base::entity::Entity;
use crate::base::misuse::{OrRefuse, Result};
use crate::run::Run;

/// The widest integer that every supported LLVM reads.
const MAX_INT_WIDTH: u64 = 1 << 23;

impl Run<'_> {
    pub(crate) fn make_type(&mut self, parts: &TypeParts<'_>) -> Result<Handle> {
        let &abi::TypeDescription { kind, flags, .. } = parts.description;
        let allowed = match kind {
            abi::TypeKind::STRUCT if flags.contains(TypeFlags::NAMED) => {
                TypeFlags::NAMED | TypeFlags::PACKED | TypeFlags::OPAQUE
            }
            abi::TypeKind::STRUCT => TypeFlags::PACKED,
            abi::TypeKind::FUNCTION => TypeFlags::VARIADIC,
            abi::TypeKind::VECTOR => TypeFlags::SCALABLE,
            _ => TypeFlags::NONE,
        };
        require!(
            allowed.contains(flags),
            "{kind:?} cannot have the flags {:?}",
            flags.without(allowed)
        );
        let ty = match flags.contains(TypeFlags::NAMED) {
            true => self.named_struct(parts)?,
            false => self.literal_type(parts)?,
        };
        Ok(self.encode(Entity::Type(self.extents.check_type(self.tables(), ty)?)))
    }

    fn named_struct(&mut self, parts: &TypeParts<'_>) -> Result<Type> {
        if let Some(ty) = self.find_struct(parts.name) {
            return Ok(ty);
        }
        check_name(parts.name)?;
        let (tables, flags) = (self.tables(), parts.description.flags);
        let body = struct_body(
            tables,
            self.decode_types(parts.members)?,
            flags.contains(TypeFlags::PACKED),
        )?;
        let body = Some(body).filter(|_| !flags.contains(TypeFlags::OPAQUE));
        if self.own_function().is_none() || parts.name.is_empty() {
            let tables = &mut self.module_mut()?.tables;
            let ty = tables.create_struct(parts.name);
            tables.set_struct_body(ty, body);
            return Ok(ty);
        }
        let ty = tables.named_struct(tables.intern(parts.name), body.clone());
        require!(
            tables.struct_body(ty) == body.as_ref(),
            "the run on another function gives `%{}` another body",
            parts.name.escape_ascii()
        );
        if let Some(overlay) = self.overlay_mut() {
            overlay.structs.insert(ty);
        }
        Ok(ty)
    }

    fn literal_type(&self, parts: &TypeParts<'_>) -> Result<Type> {
        let &abi::TypeDescription {
            kind,
            flags,
            number,
            element,
            ..
        } = parts.description;
        let tables = self.tables();
        let number_in = |range: std::ops::RangeInclusive<u64>, what: &str| {
            require!(
                range.contains(&number),
                "{what} is from {} to {}, not {number}",
                range.start(),
                range.end()
            );
            Ok(number as u32)
        };
        Ok(match kind {
            abi::TypeKind::VOID => Type::VOID,
            abi::TypeKind::LABEL => Type::LABEL,
            abi::TypeKind::METADATA => Type::METADATA,
            abi::TypeKind::TOKEN => Type::TOKEN,
            abi::TypeKind::X86_MMX => tables.intern_type(TypeKind::X86Mmx),
            abi::TypeKind::X86_AMX => tables.intern_type(TypeKind::X86Amx),
            abi::TypeKind::INTEGER => {
                tables.int_type(number_in(1..=MAX_INT_WIDTH, "an integer's width")?)
            }
            abi::TypeKind::BYTE => tables.intern_type(TypeKind::Byte(number_in(
                1..=MAX_INT_WIDTH,
                "a byte type's width",
            )?)),
            abi::TypeKind::POINTER => {
                let space = number_in(0..=Type::MAX_ADDRESS_SPACE.into(), "an address space")?;
                let pointee = self.decode_optional_type(element)?.unwrap_or(Type::I8);
                let is_valid = !tables.dialect.has_typed_pointers()
                    || is_storable(tables, pointee)
                    || tables.signature(pointee).is_some();
                require!(is_valid, "there is no pointer to such a type");
                tables.pointer_to(pointee, space)
            }
            abi::TypeKind::ARRAY => {
                let element = self.decode_type(element)?;
                require!(
                    is_storable(tables, element),
                    "an array cannot have elements of this type"
                );
                tables.array_type(element, number)
            }
            abi::TypeKind::VECTOR => {
                let element = self.decode_type(element)?;
                let is_scalar = tables.type_kind(element).can_be_lane();
                require!(is_scalar, "a vector cannot have elements of this type");
                let len = number_in(1..=u32::MAX.into(), "a vector's length")?;
                tables.vector_type(element, len, flags.contains(TypeFlags::SCALABLE))
            }
            abi::TypeKind::STRUCT => {
                let body = struct_body(
                    tables,
                    self.decode_types(parts.members)?,
                    flags.contains(TypeFlags::PACKED),
                )?;
                tables.intern_type(TypeKind::Struct(body))
            }
            abi::TypeKind::FUNCTION => {
                let (result, params) = (
                    self.decode_type(element)?,
                    self.decode_types(parts.members)?,
                );
                let is_value = |ty| ty != Type::VOID && tables.signature(ty).is_none();
                require!(
                    params.iter().copied().all(is_value),
                    "a parameter cannot be `void` or a function"
                );
                let is_result =
                    is_storable(tables, result) || matches!(result, Type::VOID | Type::TOKEN);
                require!(is_result, "a function cannot return this type");
                tables.function_type(result, &params, flags.contains(TypeFlags::VARIADIC))
            }
            abi::TypeKind::TARGET => {
                let versions = TypeForm::Target.versions();
                require!(
                    tables.dialect.some_read(versions),
                    "target types need {versions}"
                );
                tables.intern_type(TypeKind::Target {
                    name: tables.intern(parts.name),
                    types: self.decode_types(parts.members)?.into(),
                    ints: indices(parts.parameters)?,
                })
            }
            _ => tables.intern_type(TypeKind::Float(
                codes::float_kind(kind).or_refuse(format_args!("{kind:?} is unknown"))?,
            )),
        })
    }
}
