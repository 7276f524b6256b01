//! Handles, and the things that they name.
//!
//! A handle is a tag, an owning function and an index, XORed with a number that is different for
//! each pass on each module. One that is made up, or kept from another, decodes to nothing.

use std::sync::atomic::{AtomicU64, Ordering};

use passmill_abi::Handle;
use passmill_ir::{Attr, Block, Comdat, Const, Inst, Md, MdNode, Symbol, Type, Value, ValueKind};

use crate::base::misuse::{Misuse, Result};

/// What a handle names. Each thing has exactly one form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entity {
    Module,
    Type(Type),
    Inst(Symbol, Inst),
    /// By position, because a declaration has parameters but no body.
    Arg(Symbol, u32),
    Block(Symbol, Block),
    Symbol(Symbol),
    /// Never the address of a symbol.
    Const(Const),
    /// A node, string or constant as an operand.
    Metadata(Md),
    /// `metadata T %local`. Each use has a wrapper of its own in the body, which stays hidden.
    Wrapped(Symbol, Value),
    /// A `DIArgList`, by its position in the run's table of them.
    ArgList(u32),
    Node(MdNode),
    /// Named metadata, by position. An erased one keeps its place until the pass ends.
    Named(u32),
    Attr(Attr),
    Comdat(Comdat),
}

const FIELD_BITS: u32 = 28;
const FIELD_MASK: u64 = (1 << FIELD_BITS) - 1;

/// What kind of thing a handle names.
pub(crate) mod tag {
    pub(crate) const MODULE: u64 = 0;
    pub(crate) const TYPE: u64 = 1;
    pub(crate) const SYMBOL: u64 = 2;
    pub(crate) const CONST: u64 = 3;
    pub(crate) const NODE: u64 = 4;
    pub(crate) const NAMED: u64 = 5;
    pub(crate) const ATTR: u64 = 6;
    pub(crate) const COMDAT: u64 = 7;
    pub(crate) const NODE_VALUE: u64 = 8;
    pub(crate) const STRING_VALUE: u64 = 9;
    pub(crate) const CONST_VALUE: u64 = 10;
    pub(crate) const ARG_LIST: u64 = 11;
    // From here on there is an owner.
    pub(crate) const INST: u64 = 12;
    pub(crate) const ARG: u64 = 13;
    pub(crate) const BLOCK: u64 = 14;
    pub(crate) const WRAPPED_INST: u64 = 15;
    pub(crate) const WRAPPED_ARG: u64 = 16;
    pub(crate) const WRAPPED_BLOCK: u64 = 17;
}

/// What the handles of one pass are XORed with. Its top bit keeps them from being null.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Salt(u64);

impl Salt {
    pub(crate) fn fresh() -> Self {
        static PASSES: AtomicU64 = AtomicU64::new(1);
        let number = PASSES.fetch_add(1, Ordering::Relaxed);
        Self(number.wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1 << 63)
    }

    #[inline(always)]
    pub(crate) fn encode(self, entity: Entity) -> Handle {
        let (tag, owner, index) = match entity {
            Entity::Module => (tag::MODULE, 0, 0),
            Entity::Type(ty) => (tag::TYPE, 0, ty.index()),
            Entity::Inst(function, inst) => (tag::INST, function.index(), inst.index()),
            Entity::Arg(function, position) => (tag::ARG, function.index(), position as usize),
            Entity::Block(function, block) => (tag::BLOCK, function.index(), block.index()),
            Entity::Symbol(symbol) => (tag::SYMBOL, 0, symbol.index()),
            Entity::Const(constant) => (tag::CONST, 0, constant.index()),
            Entity::Metadata(Md::Node(node)) => (tag::NODE_VALUE, 0, node.index()),
            Entity::Metadata(Md::String(string)) => (tag::STRING_VALUE, 0, string.index()),
            Entity::Metadata(Md::Const(constant)) => (tag::CONST_VALUE, 0, constant.index()),
            Entity::Metadata(_) => return Handle::NULL,
            Entity::Wrapped(function, value) => match value.kind() {
                ValueKind::Inst(inst) => (tag::WRAPPED_INST, function.index(), inst.index()),
                ValueKind::Arg(arg) => (tag::WRAPPED_ARG, function.index(), arg.index()),
                ValueKind::Block(block) => (tag::WRAPPED_BLOCK, function.index(), block.index()),
                ValueKind::Const(_) | ValueKind::Metadata(_) => return Handle::NULL,
            },
            Entity::ArgList(position) => (tag::ARG_LIST, 0, position as usize),
            Entity::Node(node) => (tag::NODE, 0, node.index()),
            Entity::Named(position) => (tag::NAMED, 0, position as usize),
            Entity::Attr(attr) => (tag::ATTR, 0, attr.index()),
            Entity::Comdat(comdat) => (tag::COMDAT, 0, comdat.index()),
        };
        Handle(((tag << FIELD_BITS | owner as u64) << FIELD_BITS | index as u64) ^ self.0)
    }

