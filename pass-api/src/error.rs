//! Why a pass gives up.

use std::fmt;

use crate::Value;

/// The result of a pass, or of a step that can end it.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Ends a pass, and with it the pipeline: nothing is written. `?` makes one from any error.
#[derive(Debug)]
pub struct Error {
    message: String,
    subject: Option<Value>,
}

impl Error {
    /// An error with a message for the user.
    pub fn new(message: impl fmt::Display) -> Self {
        Self {
            message: message.to_string(),
            subject: None,
        }
    }

    /// An error about `subject`, whose function and source place the user is also told.
    pub fn at(subject: impl Into<Value>, message: impl fmt::Display) -> Self {
        Self {
            subject: Some(subject.into()),
            ..Self::new(message)
        }
    }

    /// What it is about, if that was given.
    pub fn subject(&self) -> Option<Value> {
        self.subject
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        let causes = std::iter::successors(error.source(), |cause| cause.source());
        Self::new(causes.fold(error.to_string(), |all, cause| format!("{all}: {cause}")))
    }
}
