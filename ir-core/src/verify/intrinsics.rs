//! What calls need to know of their callees, and the signatures of common intrinsics.

use super::context::Context;
use super::debug_info::subprogram_of;
use super::report::Checked;
use super::types::Class;
use crate::{FunctionType, Opcode, Symbol, Tables, Type, Value};

#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub(super) intrinsic: Option<Intrinsic>,
    /// Inlining it needs a debug location on the call.
    pub(super) needs_location: bool,
}

/// The families of intrinsics that have rules here.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intrinsic {
    /// It is the other spelling of this debug record.
    Debug(Opcode),
    /// This many operands and a result, all of one type of this class.
    Uniform(Class, u8),
    ByteSwap,
    /// An integer, and an `i1` that says whether its edge case is poison.
    Counting,
    WithOverflow,
    Assume,
    Lifetime,
    Copy,
    Fill,
    MaskedLoad,
    MaskedStore,
    /// It inserts or extracts a part of a vector.
    Subvector,
    /// It may be the callee of an `invoke`.
    Invocable,
    Other,
}

impl Callee {
    pub(super) fn of(tables: &Tables, symbol: Symbol) -> Self {
        let name = tables.symbol_name_bytes(symbol).strip_prefix(b"llvm.");
        let has_debug_info =
            subprogram_of(tables, symbol).is_some() && !tables.is_declaration(symbol);
        Self {
            intrinsic: name
                .filter(|_| tables.symbol(symbol).function().is_some())
                .map(Intrinsic::named),
            needs_location: has_debug_info
                && !crate::analysis::is_interposable(tables, tables.symbol(symbol)),
        }
    }
}

impl Intrinsic {
    fn named(name: &[u8]) -> Self {
        let mut parts = name.split(|&byte| byte == b'.');
        match (
            parts.next().unwrap_or_default(),
            parts.next().unwrap_or_default(),
        ) {
            (b"dbg", b"value") => Self::Debug(Opcode::DbgValue),
            (b"dbg", b"declare" | b"addr") => Self::Debug(Opcode::DbgDeclare),
            (b"dbg", b"assign") => Self::Debug(Opcode::DbgAssign),
            (b"dbg", b"label") => Self::Debug(Opcode::DbgLabel),
            (b"ctpop" | b"bitreverse", _) => Self::Uniform(Class::Int, 1),
            (b"smax" | b"smin" | b"umax" | b"umin", _)
            | (b"sadd" | b"uadd" | b"ssub" | b"usub", b"sat") => Self::Uniform(Class::Int, 2),
            (b"fshl" | b"fshr", _) => Self::Uniform(Class::Int, 3),
            (
                b"fabs" | b"sqrt" | b"floor" | b"ceil" | b"trunc" | b"round" | b"rint" | b"sin"
                | b"cos" | b"exp" | b"log",
                _,
            ) => Self::Uniform(Class::Float, 1),
            (b"minnum" | b"maxnum" | b"minimum" | b"maximum" | b"copysign" | b"pow", _) => {
                Self::Uniform(Class::Float, 2)
            }
            (b"fma" | b"fmuladd", _) => Self::Uniform(Class::Float, 3),
            (b"bswap", _) => Self::ByteSwap,
            (b"abs" | b"ctlz" | b"cttz", _) => Self::Counting,
            (b"sadd" | b"uadd" | b"ssub" | b"usub" | b"smul" | b"umul", b"with") => {
                Self::WithOverflow
            }
            (b"masked", b"load" | b"gather") => Self::MaskedLoad,
            (b"masked", b"store" | b"scatter") => Self::MaskedStore,
            (b"vector", b"insert" | b"extract") => Self::Subvector,
            (b"assume", b"") => Self::Assume,
            (b"lifetime", b"start" | b"end") => Self::Lifetime,
            (b"memcpy" | b"memmove", [b'p', ..]) => Self::Copy,
            (b"memset", [b'p', b'0'..=b'9', ..]) => Self::Fill,
            (b"donothing" | b"experimental" | b"coro" | b"seh" | b"wasm" | b"objc", _) => {
                Self::Invocable
            }
            _ => Self::Other,
        }
    }
}

