//! Opcodes and their classes.

use super::Flags;

keywords! {
    /// What an instruction or a constant expression does.
    Opcode {
        /// has the operands `[value?]`.
        Ret = "ret",
        /// has the operands `[dest]` or `[cond, then, else]`.
        Br = "br",
        /// has the operands `[cond, default, case0, dest0, ...]`.
        Switch = "switch",
        /// has the operands `[address, dests...]`.
        IndirectBr = "indirectbr",
        /// has the operands `[args..., bundle operands..., normal, unwind, callee]`.
        Invoke = "invoke",
        /// has the operands `[args..., bundle operands..., default, indirect..., callee]`.
        CallBr = "callbr",
        Resume = "resume",
        /// has the operands `[parent, unwind dest if flagged, handlers...]`.
        CatchSwitch = "catchswitch",
        /// has the operands `[pad, dest]`.
        CatchRet = "catchret",
        /// has the operands `[pad, dest?]`.
        CleanupRet = "cleanupret",
        Unreachable = "unreachable",
        FNeg = "fneg",
        Add = "add",
        FAdd = "fadd",
        Sub = "sub",
        FSub = "fsub",
        Mul = "mul",
        FMul = "fmul",
        UDiv = "udiv",
        SDiv = "sdiv",
        FDiv = "fdiv",
        URem = "urem",
        SRem = "srem",
        FRem = "frem",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        And = "and",
        Or = "or",
        Xor = "xor",
        /// has the operands `[count]`.
        Alloca = "alloca",
        Load = "load",
        /// has the operands `[value, pointer]`.
        Store = "store",
        /// has the operands `[pointer, indices...]`.
        GetElementPtr = "getelementptr",
        Fence = "fence",
        /// has the operands `[pointer, expected, new]`.
        CmpXchg = "cmpxchg",
        /// has the operands `[pointer, value]`.
        AtomicRmw = "atomicrmw",
        Trunc = "trunc",
        ZExt = "zext",
        SExt = "sext",
        FpToUi = "fptoui",
        FpToSi = "fptosi",
        UiToFp = "uitofp",
        SiToFp = "sitofp",
        FpTrunc = "fptrunc",
        FpExt = "fpext",
        PtrToInt = "ptrtoint",
        PtrToAddr = "ptrtoaddr",
        IntToPtr = "inttoptr",
        BitCast = "bitcast",
        AddrSpaceCast = "addrspacecast",
        ICmp = "icmp",
        FCmp = "fcmp",
        /// has the operands `[value0, block0, value1, block1, ...]`.
        Phi = "phi",
        /// has the operands `[args..., bundle operands..., callee]`.
        Call = "call",
        Select = "select",
        VaArg = "va_arg",
        ExtractElement = "extractelement",
        InsertElement = "insertelement",
        /// has the operands `[a, b, mask]`.
        ShuffleVector = "shufflevector",
        ExtractValue = "extractvalue",
        InsertValue = "insertvalue",
        /// has the operands `[clauses...]`; a clause of array type is a filter.
        LandingPad = "landingpad",
        /// has the operands `[args..., parent]`.
        CatchPad = "catchpad",
        /// has the operands `[args..., parent]`.
        CleanupPad = "cleanuppad",
        Freeze = "freeze",
        /// has the operands `[location, variable, expression]`.
        DbgValue = "dbg_value",
        /// has the operands `[location, variable, expression]`.
        DbgDeclare = "dbg_declare",
        /// has the operands `[location, variable, expression]`.
        DbgDeclareValue = "dbg_declare_value",
        /// has the operands `[location, variable, expression, id, address, address expression]`.
        DbgAssign = "dbg_assign",
        /// has the operands `[label]`.
        DbgLabel = "dbg_label",
        /// has the operands `[value]`; never placed, it stands for the operand `metadata i32 %x`.
        LocalMetadata = "metadata",
        /// has the operands `[values...]`; never placed, it stands for the operand `!DIArgList(...)`.
        ArgList = "DIArgList",
    }
}

