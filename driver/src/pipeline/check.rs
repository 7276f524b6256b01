//! Verifying a module, and saying whose fault it is if it is invalid.

use std::collections::HashSet;

use passmill_host::Outcome;
use passmill_ir::Module;
use passmill_ir::schema::Versions;
use passmill_ir::text::Printer;
use passmill_ir::verify::{Fault, FaultKind, Report, Unread, verify_module, verify_parts};

use super::read::Source;
use crate::diagnostic::{Diagnostic, Place, Severity};
use crate::error::{Error, Result, Status};
use crate::plugin::Pass;

/// A printed instruction or node is cut to this many bytes.
const MAX_EXCERPT: usize = 400;
/// How many things that the module's LLVM does not read are shown.
const MOST_UNREAD: usize = 50;

/// Whether the input's debug information was such that LLVM keeps it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum DebugInfo {
    /// So a pass that spoils it has failed.
    Valid,
    /// So no pass can be blamed for it.
    Invalid,
}

/// What was wrong with the input already, so that no pass is blamed for it.
#[derive(Clone)]
pub(super) struct Excuses {
    debug_info: DebugInfo,
    /// The messages about words that no known LLVM reads.
    unknown_words: HashSet<String>,
    /// It holds something else that its LLVM does not read, of which the user was warned.
    is_unreadable: bool,
}

impl Excuses {
    /// Whether the input's debug information was invalid.
    pub(super) fn covers_debug_info(&self) -> bool {
        self.debug_info == DebugInfo::Invalid
    }
}

/// Shows the faults of a module that was read from `source`, and settles its dialect. `is_chosen`
/// says that the module's LLVM is certain, and not taken from what its compiler calls itself.
pub(super) fn input(
    module: &mut Module,
    mut report: Report,
    source: &Source,
    is_chosen: bool,
    is_translated: bool,
) -> Result<Excuses> {
    let is_known = |unread: &Unread| unread.versions != Versions::LATER;
    // A module that went through a later `opt` still names its first producer.
    if !is_chosen
        && report.readers.unread.iter().any(is_known)
        && module.tables.dialect.stated_llvm.take().is_some()
    {
        report = verify_module(module);
    }
    let debug_info = faults_of_input(module, &report, source)?;
    report.readers.narrow(&mut module.tables.dialect);
    let (known, unknown): (Vec<_>, Vec<_>) = report.readers.unread.into_iter().partition(is_known);
    if let Some(first) = known
        .iter()
        .filter(|_| !is_translated)
        .min_by_key(|unread| unread.fault.offset.unwrap_or(u32::MAX))
    {
        let llvm = module.tables.dialect.readers();
        describe(Severity::Warning, &first.fault, module, source)
            .note(format_args!(
                "the module is for {llvm}, which cannot compile the output"
            ))
            .help(format_args!(
                "`--translate-to {}` rewrites the module for that LLVM",
                llvm.first().unwrap_or_default().min(Versions::NEWEST)
            ))
            .emit();
    }
    Ok(Excuses {
        debug_info,
        unknown_words: unknown
            .into_iter()
            .map(|unread| unread.fault.message)
            .collect(),
        is_unreadable: !known.is_empty(),
    })
}

fn describe(severity: Severity, fault: &Fault, module: &Module, source: &Source) -> Diagnostic {
    let diagnostic = Diagnostic::new(severity, &fault.message);
    match fault.offset {
        Some(offset) => diagnostic.at(source.place(offset as usize, 0)),
        None => with_culprit(diagnostic.at(source.file()), module, fault),
    }
}

/// Faults in debug information are warnings.
fn faults_of_input(module: &Module, report: &Report, source: &Source) -> Result<DebugInfo> {
    let describe = |severity, fault| describe(severity, fault, module, source);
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
    module: &mut Module,
    outcome: &Outcome,
    excuses: &Excuses,
    pass: &Pass,
    input: &str,
) -> Result<()> {
    let mut report = match outcome.all_changed {
        true => verify_module(module),
        false => verify_parts(module, &outcome.changed_functions, outcome.module_changed),
    };
    report
        .faults
        .retain(|fault| fault.kind == FaultKind::Invalid || excuses.debug_info == DebugInfo::Valid);
    report.readers.narrow(&mut module.tables.dialect);
    let is_new =
        |fault: &&Fault| !excuses.is_unreadable && !excuses.unknown_words.contains(&fault.message);
    let unread = report
        .readers
        .unread
        .iter()
        .map(|unread| &unread.fault)
        .filter(is_new);
    let (what, faults): (_, Vec<_>) = match report.faults.is_empty() {
        true => (
            format!("IR that {} does not read", module.tables.dialect.readers()),
            unread.take(MOST_UNREAD).collect(),
        ),
        false => ("invalid IR".to_owned(), report.faults.iter().collect()),
    };
    if faults.is_empty() {
        return Ok(());
    }
    let errors = faults.into_iter().map(|fault| {
        let symbol = fault.symbol.map(|symbol| {
            format!(
                " in `@{}`",
                module.tables.symbol_name_bytes(symbol).escape_ascii()
            )
        });
        let message = format!(
            "{} made {what}{}: {}",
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
            diagnostic.note(excerpt(&text))
        })
}

/// A note that shows a printed instruction or node.
pub(super) fn excerpt(text: &str) -> String {
    let ellipsis = if text.len() > MAX_EXCERPT { "..." } else { "" };
    format!("at {:.MAX_EXCERPT$}{ellipsis}", text.trim())
}

fn omission(omitted: usize) -> Option<Diagnostic> {
    (omitted > 0).then(|| {
        Diagnostic::new(
            Severity::Note,
            format_args!("{omitted} more faults are not shown"),
        )
    })
}
