//! How a call fails, and gathering what it has said either way.

use std::fmt::{self, Display};
use std::panic::{self, AssertUnwindSafe};

use super::{Diagnostic, Report, Severity};
use crate::diagnostic::listen;
use crate::error::{self, Status};

/// A call has failed. The [`Mill`](super::Mill) can still be used.
///
/// It displays as the errors among its diagnostics.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    report: Box<Report>,
}

/// Who can mend an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is bad or a pass has failed: the command's status 1.
    Failure,
    /// The options, the configuration or a plugin cannot be used: the command's status 2.
    Usage,
}

impl Error {
    /// Who can mend it.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The diagnostics, and what else was said until the failure.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// An error before any work was done.
    pub(super) fn early(cause: error::Error) -> Self {
        Self::new(cause, Report::default())
    }

    fn new(cause: error::Error, mut report: Report) -> Self {
        let kind = match cause.status() {
            Status::Failure => ErrorKind::Failure,
            Status::Usage => ErrorKind::Usage,
        };
        let errors = cause.into_diagnostics().into_iter().map(Diagnostic::new);
        report.diagnostics.extend(errors);
        let report = Box::new(report);
        Self { kind, report }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = self.report.diagnostics.iter();
        let errors = all.filter(|diagnostic| diagnostic.severity == Severity::Error);
        let texts: Vec<_> = errors.map(ToString::to_string).collect();
        texts.join("\n").fmt(f)
    }
}

impl std::error::Error for Error {}

/// Does `work`, and adds to its report all that the command would have printed.
pub(super) fn reporting<T>(
    work: impl FnOnce(&mut Report) -> error::Result<T>,
) -> Result<(T, Report), Error> {
    let mut report = Report::default();
    // A job shares nothing that it edits, so a panic leaves nothing half done.
    let (result, heard) = listen(|| panic::catch_unwind(AssertUnwindSafe(|| work(&mut report))));
    report.add_heard(heard);
    let bug = |_| Err(error::Error::failure("passmill panicked, which is a bug"));
    match result.unwrap_or_else(bug) {
        Ok(value) => Ok((value, report)),
        Err(cause) => Err(Error::new(cause, report)),
    }
}
