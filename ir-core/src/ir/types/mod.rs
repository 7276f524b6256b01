//! Types.

mod named;

use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::interner::Interner;
use super::{FloatKind, Str, Tables};
use crate::schema::{Feature, TypeForm, Versions};

id! {
    /// An interned type: equal types have equal ids.
    Type
}
id! {
    /// The identity of a struct type that is not literal.
    NamedStruct
}

/// The structure of a type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// `void`
    Void,
    /// `label`
    Label,
    /// `metadata`
    Metadata,
    /// `token`
    Token,
    /// `x86_mmx`
    X86Mmx,
    /// `x86_amx`
    X86Amx,
    /// An integer of this many bits.
    Int(u32),
    /// `bN`: this many bits of memory, which may hold an integer, a pointer or parts of them.
    Byte(u32),
    /// A float.
    Float(FloatKind),
    /// `ptr` or `T*`
    Pointer {
        /// The address space.
        address_space: u32,
        /// What a typed pointer points to.
        pointee: Option<Type>,
    },
    /// `[len x element]`
    Array {
        /// The number of elements.
        len: u64,
        /// The type of each.
        element: Type,
    },
    /// `<len x element>`
    Vector {
        /// The number of elements, times `vscale` if it is scalable.
        len: u32,
        /// The type of each.
        element: Type,
        /// Whether it is `<vscale x ...>`.
        scalable: bool,
    },
    /// A literal struct.
    Struct(StructBody),
    /// `%name`. See [`Tables::struct_name`] and [`Tables::struct_body`].
    Named(NamedStruct),
    /// A function type.
    Function(FunctionType),
    /// `target("name", types..., ints...)`
    Target {
        /// The name.
        name: Str,
        /// The type parameters.
        types: Box<[Type]>,
        /// The integer parameters.
        ints: Box<[u32]>,
    },
}

impl TypeKind {
    /// Whether a vector can hold it.
    pub fn can_be_lane(&self) -> bool {
        matches!(
            self,
            Self::Int(_)
                | Self::Byte(_)
                | Self::Float(_)
                | Self::Pointer { .. }
                | Self::Target { .. }
        )
    }

    /// The LLVMs that read it, its parts aside.
    pub fn versions(&self) -> Versions {
        let form = match *self {
            Self::Float(kind) => return kind.versions(),
            Self::Int(width) if width > 1 << 23 => return Feature::HugeIntegers.versions(),
            Self::Vector { scalable: true, .. } => return Feature::ScalableVectors.versions(),
            Self::Void => TypeForm::Void,
            Self::Label => TypeForm::Label,
            Self::Metadata => TypeForm::Metadata,
            Self::Token => TypeForm::Token,
            Self::X86Mmx => TypeForm::X86Mmx,
            Self::X86Amx => TypeForm::X86Amx,
            Self::Int(_) => TypeForm::Int,
            Self::Byte(_) => TypeForm::Byte,
            Self::Pointer { pointee: None, .. } => TypeForm::Pointer,
            Self::Pointer { .. } => TypeForm::TypedPointer,
            Self::Array { .. } => TypeForm::Array,
            Self::Vector { .. } => TypeForm::Vector,
            Self::Struct(_) => TypeForm::Struct,
            Self::Named(_) => TypeForm::Named,
            Self::Function(_) => TypeForm::Function,
            Self::Target { .. } => TypeForm::Target,
        };
        form.versions()
    }
}

/// The fields of a struct type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructBody {
    /// The type of each field.
    pub fields: Box<[Type]>,
    /// Whether it is `<{ ... }>`.
    pub packed: bool,
}

/// A signature.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    /// The return type.
    pub result: Type,
    /// The types of the fixed parameters.
    pub params: Box<[Type]>,
    /// Whether it ends in `...`.
    pub variadic: bool,
}

/// Declares the types that have the same id in every module.
macro_rules! well_known {
    ($($name:ident, $text:literal = $kind:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name,)* }

        impl Type {
            $(
                #[doc = concat!("`", $text, "`")]
                pub const $name: Self = Self::new(Position::$name as usize);
            )*
        }

        const WELL_KNOWN: &[TypeKind] = &[$($kind,)*];
    };
}