    #[inline]
    pub(crate) fn unpack(self, handle: Handle) -> (u64, usize, usize) {
        let bits = handle.0 ^ self.0;
        let (owner, index) = (bits >> FIELD_BITS & FIELD_MASK, bits & FIELD_MASK);
        (bits >> (2 * FIELD_BITS), owner as usize, index as usize)
    }
}

/// Why a handle cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadHandle {
    #[error("the handle is null")]
    Null,
    #[error("the handle names nothing in this module, or is left from an earlier pass")]
    Foreign,
    #[error("the handle is stale: what it named has been erased")]
    Erased,
    #[error("the handle belongs to another function, which a function pass cannot see")]
    OtherFunction,
}

impl From<BadHandle> for Misuse {
    #[cold]
    fn from(cause: BadHandle) -> Self {
        Self::new(cause)
    }
}

impl Entity {
    /// The function that an instruction, block or argument is in.
    #[inline]
    pub(crate) fn owner(self) -> Option<Symbol> {
        match self {
            Self::Inst(function, _) | Self::Arg(function, _) | Self::Block(function, _) => {
                Some(function)
            }
            _ => None,
        }
    }

    /// Whether it can be an operand.
    #[inline]
    pub(crate) fn is_value(self) -> bool {
        !matches!(
            self,
            Self::Module
                | Self::Type(_)
                | Self::Node(_)
                | Self::Named(_)
                | Self::Attr(_)
                | Self::Comdat(_)
        )
    }

    /// A constant that is not the address of a symbol.
    pub(crate) fn as_const(self) -> Option<Const> {
        match self {
            Self::Const(constant) => Some(constant),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn to_value(self) -> Result<Self> {
        match self.is_value() {
            true => Ok(self),
            false => Err(self.unexpected("a value")),
        }
    }

    /// What it is, with an article.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Module => "the module",
            Self::Type(_) => "a type",
            Self::Inst(..) => "an instruction",
            Self::Arg(..) => "an argument",
            Self::Block(..) => "a block",
            Self::Symbol(_) => "a symbol",
            Self::Const(_) => "a constant",
            Self::Metadata(_) | Self::Wrapped(..) | Self::ArgList(_) => "a metadata value",
            Self::Node(_) => "a metadata node",
            Self::Named(_) => "named metadata",
            Self::Attr(_) => "an attribute",
            Self::Comdat(_) => "a comdat",
        }
    }

    /// The error for getting this where `expected` is needed.
    pub(crate) fn unexpected(self, expected: &str) -> Misuse {
        Misuse::new(format_args!("expected {expected}, found {}", self.noun()))
    }
}

/// Defines `as_x`, which gives an option, and `to_x`, which gives a result.
macro_rules! downcasts {
    ($($as:ident, $to:ident, $noun:literal: $variant:ident($($part:ident),+) -> $ty:ty;)+) => {
        #[allow(unused_parens, reason = "one part makes no tuple")]
        impl Entity {$(
            #[inline]
            pub(crate) fn $as(self) -> Option<$ty> {
                match self {
                    Self::$variant($($part),+) => Some(($($part),+)),
                    _ => None,
                }
            }

            #[inline]
            pub(crate) fn $to(self) -> Result<$ty> {
                self.$as().ok_or_else(|| self.unexpected($noun))
            }
        )+}
    };
}

downcasts! {
    as_type, to_type, "a type": Type(ty) -> Type;
    as_inst, to_inst, "an instruction": Inst(function, inst) -> (Symbol, Inst);
    as_block, to_block, "a block": Block(function, block) -> (Symbol, Block);
    as_symbol, to_symbol, "a symbol": Symbol(symbol) -> Symbol;
    as_node, to_node, "a metadata node": Node(node) -> MdNode;
    as_attr, to_attr, "an attribute": Attr(attr) -> Attr;
    as_comdat, to_comdat, "a comdat": Comdat(comdat) -> Comdat;
}
