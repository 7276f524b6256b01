//! Kinds of type.

use super::Versions;
use super::versions::shorthand::*;

rows! {
    /// A floating-point format.
    FloatKind(
        /// Its record in the type block of bitcode.
        bitcode: u8,
        /// The LLVMs that have it.
        versions: Versions,
        /// The width in bits.
        bits: u32,
    ) {
        Half = "half", 10, ALL, 16;
        BFloat = "bfloat", 23, since(11), 16;
        Float = "float", 3, ALL, 32;
        Double = "double", 4, ALL, 64;
        X86Fp80 = "x86_fp80", 13, ALL, 80;
        Fp128 = "fp128", 14, ALL, 128;
        PpcFp128 = "ppc_fp128", 15, ALL, 128;
    }
}

rows! {
    /// A kind of type that is no float. The keyword of one that has parts only describes it.
    TypeForm(
        /// Its record in the type block of bitcode.
        bitcode: u8,
        /// The LLVMs that have it.
        versions: Versions,
    ) {
        Void = "void", 2, ALL;
        Label = "label", 5, ALL;
        Metadata = "metadata", 16, ALL;
        Token = "token", 22, ALL;
        X86Mmx = "x86_mmx", 17, until(19);
        X86Amx = "x86_amx", 24, since(12);
        Int = "iN", 7, ALL;
        Byte = "bN", 27, since(23);
        /// is read as `ptr` from LLVM 17 on.
        TypedPointer = "T*", 8, ALL;
        /// was an experiment before LLVM 15.
        Pointer = "ptr", 25, since(15);
        Array = "[N x T]", 11, ALL;
        Vector = "<N x T>", 12, ALL;
        Struct = "{ T }", 18, ALL;
        Named = "%name", 20, ALL;
        Function = "T (T)", 21, ALL;
        Target = "target(...)", 26, since(16);
    }
}

from_bitcode!(FloatKind, TypeForm);

/// The LLVMs in which a target extension type has a size and can be in a stack slot.
pub fn storable_target_type(name: &[u8]) -> Versions {
    match name {
        // These only describe other types.
        b"spirv.Literal" | b"spirv.IntegralConstant" | b"spirv.Padding" | b"dx.Padding" => NONE,
        b"aarch64.svcount" => since(17),
        b"riscv.vector.tuple" => since(20),
        _ if name.starts_with(b"dx.") => since(20),
        _ if name.starts_with(b"spirv.") => ALL,
        _ => NONE,
    }
}
