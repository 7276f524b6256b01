//! Sizes, alignments and offsets, as a `target datalayout` string gives them.

mod atomics;
mod members;
mod output;
mod spec;

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

pub use atomics::is_under_aligned;
pub use members::is_sized;
pub(crate) use members::{Memo, fold_members};
pub use output::OutputLayout;
pub use spec::LayoutError;

use crate::schema::Feature;
use crate::{Align, Tables, Type, TypeKind};
use spec::{Alignments, Spec};

/// A size or an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The number of bits or bytes; if it is scalable, that for a `vscale` of 1.
    pub min: u64,
    /// Whether it is multiplied by `vscale`.
    pub scalable: bool,
}

impl Size {
    /// The number, if it does not depend on `vscale`.
    pub fn fixed(self) -> Option<u64> {
        (!self.scalable).then_some(self.min)
    }
}

/// How a target lays out data.
///
/// A question about a type gives `None` if the type has no size, or one of 2^64 bits or more.
/// Answers for structs and arrays are cached. Any thread may ask, about any module.
#[derive(Debug, Default)]
pub struct DataLayout {
    spec: Spec,
    cache: RwLock<Cache>,
}

#[derive(Debug, Default)]
struct Cache {
    /// The [`Tables::type_generation`] that the entries hold for.
    generation: u64,
    shapes: Memo<Shape>,
    field_offsets: FxHashMap<Type, Box<[u64]>>,
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    bits: u64,
    scalable: bool,
    align: Alignments,
}

impl Shape {
    fn fixed(bits: u32, align: Alignments) -> Self {
        Self {
            bits: bits.into(),
            scalable: false,
            align,
        }
    }

    fn size(self, min: u64) -> Size {
        Size {
            min,
            scalable: self.scalable,
        }
    }

    fn alloc_bytes(self) -> u64 {
        self.bits.div_ceil(8).next_multiple_of(self.align.abi)
    }
}

impl Clone for DataLayout {
    fn clone(&self) -> Self {
        Self {
            spec: self.spec.clone(),
            cache: RwLock::default(),
        }
    }
}

/// Getting a layout. [`Default`] gives LLVM's default one.
impl DataLayout {
    /// Parses the string of a `target datalayout` line.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, LayoutError> {
        Ok(Self {
            spec: Spec::parse(text.as_ref())?,
            cache: RwLock::default(),
        })
    }

    /// The layout that holds for a module: the one that it states, else `assumed`, else LLVM's
    /// default if it names no target. For a target without a layout, sizes are unknown.
    pub fn of_module(tables: &Tables, assumed: Option<&Self>) -> Option<Self> {
        let header = &tables.header;
        match header.data_layout.as_deref() {
            Some(text @ [_, ..]) => Self::parse(text).ok(),
            _ if assumed.is_some() => assumed.cloned(),
            _ => header
                .triple
                .as_ref()
                .is_none_or(Vec::is_empty)
                .then(Self::default),
        }
    }
}

/// Facts about the target.
impl DataLayout {
    /// Whether the most significant byte comes first.
    pub fn is_big_endian(&self) -> bool {
        self.spec.big_endian
    }

    /// The width of a pointer, in bits.
    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.spec.pointer(address_space).bits
    }

    /// The width in bits at which `getelementptr` computes offsets.
    pub fn index_bits(&self, address_space: u32) -> u32 {
        self.spec.pointer(address_space).index_bits
    }

    /// Whether a pointer cannot be turned into an integer and back.
    pub fn is_non_integral(&self, address_space: u32) -> bool {
        self.spec.non_integral_spaces.contains(&address_space)
    }

    /// The address space of the stack.
    pub fn alloca_address_space(&self) -> u32 {
        self.spec.alloca_space
    }

    /// The address space of functions.
    pub fn program_address_space(&self) -> u32 {
        self.spec.program_space
    }

    /// The address space in which new global variables belong.
    pub fn global_address_space(&self) -> u32 {
        self.spec.global_space
    }

    /// The address space that `addrspace("name")` stands for.
    pub fn named_address_space(&self, name: &[u8]) -> Option<u32> {
        match name {
            b"A" => Some(self.spec.alloca_space),
            b"G" => Some(self.spec.global_space),
            b"P" => Some(self.spec.program_space),
            _ => Some(
                self.spec
                    .space_names
                    .iter()
                    .find(|entry| entry.0.as_bytes() == name)?
                    .1,
            ),
        }
    }

    /// The widths of the integers that the processor computes with, in bits.
    pub fn native_int_widths(&self) -> &[u32] {
        &self.spec.native_widths
    }
}

/// Facts about types.
impl DataLayout {
    /// How many bits a value has: 36 for `i36`.
    pub fn size_in_bits(&self, tables: &Tables, ty: Type) -> Option<Size> {
        self.shape(tables, ty).map(|shape| shape.size(shape.bits))
    }

    /// How many bytes a store may overwrite: 5 for `i36`.
    pub fn store_size(&self, tables: &Tables, ty: Type) -> Option<Size> {
        self.shape(tables, ty)
            .map(|shape| shape.size(shape.bits.div_ceil(8)))
    }

    /// How many bytes apart the elements of an array are: 8 for `i36`.
    pub fn alloc_size(&self, tables: &Tables, ty: Type) -> Option<Size> {
        self.shape(tables, ty)
            .map(|shape| shape.size(shape.alloc_bytes()))
    }

    /// The alignment that the ABI requires, and that a `load` or `store` has if it states none.
    pub fn abi_align(&self, tables: &Tables, ty: Type) -> Option<Align> {
        Align::from_bytes(self.shape(tables, ty)?.align.abi)
    }

