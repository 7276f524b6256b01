//! Verifying a module, and saying whose fault it is if it is invalid.

use passmill_host::Outcome;
use passmill_ir::Module;
use passmill_ir::text::Printer;
use passmill_ir::verify::{Fault, FaultKind, Report, verify_module, verify_parts};

use super::read::Source;
use crate::diagnostic::{Diagnostic, Place, Severity};
use crate::error::{Error, Result, Status};
use crate::plugin::Pass;

/// A printed instruction or node is cut to this many bytes.
const MAX_EXCERPT: usize = 400;

/// Whether the input's debug information was such that LLVM keeps it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DebugInfo {
    /// So a pass that spoils it has failed.
    Valid,
    /// So no pass can be blamed for it.
    Invalid,
}

/// Shows the faults of a module that was read from `source`. Those in debug information are
/// warnings.
pub(super) fn input(module: &Module, report: &Report, source: &Source) -> Result<DebugInfo> {
    let describe = |severity, fault: &Fault| {
        let diagnostic = Diagnostic::new(severity, &fault.message);
        match fault.offset {
            Some(offset) => diagnostic.at(source.place(offset as usize, 0)),
            None => with_culprit(diagnostic.at(source.file()), module, fault),
        }
    };
    if !report.is_valid() {
        let errors = report
            .faults
            .iter()
            .filter(|fault| fault.kind == FaultKind::Invalid);
        let errors = errors.map(|fault| describe(Severity::Error, fault));
        return Err(Error::new(
            Status::Failure,
            errors.chain(omission(report.omitted)).collect(),
        ));
    }
    let Some(first) = report.faults.first() else {
        return Ok(DebugInfo::Valid);
    };
    let count = report.faults.len() + report.omitted;
    let others = if count > 1 {
        format!(", for this fault and {} more", count - 1)
    } else {
        String::new()
    };
    describe(Severity::Warning, first)
        .note(format_args!("LLVM will drop the debug information{others}"))
        .emit();
    Ok(DebugInfo::Invalid)
}

/// Verifies what `pass` has changed in the module that came from `input`.
pub(super) fn after_pass(
    module: &Module,
    outcome: &Outcome,
    debug_info: DebugInfo,
    pass: &Pass,
    input: &str,
) -> Result<()> {
    let mut report = match outcome.all_changed {
        true => verify_module(module),
        false => verify_parts(module, &outcome.changed_functions, outcome.module_changed),
    };
    report
        .faults
        .retain(|fault| fault.kind == FaultKind::Invalid || debug_info == DebugInfo::Valid);
    if report.faults.is_empty() {
        return Ok(());
    }
    let errors = report.faults.iter().map(|fault| {
        let symbol = fault.symbol.map(|symbol| {
            format!(
                " in `@{}`",
                module.tables.symbol_name_bytes(symbol).escape_ascii()
            )
        });
        let message = format!(
            "{} made invalid IR{}: {}",
            pass.label,
            symbol.unwrap_or_default(),
            fault.message
        );
        with_culprit(
            Diagnostic::error(message).at(Place::file(input)),
            module,
            fault,
        )
    });
    Err(Error::new(
        Status::Failure,
        errors.chain(omission(report.omitted)).collect(),
    ))
}

/// Adds the instruction or node at fault, printed from the IR.
fn with_culprit(diagnostic: Diagnostic, module: &Module, fault: &Fault) -> Diagnostic {
    let printer = Printer::for_module(module);
    let body = fault.symbol.and_then(|symbol| module.bodies.get(symbol));
    let inst = body
        .zip(fault.inst)
        .map(|(body, inst)| printer.inst(body, inst));
    let node = fault.node.map(|node| printer.md_node(node));
    inst.into_iter()
        .chain(node)
        .fold(diagnostic, |diagnostic, text| {
            let ellipsis = if text.len() > MAX_EXCERPT { "..." } else { "" };
            diagnostic.note(format_args!("at {:.MAX_EXCERPT$}{ellipsis}", text.trim()))
        })
}

fn omission(omitted: usize) -> Option<Diagnostic> {
    (omitted > 0).then(|| {
        Diagnostic::new(
            Severity::Note,
            format_args!("{omitted} more faults are not shown"),
        )
    })
}
