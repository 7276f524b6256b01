//! Works out which LLVM a module is for.

use bstr::ByteSlice;

use crate::{DebugFormat, Dialect, Flags, Md, Opcode, RmwOp, Tables};

/// What the syntax that was seen says.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    min_llvm: u32,
    max_llvm: u32,
    pub(super) has_opaque_pointers: bool,
    pub(super) has_debug_records: bool,
}

impl Default for Evidence {
    fn default() -> Self {
        Self {
            min_llvm: Dialect::OLDEST_LLVM,
            max_llvm: Dialect::NEWEST_LLVM,
            has_opaque_pointers: false,
            has_debug_records: false,
        }
    }
}

impl Evidence {
    #[inline]
    pub(super) fn at_least(&mut self, version: u32) {
        self.min_llvm = self.min_llvm.max(version);
    }

    pub(super) fn at_most(&mut self, version: u32) {
        self.max_llvm = self.max_llvm.min(version);
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.at_least(other.min_llvm);
        self.at_most(other.max_llvm);
        self.has_opaque_pointers |= other.has_opaque_pointers;
        self.has_debug_records |= other.has_debug_records;
    }

    /// The dialect of a module that has been read.
    pub(super) fn conclude(mut self, tables: &Tables, configured: Option<u32>) -> Dialect {
        if self.has_opaque_pointers {
            self.at_least(15);
        }
        if tables.dialect.has_typed_pointers() && self.min_llvm <= 16 {
            self.at_most(16);
        }
        let (min_llvm, max_llvm) = (self.min_llvm, self.max_llvm.max(self.min_llvm));
        // A module that went through a later `opt` still names its first producer.
        let producer =
            producer_version(tables).filter(|version| (min_llvm..=max_llvm).contains(version));
        let stated_llvm = configured.or(producer);
        let has_intrinsics = || {
            ["llvm.dbg.declare", "llvm.dbg.value"]
                .iter()
                .any(|name| tables.find_symbol(name).is_some())
        };
        let uses_records =
            self.has_debug_records || (stated_llvm.unwrap_or(min_llvm) >= 19 && !has_intrinsics());
        let debug_format = if uses_records {
            DebugFormat::Records
        } else {
            DebugFormat::Intrinsics
        };
        Dialect {
            pointers: tables.dialect.pointers,
            debug_format,
            min_llvm,
            max_llvm,
            stated_llvm,
        }
    }
}

/// The newest LLVM that `!llvm.ident` names. One older than any supported counts as the oldest.
fn producer_version(tables: &Tables) -> Option<u32> {
    let idents = tables.find_named_metadata("llvm.ident")?.iter();
    let versions = idents.filter_map(|&node| match tables.md_node(node).operands().next()? {
        Md::String(ident) => llvm_of_producer(tables.bytes(ident)),
        _ => None,
    });
    Some(versions.max()?.max(Dialect::OLDEST_LLVM))
}

fn llvm_of_producer(ident: &[u8]) -> Option<u32> {
    /// The first `1.N` of Rust with each LLVM from 13 on.
    const RUST_MINORS: [u32; 10] = [56, 60, 65, 70, 73, 78, 82, 87, 91, 95];
    let number_after = |prefix: &str| {
        let (_, rest) = ident.split_once_str(prefix)?;
        rest.split(|byte| !byte.is_ascii_digit())
            .next()?
            .to_str()
            .ok()?
            .parse::<u32>()
            .ok()
    };
    match number_after("rustc version 1.") {
        Some(minor) => Some(
            Dialect::OLDEST_LLVM + RUST_MINORS.iter().rposition(|&first| first <= minor)? as u32,
        ),
        // Apple numbers its releases in its own way.
        None => number_after("clang version ").filter(|_| !ident.starts_with(b"Apple")),
    }
}

/// The first LLVM that allows some flags on an opcode.
#[inline]
pub(super) fn flags_since(opcode: Opcode, flags: Flags) -> u32 {
    match opcode {
        Opcode::Or | Opcode::ZExt => 18,
        Opcode::Trunc | Opcode::UiToFp => 19,
        Opcode::GetElementPtr if flags != Flags::INBOUNDS => 19,
        Opcode::ICmp | Opcode::FpTrunc | Opcode::FpExt => 20,
        _ => Dialect::OLDEST_LLVM,
    }
}

/// The first LLVM that has an `atomicrmw` operation.
pub(super) fn rmw_op_since(op: RmwOp) -> u32 {
    match op {
        RmwOp::FMax | RmwOp::FMin => 15,
        RmwOp::UIncWrap | RmwOp::UDecWrap => 16,
        RmwOp::USubCond | RmwOp::USubSat => 20,
        RmwOp::FMaximum | RmwOp::FMinimum => 21,
        _ => Dialect::OLDEST_LLVM,
    }
}

impl Opcode {
    /// The last LLVM that has this opcode as a constant expression, if any has.
    pub(crate) fn last_llvm_as_constant(self) -> Option<u32> {
        Some(match self {
            Self::ExtractValue
            | Self::InsertValue
            | Self::UDiv
            | Self::SDiv
            | Self::URem
            | Self::SRem => 14,
            opcode if opcode.is_float_binary() => 14,
            Self::FNeg => 15,
            Self::Select => 16,
            Self::And
            | Self::Or
            | Self::LShr
            | Self::AShr
            | Self::ZExt
            | Self::SExt
            | Self::FpTrunc
            | Self::FpExt
            | Self::FpToUi
            | Self::FpToSi
            | Self::UiToFp
            | Self::SiToFp => 17,
            Self::ICmp | Self::FCmp | Self::Shl => 18,
            Self::Mul => 20,
            Self::GetElementPtr
            | Self::ExtractElement
            | Self::InsertElement
            | Self::ShuffleVector => Dialect::NEWEST_LLVM,
            opcode if opcode.is_cast() || opcode.is_binary() => Dialect::NEWEST_LLVM,
            _ => return None,
        })
    }
}