    /// The alignment that the target prefers, and that an `alloca` has if it states none.
    pub fn preferred_align(&self, tables: &Tables, ty: Type) -> Option<Align> {
        Align::from_bytes(self.shape(tables, ty)?.align.preferred)
    }

    /// Where a field of a struct begins, in bytes.
    pub fn field_offset(&self, tables: &Tables, ty: Type, field: usize) -> Option<Size> {
        tables.struct_body(ty)?;
        self.cached(tables, ty, |cache, shape| {
            Some(shape.size(*cache.field_offsets.get(&ty)?.get(field)?))
        })
    }

    fn shape(&self, tables: &Tables, ty: Type) -> Option<Shape> {
        match tables.type_kind(ty) {
            TypeKind::Array { .. } | TypeKind::Struct(_) | TypeKind::Named(_) => {
                self.cached(tables, ty, |_, shape| Some(shape))
            }
            _ => self.simple_shape(tables, ty),
        }
    }

    fn cached<T>(
        &self,
        tables: &Tables,
        ty: Type,
        read: impl FnOnce(&Cache, Shape) -> Option<T>,
    ) -> Option<T> {
        let generation = tables.type_generation();
        let cache = self.cache.read();
        if let Some(&shape) = cache
            .shapes
            .get(&ty)
            .filter(|_| cache.generation == generation)
        {
            return read(&cache, shape?);
        }
        drop(cache);

        let cache = &mut *self.cache.write();
        if cache.generation != generation {
            *cache = Cache {
                generation,
                ..Cache::default()
            };
        }
        let shape = fold_members(tables, ty, &mut cache.shapes, |ty, members| {
            match *tables.type_kind(ty) {
                TypeKind::Array { len, .. } => Some(Shape {
                    bits: members[0].alloc_bytes().checked_mul(len)?.checked_mul(8)?,
                    ..members[0]
                }),
                TypeKind::Struct(_) | TypeKind::Named(_) => {
                    let (shape, offsets) =
                        self.lay_out_struct(members, tables.struct_body(ty)?.packed)?;
                    cache.field_offsets.insert(ty, offsets);
                    Some(shape)
                }
                _ => self.simple_shape(tables, ty),
            }
        });
        read(cache, shape?)
    }

    fn lay_out_struct(&self, fields: &[Shape], packed: bool) -> Option<(Shape, Box<[u64]>)> {
        let scalable = fields.first().is_some_and(|field| field.scalable);
        let (mut end, mut widest) = (0u64, 1);
        let mut offsets = Vec::with_capacity(fields.len());
        for field in fields {
            if field.scalable != scalable {
                return None;
            }
            let align = if packed { 1 } else { field.align.abi };
            let offset = end.checked_next_multiple_of(align)?;
            offsets.push(offset);
            end = offset.checked_add(field.alloc_bytes())?;
            widest = widest.max(align);
        }
        let least = self.spec.aggregate;
        let align = Alignments {
            abi: if packed { 1 } else { widest.max(least.abi) },
            preferred: widest.max(least.preferred),
        };
        let bits = end.checked_next_multiple_of(widest)?.checked_mul(8)?;
        Some((
            Shape {
                bits,
                scalable,
                align,
            },
            offsets.into(),
        ))
    }

    /// The shape of a type that is neither a struct nor an array.
    fn simple_shape(&self, tables: &Tables, ty: Type) -> Option<Shape> {
        match *tables.type_kind(ty) {
            TypeKind::Vector {
                len,
                element,
                scalable,
            } => {
                let element = self.scalar_shape(tables, element)?;
                let mut shape = self.vector_shape(element.bits * u64::from(len), scalable);
                if self.spec.aligns_vectors_as_elements && self.spec.vector(shape.bits).is_none() {
                    shape.align = element.align;
                }
                if tables.dialect.all_read(Feature::PaddedVectorAlignment)
                    && self.spec.vector(shape.bits).is_none()
                {
                    shape.align = Alignments::both(
                        (element.alloc_bytes() * u64::from(len)).next_power_of_two(),
                    );
                }
                Some(shape)
            }
            _ => self.scalar_shape(tables, ty),
        }
    }

    fn scalar_shape(&self, tables: &Tables, ty: Type) -> Option<Shape> {
        Some(match *tables.type_kind(ty) {
            TypeKind::Int(bits) | TypeKind::Byte(bits) => {
                Shape::fixed(bits, self.spec.integer(bits))
            }
            TypeKind::Float(kind) => Shape::fixed(kind.bits(), self.spec.float(kind.bits())),
            TypeKind::Pointer { address_space, .. } => self.pointer_shape(address_space),
            TypeKind::X86Mmx => self.vector_shape(64, false),
            TypeKind::X86Amx => Shape::fixed(8192, Alignments::both(64)),
            TypeKind::Target { name, .. } => match tables.bytes(name) {
                b"aarch64.svcount" => self.vector_shape(16, true),
                b"amdgcn.named.barrier" => self.vector_shape(128, false),
                b"spirv.Type"
                | b"spirv.Padding"
                | b"spirv.Literal"
                | b"spirv.IntegralConstant"
                | b"dx.Padding" => return None,
                name if name.starts_with(b"spirv.") || name.starts_with(b"dx.") => {
                    self.pointer_shape(0)
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    fn pointer_shape(&self, address_space: u32) -> Shape {
        let pointer = self.spec.pointer(address_space);
        Shape::fixed(pointer.bits, pointer.align)
    }

    fn vector_shape(&self, bits: u64, scalable: bool) -> Shape {
        Shape {
            bits,
            scalable,
            align: self.spec.vector(bits).unwrap_or(Alignments::natural(bits)),
        }
    }
}
