//! Operands, and the ids of what a function owns.

use super::{Const, Md, MdNode, Str};

id! {
    /// An instruction of one body.
    Inst
}
id! {
    /// A basic block of one body.
    Block
}
id! {
    /// A parameter of one body. Its index is its position.
    Arg
}

/// An operand: a [`ValueKind`] packed into 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(u32);

/// What a [`Value`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    /// An instruction's result, or a wrapper of function-local metadata.
    Inst(Inst),
    /// A parameter.
    Arg(Arg),
    /// A label.
    Block(Block),
    /// A constant, which includes symbols and inline assembly.
    Const(Const),
    /// A node, string or constant passed as `metadata`.
    Metadata(Md),
}

const TAG_BITS: u32 = 3;
const INST: u32 = 0;
const ARG: u32 = 1;
const BLOCK: u32 = 2;
const CONST: u32 = 3;
const MD_NODE: u32 = 4;
const MD_STRING: u32 = 5;
const MD_CONST: u32 = 6;
const PLACEHOLDER: u32 = 7;

impl Value {
    /// Fills a slot of an operand pool that no instruction owns.
    pub(crate) const VACANT: Self = Self(u32::MAX);

    #[inline]
    const fn pack(tag: u32, index: usize) -> Self {
        Self((index as u32) << TAG_BITS | tag)
    }

    #[inline]
    const fn tag(self) -> u32 {
        self.0 & ((1 << TAG_BITS) - 1)
    }

    /// The mask lets the compiler drop the range check of the ids' constructors.
    #[inline]
    const fn payload(self) -> usize {
        (self.0 >> TAG_BITS) as usize & ((1 << 28) - 1)
    }

    /// Stands for a value that the reader has not seen defined yet.
    pub(crate) const fn placeholder(index: usize) -> Self {
        Self::pack(PLACEHOLDER, index)
    }

    #[inline]
    pub(crate) fn as_placeholder(self) -> Option<usize> {
        (self.tag() == PLACEHOLDER).then(|| self.payload())
    }

    /// Metadata as an operand. `null` and scalars cannot be operands.
    pub fn metadata(metadata: Md) -> Option<Self> {
        match metadata {
            Md::Node(node) => Some(node.into()),
            Md::String(string) => Some(Self::pack(MD_STRING, string.index())),
            Md::Const(constant) => Some(Self::pack(MD_CONST, constant.index())),
            Md::Null
            | Md::Int(_)
            | Md::Wide(_)
            | Md::Bool(_)
            | Md::Named(_)
            | Md::Flags(_)
            | Md::Verbatim(_) => None,
        }
    }

    /// Unpacks the value.
    #[inline]
    pub fn kind(self) -> ValueKind {
        let index = self.payload();
        match self.tag() {
            INST => ValueKind::Inst(Inst::new(index)),
            ARG => ValueKind::Arg(Arg::new(index)),
            BLOCK => ValueKind::Block(Block::new(index)),
            CONST => ValueKind::Const(Const::new(index)),
            MD_NODE => ValueKind::Metadata(Md::Node(MdNode::new(index))),
            MD_STRING => ValueKind::Metadata(Md::String(Str::new(index))),
            MD_CONST => ValueKind::Metadata(Md::Const(Const::new(index))),
            _ => unreachable!("placeholders do not outlive the reader"),
        }
    }

    /// A kind and an index, to look it up with no branch on its kind. The kinds of instructions,
    /// parameters, blocks and constants are 0 to 3 in that order, and metadata has higher ones.
    #[inline]
    pub fn slot(self) -> (usize, usize) {
        (self.tag() as usize, self.payload())
    }

    /// Whether it belongs to one body: an instruction, a parameter or a block.
    #[inline]
    pub fn is_local(self) -> bool {
        self.tag() <= BLOCK
    }
}

macro_rules! conversions {
    ($($id:ident, $tag:ident, $method:ident;)*) => {$(
        impl From<$id> for Value {
            #[inline]
            fn from(id: $id) -> Self {
                Self::pack($tag, id.index())
            }
        }

        impl Value {
            #[doc = concat!("The [`", stringify!($id), "`] that it is, if it is one.")]
            #[inline]
            pub fn $method(self) -> Option<$id> {
                (self.tag() == $tag).then(|| $id::new(self.payload()))
            }
        }
    )*};
}

conversions! {
    Inst, INST, as_inst;
    Arg, ARG, as_arg;
    Block, BLOCK, as_block;
    Const, CONST, as_const;
    MdNode, MD_NODE, as_md_node;
}

impl std::fmt::Debug for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.as_placeholder() {
            Some(index) => write!(formatter, "Placeholder({index})"),
            None => self.kind().fmt(formatter),
        }
    }
}
