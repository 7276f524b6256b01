//! Making types, constants, instructions, blocks and symbols.

use abi_stable::StableAbi;

use crate::{
    AssemblyFlags, Bytes, ConstantKind, Context, Flags, Handle, HandleList, Kind, NumberList,
    Opcode, Place, Predicate, TypeFlags, TypeKind,
};

/// `passmill.build/1`. Whatever a description does not need is left zero.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct BuildTable {
    /// The type described. Equal descriptions give the same type.
    pub make_type:
        unsafe extern "C" fn(cx: *mut Context, description: *const TypeDescription) -> Handle,
    /// The constant described. Equal descriptions give the same constant.
    pub constant:
        unsafe extern "C" fn(cx: *mut Context, description: *const ConstantDescription) -> Handle,
    /// The constant expression described, or null if the module's LLVM has no such expression.
    pub expression: unsafe extern "C" fn(cx: *mut Context, operation: *const Operation) -> Handle,
    /// Adds an instruction.
    ///
    /// It takes the debug location of the anchor, or of the nearest instruction in the block; a
    /// call that would have none gets line 0 of its function's subprogram. A memory access gets
    /// its type's alignment if the module states a data layout. An instruction that is always
    /// atomic starts as `seq_cst`, an `atomicrmw` as `xchg`, a debug record as `dbg_value`, and a
    /// direct call has its callee's calling convention.
    pub instruction: unsafe extern "C" fn(
        cx: *mut Context,
        operation: *const Operation,
        name: Bytes,
        place: Place,
    ) -> Handle,
    /// Adds an empty block. A declaration that gets one is a definition.
    pub block: unsafe extern "C" fn(cx: *mut Context, name: Bytes, place: Place) -> Handle,
    /// Adds an external symbol after those of its kind. A name that is taken gets a suffix.
    pub symbol: unsafe extern "C" fn(
        cx: *mut Context,
        kind: Kind,
        name: Bytes,
        stored_type: Handle,
        address_space: u32,
    ) -> Handle,
    /// The comdat or named metadata of this name, added if there is none. Not for function passes.
    pub named: unsafe extern "C" fn(cx: *mut Context, kind: Kind, name: Bytes) -> Handle,
    /// The name that the module's LLVM gives an intrinsic such as `llvm.memcpy` when it is
    /// overloaded on `types`.
    pub intrinsic_name:
        unsafe extern "C" fn(cx: *mut Context, base: Bytes, types: HandleList) -> Bytes,
}

/// A type to make.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct TypeDescription {
    /// Its form.
    pub kind: TypeKind,
    /// Its variations. With `NAMED` the result is the struct called `name`, which is added if
    /// there is none; one that exists is returned as it is.
    pub flags: TypeFlags,
    /// An integer's width, an array's or vector's length, or a pointer's address space.
    pub number: u64,
    /// Its `ELEMENT_TYPE`. A pointer ignores it where pointers are opaque, and otherwise points
    /// to `i8` if it is null.
    pub element: Handle,
    /// Its `MEMBERS`.
    pub members: HandleList,
    /// The name of a named struct or a target type.
    pub name: Bytes,
    /// Its `TARGET_PARAMETERS`.
    pub parameters: NumberList,
}

/// A constant to make, other than an expression.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct ConstantDescription {
    /// Its form.
    pub kind: ConstantKind,
    /// The keywords of inline assembly.
    pub assembly_flags: AssemblyFlags,
    /// Its type; for inline assembly, the function type. It may be null where the rest tells it.
    pub value_type: Handle,
    /// Its `WORDS`. Missing words are zero, and bits beyond the type's width are ignored.
    pub words: NumberList,
    /// Its `OPERANDS`.
    pub operands: HandleList,
    /// Its `BYTES`, or the code of inline assembly.
    pub bytes: Bytes,
    /// The constraints of inline assembly.
    pub constraints: Bytes,
}

/// An instruction or constant expression to make.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Operation {
    /// What it does.
    pub opcode: Opcode,
    /// A comparison's condition.
    pub predicate: Predicate,
    /// Its flags.
    pub flags: Flags,
    /// The result's type where the rest does not tell it: for a cast, `load`, `phi`, `va_arg` and
    /// `landingpad`, and for an `alloca` outside the stack's address space. Else it is ignored.
    pub result_type: Handle,
    /// The `STORED_TYPE` of a GEP, an alloca or a call. A direct call may leave it null.
    pub stored_type: Handle,
    /// Its operands. A call has no bundles yet.
    pub operands: HandleList,
    /// Its `INDICES`, or for a GEP expression its `IN_RANGE`.
    pub numbers: NumberList,
}
