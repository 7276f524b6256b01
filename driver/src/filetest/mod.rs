//! `passmill test`: runs `.ll` files that hold their own commands and expected output.
//!
//! The format is a subset of lit's and FileCheck's, and is frozen: see `docs/testing.md`.

mod bless;
mod check;
mod runner;
mod script;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::diagnostic::{Diagnostic, Place, eprint_styled, printable};
use crate::error::{Error, Result, Status};
use runner::Runner;

/// The arguments of `passmill test`.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Test files, or folders to search for .ll files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Load this plugin in every passmill command that the tests run
    #[arg(long = "plugin", value_name = "LIBRARY")]
    plugins: Vec<PathBuf>,

    /// The configuration for commands that name none
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Replace failing or absent CHECK lines with the actual output
    #[arg(long)]
    bless: bool,
}

/// How a test that does not fail ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Success {
    Passed,
    Blessed,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let files = find_tests(&self.paths)?;
        let runner = Runner::new(self.plugins, self.config)?;
        let run = |path: &PathBuf| {
            if self.bless {
                return bless::run(&runner, path);
            }
            let result = runner.run(&Source::read(path)?);
            result.map(|()| Success::Passed).map_err(|f| f.diagnostic)
        };
        let results: Vec<_> = files.par_iter().map(run).collect();
        report(&files, &results)
    }
}

fn find_tests(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        for entry in WalkDir::new(path).sort_by_file_name() {
            let entry = entry.map_err(Error::usage)?;
            let is_ll = entry.path().extension().is_some_and(|name| name == "ll");
            if (is_ll || entry.depth() == 0) && !entry.path().is_dir() {
                files.push(entry.into_path());
            }
        }
        if files.len() == before {
            return Err(Error::usage(format!("{} has no .ll file", path.display())));
        }
    }
    files.sort();
    files.dedup();
    Ok(files)
}

fn report(files: &[PathBuf], results: &[Result<Success, Diagnostic>]) -> Result<()> {
    for (file, result) in files.iter().zip(results) {
        let (word, colour) = match result {
            Ok(Success::Passed) => ("PASS", AnsiColor::Green),
            Ok(Success::Blessed) => ("BLESSED", AnsiColor::Yellow),
            Err(_) => ("FAIL", AnsiColor::Red),
        };
        let style: Style = colour.on_default().bold();
        let file = printable(&file.to_string_lossy());
        eprint_styled(&format!("{style}{word}{style:#} {file}\n"));
        result.as_ref().err().inspect(|why| why.emit());
    }
    let failed = results.iter().filter(|result| result.is_err()).count();
    let passed = results.len() - failed;
    eprint_styled(&format!("{passed} passed, {failed} failed\n"));
    match failed {
        0 => Ok(()),
        _ => Err(Error::new(Status::Failure, Vec::new())),
    }
}

/// A file of RUN or CHECK lines.
struct Source {
    path: PathBuf,
    text: Vec<u8>,
}

/// One line of a [`Source`], without its ending.
struct Line<'a> {
    /// Counts from 1.
    number: usize,
    span: Range<usize>,
    text: &'a [u8],
}

impl Source {
    const BOM: &[u8] = b"\xef\xbb\xbf";

    fn read(path: &Path) -> Result<Self, Diagnostic> {
        let cannot = |cause| Diagnostic::error(format!("cannot read {}: {cause}", path.display()));
        Ok(Self {
            path: path.to_owned(),
            text: fs::read(path).map_err(cannot)?,
        })
    }

    fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        use bstr::ByteSlice;
        let body = self.text.strip_prefix(Self::BOM).unwrap_or(&self.text);
        let mut next = self.text.len() - body.len();
        let lines = body.lines_with_terminator().zip(1..);
        lines.map(move |(whole, number)| {
            let text = whole.lines().next().unwrap_or_default();
            let span = next..next + text.len();
            next += whole.len();
            Line { number, span, text }
        })
    }

    fn error(&self, span: Range<usize>, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(message).at(Place::span(self.path.display(), &self.text, span))
    }

    fn whole_file_error(&self, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(message).at(Place::file(self.path.display()))
    }
}
