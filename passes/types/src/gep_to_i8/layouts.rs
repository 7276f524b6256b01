//! What GEPs ask about types and indices. A module has few of either, so each is asked of the
//! host once.

use passmill_api::prelude::*;
use rustc_hash::FxHashMap;

/// Why a GEP is left.
pub(super) type Reason = &'static str;

const UNSTABLE: Reason = "a later LLVM changes the data layout for its type";

/// Scalable vectors are older, from LLVM 9.
const VSCALE_SINCE: u32 = 11;

/// The bytes from one element to the next.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub(super) bytes: u64,
    /// Whether `bytes` is multiplied by `vscale`.
    pub(super) is_scalable: bool,
}

/// A pointer type, or a vector of them.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub(super) index_type: Type,
    pub(super) index_width: u32,
    pub(super) is_vector: bool,
    /// The type that an `i8` GEP takes in its place.
    pub(super) to_bytes: Type,
}

/// What an index into a type selects.
pub(super) enum Members {
    /// The types of a struct's fields, and their offsets.
    Fields(Vec<Type>, Result<Vec<u64>, Reason>),
    /// The element of an array or vector.
    Elements(Type, Result<Stride, Reason>),
}

pub(super) struct Layouts {
    /// `i8`
    pub(super) byte: Type,
    pointers: FxHashMap<Type, Result<Pointer, Reason>>,
    strides: FxHashMap<Type, Result<Stride, Reason>>,
    members: FxHashMap<Type, Members>,
    numbers: FxHashMap<Constant, Option<i64>>,
}

impl Layouts {
    pub(super) fn new() -> Self {
        Self {
            byte: Type::int(8),
            pointers: FxHashMap::default(),
            strides: FxHashMap::default(),
            members: FxHashMap::default(),
            numbers: FxHashMap::default(),
        }
    }

    pub(super) fn pointer(&mut self, ty: Type) -> Result<Pointer, Reason> {
        *self.pointers.entry(ty).or_insert_with(|| {
            let facts = ty.scalar().index_width().zip(ty.scalar().address_space());
            let (index_width, space) = facts.ok_or("the width of its index is unknown")?;
            if !ty.has_stable_addresses() {
                return Err(UNSTABLE);
            }
            Ok(Pointer {
                index_type: Type::int(index_width),
                index_width,
                is_vector: ty.is_vector(),
                to_bytes: ty.with_scalar(Type::pointer(space)),
            })
        })
    }

    pub(super) fn stride(&mut self, element: Type) -> Result<Stride, Reason> {
        *self
            .strides
            .entry(element)
            .or_insert_with(|| stride_of(element))
    }

    pub(super) fn members(&mut self, ty: Type) -> &Members {
        self.members
            .entry(ty)
            .or_insert_with(|| match ty.element() {
                None => Members::Fields(ty.members(), offsets_of(ty)),
                // Lanes have no padding, and versions of LLVM disagree on whether a GEP knows that.
                Some(lane)
                    if ty.is_vector()
                        && lane.size_in_bits() != lane.alloc_size().map(|bytes| 8 * bytes) =>
                {
                    Members::Elements(
                        lane,
                        Err("it indexes a vector whose elements are not whole, unpadded bytes"),
                    )
                }
                Some(element) => Members::Elements(element, stride_of(element)),
            })
    }

    /// A constant index, or the one in every lane.
    pub(super) fn number(&mut self, index: Value) -> Option<i64> {
        let constant = index.as_constant()?;
        *self
            .numbers
            .entry(constant)
            .or_insert_with(|| match constant.is_zero() {
                true => Some(0),
                false => constant
                    .as_i64()
                    .or_else(|| constant.splat_value()?.as_i64()),
            })
    }
}

fn stride_of(element: Type) -> Result<Stride, Reason> {
    let fixed = element.alloc_size();
    let bytes = fixed.or_else(|| element.scalable_size());
    let stride = Stride {
        bytes: bytes.ok_or("the size of its element is unknown")?,
        is_scalable: fixed.is_none(),
    };
    if stride.is_scalable && *Module::current().llvm_versions().start() < VSCALE_SINCE {
        return Err("its element is scalable, and this LLVM has no `llvm.vscale`");
    }
    element.has_stable_size().then_some(stride).ok_or(UNSTABLE)
}

fn offsets_of(structure: Type) -> Result<Vec<u64>, Reason> {
    match structure.field_offsets() {
        offsets if offsets.is_empty() => Err("the offsets in a scalable struct are not fixed"),
        offsets if structure.has_stable_offsets() => Ok(offsets),
        _ => Err(UNSTABLE),
    }
}