impl Context<'_> {
    /// Whether LLVM accepts the signature, perhaps as an old form that it upgrades.
    #[inline]
    pub(super) fn check_intrinsic_signature(
        &self,
        callee: Symbol,
        intrinsic: Intrinsic,
        signature: &FunctionType,
    ) -> Checked {
        let (result, params) = (signature.result, &signature.params[..]);
        let is = |ty: Type, class| self.facts(ty).class == class;
        let is_void = result == Type::VOID;
        let is_mask_for = |mask: Type, value: Type| {
            let mask = self.facts(mask);
            mask.is_vector() && mask.scalar == Type::I1 && mask.lanes == self.facts(value).lanes
        };
        let is_valid = match (intrinsic, params) {
            (Intrinsic::Debug(_) | Intrinsic::Invocable | Intrinsic::Other, _) => true,
            (Intrinsic::Uniform(class, count), _) => {
                is(result, class)
                    && params.len() == count.into()
                    && params.iter().all(|&param| param == result)
            }
            (Intrinsic::ByteSwap, &[value]) => {
                value == result
                    && is(value, Class::Int)
                    && self.facts(value).width.is_multiple_of(16)
            }
            (Intrinsic::Counting, &[value] | &[value, Type::I1]) => {
                value == result && is(value, Class::Int)
            }
            (Intrinsic::WithOverflow, &[left, right]) => {
                let fields = self.tables.struct_body(result).map(|body| &body.fields[..]);
                left == right
                    && is(left, Class::Int)
                    && matches!(fields, Some(&[value, flag]) if value == left && self.facts(flag).scalar == Type::I1)
            }
            (Intrinsic::Assume, &[Type::I1]) => is_void,
            (Intrinsic::Lifetime, &[pointer] | &[Type::I64, pointer]) => {
                is_void && is(pointer, Class::Pointer)
            }
            (
                Intrinsic::Copy,
                &[to, from, len, Type::I1] | &[to, from, len, Type::I32, Type::I1],
            ) => {
                is_void && is(to, Class::Pointer) && is(from, Class::Pointer) && is(len, Class::Int)
            }
            (
                Intrinsic::Fill,
                &[to, Type::I8, len, Type::I1] | &[to, Type::I8, len, Type::I32, Type::I1],
            ) => is_void && is(to, Class::Pointer) && is(len, Class::Int),
            // From LLVM 22, the alignment is an attribute and no argument.
            (Intrinsic::MaskedLoad, &[from, mask, other] | &[from, Type::I32, mask, other]) => {
                is(from, Class::Pointer) && is_mask_for(mask, result) && other == result
            }
            (Intrinsic::MaskedStore, &[value, to, mask] | &[value, to, Type::I32, mask]) => {
                is_void && is(to, Class::Pointer) && is_mask_for(mask, value)
            }
            (Intrinsic::Subvector, _) => subvector_types(signature).is_some_and(|types| {
                let [whole, part] = types.map(|ty| self.facts(ty));
                whole.is_vector() && part.is_vector() && whole.scalar == part.scalar
            }),
            _ => false,
        };
        ensure!(
            is_valid,
            "the intrinsic {} does not have this signature",
            self.show_symbol(callee)
        );
        Ok(())
    }

    /// Checks the index of a call whose signature is valid.
    pub(super) fn check_subvector_index(
        &self,
        signature: &FunctionType,
        args: &[Value],
    ) -> Checked {
        let Some(types) = subvector_types(signature) else {
            return Ok(());
        };
        let [whole, part] = types.map(|ty| self.facts(ty).lanes);
        let index = args
            .last()
            .and_then(|index| self.tables.const_as_u64(index.as_const()?));
        let index = index.filter(|index| index.is_multiple_of(part.count.into()));
        let index = index
            .ok_or_else(|| invalid!("the index must be a constant multiple of {}", part.count))?;
        ensure!(
            whole.scalable != part.scalable
                || index.saturating_add(part.count.into()) <= whole.count.into(),
            "the part does not lie within the vector"
        );
        Ok(())
    }
}

/// The whole vector and the part that is inserted or extracted.
fn subvector_types(signature: &FunctionType) -> Option<[Type; 2]> {
    match signature.params[..] {
        [whole, Type::I64] => Some([whole, signature.result]),
        [whole, part, Type::I64] if whole == signature.result => Some([whole, part]),
        _ => None,
    }
}
