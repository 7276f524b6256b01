//! Messages to the user, in the form that compilers use and editors recognise:
//! `file:line:column: error: cause`, then the source line and a caret.

#[cfg(feature = "cli")]
mod console;
mod place;
mod sink;
mod spelling;

use std::fmt::{self, Display};

use anstyle::{AnsiColor, Style};

#[cfg(feature = "cli")]
pub(crate) use console::{Progress, is_coloured};
pub(crate) use place::{Lines, Place};
pub(crate) use sink::{Heard, eprint_bytes, eprint_styled, listen};
pub(crate) use spelling::suggest;

pub(crate) use crate::process::terminal::{INDENT, indented, one_line, printable};

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    Warning,
    Remark,
    Note,
    Help,
}

impl Severity {
    fn label(self) -> (&'static str, Style) {
        let (label, colour) = match self {
            Self::Error => ("error", AnsiColor::Red),
            Self::Warning => ("warning", AnsiColor::Yellow),
            Self::Remark => ("remark", AnsiColor::Blue),
            Self::Note => ("note", AnsiColor::Cyan),
            Self::Help => ("help", AnsiColor::Green),
        };
        (label, colour.on_default().bold())
    }
}

/// One message, with the place that it is about and the lines that explain it.
#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) place: Option<Box<Place>>,
    footers: Vec<(Severity, String)>,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, message: impl Display) -> Self {
        Self {
            severity,
            message: message.to_string(),
            place: None,
            footers: Vec::new(),
        }
    }

    pub(crate) fn error(message: impl Display) -> Self {
        Self::new(Severity::Error, message)
    }

    pub(crate) fn warning(message: impl Display) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// Says where the cause is.
    pub(crate) fn at(mut self, place: impl Into<Option<Place>>) -> Self {
        self.place = place.into().map(Box::new);
        self
    }

    /// Says where the cause is, unless that is known already.
    pub(crate) fn or_at(mut self, place: Place) -> Self {
        self.place.get_or_insert_with(|| Box::new(place));
        self
    }

    /// Adds a fact.
    pub(crate) fn note(mut self, note: impl Display) -> Self {
        self.footers.push((Severity::Note, note.to_string()));
        self
    }

    /// Adds what to do about it.
    pub(crate) fn help(mut self, help: impl Display) -> Self {
        self.footers.push((Severity::Help, help.to_string()));
        self
    }

    /// Gives the message to the user: on standard error, or to the library's caller.
    pub(crate) fn emit(&self) {
        sink::emit(self);
    }

    /// The message in colour, ending in a newline.
    pub(crate) fn styled(&self) -> String {
        self.render(|style| style)
    }

    fn render(&self, adapt: fn(Style) -> Style) -> String {
        let mut text = String::new();
        if let Some(place) = &self.place {
            let bold = adapt(Style::new().bold());
            text += &format!("{bold}{}:{bold:#} ", one_line(&place.to_string()));
        }
        let (label, style) = self.severity.label();
        let style = adapt(style);
        text += &format!("{style}{label}:{style:#} {}\n", indented(&self.message));
        if let Some(excerpt) = self.place.as_ref().and_then(|place| place.excerpt(style)) {
            text += &excerpt;
        }
        for (severity, footer) in &self.footers {
            let (label, style) = severity.label();
            let style = adapt(style);
            text += &format!("  {style}{label}:{style:#} {}\n", indented(footer));
        }
        text
    }
}

/// The message without colour, ending in a newline.
impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.render(|_| Style::new()).fmt(f)
    }
}