well_known! {
    VOID, "void" = TypeKind::Void;
    LABEL, "label" = TypeKind::Label;
    METADATA, "metadata" = TypeKind::Metadata;
    TOKEN, "token" = TypeKind::Token;
    I1, "i1" = TypeKind::Int(1);
    I8, "i8" = TypeKind::Int(8);
    I16, "i16" = TypeKind::Int(16);
    I32, "i32" = TypeKind::Int(32);
    I64, "i64" = TypeKind::Int(64);
    HALF, "half" = TypeKind::Float(FloatKind::Half);
    FLOAT, "float" = TypeKind::Float(FloatKind::Float);
    DOUBLE, "double" = TypeKind::Float(FloatKind::Double);
    PTR, "ptr" = TypeKind::Pointer { address_space: 0, pointee: None };
}

impl Type {
    /// The widest integer type, in bits.
    pub const MAX_INT_WIDTH: u32 = (1 << 24) - 1;
    /// The highest address space.
    pub const MAX_ADDRESS_SPACE: u32 = (1 << 24) - 1;
}

#[derive(Clone)]
struct StructData {
    name: Option<Str>,
    body: Option<StructBody>,
    is_listed: bool,
    is_erased: bool,
}

pub(super) struct TypeTable {
    kinds: Interner<TypeKind>,
    structs: boxcar::Vec<StructData>,
    by_name: Mutex<FxHashMap<Str, Type>>,
    /// The structs that were made through `&mut`, whose order is therefore reproducible.
    order: Vec<Type>,
    name_counter: u32,
    generation: u64,
}

fn next_generation() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Clone for TypeTable {
    fn clone(&self) -> Self {
        Self {
            kinds: self.kinds.clone(),
            structs: self.structs.clone(),
            by_name: Mutex::new(self.by_name.lock().clone()),
            order: self.order.clone(),
            name_counter: self.name_counter,
            generation: next_generation(),
        }
    }
}

impl TypeTable {
    pub(super) fn new() -> Self {
        let kinds = Interner::new();
        for kind in WELL_KNOWN {
            kinds.intern(kind.clone());
        }
        let by_name = Mutex::default();
        Self {
            kinds,
            structs: boxcar::Vec::new(),
            by_name,
            order: Vec::new(),
            name_counter: 0,
            generation: next_generation(),
        }
    }
}

/// Making types.
impl Tables {
    /// Interns a type.
    pub fn intern_type(&self, kind: TypeKind) -> Type {
        Type::new(self.types.kinds.intern(kind))
    }

    /// `iN`
    #[inline]
    pub fn int_type(&self, width: u32) -> Type {
        match width {
            1 => Type::I1,
            8 => Type::I8,
            16 => Type::I16,
            32 => Type::I32,
            64 => Type::I64,
            _ => self.intern_type(TypeKind::Int(width)),
        }
    }

    /// A pointer in the module's dialect: `pointee` is ignored under opaque pointers.
    #[inline]
    pub fn pointer_to(&self, pointee: Type, address_space: u32) -> Type {
        let is_typed = self.dialect.has_typed_pointers() && self.is_kept_as_pointee(pointee);
        let pointee = is_typed.then_some(pointee);
        if pointee.is_none() && address_space == 0 {
            return Type::PTR;
        }
        self.intern_type(TypeKind::Pointer {
            address_space,
            pointee,
        })
    }

    /// Whether a pointer to `ty` can be a typed one. LLVM 13 has both kinds, and makes a pointer
    /// to an opaque one opaque too.
    #[inline]
    pub(crate) fn is_kept_as_pointee(&self, ty: Type) -> bool {
        !matches!(self.type_kind(ty), TypeKind::Pointer { pointee: None, .. })
    }

    /// `[len x element]`
    pub fn array_type(&self, element: Type, len: u64) -> Type {
        self.intern_type(TypeKind::Array { len, element })
    }

    /// `<len x element>`
    pub fn vector_type(&self, element: Type, len: u32, scalable: bool) -> Type {
        self.intern_type(TypeKind::Vector {
            len,
            element,
            scalable,
        })
    }

