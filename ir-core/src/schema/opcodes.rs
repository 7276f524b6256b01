//! Instructions and constant expressions.

use super::Versions;
use super::versions::shorthand::*;
use OpcodeClass::*;

/// Opcodes that are written alike. A number is that of the operation within its bitcode record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpcodeClass {
    /// It ends a block.
    Terminator,
    /// An operator on one float.
    FloatUnary(u8),
    /// An operator on two integers.
    IntBinary(u8),
    /// An operator on two floats.
    FloatBinary(u8),
    /// A conversion.
    Cast(u8),
    /// A debug record such as `#dbg_value`. Its `DILocation` is its debug location.
    DebugRecord,
    /// An unplaced stand-in for a function-local metadata operand.
    MetadataWrapper,
    /// An instruction with a shape of its own.
    Other,
}

rows! {
    /// What an instruction or a constant expression does.
    Opcode(
        /// Its class.
        class: OpcodeClass,
        /// Its record in a function block of the newest LLVM, or 0. An atomic `load` or `store`
        /// has another.
        record: u8,
        /// The LLVMs that have it as an instruction.
        versions: Versions,
        /// The LLVMs that have it as a constant expression.
        constant_versions: Versions,
    ) {
        /// has the operands `[value?]`.
        Ret = "ret", Terminator, 10, ALL, NONE;
        /// has the operands `[dest]` or `[cond, then, else]`.
        Br = "br", Terminator, 11, ALL, NONE;
        /// has the operands `[cond, default, case0, dest0, ...]`.
        Switch = "switch", Terminator, 12, ALL, NONE;
        /// has the operands `[address, dests...]`.
        IndirectBr = "indirectbr", Terminator, 31, ALL, NONE;
        /// has the operands `[args..., bundle operands..., normal, unwind, callee]`.
        Invoke = "invoke", Terminator, 13, ALL, NONE;
        /// has the operands `[args..., bundle operands..., default, indirect..., callee]`.
        CallBr = "callbr", Terminator, 57, since(9), NONE;
        Resume = "resume", Terminator, 39, ALL, NONE;
        /// has the operands `[parent, unwind dest if flagged, handlers...]`.
        CatchSwitch = "catchswitch", Terminator, 52, ALL, NONE;
        /// has the operands `[pad, dest]`.
        CatchRet = "catchret", Terminator, 49, ALL, NONE;
        /// has the operands `[pad, dest?]`.
        CleanupRet = "cleanupret", Terminator, 48, ALL, NONE;
        Unreachable = "unreachable", Terminator, 15, ALL, NONE;
        FNeg = "fneg", FloatUnary(0), 56, since(8), between(8, 15);
        Add = "add", IntBinary(0), 2, ALL, ALL;
        FAdd = "fadd", FloatBinary(0), 2, ALL, until(14);
        Sub = "sub", IntBinary(1), 2, ALL, ALL;
        FSub = "fsub", FloatBinary(1), 2, ALL, until(14);
        Mul = "mul", IntBinary(2), 2, ALL, until(20);
        FMul = "fmul", FloatBinary(2), 2, ALL, until(14);
        UDiv = "udiv", IntBinary(3), 2, ALL, until(14);
        SDiv = "sdiv", IntBinary(4), 2, ALL, until(14);
        FDiv = "fdiv", FloatBinary(4), 2, ALL, until(14);
        URem = "urem", IntBinary(5), 2, ALL, until(14);
        SRem = "srem", IntBinary(6), 2, ALL, until(14);
        FRem = "frem", FloatBinary(6), 2, ALL, until(14);
        Shl = "shl", IntBinary(7), 2, ALL, until(18);
        LShr = "lshr", IntBinary(8), 2, ALL, until(17);
        AShr = "ashr", IntBinary(9), 2, ALL, until(17);
        And = "and", IntBinary(10), 2, ALL, until(17);
        Or = "or", IntBinary(11), 2, ALL, until(17);
        Xor = "xor", IntBinary(12), 2, ALL, ALL;
        /// has the operands `[count]`.
        Alloca = "alloca", Other, 19, ALL, NONE;
        Load = "load", Other, 20, ALL, NONE;
        /// has the operands `[value, pointer]`.
        Store = "store", Other, 44, ALL, NONE;
        /// has the operands `[pointer, indices...]`.
        GetElementPtr = "getelementptr", Other, 43, ALL, ALL;
        Fence = "fence", Other, 36, ALL, NONE;
        /// has the operands `[pointer, expected, new]`.
        CmpXchg = "cmpxchg", Other, 46, ALL, NONE;
        /// has the operands `[pointer, value]`.
        AtomicRmw = "atomicrmw", Other, 59, ALL, NONE;
        Trunc = "trunc", Cast(0), 3, ALL, ALL;
        ZExt = "zext", Cast(1), 3, ALL, until(17);
        SExt = "sext", Cast(2), 3, ALL, until(17);
        FpToUi = "fptoui", Cast(3), 3, ALL, until(17);
        FpToSi = "fptosi", Cast(4), 3, ALL, until(17);
        UiToFp = "uitofp", Cast(5), 3, ALL, until(17);
        SiToFp = "sitofp", Cast(6), 3, ALL, until(17);
        FpTrunc = "fptrunc", Cast(7), 3, ALL, until(17);
        FpExt = "fpext", Cast(8), 3, ALL, until(17);
        PtrToInt = "ptrtoint", Cast(9), 3, ALL, ALL;
        PtrToAddr = "ptrtoaddr", Cast(13), 3, since(22), since(22);
        IntToPtr = "inttoptr", Cast(10), 3, ALL, ALL;
        BitCast = "bitcast", Cast(11), 3, ALL, ALL;
        AddrSpaceCast = "addrspacecast", Cast(12), 3, ALL, ALL;
        ICmp = "icmp", Other, 28, ALL, until(18);
        FCmp = "fcmp", Other, 28, ALL, until(18);
        /// has the operands `[value0, block0, value1, block1, ...]`.
        Phi = "phi", Other, 16, ALL, NONE;
        /// has the operands `[args..., bundle operands..., callee]`.
        Call = "call", Other, 34, ALL, NONE;
        Select = "select", Other, 29, ALL, until(16);
        VaArg = "va_arg", Other, 23, ALL, NONE;
        ExtractElement = "extractelement", Other, 6, ALL, ALL;
        InsertElement = "insertelement", Other, 7, ALL, ALL;
        /// has the operands `[a, b, mask]`.
        ShuffleVector = "shufflevector", Other, 8, ALL, ALL;
        ExtractValue = "extractvalue", Other, 26, ALL, until(14);
        InsertValue = "insertvalue", Other, 27, ALL, until(14);
        /// has the operands `[clauses...]`; a clause of array type is a filter.
        LandingPad = "landingpad", Other, 47, ALL, NONE;
        /// has the operands `[args..., parent]`.
        CatchPad = "catchpad", Other, 50, ALL, NONE;
        /// has the operands `[args..., parent]`.
        CleanupPad = "cleanuppad", Other, 51, ALL, NONE;
        Freeze = "freeze", Other, 58, since(10), NONE;
        /// has the operands `[location, variable, expression]`.
        DbgValue = "dbg_value", DebugRecord, 61, since(19), NONE;
        /// has the operands `[location, variable, expression]`.
        DbgDeclare = "dbg_declare", DebugRecord, 62, since(19), NONE;
        /// has the operands `[location, variable, expression]`.
        DbgDeclareValue = "dbg_declare_value", DebugRecord, 66, since(22), NONE;
        /// has the operands `[location, variable, expression, id, address, address expression]`.
        DbgAssign = "dbg_assign", DebugRecord, 63, since(19), NONE;
        /// has the operands `[label]`.
        DbgLabel = "dbg_label", DebugRecord, 65, since(19), NONE;
        /// has the operands `[value]`; never placed, it stands for the operand `metadata i32 %x`.
        LocalMetadata = "metadata", MetadataWrapper, 0, ALL, NONE;
        /// has the operands `[values...]`; never placed, it stands for the operand `!DIArgList(...)`.
        ArgList = "DIArgList", MetadataWrapper, 0, since(13), NONE;
    }
}

