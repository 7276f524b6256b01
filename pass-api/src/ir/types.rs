//! Types, with their sizes and offsets.

use passmill_abi::{Handle, Kind, Opcode, Property, TypeFlags, TypeKind};

use super::entity::entity;
use super::{Entity, handles};
use crate::Text;
use crate::boundary::calls::{self, NewType};

entity! {
    /// A type. Equal types have equal handles.
    Type
}

/// Making types.
impl Type {
    fn make(new: NewType<'_>) -> Type {
        Type::wrap(calls::make_type(new))
    }

    /// A type that its kind fully describes, such as `half` or `token`.
    pub fn simple(kind: TypeKind) -> Type {
        Type::make(NewType {
            kind,
            ..NewType::default()
        })
    }

    /// `void`
    pub fn void() -> Type {
        Type::simple(TypeKind::VOID)
    }

    /// `float`
    pub fn float() -> Type {
        Type::simple(TypeKind::FLOAT)
    }

    /// `double`
    pub fn double() -> Type {
        Type::simple(TypeKind::DOUBLE)
    }

    /// `bN`: `width` bits of memory, which are no number. It needs LLVM 23.
    pub fn byte(width: u32) -> Type {
        Type::make(NewType {
            kind: TypeKind::BYTE,
            number: width.into(),
            ..NewType::default()
        })
    }

    /// An integer of `width` bits.
    pub fn int(width: u32) -> Type {
        Type::make(NewType {
            kind: TypeKind::INTEGER,
            number: width.into(),
            ..NewType::default()
        })
    }

    /// `ptr`, or `i8*` under typed pointers, in an address space.
    pub fn pointer(address_space: u32) -> Type {
        Type::wrap(Handle::NULL).pointer_to(address_space)
    }

    /// A pointer to this type, which under opaque pointers is `ptr`.
    pub fn pointer_to(self, address_space: u32) -> Type {
        self.container(TypeKind::POINTER, TypeFlags::NONE, address_space.into())
    }

    /// An array of this type.
    pub fn array_of(self, length: u64) -> Type {
        self.container(TypeKind::ARRAY, TypeFlags::NONE, length)
    }

    /// A vector of this type.
    pub fn vector_of(self, length: u32) -> Type {
        self.container(TypeKind::VECTOR, TypeFlags::NONE, length.into())
    }

    /// A vector of `vscale` times `length` of this type.
    pub fn scalable_vector_of(self, length: u32) -> Type {
        self.container(TypeKind::VECTOR, TypeFlags::SCALABLE, length.into())
    }

    /// `scalar`, as a vector of this type's length if this is a vector.
    pub fn with_scalar(self, scalar: Type) -> Type {
        match self.kind() {
            TypeKind::VECTOR => scalar.container(
                TypeKind::VECTOR,
                self.flags(),
                self.number(Property::LENGTH),
            ),
            _ => scalar,
        }
    }

    fn container(self, kind: TypeKind, flags: TypeFlags, number: u64) -> Type {
        Type::make(NewType {
            kind,
            flags,
            number,
            element: self.handle(),
            ..NewType::default()
        })
    }

    fn compound(kind: TypeKind, flags: TypeFlags, element: Handle, members: &[Type]) -> Type {
        let members = &handles(members.iter().copied());
        Type::make(NewType {
            kind,
            flags,
            element,
            members,
            ..NewType::default()
        })
    }

    /// A literal struct.
    pub fn structure(fields: &[Type]) -> Type {
        Type::compound(TypeKind::STRUCT, TypeFlags::NONE, Handle::NULL, fields)
    }

    /// A literal struct without padding.
    pub fn packed_structure(fields: &[Type]) -> Type {
        Type::compound(TypeKind::STRUCT, TypeFlags::PACKED, Handle::NULL, fields)
    }

    /// The struct called `name`. If there is none it is added, with `fields` or else bodiless; one
    /// that exists is returned as it is.
    pub fn named_structure(name: impl AsRef<[u8]>, fields: Option<&[Type]>) -> Type {
        Type::make(NewType {
            kind: TypeKind::STRUCT,
            flags: TypeFlags::NAMED | TypeFlags::OPAQUE.only_if(fields.is_none()),
            members: &handles(fields.unwrap_or_default().iter().copied()),
            name: name.as_ref(),
            ..NewType::default()
        })
    }

