//! `--check-meaning`, and the messages that it shares with `passmill compare`.

use std::hash::BuildHasher;
use std::io::{self, Write};

use passmill_host::Settings;
use passmill_interpret::{Comparison, Difference, Options, Scope, compare};
use passmill_ir::{Module, text};
use rustc_hash::FxBuildHasher;
use tempfile::NamedTempFile;

use crate::diagnostic::{Diagnostic, Place, Severity, one_line};
use crate::error::{Error, Result, Status};
use crate::plugin::Pass;

/// How many differences, and how many names in a list, are shown.
const MOST_SHOWN: usize = 3;

/// Whether passes are judged, and whether a line then says how much was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Check {
    #[default]
    Off,
    /// A file test must see the same messages with and without the check.
    Quietly,
    Aloud,
}

/// What one run of a pass has done.
pub(super) struct Change<'a> {
    /// Before, and after.
    pub(super) modules: [&'a Module; 2],
    pub(super) pass: &'a Pass,
    pub(super) adds_behaviour: bool,
    pub(super) input: &'a str,
    pub(super) settings: &'a Settings,
    pub(super) assumed_layout: Option<&'a str>,
}

/// A comparison, to tell the user of.
pub(crate) struct Verdict<'a> {
    pub(crate) comparison: &'a Comparison,
    pub(crate) input: &'a str,
    pub(crate) pass: Option<&'a str>,
}

fn note(input: &str, message: impl std::fmt::Display) {
    let note = Diagnostic::new(Severity::Note, message);
    note.at(Place::file(input)).emit();
}

pub(super) fn tell_of_no_change(input: &str) {
    note(
        input,
        "judged 0 of 0 changed functions, as no pass changed the module",
    );
}

impl Change<'_> {
    pub(super) fn check(&self, is_aloud: bool) -> Result<()> {
        let name = &self.pass.name;
        if self.adds_behaviour {
            if is_aloud {
                note(
                    self.input,
                    format_args!("pass `{name}` is not judged, as it adds behaviour on purpose"),
                );
            }
            return Ok(());
        }
        let options = Options {
            scope: if self.pass.sees_one_function() {
                Scope::Functions
            } else {
                Scope::Module
            },
            layout: self.settings.data_layout.clone(),
            // Instrumentation that was built before a pass could say what it is has only this mark.
            may_add_calls: self.pass.is_required,
            is_whole_program: self.settings.whole_program,
            ..Options::default()
        };
        let comparison = compare(self.modules[0], self.modules[1], &options);
        let verdict = Verdict {
            comparison: &comparison,
            input: self.input,
            pass: Some(name),
        };
        if is_aloud {
            verdict.tell();
        }
        let Some((error, first)) = verdict.failure().zip(comparison.differences.first()) else {
            return Ok(());
        };
        let error = match self.command(&options, &first.function) {
            Ok(command) => error.help(format_args!("to see it again: {command}")),
            Err(cause) => error.and(Error::scratch(cause)),
        };
        Err(error.help("if the pass is meant to do this, give its step `check-meaning = false`"))
    }

    /// Saves both modules, and gives the command that compares them as they have just been.
    fn command(&self, options: &Options, function: &str) -> io::Result<String> {
        let texts = self.modules.map(text::to_bytes);
        // The same difference gives the same message, and leaves no more files.
        let hash = FxBuildHasher.hash_one(&texts);
        let mut words = vec!["passmill".to_owned(), "compare".to_owned()];
        for (side, text) in ["before", "after"].into_iter().zip(&texts) {
            let mut file = NamedTempFile::new()?;
            file.write_all(text)?;
            let path = file
                .path()
                .with_file_name(format!("passmill-{hash:016x}-{side}.ll"));
            file.persist(&path)?;
            words.push(path.to_string_lossy().into_owned());
        }
        words.push(format!("--function={function}"));
        let flags = [
            ("--per-function", options.scope == Scope::Functions),
            ("--added-calls", options.may_add_calls),
            ("--whole-program", options.is_whole_program),
        ];
        words.extend(
            flags
                .iter()
                .filter(|flag| flag.1)
                .map(|flag| flag.0.to_owned()),
        );
        words.extend(
            self.assumed_layout
                .map(|layout| format!("--data-layout={layout}")),
        );
        let command = shlex::try_join(words.iter().map(String::as_str));
        command.map(|it| one_line(&it)).map_err(io::Error::other)
    }
}

/// `@a, @b, @c and 2 more`
fn listed<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    let more = names.len().saturating_sub(MOST_SHOWN);
    let shown = names
        .take(MOST_SHOWN)
        .map(|name| format!("@{}", one_line(name)));
    let shown = shown.collect::<Vec<_>>().join(", ");
    if more == 0 {
        shown
    } else {
        format!("{shown} and {more} more")
    }
}

impl Verdict<'_> {
    /// Says how much was judged.
    pub(crate) fn tell(&self) {
        let Comparison {
            changed,
            unjudged,
            changed_blocks,
            blocks_run,
            doubts,
            ..
        } = self.comparison;
        for function in unjudged {
            tracing::info!(
                "@{} is not judged: {}",
                one_line(&function.function),
                function.reason
            );
        }
        for doubt in doubts {
            tracing::debug!(
                "{}",
                self.explain(Diagnostic::warning(one_line(&doubt.function)), doubt)
            );
        }
        let pass = self
            .pass
            .map_or(String::new(), |pass| format!("pass `{pass}`: "));
        let judged = changed - unjudged.len();
        let mut summary = Diagnostic::new(
            Severity::Note,
            format_args!(
                "{pass}judged {judged} of {changed} changed functions, \
                 and ran {blocks_run} of {changed_blocks} changed blocks"
            ),
        );
        if !doubts.is_empty() && self.comparison.differences.is_empty() {
            summary = summary.note(format_args!(
                "not judged, as they differ only on arguments that their callers may never give: {}",
                listed(doubts.iter().map(|it| &it.function))
            ));
        }
        summary.at(Place::file(self.input)).emit();
    }

    /// The error, if there is a difference.
    pub(crate) fn failure(&self) -> Option<Error> {
        let differences = &self.comparison.differences;
        let (shown, rest) = differences.split_at(differences.len().min(MOST_SHOWN));
        let message = |difference: &Difference| {
            let function = one_line(&difference.function);
            let error = Diagnostic::error(match self.pass {
                Some(pass) => format!("pass `{pass}` changed the meaning of @{function}"),
                None => format!("the meaning of @{function} has changed"),
            });
            self.explain(error, difference)
        };
        let mut messages: Vec<_> = shown.iter().map(message).collect();
        let mut last = messages.pop()?;
        if !rest.is_empty() {
            last = last.note(format_args!(
                "these differ too: {}",
                listed(rest.iter().map(|it| &it.function))
            ));
        }
        messages.push(last);
        Some(Error::new(Status::Failure, messages))
    }

    fn explain(&self, mut message: Diagnostic, difference: &Difference) -> Diagnostic {
        for input in &difference.inputs {
            message = message.note(format_args!("input: {}", one_line(input)));
        }
        message = message
            .note(format_args!("before, it {}", one_line(&difference.before)))
            .note(format_args!("after, it {}", one_line(&difference.after)));
        if !difference.causes.is_empty() {
            message = message.note(format_args!(
                "the change may be in {}",
                listed(difference.causes.iter())
            ));
        }
        message.at(Place::file(self.input))
    }
}
