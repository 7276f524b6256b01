//! Making sure that a run destroys none of its own files, and none of the user's IR.

use std::path::PathBuf;

use crate::error::Result;
use crate::files::{Claims, Output};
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
        claims.side_output(output, flag)?;
    }
    let mut dump_folders = jobs.iter().filter_map(|job| mill.dump_folder(job));
    dump_folders.try_for_each(|folder| folder.claim(&mut claims))
}
