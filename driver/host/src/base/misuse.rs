//! What is wrong with a call from a plugin.

use std::fmt::{self, Display};

/// The result of a call from a plugin.
pub(crate) type Result<T, E = Misuse> = std::result::Result<T, E>;

/// Why a call is refused. The call and its property are added where it came in.
#[derive(Debug)]
pub(crate) struct Misuse(Box<str>);

impl Misuse {
    #[cold]
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(cause.to_string().into())
    }
}

impl Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl From<passmill_ir::TypeError> for Misuse {
    fn from(error: passmill_ir::TypeError) -> Self {
        Self::new(error)
    }
}

/// Turns an absence into a [`Misuse`].
pub(crate) trait OrRefuse<T> {
    fn or_refuse(self, cause: impl Display) -> Result<T>;
}

impl<T> OrRefuse<T> for Option<T> {
    #[inline]
    fn or_refuse(self, cause: impl Display) -> Result<T> {
        self.ok_or_else(|| Misuse::new(cause))
    }
}

/// Returns a [`Misuse`].
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::base::misuse::Misuse::new(format_args!($($message)+)))
    };
}

/// Returns a [`Misuse`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            refuse!($($message)+);
        }
    };
}
