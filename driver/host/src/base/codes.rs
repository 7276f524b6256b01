//! Between the ABI's frozen numbers and the IR's own, which may change.

use passmill_abi as abi;
use passmill_ir::{AsmFlags, Flags, FloatKind, Opcode, Predicate, Str, Tables, text};

use crate::base::checks::unreadable;
use crate::base::misuse::Result;

/// Defines a function each way for the pairs.
macro_rules! pairs {
    ($to_abi:ident, $from_abi:ident: $ours:ident <=> $theirs:ident { $($our:ident = $their:ident,)+ }) => {
        #[inline]
        fn $to_abi(ours: $ours) -> Option<abi::$theirs> {
            match ours {
                $($ours::$our => Some(abi::$theirs::$their),)+
                _ => None,
            }
        }

        fn $from_abi(theirs: abi::$theirs) -> Option<$ours> {
            match theirs {
                $(abi::$theirs::$their => Some($ours::$our),)+
                _ => None,
            }
        }
    };
}

pairs!(opcode_to_abi, opcode_from_abi: Opcode <=> Opcode {
    Ret = RET, Br = BR, Switch = SWITCH, IndirectBr = INDIRECT_BR, Invoke = INVOKE,
    Resume = RESUME, Unreachable = UNREACHABLE, CleanupRet = CLEANUP_RET, CatchRet = CATCH_RET,
    CatchSwitch = CATCH_SWITCH, CallBr = CALL_BR, FNeg = FNEG, Add = ADD, FAdd = FADD, Sub = SUB,
    FSub = FSUB, Mul = MUL, FMul = FMUL, UDiv = UDIV, SDiv = SDIV, FDiv = FDIV, URem = UREM,
    SRem = SREM, FRem = FREM, Shl = SHL, LShr = LSHR, AShr = ASHR, And = AND, Or = OR, Xor = XOR,
    Alloca = ALLOCA, Load = LOAD, Store = STORE, GetElementPtr = GEP, Fence = FENCE,
    CmpXchg = CMPXCHG, AtomicRmw = ATOMIC_RMW, Trunc = TRUNC, ZExt = ZEXT, SExt = SEXT,
    FpToUi = FP_TO_UI, FpToSi = FP_TO_SI, UiToFp = UI_TO_FP, SiToFp = SI_TO_FP,
    FpTrunc = FP_TRUNC, FpExt = FP_EXT, PtrToInt = PTR_TO_INT, PtrToAddr = PTR_TO_ADDR,
    IntToPtr = INT_TO_PTR, BitCast = BITCAST, AddrSpaceCast = ADDR_SPACE_CAST,
    CleanupPad = CLEANUP_PAD, CatchPad = CATCH_PAD, ICmp = ICMP, FCmp = FCMP, Phi = PHI,
    Call = CALL, Select = SELECT, VaArg = VA_ARG, ExtractElement = EXTRACT_ELEMENT,
    InsertElement = INSERT_ELEMENT, ShuffleVector = SHUFFLE_VECTOR, ExtractValue = EXTRACT_VALUE,
    InsertValue = INSERT_VALUE, LandingPad = LANDING_PAD, Freeze = FREEZE,
});

pairs!(int_predicate_to_abi, int_predicate_from_abi: Predicate <=> Predicate {
    Eq = EQ, Ne = NE, Ugt = UGT, Uge = UGE, Ult = ULT, Ule = ULE,
    Sgt = SGT, Sge = SGE, Slt = SLT, Sle = SLE,
});

pairs!(float_predicate_to_abi, float_predicate_from_abi: Predicate <=> Predicate {
    False = FLOAT_FALSE, Oeq = FLOAT_OEQ, Ogt = FLOAT_OGT, Oge = FLOAT_OGE, Olt = FLOAT_OLT,
    Ole = FLOAT_OLE, One = FLOAT_ONE, Ord = FLOAT_ORD, Uno = FLOAT_UNO, Ueq = FLOAT_UEQ,
    Ugt = FLOAT_UGT, Uge = FLOAT_UGE, Ult = FLOAT_ULT, Ule = FLOAT_ULE, Une = FLOAT_UNE,
    True = FLOAT_TRUE,
});

