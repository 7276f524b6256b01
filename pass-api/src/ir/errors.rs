//! Errors that are about a value.

use std::fmt;

use super::{Entity, Value};
use crate::Error;

impl Error {
    /// An error about `subject`, whose function and source place the user is also told.
    pub fn at(subject: impl Into<Value>, message: impl fmt::Display) -> Self {
        let mut error = Self::new(message);
        error.subject = subject.into().handle();
        error
    }

    /// What it is about, if that was given.
    pub fn subject(&self) -> Option<Value> {
        Value::wrap_optional(self.subject)
    }
}
