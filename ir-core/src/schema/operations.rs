//! The keywords that choose what a comparison or an atomic instruction does.

use super::versions::shorthand::*;
use super::{Opcode, Versions};

rows! {
    /// The predicate of `icmp` or `fcmp`. The two share `ugt`, `uge`, `ult` and `ule`.
    Predicate(
        /// Its number in bitcode, if `icmp` has it.
        int_bitcode: Option<u8>,
        /// Its number in bitcode, if `fcmp` has it.
        float_bitcode: Option<u8>,
    ) {
        Eq = "eq", Some(32), None;
        Ne = "ne", Some(33), None;
        Sgt = "sgt", Some(38), None;
        Sge = "sge", Some(39), None;
        Slt = "slt", Some(40), None;
        Sle = "sle", Some(41), None;
        Ugt = "ugt", Some(34), Some(10);
        Uge = "uge", Some(35), Some(11);
        Ult = "ult", Some(36), Some(12);
        Ule = "ule", Some(37), Some(13);
        False = "false", None, Some(0);
        Oeq = "oeq", None, Some(1);
        Ogt = "ogt", None, Some(2);
        Oge = "oge", None, Some(3);
        Olt = "olt", None, Some(4);
        Ole = "ole", None, Some(5);
        One = "one", None, Some(6);
        Ord = "ord", None, Some(7);
        Ueq = "ueq", None, Some(9);
        Une = "une", None, Some(14);
        Uno = "uno", None, Some(8);
        True = "true", None, Some(15);
    }
}

impl Predicate {
    /// Its number in bitcode, if a comparison with this opcode may have it.
    #[inline]
    pub const fn bitcode(self, opcode: Opcode) -> Option<u8> {
        match opcode {
            Opcode::ICmp => self.int_bitcode(),
            Opcode::FCmp => self.float_bitcode(),
            _ => None,
        }
    }

    /// The comparison with this number in bitcode.
    #[inline]
    pub fn from_bitcode(number: u64) -> Option<(Opcode, Self)> {
        static TABLE: [Option<(Opcode, Predicate)>; 42] = {
            let mut table = [None; 42];
            let mut index = 0;
            while index < 2 * Predicate::ALL.len() {
                let opcode = [Opcode::ICmp, Opcode::FCmp][index % 2];
                let predicate = Predicate::ALL[index / 2];
                if let Some(number) = predicate.bitcode(opcode) {
                    table[number as usize] = Some((opcode, predicate));
                }
                index += 1;
            }
            table
        };
        *TABLE.get(usize::try_from(number).ok()?)?
    }

    /// Whether a comparison with this opcode may have this predicate.
    #[inline]
    pub const fn suits(self, opcode: Opcode) -> bool {
        self.bitcode(opcode).is_some()
    }
}

rows! {
    /// A memory ordering.
    AtomicOrdering(
        /// Its number in bitcode, where 0 is not atomic.
        bitcode: u8,
    ) {
        Unordered = "unordered", 1;
        Monotonic = "monotonic", 2;
        Acquire = "acquire", 3;
        Release = "release", 4;
        AcqRel = "acq_rel", 5;
        SeqCst = "seq_cst", 6;
    }
}

rows! {
    /// The operation of an `atomicrmw`.
    RmwOp(
        /// Its number in bitcode.
        bitcode: u8,
        /// The LLVMs that have it.
        versions: Versions,
        /// Whether it computes with floats.
        is_float: bool,
    ) {
        Xchg = "xchg", 0, ALL, false;
        Add = "add", 1, ALL, false;
        Sub = "sub", 2, ALL, false;
        And = "and", 3, ALL, false;
        Nand = "nand", 4, ALL, false;
        Or = "or", 5, ALL, false;
        Xor = "xor", 6, ALL, false;
        Max = "max", 7, ALL, false;
        Min = "min", 8, ALL, false;
        UMax = "umax", 9, ALL, false;
        UMin = "umin", 10, ALL, false;
        FAdd = "fadd", 11, since(9), true;
        FSub = "fsub", 12, since(9), true;
        FMax = "fmax", 13, since(15), true;
        FMin = "fmin", 14, since(15), true;
        UIncWrap = "uinc_wrap", 15, since(16), false;
        UDecWrap = "udec_wrap", 16, since(16), false;
        USubCond = "usub_cond", 17, since(20), false;
        USubSat = "usub_sat", 18, since(20), false;
        FMaximum = "fmaximum", 19, since(21), true;
        FMinimum = "fminimum", 20, since(21), true;
        FMaximumNum = "fmaximumnum", 21, since(23), true;
        FMinimumNum = "fminimumnum", 22, since(23), true;
    }
}

from_bitcode!(AtomicOrdering, RmwOp);
