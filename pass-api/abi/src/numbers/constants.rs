//! Numbers for constants.

use abi_stable::StableAbi;

/// The form of a constant, with the properties that hold its contents. Zero is no constant.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ConstantKind(pub u32);
super::choices!(ConstantKind {
    /// An integer: `WORDS`.
    INTEGER = 1,
    /// A float: its bits in `WORDS`, as a `bitcast` to an integer gives them.
    FLOAT = 2,
    /// `null` or `zeroinitializer`. Made for an integer or float type, it gives that zero.
    ZERO = 3,
    /// `undef`
    UNDEF = 4,
    /// `poison`
    POISON = 5,
    /// The token `none`.
    NONE = 6,
    /// An array, struct or vector: `OPERANDS`.
    AGGREGATE = 7,
    /// An array written `c"..."`. One of `i8` has `BYTES`; one of `b8` has only its members.
    BYTES = 8,
    /// A vector with one operand in every lane. It is made in a form that the dialect has.
    SPLAT = 9,
    /// A constant expression, which has the properties of an instruction.
    EXPRESSION = 10,
    /// `blockaddress`, with a function and a block as operands.
    BLOCK_ADDRESS = 11,
    /// `dso_local_equivalent`, with one operand.
    DSO_LOCAL_EQUIVALENT = 12,
    /// `no_cfi`, with one operand.
    NO_CFI = 13,
    /// `ptrauth`, with its operands as written.
    POINTER_AUTHENTICATION = 14,
    /// Inline assembly: `ASSEMBLY`, `CONSTRAINTS`, `ASSEMBLY_FLAGS`.
    ASSEMBLY = 15,
    /// A symbol's address. It is not made as a constant.
    SYMBOL = 16,
    /// A constant of a byte type, whose one operand is the integer with the same bits.
    BYTE = 17,
});

/// The keywords of inline assembly.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AssemblyFlags(pub u32);
super::bits!(AssemblyFlags {
    /// `sideeffect`
    SIDE_EFFECT = 1 << 0,
    /// `alignstack`
    ALIGN_STACK = 1 << 1,
    /// `inteldialect`
    INTEL_DIALECT = 1 << 2,
    /// `unwind`
    UNWIND = 1 << 3,
});
