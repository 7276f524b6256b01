//! What a call gives back.

use std::fmt::{self, Display};

use crate::diagnostic::{self, Heard};
use crate::observe::{self, Journal};

/// The output of a call, and all that was said on the way.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The module, as text or bitcode. It is empty after a failure, and after verifying.
    pub output: Vec<u8>,
    /// Warnings and notes, and after a failure its errors.
    pub diagnostics: Vec<Diagnostic>,
    /// What passes did and left, if [`Options::remarks`](super::Options::remarks) asks for it.
    pub remarks: Vec<Remark>,
    /// The passes' counters, in the order of their names.
    pub counters: Vec<Counter>,
    /// What passes have printed through the host.
    pub printed: Vec<u8>,
}

/// A message. It displays as the command prints it, with the source line and any advice.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The cause alone. Its wording may change in any release.
    pub message: String,
    /// The input, configuration or source file that it is about.
    pub file: Option<String>,
    /// The line in that file, from 1.
    pub line: Option<u32>,
    /// The byte in that line, from 1.
    pub column: Option<u32>,
    text: String,
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The call has failed.
    Error,
    /// The output may not be what was wanted.
    Warning,
    /// A fact that may help.
    Note,
}

/// What a pass says of its work.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// What sort of thing it says.
    pub kind: RemarkKind,
    /// The name of the pass, or `translate`.
    pub pass: String,
    /// What it says.
    pub message: String,
    /// The function that it is about, without the `@`.
    pub function: Option<String>,
    /// The source file, by the module's debug information.
    pub file: Option<String>,
    /// The line in that file, from 1.
    pub line: Option<u32>,
    /// The column in that line, from 1.
    pub column: Option<u32>,
    /// The line of the input, if that is text.
    pub input_line: Option<u32>,
}

/// What sort of thing a [`Remark`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RemarkKind {
    /// The pass has changed something.
    Applied,
    /// The pass has left something, and says why.
    Missed,
    /// A fact that the pass has found.
    Note,
    /// A warning, which is among the diagnostics too.
    Warning,
}

/// A number that a pass has counted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counter {
    /// The name of the pass, or `translate`.
    pub pass: String,
    /// What it has counted.
    pub name: String,
    /// The sum over all runs of the pass.
    pub value: u64,
}

impl Report {
    pub(super) fn add_heard(&mut self, heard: Heard) {
        (self.diagnostics).extend(heard.diagnostics.into_iter().map(Diagnostic::new));
        self.printed.extend(heard.printed);
    }

    pub(super) fn add_journal(&mut self, journal: Journal) {
        let counters = journal.counters().map(|(pass, name, value)| Counter {
            pass: pass.to_owned(),
            name: name.to_owned(),
            value,
        });
        self.counters.extend(counters);
        (self.remarks).extend(journal.remarks.into_iter().map(Remark::new));
    }
}

impl Diagnostic {
    pub(super) fn new(inner: diagnostic::Diagnostic) -> Self {
        use diagnostic::Severity as Inner;
        let place = inner.place.as_ref();
        Self {
            severity: match inner.severity {
                Inner::Error => Severity::Error,
                Inner::Warning => Severity::Warning,
                Inner::Remark | Inner::Note | Inner::Help => Severity::Note,
            },
            file: place.map(|place| place.file.clone()),
            line: place.and_then(|place| place.line?.try_into().ok()),
            column: place.and_then(|place| place.column?.try_into().ok()),
            text: inner.to_string().trim_end().to_owned(),
            message: inner.message,
        }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

/// Its name in lower case.
impl Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

/// Its name in lower case.
impl Display for RemarkKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Applied => "applied",
            Self::Missed => "missed",
            Self::Note => "note",
            Self::Warning => "warning",
        })
    }
}

impl Remark {
    fn new(inner: observe::Remark) -> Self {
        Self {
            kind: match inner.kind {
                observe::Kind::Applied => RemarkKind::Applied,
                observe::Kind::Missed => RemarkKind::Missed,
                observe::Kind::Note => RemarkKind::Note,
                observe::Kind::Warning => RemarkKind::Warning,
            },
            pass: inner.pass,
            message: inner.message,
            function: inner.function,
            file: inner.file,
            line: inner.line,
            column: inner.column,
            input_line: inner.input_line.and_then(|line| line.try_into().ok()),
        }
    }
}
