//! Tools and data that a machine may lack, and skipping the tests that need them.

use std::io::Write;
use std::path::PathBuf;
use std::{env, fmt, io, thread};

use anyhow::Result;

/// The error for a tool or data that is not on this machine. It holds what is lacking.
#[derive(Debug)]
pub struct Missing(pub String);

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is missing", self.0)
    }
}

impl std::error::Error for Missing {}

/// Finds a program on `PATH`, or fails with [`Missing`].
pub fn tool(name: &str) -> Result<PathBuf> {
    which::which(name).map_err(|_| Missing(format!("`{name}`")).into())
}

/// Turns [`Missing`] into `None` and says that the test was skipped, unless `CI` is set.
pub fn skip_if_missing<T>(result: Result<T>) -> Result<Option<T>> {
    skip_named(thread::current().name().unwrap_or("a test"), result)
}

pub(crate) fn skip_named<T>(test: &str, result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is::<Missing>() && env::var_os("CI").is_none() => {
            // The test harness would swallow `eprintln!` in a test that passes.
            writeln!(io::stderr(), "skipped {test}: {error:#}")?;
            Ok(None)
        }
        result => result.map(Some),
    }
}

/// Like `?` in a `#[test]` that returns `Result<()>`, but skips the test on [`Missing`].
#[macro_export]
macro_rules! need {
    ($result:expr) => {
        match $crate::skip_if_missing($result)? {
            Some(found) => found,
            None => return Ok(()),
        }
    };
}
