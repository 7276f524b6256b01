//! Matching a function type against the signature of an intrinsic.

use smallvec::SmallVec;

use crate::schema::intrinsics::{Intrinsic, Overload, Shape, Slot};
use crate::{FunctionType, Tables, Type, TypeKind};

/// The types that a declaration is overloaded on, in the order in which its name spells them.
pub type Overloads = SmallVec<[Type; 4]>;

impl Intrinsic {
    /// The type of the declaration that is overloaded on these types, if it can be.
    pub fn function_type(&self, tables: &Tables, overloads: &[Type]) -> Option<Type> {
        let mut unused = overloads.iter();
        let mut ty = |shape: Shape| shape.instance(tables, overloads, &mut unused);
        let result = ty(self.result)?;
        let params = self.params.iter().map(|param| ty(param.shape));
        let params: SmallVec<[Type; 8]> = params.collect::<Option<_>>()?;
        let function_type = tables.function_type(result, &params, self.is_variadic);
        let found = self.overloads(tables, tables.signature(function_type)?)?;
        (*found == *overloads).then_some(function_type)
    }

    /// The types that a declaration is overloaded on, if it has this form's signature.
    pub fn overloads(&self, tables: &Tables, signature: &FunctionType) -> Option<Overloads> {
        if signature.params.len() != self.params.len() || signature.variadic != self.is_variadic {
            return None;
        }
        let params = self.params.iter().map(|param| param.shape);
        let mut places = std::iter::once((self.result, signature.result))
            .chain(params.zip(signature.params.iter().copied()));
        // A place may refer to an overloaded type that comes after it.
        let mut matcher = Matcher {
            tables,
            overloads: Overloads::new(),
        };
        for (shape, ty) in places.clone() {
            matcher.collect(shape, ty)?;
        }
        let fits = places.all(|(shape, ty)| matcher.fits(shape, ty));
        fits.then_some(matcher.overloads)
    }
}

impl Shape {
    /// The type in this place. `unused` has the overloaded types that no place has taken yet.
    fn instance(
        self,
        tables: &Tables,
        overloads: &[Type],
        unused: &mut std::slice::Iter<'_, Type>,
    ) -> Option<Type> {
        let overload = |index: u8| overloads.get(usize::from(index)).copied();
        Some(match self {
            Self::Void => Type::VOID,
            Self::Token => Type::TOKEN,
            Self::Metadata => Type::METADATA,
            Self::Int(width) => tables.int_type(width.into()),
            Self::Double => Type::DOUBLE,
            Self::Pointer(pointee) => {
                tables.pointer_to(pointee.instance(tables, overloads, unused)?, 0)
            }
            Self::Struct(fields) => {
                let field = |field: &Slot| field.shape.instance(tables, overloads, unused);
                let fields: Vec<_> = fields.iter().map(field).collect::<Option<_>>()?;
                tables.struct_type(&fields, false)
            }
            Self::Any(_) => *unused.next()?,
            Self::Same(index) => overload(index)?,
            Self::Mask(index) => tables.with_shape_of(overload(index)?, Type::I1),
            Self::Lane => tables.scalar_type(overload(0)?),
            Self::Part(parts) => match *tables.type_kind(overload(0)?) {
                TypeKind::Vector {
                    len,
                    element,
                    scalable,
                } => tables.vector_type(element, len / u32::from(parts), scalable),
                _ => return None,
            },
        })
    }
}

struct Matcher<'a> {
    tables: &'a Tables,
    overloads: Overloads,
}

impl Matcher<'_> {
    fn collect(&mut self, shape: Shape, ty: Type) -> Option<()> {
        if let Shape::Any(_) = shape {
            self.overloads.push(ty);
        } else if let Shape::Struct(fields) = shape {
            let types = &self.tables.struct_body(ty)?.fields;
            for (index, field) in fields.iter().enumerate() {
                self.collect(field.shape, *types.get(index)?)?;
            }
        }
        Some(())
    }

    fn fits(&self, shape: Shape, ty: Type) -> bool {
        let tables = self.tables;
        let overload = |index: u8| self.overloads[usize::from(index)];
        match shape {
            Shape::Void => ty == Type::VOID,
            Shape::Token => ty == Type::TOKEN,
            Shape::Metadata => ty == Type::METADATA,
            Shape::Int(width) => tables.int_width(ty) == Some(width.into()),
            Shape::Double => ty == Type::DOUBLE,
            Shape::Pointer(&pointee) => {
                tables.address_space(ty) == Some(0) && self.points_to(ty, pointee)
            }
            // LLVM takes a named or packed struct for the literal one.
            Shape::Struct(fields) => tables.struct_body(ty).is_some_and(|body| {
                let mut pairs = fields.iter().zip(&body.fields);
                body.fields.len() == fields.len()
                    && pairs.all(|(field, &ty)| self.fits(field.shape, ty))
            }),
            Shape::Any(kind) => self.is_of_kind(kind, ty),
            Shape::Same(index) => ty == overload(index),
            Shape::Mask(index) => {
                tables.scalar_type(ty) == Type::I1 && self.lanes(ty) == self.lanes(overload(index))
            }
            Shape::Lane => {
                self.lanes(overload(0)).is_some() && ty == tables.scalar_type(overload(0))
            }
            Shape::Part(parts) => self.lanes(ty).is_some_and(|(len, scalable)| {
                tables.scalar_type(ty) == tables.scalar_type(overload(0))
                    && self.lanes(overload(0)) == Some((len * u64::from(parts), scalable))
            }),
        }
    }

    fn is_of_kind(&self, kind: Overload, ty: Type) -> bool {
        let scalar = self.tables.scalar_type(ty);
        let is_vector = scalar != ty;
        let is_int = self.tables.int_width(scalar).is_some();
        let is_float = self.tables.float_kind(scalar).is_some();
        let is_pointer = self.tables.address_space(scalar).is_some();
        match kind {
            Overload::Type => true,
            Overload::Int => is_int,
            Overload::Float => is_float,
            Overload::ScalarInt => is_int && !is_vector,
            Overload::ScalarFloat => is_float && !is_vector,
            Overload::Vector => is_vector,
            Overload::IntVector => is_int && is_vector,
            Overload::FloatVector => is_float && is_vector,
            Overload::PointerVector => is_pointer && is_vector,
            Overload::Pointer => is_pointer && !is_vector,
            Overload::PointerToFirst => {
                is_pointer && !is_vector && self.points_to(ty, Shape::Same(0))
            }
            Overload::PointerToLane => is_pointer && !is_vector && self.points_to(ty, Shape::Lane),
            Overload::PointersToLanes => {
                is_pointer
                    && self.lanes(ty) == self.lanes(self.overloads[0])
                    && self.points_to(scalar, Shape::Lane)
            }
        }
    }

    fn points_to(&self, pointer: Type, pointee: Shape) -> bool {
        (self.tables.pointee(pointer)).is_none_or(|ty| self.fits(pointee, ty))
    }

    /// The length of a vector, and whether it is scalable.
    fn lanes(&self, ty: Type) -> Option<(u64, bool)> {
        match *self.tables.type_kind(ty) {
            TypeKind::Vector { len, scalable, .. } => Some((len.into(), scalable)),
            _ => None,
        }
    }
}
