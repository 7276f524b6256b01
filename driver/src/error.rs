//! Why a command failed, and the exit status that says so.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Place};

/// The result of anything that can end a command.
pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// How a command ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// Bad input or a failed pass.
    Failure,
    /// A wrong command line or configuration.
    Usage,
}

impl Status {
    /// The exit status of the process.
    pub(crate) fn code(self) -> u8 {
        match self {
            Self::Failure => 1,
            Self::Usage => 2,
        }
    }
}

/// The messages that end a command.
#[derive(Debug)]
pub(crate) struct Error {
    status: Status,
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// An error of any number of messages; of none, if all has been said already.
    pub(crate) fn new(status: Status, diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            status,
            diagnostics,
        }
    }

    /// Bad input or a failed pass: exit status 1.
    pub(crate) fn failure(message: impl Display) -> Self {
        Diagnostic::error(message).into_failure()
    }

    /// A wrong command line or configuration: exit status 2.
    pub(crate) fn usage(message: impl Display) -> Self {
        Diagnostic::error(message).into_usage()
    }

    /// `cannot ACTION PATH: CAUSE`, with exit status 1.
    pub(crate) fn io(action: &str, path: &Path, cause: io::Error) -> Self {
        Self::failure(format_args!("cannot {action} {}: {cause}", path.display()))
    }

    /// A temporary file has failed, which says nothing about the work that it was for.
    pub(crate) fn scratch(cause: io::Error) -> Self {
        Diagnostic::scratch(cause).into_failure()
    }

    /// Standard output could not be set aside for the result.
    pub(crate) fn stdout(cause: io::Error) -> Self {
        Self::failure(format_args!("cannot use standard output: {cause}"))
    }

    /// Adds advice to the last message.
    pub(crate) fn help(mut self, help: impl Display) -> Self {
        let last = self.diagnostics.pop().map(|last| last.help(help));
        self.diagnostics.extend(last);
        self
    }

    /// The messages of both errors, with the status of the first.
    pub(crate) fn and(mut self, other: Self) -> Self {
        self.diagnostics.extend(other.diagnostics);
        self
    }

    /// Names `file` in each message that has no place yet.
    pub(crate) fn in_file(self, file: &str) -> Self {
        let located = self
            .diagnostics
            .into_iter()
            .map(|diagnostic| diagnostic.or_at(Place::file(file)));
        Self::new(self.status, located.collect())
    }

    pub(crate) fn status(&self) -> Status {
        self.status
    }

    pub(crate) fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics
    }

    /// Prints the messages to standard error.
    pub(crate) fn emit(&self) {
        self.diagnostics.iter().for_each(Diagnostic::emit);
    }
}

/// The messages without colour.
impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics
            .iter()
            .try_for_each(|diagnostic| diagnostic.fmt(f))
    }
}

impl From<passmill_link::Error> for Error {
    fn from(error: passmill_link::Error) -> Self {
        let place = Place::file(&error.library);
        Diagnostic::error(error.message).at(place).into_failure()
    }
}

impl Diagnostic {
    /// The message of [`Error::scratch`].
    pub(crate) fn scratch(cause: io::Error) -> Self {
        let folder = std::env::temp_dir();
        Self::error(format_args!(
            "cannot write a temporary file in {}: {cause}",
            folder.display()
        ))
        .help("set TMPDIR to a folder that has room")
    }

    /// Ends the command with this message and exit status 1.
    pub(crate) fn into_failure(self) -> Error {
        Error::new(Status::Failure, vec![self])
    }

    /// Ends the command with this message and exit status 2.
    pub(crate) fn into_usage(self) -> Error {
        Error::new(Status::Usage, vec![self])
    }
}