pairs!(float_kind_to_abi, float_kind_from_abi: FloatKind <=> TypeKind {
    Half = HALF, BFloat = BFLOAT, Float = FLOAT, Double = DOUBLE,
    X86Fp80 = X86_FP80, Fp128 = FP128, PpcFp128 = PPC_FP128,
});

const FLAGS: [(Flags, abi::Flags); 24] = [
    (Flags::NUW, abi::Flags::NUW),
    (Flags::NSW, abi::Flags::NSW),
    (Flags::EXACT, abi::Flags::EXACT),
    (Flags::DISJOINT, abi::Flags::DISJOINT),
    (Flags::NNEG, abi::Flags::NNEG),
    (Flags::SAMESIGN, abi::Flags::SAME_SIGN),
    (Flags::INBOUNDS, abi::Flags::INBOUNDS),
    (Flags::NUSW, abi::Flags::NUSW),
    (Flags::REASSOC, abi::Flags::REASSOC),
    (Flags::NNAN, abi::Flags::NNAN),
    (Flags::NINF, abi::Flags::NINF),
    (Flags::NSZ, abi::Flags::NSZ),
    (Flags::ARCP, abi::Flags::ARCP),
    (Flags::CONTRACT, abi::Flags::CONTRACT),
    (Flags::AFN, abi::Flags::AFN),
    (Flags::VOLATILE, abi::Flags::VOLATILE),
    (Flags::WEAK, abi::Flags::WEAK),
    (Flags::INALLOCA, abi::Flags::INALLOCA),
    (Flags::SWIFTERROR, abi::Flags::SWIFT_ERROR),
    (Flags::CLEANUP, abi::Flags::CLEANUP),
    (Flags::HAS_UNWIND_DEST, abi::Flags::UNWINDS_TO_BLOCK),
    (Flags::TAIL, abi::Flags::TAIL),
    (Flags::MUSTTAIL, abi::Flags::MUST_TAIL),
    (Flags::NOTAIL, abi::Flags::NO_TAIL),
];

const ASSEMBLY_FLAGS: [(AsmFlags, abi::AssemblyFlags); 4] = [
    (AsmFlags::SIDEEFFECT, abi::AssemblyFlags::SIDE_EFFECT),
    (AsmFlags::ALIGNSTACK, abi::AssemblyFlags::ALIGN_STACK),
    (AsmFlags::INTELDIALECT, abi::AssemblyFlags::INTEL_DIALECT),
    (AsmFlags::UNWIND, abi::AssemblyFlags::UNWIND),
];

#[inline]
pub(crate) fn opcode_number(opcode: Opcode) -> abi::Opcode {
    opcode_to_abi(opcode).unwrap_or(abi::Opcode::DEBUG_RECORD)
}

/// Which debug record it is follows from the number of operands.
pub(crate) fn opcode(number: abi::Opcode, operand_count: usize) -> Result<Opcode> {
    Ok(match (opcode_from_abi(number), number, operand_count) {
        (Some(opcode), ..) => opcode,
        (_, abi::Opcode::DEBUG_RECORD, 1) => Opcode::DbgLabel,
        (_, abi::Opcode::DEBUG_RECORD, 6) => Opcode::DbgAssign,
        (_, abi::Opcode::DEBUG_RECORD, _) => Opcode::DbgValue,
        _ => refuse!("{number:?} is unknown"),
    })
}

pub(crate) fn predicate_number(opcode: Opcode, predicate: Option<Predicate>) -> abi::Predicate {
    let convert = match opcode {
        Opcode::FCmp => float_predicate_to_abi,
        _ => int_predicate_to_abi,
    };
    predicate.and_then(convert).unwrap_or_default()
}

