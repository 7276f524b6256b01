//! A module in the form that runs. Each part is made when a run first needs it, on any thread.

mod builtins;
mod code;
mod labels;
mod lower;
mod shape;
mod signature;

use std::sync::{Arc, OnceLock, RwLock};

use passmill_ir::data_layout::DataLayout;
use passmill_ir::{Module, Symbol, Tables, Type};
use rustc_hash::FxHashMap;

pub(crate) use builtins::{Builtin, Library, Writer};
pub(crate) use code::{Call, Code, Edge, Kind, Op, Operand, Pooled, Target, Transfer, Update};
pub(crate) use labels::{Histories, Label};
pub(crate) use shape::{Leaf, Shape, Stride, limb_widths};
pub(crate) use signature::{Param, Promise, Signature};

use crate::stop::{Result, Stop};

/// Which of two modules it is. See the crate's documentation for how they differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Before,
    After,
}

/// How a symbol relates to the other module.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standing {
    pub(crate) home: Home,
    pub(crate) conduct: Conduct,
}

/// Where a symbol's memory is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Home {
    /// It is this module's own, and starts with its initialiser.
    Own,
    /// Both modules have it at one address.
    Shared(Sharing),
    Unmodelled(&'static str),
}

/// What the two modules agree on about a symbol.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sharing {
    /// The symbol on each side.
    pub(crate) symbols: [Option<Symbol>; 2],
    pub(crate) size: u32,
    pub(crate) align: u32,
    pub(crate) contents: Contents,
    pub(crate) is_constant: bool,
    pub(crate) exposure: Exposure,
}

/// What a variable holds when a run starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    Initial,
    Generated,
    Either,
}

/// When other code can look at an object without being given a pointer to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exposure {
    Always,
    AtReturn,
    Never,
}

/// What a call of a function does, unless the function is a well-known one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conduct {
    /// Its body runs.
    Runs,
    /// Both sides must call it alike, and it does something made up.
    Unknown,
    /// It gives a made-up function of its arguments, and does nothing else.
    Pure,
    Unmodelled(&'static str),
}

/// A function as its callers see it.
pub(crate) struct Callee {
    pub(crate) signature: Signature,
    pub(crate) builtin: Option<Builtin>,
    pub(crate) conduct: Conduct,
}

pub(crate) struct Program<'m> {
    pub(crate) module: &'m Module,
    pub(crate) tables: &'m Tables,
    pub(crate) side: Side,
    pub(crate) layout: DataLayout,
    /// The other module's layout, if it is another.
    other_layout: Option<DataLayout>,
    standings: Vec<Standing>,
    /// What a machine is in when it is in no function.
    pub(crate) outside: Code,
    codes: Vec<OnceLock<Result<Box<Code>>>>,
    callees: Vec<OnceLock<Result<Box<Callee>>>>,
    shapes: RwLock<FxHashMap<Type, Result<Arc<Shape>>>>,
}

impl<'m> Program<'m> {
    pub(crate) fn new(
        module: &'m Module,
        side: Side,
        layout: DataLayout,
        other_layout: Option<DataLayout>,
        standing: impl FnMut(Symbol) -> Standing,
    ) -> Self {
        let tables = &*module.tables;
        let count = tables.symbol_count();
        let symbols = (0..count).filter_map(|index| tables.symbol_from_index(index));
        Self {
            module,
            tables,
            side,
            layout,
            other_layout,
            standings: symbols.map(standing).collect(),
            outside: Code::default(),
            codes: (0..count).map(|_| OnceLock::new()).collect(),
            callees: (0..count).map(|_| OnceLock::new()).collect(),
            shapes: RwLock::default(),
        }
    }

    pub(crate) fn home(&self, symbol: Symbol) -> Home {
        self.standings[symbol.index()].home
    }

    pub(crate) fn code(&self, function: Symbol) -> Result<&Code> {
        let lower = || {
            let body = self.module.bodies.get(function);
            let body = body.ok_or(Stop::Unmodelled("a function without a body"))?;
            lower::lower(self, body).map(Box::new)
        };
        let code = self.codes[function.index()].get_or_init(lower);
        code.as_deref().map_err(|&stop| stop)
    }

    pub(crate) fn callee(&self, function: Symbol) -> Result<&Callee> {
        let describe = || {
            let signature = self.signature_of(function)?;
            Ok(Box::new(Callee {
                builtin: builtins::find(self, function, &signature),
                conduct: self.standings[function.index()].conduct,
                signature,
            }))
        };
        let callee = self.callees[function.index()].get_or_init(describe);
        callee.as_deref().map_err(|&stop| stop)
    }
}