    /// The struct called `name`, if there is one.
    pub fn find_structure(name: impl AsRef<[u8]>) -> Option<Type> {
        Type::wrap_optional(calls::find(Kind::TYPE, name.as_ref()))
    }

    /// A function type.
    pub fn function(result: Type, parameters: &[Type]) -> Type {
        Type::compound(
            TypeKind::FUNCTION,
            TypeFlags::NONE,
            result.handle(),
            parameters,
        )
    }

    /// A function type that takes further arguments.
    pub fn variadic_function(result: Type, parameters: &[Type]) -> Type {
        Type::compound(
            TypeKind::FUNCTION,
            TypeFlags::VARIADIC,
            result.handle(),
            parameters,
        )
    }

    /// A target extension type.
    pub fn target(name: impl AsRef<[u8]>, types: &[Type], parameters: &[u64]) -> Type {
        Type::make(NewType {
            kind: TypeKind::TARGET,
            members: &handles(types.iter().copied()),
            name: name.as_ref(),
            parameters,
            ..NewType::default()
        })
    }
}

/// Reading types.
impl Type {
    /// Its form.
    #[inline]
    pub fn kind(self) -> TypeKind {
        TypeKind(self.number(Property::TYPE_KIND) as u32)
    }

    /// Whether it is packed, variadic, scalable, named or bodiless.
    pub fn flags(self) -> TypeFlags {
        TypeFlags(self.number(Property::TYPE_FLAGS) as u32)
    }

    /// Whether it is `void`.
    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::VOID
    }

    /// Whether it is an integer, and no vector of them.
    pub fn is_integer(self) -> bool {
        self.kind() == TypeKind::INTEGER
    }

    /// Whether it is a float of any format, and no vector of them.
    pub fn is_float(self) -> bool {
        !self.is_integer() && self.bit_width().is_some()
    }

    /// Whether it is a pointer, and no vector of them.
    pub fn is_pointer(self) -> bool {
        self.kind() == TypeKind::POINTER
    }

    /// Whether it is a vector.
    pub fn is_vector(self) -> bool {
        self.kind() == TypeKind::VECTOR
    }

    /// The width of an integer or float.
    pub fn bit_width(self) -> Option<u32> {
        self.nonzero_number(Property::BIT_WIDTH)
            .map(|width| width as u32)
    }

    /// The address space of a pointer.
    pub fn address_space(self) -> Option<u32> {
        self.known_number(Property::ADDRESS_SPACE)
            .map(|space| space as u32)
    }

    /// What a typed pointer points to.
    pub fn pointee(self) -> Option<Type> {
        self.optional(Property::ELEMENT_TYPE)
            .filter(|_| self.is_pointer())
    }

    /// The element of an array or vector.
    pub fn element(self) -> Option<Type> {
        let has_elements = matches!(self.kind(), TypeKind::ARRAY | TypeKind::VECTOR);
        has_elements.then(|| self.related(Property::ELEMENT_TYPE))
    }

    /// The length of an array or vector; for a scalable one, the multiplier of `vscale`.
    pub fn length(self) -> Option<u64> {
        self.element().map(|_| self.number(Property::LENGTH))
    }

    /// A vector's element, or else the type itself.
    pub fn scalar(self) -> Type {
        if self.is_vector() {
            self.related(Property::ELEMENT_TYPE)
        } else {
            self
        }
    }

    /// What a function type returns.
    pub fn result(self) -> Option<Type> {
        (self.kind() == TypeKind::FUNCTION).then(|| self.related(Property::ELEMENT_TYPE))
    }

    /// A struct's fields, a function type's parameters, or a target type's types.
    pub fn members(self) -> Vec<Type> {
        self.list(Property::MEMBERS)
    }

    /// One of the [`members`](Self::members).
    pub fn member(self, index: usize) -> Option<Type> {
        Type::wrap_optional(calls::item(self.handle(), Property::MEMBERS, index))
    }

    /// A target type's integers.
    pub fn target_parameters(self) -> Vec<u64> {
        self.numbers(Property::TARGET_PARAMETERS)
    }

    /// The name of a named struct or a target type.
    pub fn name(self) -> Option<Text> {
        self.text(Property::NAME)
    }
}