/// A pattern for each binary operator, so that a match on opcodes needs no wildcard.
#[macro_export]
macro_rules! any_binary {
    () => {
        $crate::Opcode::Add
            | $crate::Opcode::Sub
            | $crate::Opcode::Mul
            | $crate::Opcode::UDiv
            | $crate::Opcode::SDiv
            | $crate::Opcode::URem
            | $crate::Opcode::SRem
            | $crate::Opcode::Shl
            | $crate::Opcode::LShr
            | $crate::Opcode::AShr
            | $crate::Opcode::And
            | $crate::Opcode::Or
            | $crate::Opcode::Xor
            | $crate::Opcode::FAdd
            | $crate::Opcode::FSub
            | $crate::Opcode::FMul
            | $crate::Opcode::FDiv
            | $crate::Opcode::FRem
    };
}

/// A pattern for each conversion, so that a match on opcodes needs no wildcard.
#[macro_export]
macro_rules! any_cast {
    () => {
        $crate::Opcode::Trunc
            | $crate::Opcode::ZExt
            | $crate::Opcode::SExt
            | $crate::Opcode::FpToUi
            | $crate::Opcode::FpToSi
            | $crate::Opcode::UiToFp
            | $crate::Opcode::SiToFp
            | $crate::Opcode::FpTrunc
            | $crate::Opcode::FpExt
            | $crate::Opcode::PtrToInt
            | $crate::Opcode::PtrToAddr
            | $crate::Opcode::IntToPtr
            | $crate::Opcode::BitCast
            | $crate::Opcode::AddrSpaceCast
    };
}

