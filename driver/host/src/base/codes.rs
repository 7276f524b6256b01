//! Between the ABI's frozen numbers and the IR's own, which may change.

use passmill_abi as abi;
use passmill_ir::schema::NamedConvention;
use passmill_ir::{
    AsmFlags, CallingConv, Dialect, Flags, FloatKind, Opcode, Predicate, Tables, text,
};

use crate::base::checks::unreadable;
use crate::base::misuse::Result;

/// Defines a function each way for the pairs. Each variant must be in a pair, or be listed after
/// them with a number that does not lead back to it.
macro_rules! pairs {
    (
        $to_abi:ident, $from_abi:ident: $ours:ident <=> $theirs:ident { $($our:ident = $their:ident,)+ }
        $($($other:ident)|+ => $number:expr)?
    ) => {
        #[inline]
        pub(crate) fn $to_abi(ours: $ours) -> abi::$theirs {
            match ours {
                $($ours::$our => abi::$theirs::$their,)+
                $($($ours::$other)|+ => $number,)?
            }
        }

        pub(crate) fn $from_abi(theirs: abi::$theirs) -> Option<$ours> {
            match theirs {
                $(abi::$theirs::$their => Some($ours::$our),)+
                _ => None,
            }
        }
    };
}

pairs!(opcode_number, opcode_from_abi: Opcode <=> Opcode {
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
} DbgValue | DbgDeclare | DbgDeclareValue | DbgAssign | DbgLabel | LocalMetadata | ArgList
    => abi::Opcode::DEBUG_RECORD);

pairs!(int_predicate_to_abi, int_predicate_from_abi: Predicate <=> Predicate {
    Eq = EQ, Ne = NE, Ugt = UGT, Uge = UGE, Ult = ULT, Ule = ULE,
    Sgt = SGT, Sge = SGE, Slt = SLT, Sle = SLE,
} False | Oeq | Ogt | Oge | Olt | Ole | One | Ord | Uno | Ueq | Une | True
    => abi::Predicate::default());

pairs!(float_predicate_to_abi, float_predicate_from_abi: Predicate <=> Predicate {
    False = FLOAT_FALSE, Oeq = FLOAT_OEQ, Ogt = FLOAT_OGT, Oge = FLOAT_OGE, Olt = FLOAT_OLT,
    Ole = FLOAT_OLE, One = FLOAT_ONE, Ord = FLOAT_ORD, Uno = FLOAT_UNO, Ueq = FLOAT_UEQ,
    Ugt = FLOAT_UGT, Uge = FLOAT_UGE, Ult = FLOAT_ULT, Ule = FLOAT_ULE, Une = FLOAT_UNE,
    True = FLOAT_TRUE,
} Eq | Ne | Sgt | Sge | Slt | Sle => abi::Predicate::default());

pairs!(float_type_kind, float_kind: FloatKind <=> TypeKind {
    Half = HALF, BFloat = BFLOAT, Float = FLOAT, Double = DOUBLE,
    X86Fp80 = X86_FP80, Fp128 = FP128, PpcFp128 = PPC_FP128,
});

/// A flag that lacks a number makes the length wrong.
const FLAGS: [(Flags, abi::Flags); Flags::all().bits().count_ones() as usize] = [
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
    (Flags::ELEMENTWISE, abi::Flags::ELEMENTWISE),
];

const ASSEMBLY_FLAGS: [(AsmFlags, abi::AssemblyFlags); 4] = [
    (AsmFlags::SIDEEFFECT, abi::AssemblyFlags::SIDE_EFFECT),
    (AsmFlags::ALIGNSTACK, abi::AssemblyFlags::ALIGN_STACK),
    (AsmFlags::INTELDIALECT, abi::AssemblyFlags::INTEL_DIALECT),
    (AsmFlags::UNWIND, abi::AssemblyFlags::UNWIND),
];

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
    predicate.map(convert).unwrap_or_default()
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

pub(crate) fn flag_bits(flags: Flags) -> abi::Flags {
    let flags = flags.without_implied();
    let bits = FLAGS
        .iter()
        .map(|&(ours, theirs)| theirs.only_if(flags.contains(ours)));
    bits.fold(abi::Flags::NONE, |all, bit| all | bit)
}

/// The flags for `opcode`, less any that the module's LLVM may not read and that can go.
pub(crate) fn flags(opcode: Opcode, bits: abi::Flags, dialect: Dialect) -> Result<Flags> {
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
    let droppable = (flags & Flags::DROPPABLE).iter();
    let unread = droppable.filter(|flag| !dialect.all_read(flag.versions(opcode)));
    Ok((flags - unread.collect()).without_implied())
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

/// The name of a calling convention, or `cc` and its number.
pub(crate) fn convention_name(tables: &Tables, convention: CallingConv) -> Vec<u8> {
    match (convention, convention.named()) {
        (_, Some(named)) if tables.dialect.some_read(named.versions()) => named.keyword().into(),
        (CallingConv::Number(number), _) => format!("cc {number}").into(),
        (CallingConv::Unknown(name), _) => tables.bytes(name).into(),
    }
}

/// The opposite of [`convention_name`].
pub(crate) fn convention(tables: &Tables, name: Option<&[u8]>) -> Result<CallingConv> {
    let name = name.unwrap_or_default();
    if let Some(named) = NamedConvention::from_keyword(name) {
        require!(
            tables.dialect.some_read(named.versions()),
            "`{}` needs {}",
            named.keyword(),
            named.versions()
        );
    }
    text::parse_calling_conv(tables, name).map_err(|error| unreadable(name, &error))
}