    /// A literal struct.
    pub fn struct_type(&self, fields: &[Type], packed: bool) -> Type {
        self.intern_type(TypeKind::Struct(StructBody {
            fields: fields.into(),
            packed,
        }))
    }

    /// A function type.
    pub fn function_type(&self, result: Type, params: &[Type], variadic: bool) -> Type {
        self.intern_type(TypeKind::Function(FunctionType {
            result,
            params: params.into(),
            variadic,
        }))
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    #[inline]
    pub fn with_shape_of(&self, shape: Type, scalar: Type) -> Type {
        match *self.type_kind(shape) {
            TypeKind::Vector { len, scalable, .. } => self.vector_type(scalar, len, scalable),
            _ => scalar,
        }
    }
}

/// Looking at types.
impl Tables {
    /// The structure of a type.
    #[inline]
    pub fn type_kind(&self, ty: Type) -> &TypeKind {
        match WELL_KNOWN.get(ty.index()) {
            Some(kind) => kind,
            None => self.types.kinds.get(ty.index()),
        }
    }

    /// The type with this index, if there is one.
    #[inline]
    pub fn type_from_index(&self, index: usize) -> Option<Type> {
        self.types.kinds.contains(index).then(|| Type::new(index))
    }

    /// How many types there are.
    pub fn type_count(&self) -> usize {
        self.types.kinds.len()
    }

    /// The fields of a literal or named struct. An opaque struct has none.
    #[inline]
    pub fn struct_body(&self, ty: Type) -> Option<&StructBody> {
        match self.type_kind(ty) {
            TypeKind::Struct(body) => Some(body),
            TypeKind::Named(id) => self.types.structs[id.index()].body.as_ref(),
            _ => None,
        }
    }

    /// The signature that a function type is.
    #[inline]
    pub fn signature(&self, ty: Type) -> Option<&FunctionType> {
        match self.type_kind(ty) {
            TypeKind::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// The width of an integer type.
    #[inline]
    pub fn int_width(&self, ty: Type) -> Option<u32> {
        match *self.type_kind(ty) {
            TypeKind::Int(width) => Some(width),
            _ => None,
        }
    }

    /// The format of a float type.
    #[inline]
    pub fn float_kind(&self, ty: Type) -> Option<FloatKind> {
        match *self.type_kind(ty) {
            TypeKind::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// The address space of a pointer type.
    #[inline]
    pub fn address_space(&self, ty: Type) -> Option<u32> {
        match *self.type_kind(ty) {
            TypeKind::Pointer { address_space, .. } => Some(address_space),
            _ => None,
        }
    }

    /// What a typed pointer points to.
    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match *self.type_kind(ty) {
            TypeKind::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }

    /// A vector's element type, or else the type itself.
    #[inline]
    pub fn scalar_type(&self, ty: Type) -> Type {
        match *self.type_kind(ty) {
            TypeKind::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// How many members a struct, array or fixed vector has.
    pub fn member_count(&self, ty: Type) -> Option<u64> {
        match *self.type_kind(ty) {
            TypeKind::Array { len, .. } => Some(len),
            TypeKind::Vector {
                len,
                scalable: false,
                ..
            } => Some(len.into()),
            _ => self.struct_body(ty).map(|body| body.fields.len() as u64),
        }
    }

    /// The type of a struct's field, or of any element of an array or vector.
    #[inline]
    pub fn member_type(&self, ty: Type, index: u64) -> Option<Type> {
        match *self.type_kind(ty) {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(element),
            _ => self
                .struct_body(ty)?
                .fields
                .get(usize::try_from(index).ok()?)
                .copied(),
        }
    }

    /// Calls `visit` with each type that `ty` is directly made of, a named struct's fields too.
    pub fn for_each_inner_type(&self, ty: Type, mut visit: impl FnMut(Type)) {
        let list: &[Type] = match self.type_kind(ty) {
            TypeKind::Pointer { pointee, .. } => pointee.as_slice(),
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => {
                std::slice::from_ref(element)
            }
            TypeKind::Function(signature) => {
                visit(signature.result);
                &signature.params
            }
            TypeKind::Target { types, .. } => types,
            _ => self.struct_body(ty).map_or(&[], |body| &body.fields),
        };
        list.iter().copied().for_each(visit);
    }
}
