//! What attributes and metadata say of a function, a call or a value.

use std::sync::Arc;

use num_bigint::BigInt;
use passmill_ir::fold::{FloatClasses, Word};
use passmill_ir::schema::{Access, Effects, MemoryEffects};
use passmill_ir::{
    AttrData, AttrKind, AttrList, AttrPlace, AttrSet, AttrValue, Body, CallingConv, Flags, Inst,
    Md, Symbol, Type,
};

use super::shape::WIDE;
use super::{Program, Shape};
use crate::stop::{Result, Stop};

/// What must hold of a value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Promise {
    /// Behaviour is undefined for poison and `undef`.
    pub(crate) is_defined: bool,
    pub(crate) is_nonnull: bool,
    pub(crate) align: u64,
    /// This many bytes can be read, unless it is null.
    pub(crate) readable: u64,
    /// It is in one of these half-open ranges, which may wrap, if there are any.
    pub(crate) ranges: Vec<[u128; 2]>,
    pub(crate) excluded: FloatClasses,
    /// A zero may have either sign.
    pub(crate) has_loose_zero: bool,
}

impl Promise {
    fn if_any(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
    }

    pub(crate) fn admits(&self, bits: u128, width: u32) -> bool {
        let is_in = |&[start, end]: &[u128; 2]| {
            bits.wrapping_sub(start).cut(width) < end.wrapping_sub(start).cut(width)
        };
        self.ranges.is_empty() || self.ranges.iter().any(is_in)
    }
}

/// A parameter, an argument or a result.
#[derive(Debug)]
pub(crate) struct Param {
    pub(crate) shape: Arc<Shape>,
    pub(crate) promise: Option<Box<Promise>>,
    /// The size and alignment of the copy that `byval` makes.
    pub(crate) copied: Option<(u32, u32)>,
    /// What may be done to memory through it.
    pub(crate) access: Access,
    /// Whether other code may later read and write through a copy of it.
    pub(crate) escapes: bool,
    pub(crate) is_noalias: bool,
    pub(crate) is_returned: bool,
    pub(crate) is_dead_on_return: bool,
    pub(crate) is_dead_on_unwind: bool,
    /// The offsets that are written before they are read.
    pub(crate) initializes: Vec<[i64; 2]>,
}

/// The type and the attributes of a function or of a call.
#[derive(Debug)]
pub(crate) struct Signature {
    /// A call has one for each argument.
    pub(crate) params: Vec<Param>,
    pub(crate) result: Param,
    pub(crate) is_variadic: bool,
    pub(crate) convention: CallingConv,
    pub(crate) effects: Effects,
    pub(crate) memory: MemoryEffects,
    pub(crate) returns_twice: bool,
}

impl Signature {
    /// Each parameter with its part of the scalars of all.
    pub(crate) fn split<'v, T>(&self, mut all: &'v [T]) -> impl Iterator<Item = (&Param, &'v [T])> {
        self.params.iter().map_while(move |param| {
            let own;
            (own, all) = all.split_at_checked(param.shape.leaves.len())?;
            Some((param, own))
        })
    }

    /// Whether a call with the signature `call` passes what this function takes.
    pub(crate) fn takes(&self, call: &Self) -> bool {
        let mut pairs = self.params.iter().zip(&call.params);
        let (own, given) = (self.params.len(), call.params.len());
        (own == given || (self.is_variadic && own < given))
            && pairs.all(|(own, given)| own.shape.leaves == given.shape.leaves)
    }
}

