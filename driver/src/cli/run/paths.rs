//! Making sure that a run destroys none of its own files, and none of the user's IR.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::files::{Claims, Output, holds_ir};
use crate::pipeline::{Job, Mill};

/// Fails if anything that the run writes is something else that it reads or writes.
///
/// Each file that is `read` has its role, and each of the `side_outputs` its flag.
pub(super) fn check<'a>(
    mill: &Mill<'_>,
    jobs: &[Job],
    read: impl IntoIterator<Item = (&'a str, &'a PathBuf)>,
    side_outputs: &[(&str, Output)],
) -> Result<()> {
    let mut claims = Claims::default();
    for (role, path) in read {
        claims.read(path, role)?;
    }
    for job in jobs {
        claims.job(&job.input, &job.output)?;
    }
    for (flag, output) in side_outputs {
        claims.write(output, flag)?;
        // In `--report *.ll` the first source is no input.
        if !output.is_stdout() && output.path().is_some_and(holds_ir) {
            let error = Error::usage(format_args!("{flag} would overwrite the IR in {output}"));
            return Err(error.help(format_args!(
                "the word after {flag} names the file to write"
            )));
        }
    }
    let mut dump_folders = jobs.iter().filter_map(|job| mill.dump_folder(job));
    dump_folders.try_for_each(|folder| folder.claim(&mut claims))
}