impl Opcode {
    /// Whether it ends a block.
    #[inline]
    pub const fn is_terminator(self) -> bool {
        matches!(
            self,
            Self::Ret
                | Self::Br
                | Self::Switch
                | Self::IndirectBr
                | Self::Invoke
                | Self::CallBr
                | Self::Resume
                | Self::CatchSwitch
                | Self::CatchRet
                | Self::CleanupRet
                | Self::Unreachable
        )
    }

    /// Whether it is an operator on two integers.
    #[inline]
    pub(crate) const fn is_int_binary(self) -> bool {
        matches!(
            self,
            Self::Add
                | Self::Sub
                | Self::Mul
                | Self::UDiv
                | Self::SDiv
                | Self::URem
                | Self::SRem
                | Self::Shl
                | Self::LShr
                | Self::AShr
                | Self::And
                | Self::Or
                | Self::Xor
        )
    }

    /// Whether it is an operator on two floats.
    #[inline]
    pub(crate) const fn is_float_binary(self) -> bool {
        matches!(
            self,
            Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem
        )
    }

    /// Whether it is a binary operator.
    #[inline]
    pub const fn is_binary(self) -> bool {
        self.is_int_binary() || self.is_float_binary()
    }

    /// Whether it is a conversion.
    #[inline]
    pub const fn is_cast(self) -> bool {
        matches!(
            self,
            Self::Trunc
                | Self::ZExt
                | Self::SExt
                | Self::FpToUi
                | Self::FpToSi
                | Self::UiToFp
                | Self::SiToFp
                | Self::FpTrunc
                | Self::FpExt
                | Self::PtrToInt
                | Self::PtrToAddr
                | Self::IntToPtr
                | Self::BitCast
                | Self::AddrSpaceCast
        )
    }

    /// Whether it is `call`, `invoke` or `callbr`.
    #[inline]
    pub const fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Invoke | Self::CallBr)
    }

    /// Whether it starts a block that is entered by unwinding.
    #[inline]
    pub const fn is_exception_pad(self) -> bool {
        matches!(
            self,
            Self::LandingPad | Self::CatchSwitch | Self::CatchPad | Self::CleanupPad
        )
    }

    /// Whether it is a debug record such as `#dbg_value`. Its `DILocation` is its debug location.
    #[inline]
    pub const fn is_debug_record(self) -> bool {
        matches!(
            self,
            Self::DbgValue
                | Self::DbgDeclare
                | Self::DbgDeclareValue
                | Self::DbgAssign
                | Self::DbgLabel
        )
    }

    /// Whether it is an unplaced stand-in for a function-local metadata operand.
    #[inline]
    pub const fn is_metadata_wrapper(self) -> bool {
        matches!(self, Self::LocalMetadata | Self::ArgList)
    }

    /// The flags that some LLVM allows on this opcode.
    pub const fn allowed_flags(self) -> Flags {
        match self {
            Self::Add | Self::Sub | Self::Mul | Self::Shl | Self::Trunc => {
                Flags::NUW.union(Flags::NSW)
            }
            Self::UDiv | Self::SDiv | Self::LShr | Self::AShr => Flags::EXACT,
            Self::Or => Flags::DISJOINT,
            Self::ZExt | Self::UiToFp => Flags::NNEG,
            Self::ICmp => Flags::SAMESIGN,
            Self::GetElementPtr => Flags::INBOUNDS.union(Flags::NUSW).union(Flags::NUW),
            Self::FNeg
            | Self::FAdd
            | Self::FSub
            | Self::FMul
            | Self::FDiv
            | Self::FRem
            | Self::FCmp
            | Self::FpTrunc
            | Self::FpExt
            | Self::Phi
            | Self::Select => Flags::FAST,
            Self::Call => Flags::FAST
                .union(Flags::TAIL)
                .union(Flags::MUSTTAIL)
                .union(Flags::NOTAIL),
            Self::Load | Self::Store | Self::AtomicRmw => Flags::VOLATILE,
            Self::CmpXchg => Flags::VOLATILE.union(Flags::WEAK),
            Self::Alloca => Flags::INALLOCA.union(Flags::SWIFTERROR),
            Self::LandingPad => Flags::CLEANUP,
            Self::CatchSwitch => Flags::HAS_UNWIND_DEST,
            _ => Flags::empty(),
        }
    }
}
