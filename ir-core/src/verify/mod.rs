//! The verifier. `docs/verifier.md` lists what it checks and what it leaves to LLVM.
//!
//! It accepts whatever any supported LLVM accepts, and says apart from that which LLVMs do. It
//! trusts nothing but that the ids of types, strings, attributes, symbols and metadata are the
//! module's own. What many instructions share
//! (types, constants, attribute sets, callees) is judged once, into the dense tables of a
//! `Context`, so that an instruction costs a few array reads.

#[macro_use]
mod report;

mod attribute_values;
mod attributes;
mod body;
mod constants;
mod context;
mod debug_info;
mod intrinsics;
mod leniency;
mod module_flags;
mod nodes;
mod operations;
mod symbols;
mod types;
mod versions;

use rayon::prelude::*;

pub use debug_info::DEBUG_INFO_VERSION;
pub use leniency::retry_as_opaque;
pub use report::{Fault, FaultKind, Report};
pub use versions::{Readers, Unread};

use crate::data_layout::DataLayout;
use crate::{Module, Symbol};
use body::Scratch;
use context::Context;

/// With fewer instructions than this, starting threads costs more than it saves.
const PARALLEL_INSTRUCTIONS: usize = 20_000;
/// Longer runs would leave one thread with the last.
const SYMBOLS_AT_A_TIME: usize = 64;

/// Verifies a whole module.
pub fn verify_module(module: &Module) -> Report {
    verify(&Context::new(module), |_| true, true)
}

/// Verifies a whole module, and tells each place that its LLVM does not read, not only the first
/// of each kind.
pub fn verify_every_place(module: &Module) -> Report {
    let mut context = Context::new(module);
    context.wants_every_place = true;
    verify(&context, |_| true, true)
}

/// Verifies what a pass changed in a valid module: the given functions, and if `module_level` is
/// set, everything outside function bodies.
///
/// If a symbol, or a block whose address is taken, was erased or retyped, any function may be at
/// fault, and all are verified.
pub fn verify_parts(module: &Module, functions: &[Symbol], module_level: bool) -> Report {
    let context = Context::new(module);
    if context.constants.has_faults() {
        return verify(&context, |_| true, true);
    }
    let functions: rustc_hash::FxHashSet<Symbol> = functions.iter().copied().collect();
    verify(&context, |symbol| functions.contains(&symbol), module_level)
}

fn verify(context: &Context, is_wanted: impl Fn(Symbol) -> bool, module_level: bool) -> Report {
    let Module { tables, bodies, .. } = context.module;
    let work: Vec<_> = tables
        .symbols()
        .filter(|&symbol| module_level || is_wanted(symbol))
        .map(|symbol| (symbol, bodies.get(symbol).filter(|_| is_wanted(symbol))))
        .collect();
    let verify_one = |scratch: &mut Scratch, &(symbol, body): &(Symbol, Option<&crate::Body>)| {
        let (mut faults, mut readers) = (Vec::new(), Readers::new(context));
        let checked = context.check_symbol(symbol);
        if checked.is_ok() {
            context.note_symbol(&mut readers, symbol);
        }
        if let Err(problem) = checked.and_then(|()| context.check_symbol_debug_info(symbol)) {
            faults.push(problem.at_symbol(tables, symbol));
        }
        if let Some(body) = body {
            body::verify(context, body, scratch, &mut faults, &mut readers);
        }
        // Most symbols have nothing to tell, and take no room while the others are verified.
        (!faults.is_empty() || !readers.is_blank()).then(|| Box::new((faults, readers)))
    };

    let size: usize = work
        .iter()
        .filter_map(|&(_, body)| Some(body?.inst_slots()))
        .sum();
    let findings: Vec<_> = if size < PARALLEL_INSTRUCTIONS || crate::threads::count() == 1 {
        let mut scratch = Scratch::default();
        work.iter()
            .map(|item| verify_one(&mut scratch, item))
            .collect()
    } else {
        work.par_iter()
            .with_max_len(SYMBOLS_AT_A_TIME)
            .map_init(Scratch::default, verify_one)
            .collect()
    };
    let mut report = Report::new(context);
    if module_level {
        context.note_module_start(&mut report.readers);
    }
    for (faults, readers) in findings.into_iter().flatten().map(|found| *found) {
        report.add(faults);
        report.readers.merge(readers);
    }
    if module_level {
        let layout = tables.header.data_layout.as_ref();
        let error = layout.and_then(|layout| DataLayout::parse(layout).err());
        report.add(error.map(|error| invalid!("{error}").in_module()));
        report.add(context.check_named_structs());
        report.add(context.check_aliases());
        report.add(module_flags::check(tables));
        report.add(context.check_module_debug_info());
    }
    nodes::check(context, module_level, &mut report);
    report
}