/// The predicate of an instruction, which only a comparison has.
pub(crate) fn predicate(opcode: Opcode, number: abi::Predicate) -> Result<Option<Predicate>> {
    let predicate = match opcode {
        Opcode::ICmp => int_predicate_from_abi(number),
        Opcode::FCmp => float_predicate_from_abi(number),
        _ if number.0 == 0 => return Ok(None),
        _ => None,
    };
    require!(
        predicate.is_some(),
        "`{}` cannot have the predicate {number:?}",
        opcode.keyword()
    );
    Ok(predicate)
}

pub(crate) fn float_type_kind(kind: FloatKind) -> abi::TypeKind {
    float_kind_to_abi(kind).unwrap_or_default()
}

pub(crate) fn float_kind(kind: abi::TypeKind) -> Option<FloatKind> {
    float_kind_from_abi(kind)
}

pub(crate) fn flag_bits(flags: Flags) -> abi::Flags {
    let flags = without_implied(flags);
    let bits = FLAGS
        .iter()
        .map(|&(ours, theirs)| theirs.only_if(flags.contains(ours)));
    bits.fold(abi::Flags::NONE, |all, bit| all | bit)
}

/// The flags for `opcode`, less those that the LLVM of version `oldest` would not read there.
pub(crate) fn flags(opcode: Opcode, bits: abi::Flags, oldest: u32) -> Result<Flags> {
    let set = FLAGS.iter().filter(|&&(_, theirs)| bits.contains(theirs));
    let flags: Flags = set.map(|&(ours, _)| ours).collect();
    let excess = flag_bits(flags - opcode.allowed_flags()) | bits.unknown();
    require!(
        excess == abi::Flags::NONE,
        "`{}` cannot have the flags {excess:?}",
        opcode.keyword()
    );
    let tail_kinds = flags & (Flags::TAIL | Flags::MUSTTAIL | Flags::NOTAIL);
    require!(
        tail_kinds.bits().count_ones() <= 1,
        "a call has at most one of TAIL, MUST_TAIL and NO_TAIL"
    );
    let (since, recent) = match opcode {
        Opcode::Or | Opcode::ZExt => (18, Flags::all()),
        Opcode::Trunc | Opcode::UiToFp => (19, Flags::all()),
        Opcode::GetElementPtr => (19, Flags::NUSW | Flags::NUW),
        Opcode::ICmp | Opcode::FpTrunc | Opcode::FpExt => (20, Flags::all()),
        _ => (0, Flags::empty()),
    };
    Ok(without_implied(if oldest < since {
        flags - recent
    } else {
        flags
    }))
}

fn without_implied(flags: Flags) -> Flags {
    match flags.contains(Flags::INBOUNDS) {
        true => flags - Flags::NUSW,
        false => flags,
    }
}

pub(crate) fn assembly_flag_bits(flags: AsmFlags) -> abi::AssemblyFlags {
    let bits = ASSEMBLY_FLAGS
        .iter()
        .map(|&(ours, theirs)| theirs.only_if(flags.contains(ours)));
    bits.fold(abi::AssemblyFlags::NONE, |all, bit| all | bit)
}

pub(crate) fn assembly_flags(bits: abi::AssemblyFlags) -> Result<AsmFlags> {
    require!(
        bits.unknown() == abi::AssemblyFlags::NONE,
        "the flags {:?} are unknown",
        bits.unknown()
    );
    let set = ASSEMBLY_FLAGS
        .iter()
        .filter(|&&(_, theirs)| bits.contains(theirs));
    Ok(set.map(|&(ours, _)| ours).collect())
}

/// The name of a calling convention, of which the IR spells a numbered one without the space.
pub(crate) fn convention_name(spelling: Option<&[u8]>) -> Vec<u8> {
    match spelling.unwrap_or(b"ccc") {
        [b'c', b'c', digits @ ..] if digits.first().is_some_and(u8::is_ascii_digit) => {
            [b"cc ", digits].concat()
        }
        name => name.to_vec(),
    }
}

/// The opposite of [`convention_name`].
pub(crate) fn convention(tables: &Tables, name: Option<&[u8]>) -> Result<Option<Str>> {
    let name = name.unwrap_or_default();
    text::parse_calling_conv(tables, name).map_err(|error| unreadable(name, &error))
}
