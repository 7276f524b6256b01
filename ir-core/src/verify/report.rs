//! What the verifier finds.

use super::Readers;
use super::context::Context;
use crate::{Block, Body, Inst, MdNode, Symbol, Tables};

/// How many faults of one kind a report keeps.
pub(super) const MOST_FAULTS: usize = 50;

/// The outcome of verifying.
#[derive(Clone, Debug)]
pub struct Report {
    /// The faults in module order, at most 50 of each kind and one for each instruction.
    pub faults: Vec<Fault>,
    /// How many more were found.
    pub omitted: usize,
    /// Which LLVMs read it.
    pub readers: Readers,
}

impl Report {
    pub(super) fn new(context: &Context) -> Self {
        Self {
            faults: Vec::new(),
            omitted: 0,
            readers: Readers::new(context),
        }
    }

    /// Whether some LLVM would accept the module, perhaps after stripping its debug info.
    pub fn is_valid(&self) -> bool {
        self.faults
            .iter()
            .all(|fault| fault.kind != FaultKind::Invalid)
    }

    pub(super) fn add(&mut self, faults: impl IntoIterator<Item = Fault>) {
        for fault in faults {
            if self
                .faults
                .iter()
                .filter(|other| other.kind == fault.kind)
                .count()
                < MOST_FAULTS
            {
                self.faults.push(fault);
            } else {
                self.omitted += 1;
            }
        }
    }
}

/// What LLVM does about a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// It refuses the module.
    Invalid,
    /// It strips the module's debug info.
    DebugInfo,
}

/// One broken rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// How bad it is.
    pub kind: FaultKind,
    /// What is wrong, without saying where.
    pub message: String,
    /// The function or other symbol that it is in.
    pub symbol: Option<Symbol>,
    /// The block that it is in.
    pub block: Option<Block>,
    /// The instruction at fault.
    pub inst: Option<Inst>,
    /// The metadata node at fault.
    pub node: Option<MdNode>,
    /// Where the input has what is at fault, in bytes. What a pass made has no offset.
    pub offset: Option<u32>,
}

/// A fault that has no place yet. It is boxed to keep the results of checks small.
pub(super) struct Problem(Box<Fault>);

pub(super) type Checked<T = ()> = Result<T, Problem>;

impl Problem {
    #[cold]
    #[inline(never)]
    pub(super) fn new(kind: FaultKind, message: std::fmt::Arguments) -> Self {
        Self(Box::new(Fault {
            kind,
            message: message.to_string(),
            symbol: None,
            block: None,
            inst: None,
            node: None,
            offset: None,
        }))
    }

    pub(super) fn kind(&self) -> FaultKind {
        self.0.kind
    }

    /// The same, as a fault for which LLVM refuses the module.
    pub(super) fn into_invalid(mut self) -> Self {
        self.0.kind = FaultKind::Invalid;
        self
    }

    pub(super) fn in_module(self) -> Fault {
        *self.0
    }

    pub(super) fn at_node(self, tables: &Tables, node: MdNode) -> Fault {
        Fault {
            node: Some(node),
            offset: tables.md_node_offset(node),
            ..*self.0
        }
    }

    pub(super) fn at_symbol(self, tables: &Tables, symbol: Symbol) -> Fault {
        Fault {
            symbol: Some(symbol),
            offset: tables.symbol(symbol).offset,
            ..*self.0
        }
    }

    pub(super) fn at_block(self, body: &Body, block: Block) -> Fault {
        Fault {
            symbol: Some(body.function()),
            block: Some(block),
            offset: body.block_offset(block),
            ..*self.0
        }
    }

    pub(super) fn at_inst(self, body: &Body, inst: Inst) -> Fault {
        Fault {
            symbol: Some(body.function()),
            block: body.inst_block(inst),
            inst: Some(inst),
            offset: body.inst_offset(inst),
            ..*self.0
        }
    }
}

/// Keeps the code that makes a message out of the check, which is then small enough to inline.
#[cold]
#[inline(never)]
pub(super) fn out_of_line(describe: impl FnOnce() -> Problem) -> Problem {
    describe()
}

/// The problem that a message describes.
macro_rules! invalid {
    ($($message:tt)*) => {
        $crate::verify::report::Problem::new($crate::verify::FaultKind::Invalid, format_args!($($message)*))
    };
}

/// Like `invalid!`, for debug info.
macro_rules! strippable {
    ($($message:tt)*) => {
        $crate::verify::report::Problem::new($crate::verify::FaultKind::DebugInfo, format_args!($($message)*))
    };
}

/// Returns a problem unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err($crate::verify::report::out_of_line(move || invalid!($($message)*)));
        }
    };
}

/// Like `ensure!`, for debug info.
macro_rules! ensure_debug {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err($crate::verify::report::out_of_line(move || strippable!($($message)*)));
        }
    };
}