impl Program<'_> {
    pub(super) fn signature_of(&self, function: Symbol) -> Result<Signature> {
        let data = self.tables.symbol(function);
        let ty = self.tables.signature(data.value_type);
        let ty = ty.ok_or(Stop::Unmodelled("a call of what is no function"))?;
        let function = data.function().cloned().unwrap_or_default();
        let signature = self.signature(ty.result, &ty.params, function.attrs)?;
        Ok(Signature {
            is_variadic: ty.variadic,
            convention: function.calling_conv,
            ..signature
        })
    }

    pub(super) fn signature(
        &self,
        result: Type,
        params: &[Type],
        attrs: AttrList,
    ) -> Result<Signature> {
        let tables = self.tables;
        let at = |place| tables.attrs_at(attrs, place);
        let param = |(position, &ty)| self.param(ty, at(AttrPlace::Param(position)));
        let whole = at(AttrPlace::Function);
        Ok(Signature {
            params: params
                .iter()
                .enumerate()
                .map(param)
                .collect::<Result<_>>()?,
            result: self.param(result, at(AttrPlace::Result))?,
            is_variadic: false,
            convention: CallingConv::C,
            effects: tables.stated_effects(whole),
            memory: tables.stated_memory(whole),
            returns_twice: tables.has_attr(whole, AttrKind::ReturnsTwice),
        })
    }

    fn param(&self, ty: Type, set: AttrSet) -> Result<Param> {
        use AttrKind::*;
        /// The bits of `captures(...)` for all of the provenance, other than through the result.
        const PROVENANCE: u64 = 0b1100_0000;
        let tables = self.tables;
        let has = |kind| tables.has_attr(set, kind);
        let mut promise = Promise::default();
        let (mut copied_type, mut escapes, mut initializes) = (None, !has(NoCapture), Vec::new());
        for attr in tables.attrs(set) {
            let AttrData::Known(kind, value) = attr else {
                continue;
            };
            match (kind, value) {
                (NoUndef, _) => promise.is_defined = true,
                (NonNull, _) => promise.is_nonnull = true,
                (Align, &AttrValue::Number(align)) => promise.align = align,
                (Dereferenceable | DereferenceableOrNull, &AttrValue::Number(bytes)) => {
                    promise.readable = promise.readable.max(bytes);
                    promise.is_nonnull |= *kind == Dereferenceable && self.lacks_null(ty);
                    promise.is_defined = true;
                }
                (Range, _) if self.is_wide(ty) => return Err(WIDE),
                (Range, AttrValue::Range(_, bounds)) => {
                    let bits = |bound: &BigInt| i128::try_from(bound).unwrap_or(0) as u128;
                    promise.ranges = vec![bounds.each_ref().map(bits)];
                }
                (NoFpClass, &AttrValue::Number(bits)) => {
                    promise.excluded = FloatClasses::from_bits_retain(bits as u16);
                }
                (ByVal, _) => copied_type = attr.stored_type().or(tables.pointee(ty)),
                (Captures, &AttrValue::Number(bits)) => escapes = bits & PROVENANCE == PROVENANCE,
                (Initializes, AttrValue::Ranges(ranges)) => initializes = ranges.to_vec(),
                _ => {}
            }
        }
        // The alignment of `byval` is that of the copy.
        let copied = match copied_type {
            Some(ty) => Some((self.size_of(ty)?, std::mem::take(&mut promise.align) as u32)),
            None => None,
        };
        Ok(Param {
            shape: self.shape(ty)?,
            promise: promise.if_any(),
            copied,
            access: tables.stated_memory(set).anywhere(),
            escapes: escapes && copied.is_none(),
            is_noalias: has(NoAlias),
            is_returned: has(Returned),
            is_dead_on_return: has(DeadOnReturn),
            is_dead_on_unwind: has(DeadOnUnwind),
            initializes,
        })
    }

    fn lacks_null(&self, pointer: Type) -> bool {
        self.tables.address_space(pointer) == Some(0)
    }

    /// What the metadata and the flags of a load, call, phi or select promise of its result.
    pub(super) fn promise_of(&self, body: &Body, inst: Inst) -> Option<Box<Promise>> {
        let (tables, data) = (self.tables, body.inst(inst));
        let mut promise = Promise::default();
        for attachment in body.attachments(inst) {
            let number = |operand| {
                let Md::Const(constant) = operand else {
                    return None;
                };
                let words = tables.const_int_words(constant)?;
                Some(
                    (words.iter().rev()).fold(0, |high: u128, &word| high << 64 | u128::from(word)),
                )
            };
            let mut numbers = tables
                .md_node(attachment.node)
                .operands()
                .filter_map(number);
            let mut first = || numbers.next().unwrap_or(0) as u64;
            match tables.bytes(attachment.kind) {
                b"noundef" => promise.is_defined = true,
                b"nonnull" => promise.is_nonnull = true,
                b"align" => promise.align = first(),
                b"nofpclass" => promise.excluded = FloatClasses::from_bits_retain(first() as u16),
                kind @ (b"dereferenceable" | b"dereferenceable_or_null") => {
                    promise.readable = first();
                    promise.is_nonnull |= kind == b"dereferenceable" && self.lacks_null(data.ty);
                }
                b"range" => {
                    let pairs = std::iter::from_fn(|| Some([numbers.next()?, numbers.next()?]));
                    promise.ranges = pairs.collect();
                }
                _ => {}
            }
        }
        for (flag, classes) in [
            (Flags::NNAN, FloatClasses::NAN),
            (Flags::NINF, FloatClasses::INFINITE),
        ] {
            if data.flags.contains(flag) {
                promise.excluded |= classes;
            }
        }
        promise.has_loose_zero = data.flags.contains(Flags::NSZ);
        promise.if_any()
    }
}