impl Opcode {
    /// The opcode of a class that has a number, such as `Cast(3)`.
    #[inline]
    pub fn of_class(class: OpcodeClass) -> Option<Self> {
        const TABLE: [[Option<Opcode>; 16]; 4] = {
            let mut table = [[None; 16]; 4];
            let mut index = 0;
            while index < Opcode::ALL.len() {
                let opcode = Opcode::ALL[index];
                if let Some((row, column)) = opcode.class().numbered() {
                    table[row][column] = Some(opcode);
                }
                index += 1;
            }
            table
        };
        let (row, column) = class.numbered()?;
        *TABLE[row].get(column)?
    }

    /// Its number among those of its class, which share a record in bitcode.
    #[inline]
    pub const fn operation(self) -> u8 {
        match self.class().numbered() {
            Some((_, number)) => number as u8,
            None => 0,
        }
    }

    /// Whether it ends a block.
    #[inline]
    pub const fn is_terminator(self) -> bool {
        matches!(self.class(), Terminator)
    }

    /// Whether it is an operator on two integers.
    #[inline]
    pub const fn is_int_binary(self) -> bool {
        matches!(self.class(), IntBinary(_))
    }

    /// Whether it is an operator on two floats.
    #[inline]
    pub const fn is_float_binary(self) -> bool {
        matches!(self.class(), FloatBinary(_))
    }

    /// Whether it is a binary operator.
    #[inline]
    pub const fn is_binary(self) -> bool {
        self.is_int_binary() || self.is_float_binary()
    }

    /// Whether it is a conversion.
    #[inline]
    pub const fn is_cast(self) -> bool {
        matches!(self.class(), Cast(_))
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

    /// Whether it is a debug record such as `#dbg_value`.
    #[inline]
    pub const fn is_debug_record(self) -> bool {
        matches!(self.class(), DebugRecord)
    }

    /// Whether it is an unplaced stand-in for a function-local metadata operand.
    #[inline]
    pub const fn is_metadata_wrapper(self) -> bool {
        matches!(self.class(), MetadataWrapper)
    }
}

impl OpcodeClass {
    const fn numbered(self) -> Option<(usize, usize)> {
        match self {
            FloatUnary(number) => Some((0, number as usize)),
            IntBinary(number) => Some((1, number as usize)),
            FloatBinary(number) => Some((2, number as usize)),
            Cast(number) => Some((3, number as usize)),
            Terminator | DebugRecord | MetadataWrapper | Other => None,
        }
    }
}
