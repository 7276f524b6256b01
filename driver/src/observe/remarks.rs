//! What passes say about their work, as text for people and as JSON for programs.

use passmill_abi::RemarkKind;
use passmill_host as host;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Place, Severity, one_line};

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(super) enum Format {
    /// As a compiler prints them
    Text,
    /// One JSON object a line
    Json,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Applied,
    Missed,
    Note,
    Warning,
}

/// A remark. Its fields are the keys of `--remarks=json`, so none may go or change its meaning.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Remark {
    input: String,
    /// The line of the input that it is about.
    pub(crate) input_line: Option<usize>,
    pub(crate) pass: String,
    /// Counts the passes that have run on this input, from 1.
    run: usize,
    pub(crate) kind: Kind,
    pub(crate) function: Option<String>,
    pub(crate) file: Option<String>,
    pub(crate) line: Option<u32>,
    pub(crate) column: Option<u32>,
    pub(crate) message: String,
}

impl Remark {
    pub(super) fn new(
        input: &str,
        input_line: Option<usize>,
        pass: &str,
        run: usize,
        remark: host::Remark,
    ) -> Self {
        let kind = match remark.kind {
            RemarkKind::APPLIED => Kind::Applied,
            RemarkKind::MISSED => Kind::Missed,
            RemarkKind::WARNING => Kind::Warning,
            _ => Kind::Note,
        };
        let place = remark.place;
        Self {
            input: input.to_owned(),
            input_line,
            pass: pass.to_owned(),
            run,
            kind,
            function: remark.function,
            line: place
                .as_ref()
                .map(|place| place.line)
                .filter(|&line| line > 0),
            column: place
                .as_ref()
                .map(|place| place.column)
                .filter(|&column| column > 0),
            file: place.map(|place| place.file),
            message: remark.message,
        }
    }

    pub(super) fn diagnostic(&self) -> Diagnostic {
        let (severity, kind) = match self.kind {
            Kind::Applied => (Severity::Remark, ", applied"),
            Kind::Missed => (Severity::Remark, ", missed"),
            Kind::Note => (Severity::Remark, ""),
            Kind::Warning => (Severity::Warning, ""),
        };
        let [line, column] = [self.line, self.column].map(|number| number.unwrap_or(0) as usize);
        let place = match &self.file {
            Some(file) if line > 0 => Place::position(file, line, column),
            _ => Place::position(&self.input, self.input_line.unwrap_or(0), 0),
        };
        let function = self
            .function
            .as_ref()
            .map(|name| format!("in @{}: ", one_line(name)))
            .unwrap_or_default();
        Diagnostic::new(
            severity,
            format_args!("{function}{} [{}{kind}]", self.message, self.pass),
        )
        .at(place)
    }

    /// The remark as one line, without colour.
    pub(super) fn line(&self, format: Format) -> String {
        match format {
            Format::Text => self.diagnostic().to_string(),
            Format::Json => serde_json::to_string(self).expect("the fields are plain data") + "\n",
        }
    }
}
