//! Why a pass gives up.

use std::fmt;

use passmill_abi::Handle;

use crate::Value;
use crate::ir::Entity;

/// The result of a pass, or of a step that can end it.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Ends a pass, and with it the pipeline: nothing is written. `?` makes one from any error.
#[derive(Debug)]
pub struct Error {
    message: String,
    /// A bare handle, so that an error may come from another thread.
    subject: Handle,
}

impl Error {
    /// An error with a message for the user.
    pub fn new(message: impl fmt::Display) -> Self {
        Self {
            message: message.to_string(),
            subject: Handle::NULL,
        }
    }

    /// An error about `subject`, whose function and source place the user is also told.
    pub fn at(subject: impl Into<Value>, message: impl fmt::Display) -> Self {
        Self {
            subject: subject.into().handle(),
            ..Self::new(message)
        }
    }

    /// What it is about, if that was given.
    pub fn subject(&self) -> Option<Value> {
        Value::wrap_optional(self.subject)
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
