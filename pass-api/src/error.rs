//! Why a pass gives up.

use std::fmt;

use passmill_abi::Handle;

/// The result of a pass, or of a step that can end it.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Ends a pass, and with it the pipeline: nothing is written. `?` makes one from any error.
#[derive(Debug)]
pub struct Error {
    message: String,
    /// A bare handle, so that an error may come from another thread.
    pub(crate) subject: Handle,
}

impl Error {
    /// An error with a message for the user.
    pub fn new(message: impl fmt::Display) -> Self {
        Self {
            message: message.to_string(),
            subject: Handle::NULL,
        }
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
