//! The table of types.

use passmill_ir::schema::TypeForm;
use passmill_ir::{FloatKind, PointerStyle, StructBody, Tables, Type, TypeKind};

use super::bitstream::{Fields, characters, entry, narrow};
use super::context::{Context, address_space};
use super::error::{Error, Result};
use super::layout::Records;
use super::limits::{Extent, MAX_ENTITIES};
use crate::codes::{block, types};

/// How the records spell the pointers of symbols, if they have any.
pub(super) fn pointer_style(records: &Records) -> Option<PointerStyle> {
    let has = |code| records.with_code(code).next().is_some();
    match has(types::POINTER) {
        true => Some(PointerStyle::Typed),
        false => has(types::OPAQUE_POINTER).then_some(PointerStyle::Opaque),
    }
}

/// The types, by their numbers.
pub(super) fn read(
    context: &Context<'_>,
    records: &Records,
    tables: &mut Tables,
) -> Result<Vec<Type>> {
    let definitions = || {
        let mut name: &[u64] = &[];
        records.iter().filter_map(move |(code, fields, bit)| {
            match code {
                types::COUNT => {}
                types::NAME => name = fields,
                _ => return Some((code, fields, bit, std::mem::take(&mut name))),
            }
            None
        })
    };
    ensure!(
        definitions().count() <= MAX_ENTITIES,
        "a module can have at most {MAX_ENTITIES} types"
    );
    // Only a named struct may be used before its record.
    let named = definitions().map(|(code, _, _, name)| {
        let is_named = matches!(code, types::NAMED_STRUCT | types::OPAQUE);
        is_named.then(|| (tables.create_struct(&characters(name)), Extent::LEAF))
    });
    let mut table = Table {
        entries: named.collect(),
        extent: Extent::LEAF,
        max_parts: context.max_parts,
        tables,
    };
    for (number, (code, fields, bit, name)) in definitions().enumerate() {
        let defined = table.define(number, code, Fields(fields), name);
        defined.map_err(|error| context.stream.place(error, block::TYPES, bit))?;
    }
    Ok(table.entries.iter().flatten().map(|&(ty, _)| ty).collect())
}

struct Table<'t> {
    tables: &'t mut Tables,
    entries: Vec<Option<(Type, Extent)>>,
    /// That of the type that is being read.
    extent: Extent,
    max_parts: u32,
}

/// Where in another type a type stands.
#[derive(Clone, Copy, Debug)]
enum Role {
    Pointee,
    Member,
    Element,
    Result,
    Parameter,
    Argument,
}

impl Table<'_> {
    fn define(
        &mut self,
        number: usize,
        code: u32,
        mut fields: Fields<'_>,
        name: &[u64],
    ) -> Result<()> {
        self.extent = Extent::LEAF;
        let has_zero = name.iter().any(|&field| field as u8 == 0);
        ensure!(!has_zero, "a name cannot have a zero byte");
        match self.entries[number] {
            Some((ty, _)) if code == types::NAMED_STRUCT => {
                let body = self.struct_body(&mut fields)?;
                self.extent.check("type", self.max_parts)?;
                self.tables.set_struct_body(ty, Some(body));
            }
            Some(_) => {}
            None => {
                let ty = self.unnamed(code, &mut fields, name)?;
                self.entries[number] = Some((ty, self.extent.check("type", self.max_parts)?));
            }
        }
        fields.end()
    }

    fn unnamed(&mut self, code: u32, fields: &mut Fields<'_>, name: &[u64]) -> Result<Type> {
        if let Some(kind) = FloatKind::from_bitcode(code.into()) {
            return Ok(self.tables.intern_type(TypeKind::Float(kind)));
        }
        let form = TypeForm::from_bitcode(code.into()).filter(|&form| form != TypeForm::Named);
        let kind = match form.ok_or_else(|| Error::unknown("record", code))? {
            TypeForm::Void => TypeKind::Void,
            TypeForm::Label => TypeKind::Label,
            TypeForm::Metadata => TypeKind::Metadata,
            TypeForm::Token => TypeKind::Token,
            TypeForm::X86Mmx => TypeKind::X86Mmx,
            TypeForm::X86Amx => TypeKind::X86Amx,
            TypeForm::Int => TypeKind::Int(width(fields.next()?)?),
            TypeForm::Byte => TypeKind::Byte(width(fields.next()?)?),
            TypeForm::TypedPointer => {
                let pointee = self.part(fields.next()?, Role::Pointee)?;
                let address_space = address_space(fields.or_zero())?;
                return Ok(self.tables.pointer_to(pointee, address_space));
            }
            TypeForm::Pointer => TypeKind::Pointer {
                pointee: None,
                address_space: address_space(fields.next()?)?,
            },
            TypeForm::Array => TypeKind::Array {
                len: fields.next()?,
                element: self.part(fields.next()?, Role::Member)?,
            },
            TypeForm::Vector => {
                let len = narrow(fields.next()?)?;
                ensure!(len != 0, "a vector cannot be empty");
                TypeKind::Vector {
                    len,
                    element: self.part(fields.next()?, Role::Element)?,
                    scalable: fields.or_zero() != 0,
                }
            }
            TypeForm::Struct | TypeForm::Named => TypeKind::Struct(self.struct_body(fields)?),
            TypeForm::Function => {
                let [variadic, result] = fields.array()?;
                let result = self.part(result, Role::Result)?;
                let params = self.parts(fields.rest(), Role::Parameter)?;
                return Ok(self.tables.function_type(result, &params, variadic != 0));
            }
            TypeForm::Target => TypeKind::Target {
                name: self.tables.intern(characters(name)),
                types: self.parts(fields.counted()?, Role::Argument)?,
                ints: (fields.rest().iter().copied().map(narrow)).collect::<Result<_>>()?,
            },
        };
        Ok(self.tables.intern_type(kind))
    }

    fn struct_body(&mut self, fields: &mut Fields<'_>) -> Result<StructBody> {
        Ok(StructBody {
            packed: fields.next()? != 0,
            fields: self.parts(fields.rest(), Role::Member)?,
        })
    }

    fn parts(&mut self, numbers: &[u64], role: Role) -> Result<Box<[Type]>> {
        let numbers = numbers.iter();
        numbers.map(|&number| self.part(number, role)).collect()
    }

    fn part(&mut self, number: u64, role: Role) -> Result<Type> {
        let Some((ty, extent)) = entry(&self.entries, "type", number)? else {
            return Err(Error::new(format_args!(
                "type {number} is used before its record, and is no named struct"
            )));
        };
        self.extent.add(extent);
        use TypeKind::*;
        let fits = match (role, self.tables.type_kind(ty)) {
            (Role::Argument, _) => true,
            (Role::Element, kind) => kind.can_be_lane(),
            (_, Void) => matches!(role, Role::Result),
            (_, Label | Metadata) => matches!(role, Role::Parameter),
            (_, Token) => matches!(role, Role::Parameter | Role::Result),
            (_, Function(_)) => matches!(role, Role::Pointee),
            _ => true,
        };
        ensure!(
            fits,
            "type {number} cannot be another type's {}",
            format!("{role:?}").to_lowercase()
        );
        Ok(ty)
    }
}

pub(super) fn width(field: u64) -> Result<u32> {
    ensure!(
        (1..=Type::MAX_INT_WIDTH.into()).contains(&field),
        "an integer cannot have {field} bits"
    );
    Ok(field as u32)
}
