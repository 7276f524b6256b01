//! What an instruction holds beside its operands.

use super::{AttrList, MdNode, Opcode, Str, Tables, Type};

/// The fixed-size part of an instruction. Operands, name and attachments are in the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InstData {
    /// What it does.
    pub opcode: Opcode,
    /// Its keywords.
    pub flags: Flags,
    /// The result type: `void` if there is no result. A load's type is this one.
    pub ty: Type,
    /// A GEP's source element type, an alloca's allocated type or a call's function type.
    pub stored_type: Option<Type>,
    /// The predicate of a comparison.
    pub predicate: Option<Predicate>,
    /// The operation of an `atomicrmw`.
    pub rmw_op: Option<RmwOp>,
    /// The alignment of an `alloca` or of a memory access, if it is known.
    pub align: Option<Align>,
    /// The ordering of an atomic instruction; that of success for `cmpxchg`.
    pub ordering: Option<AtomicOrdering>,
    /// The ordering of a `cmpxchg` that fails.
    pub failure_ordering: Option<AtomicOrdering>,
    /// What only some instructions have. See [`Tables::details`].
    pub details: Details,
    /// The `!dbg` attachment.
    pub debug_loc: Option<MdNode>,
}

impl InstData {
    /// An instruction with nothing but an opcode and a result type.
    #[inline]
    pub const fn new(opcode: Opcode, ty: Type) -> Self {
        Self {
            opcode,
            flags: Flags::empty(),
            ty,
            stored_type: None,
            predicate: None,
            rmw_op: None,
            align: None,
            ordering: None,
            failure_ordering: None,
            details: Details::NONE,
            debug_loc: None,
        }
    }
}

id! {
    /// An interned [`DetailsData`].
    Details
}

impl Details {
    /// The default details.
    pub const NONE: Self = Self::new(0);
}

/// What only calls, atomics and aggregate instructions have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DetailsData {
    /// A call's convention as it is spelled, such as `fastcc` or `cc10`. `None` is `ccc`.
    pub calling_conv: Option<Str>,
    /// A call's attributes.
    pub attrs: AttrList,
    /// A call's operand bundles, whose operands follow the arguments.
    pub bundles: Box<[Bundle]>,
    /// The indices of `extractvalue` and `insertvalue`.
    pub indices: Box<[u32]>,
    /// An atomic instruction's `syncscope`. `None` is the whole system.
    pub sync_scope: Option<Str>,
}

/// The shape of an operand bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    /// Its tag, such as `deopt`.
    pub tag: Str,
    /// How many operands it has.
    pub len: u32,
}

impl Tables {
    /// Interns an instruction's details.
    pub(crate) fn intern_details(&self, data: DetailsData) -> Details {
        Details::new(self.details.intern(data))
    }

    /// An instruction's details.
    #[inline]
    pub fn details(&self, details: Details) -> &DetailsData {
        self.details.get(details.index())
    }

    /// The details that are `details` after `edit`.
    pub fn edit_details(&self, details: Details, edit: impl FnOnce(&mut DetailsData)) -> Details {
        let mut data = self.details(details).clone();
        edit(&mut data);
        self.intern_details(data)
    }
}

/// An alignment: a power of two up to 2^32 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(std::num::NonZeroU8);

impl Align {
    /// One byte.
    pub const ONE: Self = Self(std::num::NonZeroU8::MIN);

    /// The alignment of this many bytes, if that is valid.
    #[inline]
    pub const fn from_bytes(bytes: u64) -> Option<Self> {
        if bytes.is_power_of_two() && bytes <= 1 << 32 {
            Some(Self(
                Self::ONE.0.saturating_add(bytes.trailing_zeros() as u8),
            ))
        } else {
            None
        }
    }

    /// The number of bytes.
    #[inline]
    pub const fn bytes(self) -> u64 {
        1 << (self.0.get() - 1)
    }
}

