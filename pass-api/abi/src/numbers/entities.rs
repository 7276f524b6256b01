//! Numbers that tell the things in a module apart.

use abi_stable::StableAbi;

/// What a handle names.
///
/// Functions, variables, aliases and ifuncs are *symbols*. Symbols, constants, instructions,
/// arguments, blocks and metadata values are *values*: they can be operands.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Kind(pub u32);
super::choices!(Kind {
    /// The module.
    MODULE = 1,
    /// A type.
    TYPE = 2,
    /// An instruction or a debug record.
    INSTRUCTION = 3,
    /// A function's parameter.
    ARGUMENT = 4,
    /// A basic block.
    BLOCK = 5,
    /// A function, declared or defined.
    FUNCTION = 6,
    /// A global variable.
    VARIABLE = 7,
    /// An alias.
    ALIAS = 8,
    /// An ifunc.
    IFUNC = 9,
    /// A constant that is no symbol, or inline assembly.
    CONSTANT = 10,
    /// Metadata as an operand, such as `metadata i32 %x` or `metadata !7`.
    METADATA_VALUE = 11,
    /// A metadata node.
    NODE = 12,
    /// A named list of nodes, such as `!llvm.ident`.
    NAMED_METADATA = 13,
    /// An attribute.
    ATTRIBUTE = 14,
    /// A comdat.
    COMDAT = 15,
});

/// Where something goes, seen from an anchor.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Side(pub u32);
super::choices!(Side {
    /// Right before the anchor, which is of the same kind.
    BEFORE = 1,
    /// Right after the anchor, which is of the same kind.
    AFTER = 2,
    /// First inside the anchor: a block, a function or the module.
    START = 3,
    /// Last inside the anchor.
    END = 4,
});

/// A question about two things, `a` and `b`.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Relation(pub u32);
super::choices!(Relation {
    /// Every path to `b` passes `a`. Of two blocks: a block dominates itself, and every block
    /// dominates an unreachable one. Of a value and an instruction or block: `a` may be used
    /// right before `b`, or at its start.
    DOMINATES = 1,
    /// Every path from the block `b` out of the function passes the block `a`.
    POST_DOMINATES = 2,
    /// The instruction `a` is earlier than `b` in their common block.
    PRECEDES = 3,
    /// The block or instruction `b` is in the loop whose header is `a`.
    LOOP_CONTAINS = 4,
    /// Two instructions differ at most in their operands' values, their names and metadata.
    SAME_OPERATION = 5,
});

/// The form of a type.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct TypeKind(pub u32);
super::choices!(TypeKind {
    /// `void`
    VOID = 1,
    /// `iN`
    INTEGER = 2,
    /// `ptr` or `T*`
    POINTER = 3,
    /// `[N x T]`
    ARRAY = 4,
    /// `<N x T>` or `<vscale x N x T>`
    VECTOR = 5,
    /// A literal or named struct.
    STRUCT = 6,
    /// `R (P, ...)`
    FUNCTION = 7,
    /// `target("name", T, N)`
    TARGET = 8,
    /// `label`
    LABEL = 9,
    /// `metadata`
    METADATA = 10,
    /// `token`
    TOKEN = 11,
    /// `half`
    HALF = 12,
    /// `bfloat`
    BFLOAT = 13,
    /// `float`
    FLOAT = 14,
    /// `double`
    DOUBLE = 15,
    /// `x86_fp80`
    X86_FP80 = 16,
    /// `fp128`
    FP128 = 17,
    /// `ppc_fp128`
    PPC_FP128 = 18,
    /// `x86_mmx`
    X86_MMX = 19,
    /// `x86_amx`
    X86_AMX = 20,
    /// `bN`: bits of memory, which are no number. It has `SIZE_IN_BITS`, and no `BIT_WIDTH`.
    BYTE = 21,
});

/// Variations on a [`TypeKind`].
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct TypeFlags(pub u32);
super::bits!(TypeFlags {
    /// A struct without padding.
    PACKED = 1 << 0,
    /// A function that takes further arguments.
    VARIADIC = 1 << 1,
    /// A vector whose length is a multiple of `vscale`.
    SCALABLE = 1 << 2,
    /// A struct that is known by its identity, not by its fields.
    NAMED = 1 << 3,
    /// A named struct with no body.
    OPAQUE = 1 << 4,
});

/// How an attribute is written.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AttributeForm(pub u32);
super::choices!(AttributeForm {
    /// A keyword with optional arguments: `nounwind`, `align 8`, `byval(i32)`, `memory(read)`.
    KEYWORD = 1,
    /// A quoted key with an optional value: `"target-cpu"="znver3"`.
    STRING = 2,
});

/// The part of a function or call that has an attribute. A small number is that parameter.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Slot(pub u32);
super::choices!(Slot {
    /// The result.
    RESULT = 0xFFFF_FFFE,
    /// The function, call or variable itself.
    WHOLE = 0xFFFF_FFFF,
});

/// What a field of a metadata node holds.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct FieldKind(pub u32);
super::choices!(FieldKind {
    /// `null`
    NULL = 0,
    /// The node in `handle`.
    NODE = 1,
    /// The value in `handle`.
    VALUE = 2,
    /// The string in `text`, without quotes or escapes.
    STRING = 3,
    /// A number or keywords in `text`, as LLVM writes them: `42`, `DIFlagA | DIFlagB`.
    LITERAL = 4,
    /// The distinct node that is being made. It reads back as `NODE`.
    ITSELF = 5,
    /// The operands of the tuple in `handle`, written in braces as `GenericDINode` has them.
    BRACED = 6,
});

/// How libraries are linked.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct LinkFlags(pub u32);
super::bits!(LinkFlags {
    /// Only what the module declares and what that needs, from the libraries in any order. One of
    /// which nothing is needed is left out with its constructors.
    ONLY_NEEDED = 1 << 0,
});
