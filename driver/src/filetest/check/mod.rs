//! Our FileCheck. Where it accepts a check file, it gives the verdict that LLVM's gives.

mod directive;
mod matcher;
mod numeric;
mod options;
mod pattern;
mod posix;
mod search;

use super::Source;
use crate::diagnostic::Diagnostic;

pub(super) use directive::start_of as directive_start;
pub(super) use options::Options;

/// Why the checks do not pass.
pub(super) enum Fault {
    /// The check file is wrong, whatever the input.
    Malformed(Diagnostic),
    /// A prefix has no directive.
    NoChecks(Diagnostic),
    /// The input is not what the directives describe.
    Mismatch(Diagnostic),
}

/// Matches the directives of `checks` against `input`.
pub(super) fn run(checks: &Source, options: &Options, input: &[u8]) -> Result<(), Fault> {
    let directives = directive::parse(checks, options)?;
    if input.is_empty() && !options.allow_empty {
        let error = checks.whole_file_error("FileCheck's input is empty");
        let help = "`2>&1` hands it the messages too, and --allow-empty permits no input";
        return Err(Fault::Malformed(error.help(help)));
    }
    matcher::run(checks, options, &directives, &options.canonical(input))
}
