//! The operands and fields of nodes.

use super::MdNode;
use crate::schema::debug::{DiConstant, DiField, DiFlags};
use crate::{Const, Str, Tables};

/// An operand of a tuple, or the value of a specialised node's field. Only such a field can be
/// one of the scalars, which are `Int` and those after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Md {
    /// `null`
    Null,
    /// `!7`
    Node(MdNode),
    /// `!"text"`, or `"text"` in a field.
    String(Str),
    /// `i32 7`
    Const(Const),
    /// A bare number that fits.
    Int(u32),
    /// Any other bare number, as its bytes in two's complement, lowest first. See
    /// [`Tables::md_integer`].
    Wide(Str),
    /// `true`
    Bool(bool),
    /// `DW_TAG_member`, `FullDebug`
    Named(DiConstant),
    /// `DIFlagPublic | DIFlagVirtual`
    Flags(DiFlags),
    /// A scalar that the schema does not know, or that LLVM would print in another way.
    Verbatim(Str),
}

impl Md {
    /// The node that it is, if it is one.
    #[inline]
    pub fn as_node(self) -> Option<MdNode> {
        match self {
            Self::Node(node) => Some(node),
            _ => None,
        }
    }
}

/// The name of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MdName {
    /// An operand of a tuple or of a `DIExpression` has none.
    None,
    /// One that the schema knows.
    Known(DiField),
    /// Any other.
    Unknown(Str),
}

impl From<DiField> for MdName {
    #[inline]
    fn from(name: DiField) -> Self {
        Self::Known(name)
    }
}

impl MdName {
    /// The name that is spelled `bytes`.
    pub fn from_bytes(tables: &Tables, bytes: &[u8]) -> Self {
        match DiField::from_name(bytes) {
            Some(name) => Self::Known(name),
            None if bytes.is_empty() => Self::None,
            None => Self::Unknown(tables.intern(bytes)),
        }
    }

    /// The spelling, which is empty for `None`.
    #[inline]
    pub fn bytes(self, tables: &Tables) -> &[u8] {
        match self {
            Self::None => &[],
            Self::Known(name) => name.name().as_bytes(),
            Self::Unknown(name) => tables.bytes(name),
        }
    }

    #[inline]
    fn pack(self) -> u32 {
        match self {
            Self::Known(name) => name as u32,
            Self::None => NO_NAME,
            Self::Unknown(name) => NO_NAME + 1 + name.index() as u32,
        }
    }
}

const NO_NAME: u32 = DiField::ALL.len() as u32;

const TAG_BITS: u32 = 4;
const NULL: u32 = 0;
const NODE: u32 = 1;
const STRING: u32 = 2;
const MARKED_STRING: u32 = 3;
const CONST: u32 = 4;
const INT: u32 = 5;
const WIDE: u32 = 6;
const BOOL: u32 = 7;
const NAMED: u32 = 8;
const VERBATIM: u32 = 9;
/// The first of one for each naming of flags.
const FLAGS: u32 = 10;
const _: () = assert!(FLAGS + DiFlags::NAMINGS as u32 <= 1 << TAG_BITS);

/// An [`MdName`] and an [`Md`], packed into 8 bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct MdField {
    name_and_tag: u32,
    payload: u32,
}

impl MdField {
    /// `name: value`
    #[inline(always)]
    pub fn new(name: impl Into<MdName>, value: Md) -> Self {
        let (tag, payload) = match value {
            Md::Null => (NULL, 0),
            Md::Node(node) => (NODE, node.index() as u32),
            Md::String(string) => (STRING, string.index() as u32),
            Md::Const(constant) => (CONST, constant.index() as u32),
            Md::Int(value) => (INT, value),
            Md::Wide(bytes) => (WIDE, bytes.index() as u32),
            Md::Bool(value) => (BOOL, value.into()),
            Md::Named(constant) => (NAMED, constant.0.into()),
            Md::Flags(flags) => (FLAGS + u32::from(flags.naming), flags.bits),
            Md::Verbatim(text) => (VERBATIM, text.index() as u32),
        };
        Self {
            name_and_tag: name.into().pack() << TAG_BITS | tag,
            payload,
        }
    }

    /// An operand of a tuple or of a `DIExpression`.
    #[inline]
    pub fn unnamed(value: Md) -> Self {
        Self::new(MdName::None, value)
    }

    /// `name: !"text"`, for a field that has no row to tell that it needs the `!`.
    pub(crate) fn marked_string(name: MdName, string: Str) -> Self {
        Self {
            name_and_tag: name.pack() << TAG_BITS | MARKED_STRING,
            payload: string.index() as u32,
        }
    }

    pub(crate) fn is_marked_string(self) -> bool {
        self.tag() == MARKED_STRING
    }

    #[inline]
    fn tag(self) -> u32 {
        self.name_and_tag & ((1 << TAG_BITS) - 1)
    }

    /// The number or the index that the value holds.
    #[inline]
    pub(super) fn payload(self) -> u32 {
        self.payload
    }

    /// The name.
    #[inline]
    pub fn name(self) -> MdName {
        match self.name_and_tag >> TAG_BITS {
            known @ ..NO_NAME => MdName::Known(DiField::ALL[known as usize]),
            NO_NAME => MdName::None,
            unknown => MdName::Unknown(Str::new((unknown - NO_NAME - 1) as usize)),
        }
    }

    /// Whether it is called `name`.
    #[inline]
    pub fn is(self, name: DiField) -> bool {
        self.name_and_tag >> TAG_BITS == name as u32
    }

    /// The value.
    #[inline(always)]
    pub fn value(self) -> Md {
        // The mask lets the compiler drop the range check of the ids' constructors.
        let index = self.payload as usize & ((1 << 28) - 1);
        match self.tag() {
            NULL => Md::Null,
            NODE => Md::Node(MdNode::new(index)),
            STRING | MARKED_STRING => Md::String(Str::new(index)),
            CONST => Md::Const(Const::new(index)),
            INT => Md::Int(self.payload),
            WIDE => Md::Wide(Str::new(index)),
            BOOL => Md::Bool(self.payload != 0),
            NAMED => Md::Named(DiConstant(self.payload as u16)),
            VERBATIM => Md::Verbatim(Str::new(index)),
            tag => Md::Flags(DiFlags {
                naming: (tag - FLAGS) as u8,
                bits: self.payload,
            }),
        }
    }
}

impl std::hash::Hash for MdField {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(u64::from(self.payload) << 32 | u64::from(self.name_and_tag));
    }
}

impl std::fmt::Debug for MdField {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?}: {:?}", self.name(), self.value())
    }
}
