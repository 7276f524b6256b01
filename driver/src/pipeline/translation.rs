//! Translating a module for another LLVM, and telling what that took.

use bstr::ByteSlice;
use passmill_abi::RemarkKind;
use passmill_host::Remark;
use passmill_ir::text::Printer;
use passmill_ir::{Module, Symbol};
use passmill_translate::{Action, Note, Report, translate};

use super::check::excerpt;
use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result, Status};
use crate::observe::Observer;

/// What times, counters and remarks call it.
pub(super) const NAME: &str = "translate";
/// How many refusals are shown with their text.
const MOST_SHOWN: usize = 20;

/// The translation of one input.
pub(super) struct Translation<'a> {
    pub(super) input: &'a str,
    /// The input, unless it was bitcode.
    pub(super) text: Option<&'a [u8]>,
    pub(super) target: u32,
    pub(super) is_parallel: bool,
}

impl Translation<'_> {
    pub(super) fn run(&self, module: &mut Module, observer: &mut Observer<'_>) -> Result<()> {
        observer.before_step(NAME);
        let had_summary = module.drop_stale_records().summary;
        let work = || translate(module, self.target, self.is_parallel);
        let report = observer.journal.timings.time(NAME, work);
        if report.is_refused() {
            return Err(self.refusal(module, &report));
        }
        let losses = [
            (
                had_summary,
                "dropped the module summary; ThinLTO needs a new one from `opt -module-summary`",
            ),
            (
                report.has_stripped_debug_info(),
                "dropped all debug information, which the target would find invalid",
            ),
        ];
        for (_, message) in losses.into_iter().filter(|loss| loss.0) {
            observer.remark(Remark {
                kind: RemarkKind::WARNING,
                local: None,
                function: None,
                place: None,
                offset: None,
                message: message.to_owned(),
            });
        }
        if observer.wants_details() {
            (report.notes().iter()).for_each(|note| tell(module, note, observer));
        }
        observer.after_pass(module, true)
    }

    fn refusal(&self, module: &Module, report: &Report) -> Error {
        let mut notes: Vec<&Note> = report.refusals().collect();
        notes.sort_by_key(|note| note.place.offset.filter(|_| self.text.is_some()));
        let ends: Vec<usize> = self.text.unwrap_or_default().find_iter("\n").collect();
        let printer = Printer::for_module(module);
        let describe = |(position, note): (usize, &Note)| {
            let (place, error) = (note.place, Diagnostic::error(&note.what));
            match self.text.zip(place.offset.map(|offset| offset as usize)) {
                Some((text, at)) if position < MOST_SHOWN => {
                    error.at(Place::span(self.input, text, at..at))
                }
                Some((_, at)) => {
                    let line = ends.partition_point(|&end| end < at) + 1;
                    error.at(Place::position(self.input, line, 0))
                }
                None => {
                    let body = place.symbol.and_then(|symbol| module.bodies.get(symbol));
                    let inst = body.zip(place.inst).filter(|(body, inst)| {
                        position < MOST_SHOWN && body.inst_block(*inst).is_some()
                    });
                    let symbol = place.symbol.map(|it| format!("in @{}", name(module, it)));
                    let inst = inst.map(|(body, inst)| excerpt(&printer.inst(body, inst)));
                    let notes = symbol.into_iter().chain(inst);
                    notes.fold(error.at(Place::file(self.input)), Diagnostic::note)
                }
            }
        };
        let errors = notes.into_iter().enumerate().map(describe);
        Error::new(Status::Failure, errors.collect())
    }
}

fn name(module: &Module, symbol: Symbol) -> String {
    let name = module.tables.symbol_name_bytes(symbol);
    name.to_str_lossy().into_owned()
}

fn tell(module: &Module, note: &Note, observer: &mut Observer<'_>) {
    let verb = match note.action {
        Action::Dropped => "dropped",
        Action::Rewritten => "rewrote",
        Action::Refused => "refused",
    };
    let deed = format!("{verb} {}", note.what);
    observer.count(&deed, note.count);
    observer.remark(Remark {
        kind: RemarkKind::APPLIED,
        local: None,
        function: note.place.symbol.map(|symbol| name(module, symbol)),
        place: None,
        offset: note.place.offset,
        message: match note.count {
            1 => deed,
            count => format!("{deed}, {count} times"),
        },
    });
}
