//! The flags that ask to see what a run does.

use std::path::{Path, PathBuf};

use super::DumpFolder;
use super::remarks::Format;
use crate::files::Output;

#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Seeing what passes do"))]
pub(crate) struct ObserveArgs {
    /// Print the time of each phase and pass
    #[cfg_attr(feature = "cli", arg(long))]
    pub(super) time_passes: bool,

    /// Print the passes' counters
    #[cfg_attr(feature = "cli", arg(long))]
    pub(super) stats: bool,

    /// Print what passes did and left, and why
    #[cfg_attr(feature = "cli", arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text"))]
    pub(super) remarks: Option<Format>,

    /// Write the remarks to FILE, as JSON unless --remarks says otherwise
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub(super) remarks_file: Option<PathBuf>,

    /// Print a diff after each pass that changes the IR
    #[cfg_attr(feature = "cli", arg(long))]
    pub(super) print_changed: bool,

    /// Save the IR after each pass in DIR, and a script that reproduces a failure
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    pub(crate) dump_dir: Option<PathBuf>,

    /// Write a web page with times, remarks, diffs and control-flow graphs
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE.html"))]
    pub(super) report: Option<PathBuf>,

    /// What tells this run's tables from those of the others in a build.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(super) heading: Option<String>,

    /// The remarks are wanted in the journal.
    #[cfg_attr(feature = "cli", arg(skip))]
    gathers_remarks: bool,
}

impl ObserveArgs {
    /// Has the journal gather the counters, and the remarks if asked.
    pub(crate) fn gathering(remarks: bool) -> Self {
        Self {
            stats: true,
            gathers_remarks: remarks,
            ..Self::default()
        }
    }

    /// Whether anyone will see remarks other than warnings.
    pub(crate) fn wants_remarks(&self) -> bool {
        self.remarks.is_some() || self.keeps_remarks()
    }

    /// The files that are written at the end, each with its flag.
    pub(crate) fn outputs(&self) -> impl Iterator<Item = (&'static str, Output)> {
        [
            ("--remarks-file", &self.remarks_file),
            ("--report", &self.report),
        ]
        .into_iter()
        .filter_map(|(flag, path)| Some((flag, Output::named(path.as_ref()?))))
    }

    /// The folder for the dumps of `passes`: a `subfolder` for an input of a batch.
    pub(crate) fn dump_folder<'a>(
        &self,
        subfolder: Option<&Path>,
        passes: impl Iterator<Item = &'a str>,
    ) -> Option<DumpFolder> {
        let mut path = self.dump_dir.clone()?;
        path.extend(subfolder);
        Some(DumpFolder::new(path, passes.map(str::to_owned).collect()))
    }

    pub(super) fn keeps_remarks(&self) -> bool {
        self.gathers_remarks || self.remarks_file.is_some() || self.report.is_some()
    }

    pub(super) fn wants_changes(&self) -> bool {
        self.print_changed || self.report.is_some()
    }
}