macro_rules! flags {
    ($($name:ident = $bit:literal, $word:literal;)*) => {
        bitflags::bitflags! {
            /// The keywords that an instruction may have. See [`Opcode::allowed_flags`].
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct Flags: u32 {
                $(#[doc = concat!("`", $word, "`")] const $name = 1 << $bit;)*
                /// The second operand of a `catchswitch` is its unwind destination.
                const HAS_UNWIND_DEST = 1 << 23;
                /// `fast`: all the fast-math flags.
                const FAST = 0x7F << 8;
            }
        }

        impl Flags {
            /// The spelling of one flag, or of [`Flags::FAST`].
            pub fn keyword(self) -> Option<&'static str> {
                match self {
                    $(Self::$name => Some($word),)*
                    Self::FAST => Some("fast"),
                    _ => None,
                }
            }

            /// The flags that `word` stands for.
            #[inline]
            pub fn from_keyword(word: impl AsRef<[u8]>) -> Option<Self> {
                $(const $name: &[u8] = $word.as_bytes();)*
                match word.as_ref() {
                    $($name => Some(Self::$name),)*
                    b"fast" => Some(Self::FAST),
                    _ => None,
                }
            }
        }
    };
}

// Flags that can occur together are in the order in which LLVM prints them.
flags! {
    INBOUNDS = 0, "inbounds";
    NUSW = 1, "nusw";
    NUW = 2, "nuw";
    NSW = 3, "nsw";
    EXACT = 4, "exact";
    DISJOINT = 5, "disjoint";
    NNEG = 6, "nneg";
    SAMESIGN = 7, "samesign";
    REASSOC = 8, "reassoc";
    NNAN = 9, "nnan";
    NINF = 10, "ninf";
    NSZ = 11, "nsz";
    ARCP = 12, "arcp";
    CONTRACT = 13, "contract";
    AFN = 14, "afn";
    WEAK = 15, "weak";
    VOLATILE = 16, "volatile";
    INALLOCA = 17, "inalloca";
    SWIFTERROR = 18, "swifterror";
    CLEANUP = 19, "cleanup";
    TAIL = 20, "tail";
    MUSTTAIL = 21, "musttail";
    NOTAIL = 22, "notail";
}

keywords! {
    /// The predicate of `icmp` or `fcmp`. The two share `ugt`, `uge`, `ult` and `ule`.
    Predicate {
        Eq = "eq",
        Ne = "ne",
        Sgt = "sgt",
        Sge = "sge",
        Slt = "slt",
        Sle = "sle",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        False = "false",
        Oeq = "oeq",
        Ogt = "ogt",
        Oge = "oge",
        Olt = "olt",
        Ole = "ole",
        One = "one",
        Ord = "ord",
        Ueq = "ueq",
        Une = "une",
        Uno = "uno",
        True = "true",
    }
}

impl Predicate {
    /// Whether a comparison with this opcode may have this predicate.
    pub const fn suits(self, opcode: Opcode) -> bool {
        match opcode {
            Opcode::ICmp => self as u8 <= Self::Ule as u8,
            Opcode::FCmp => self as u8 >= Self::Ugt as u8,
            _ => false,
        }
    }
}

keywords! {
    /// A memory ordering.
    AtomicOrdering {
        Unordered = "unordered",
        Monotonic = "monotonic",
        Acquire = "acquire",
        Release = "release",
        AcqRel = "acq_rel",
        SeqCst = "seq_cst",
    }
}

keywords! {
    /// The operation of an `atomicrmw`.
    RmwOp {
        Xchg = "xchg",
        Add = "add",
        Sub = "sub",
        And = "and",
        Nand = "nand",
        Or = "or",
        Xor = "xor",
        Max = "max",
        Min = "min",
        UMax = "umax",
        UMin = "umin",
        FAdd = "fadd",
        FSub = "fsub",
        FMax = "fmax",
        FMin = "fmin",
        FMaximum = "fmaximum",
        FMinimum = "fminimum",
        UIncWrap = "uinc_wrap",
        UDecWrap = "udec_wrap",
        USubCond = "usub_cond",
        USubSat = "usub_sat",
    }
}