/// Editing named structs, which only module passes may do.
impl Type {
    /// Renames it, with a suffix if the name is taken.
    pub fn set_name(self, name: impl AsRef<[u8]>) {
        self.set_text(Property::NAME, Some(name));
    }

    /// Gives it a body, which may point back to it.
    pub fn set_body(self, fields: &[Type], packed: bool) {
        calls::set_list(
            self.handle(),
            Property::MEMBERS,
            &handles(fields.iter().copied()),
        );
        let flags = self.flags().without(TypeFlags::PACKED) | TypeFlags::PACKED.only_if(packed);
        self.set_number(Property::TYPE_FLAGS, flags.0);
    }

    /// Removes it from the module, which must no longer use it.
    pub fn erase(self) {
        calls::erase(&[self.handle()]);
    }

    /// Removes several at once, which is quicker, and lets them use each other.
    pub fn erase_all(structs: impl IntoIterator<Item = Type>) {
        calls::erase(&handles(structs));
    }
}

/// Sizes. All are `None` when the module has a triple and no data layout, and for scalable types.
impl Type {
    /// Whether values of the type can be in memory.
    pub fn is_sized(self) -> bool {
        self.truth(Property::IS_SIZED)
    }

    /// Its size in bits.
    pub fn size_in_bits(self) -> Option<u64> {
        self.known_number(Property::SIZE_IN_BITS)
    }

    /// The bytes that a store of it may write.
    pub fn store_size(self) -> Option<u64> {
        self.known_number(Property::STORE_SIZE)
    }

    /// The bytes from one array element to the next.
    pub fn alloc_size(self) -> Option<u64> {
        self.known_number(Property::ALLOC_SIZE)
    }

    /// For a scalable type only, what `vscale` is multiplied by to give its allocation size.
    pub fn scalable_size(self) -> Option<u64> {
        self.known_number(Property::SCALABLE_SIZE)
    }

    /// Its ABI alignment in bytes.
    pub fn alignment(self) -> Option<u64> {
        self.nonzero_number(Property::ALIGNMENT)
    }

    /// Its preferred alignment in bytes.
    pub fn preferred_alignment(self) -> Option<u64> {
        self.nonzero_number(Property::PREFERRED_ALIGNMENT)
    }

    /// The offset of a struct's field in bytes.
    pub fn field_offset(self, index: usize) -> Option<u64> {
        self.field_offsets().get(index).copied()
    }

    /// The offsets of all fields of a struct in bytes, or none if they are unknown.
    pub fn field_offsets(self) -> Vec<u64> {
        self.numbers(Property::FIELD_OFFSETS)
    }

    /// The bits in which a GEP on this pointer type computes.
    pub fn index_width(self) -> Option<u32> {
        self.known_number(Property::INDEX_WIDTH)
            .map(|width| width as u32)
    }

    /// Whether pointers of this type have no stable integer form.
    pub fn is_non_integral(self) -> bool {
        self.truth(Property::NON_INTEGRAL)
    }
}

/// What typed pointers need. Each also takes vectors of pointers.
impl Type {
    /// This pointer type with another pointee. Any other type is left for the host to refuse.
    pub(crate) fn pointing_to(self, pointee: Type) -> Type {
        let pointer = self.scalar();
        match pointer.pointee().and(pointer.address_space()) {
            Some(space) => self.with_scalar(pointee.pointer_to(space)),
            None => self,
        }
    }

    /// The cast from this pointer type to another, if they differ.
    pub(crate) fn pointer_cast_to(self, to: Type) -> Option<Opcode> {
        (self != to).then(
            || match self.scalar().address_space() == to.scalar().address_space() {
                true => Opcode::BITCAST,
                false => Opcode::ADDR_SPACE_CAST,
            },
        )
    }

    /// Whether the two are different typed pointers that would be one opaque pointer.
    pub(crate) fn differs_in_pointee(self, other: Type) -> bool {
        self != other
            && other
                .scalar()
                .pointee()
                .is_some_and(|pointee| self.pointing_to(pointee) == other)
    }
}
